/* shuffle_texels(low, high, shuffles) makes a group of pixels. The first four come from the 8
 * texels at `low`, and the others from the 8 at `high`. Each of `shuffles` is a result of
 * `shuffle_index`. */
#ifndef FASTCORE_RASTER_SHUFFLES_H
#define FASTCORE_RASTER_SHUFFLES_H

#include "fastcore/raster/_pixels/pixels.h"

/* The offsets of a texel's four bytes. */
FC_INLINE uint32_t shuffle_index(uint32_t texel) { return texel * 0x04040404u + 0x03020100u; }

FC_INLINE Wide shuffle_texels(const uint32_t *low, const uint32_t *high, const uint32_t *shuffles) {
#if defined(FC_NEON)
    const Wide bytes = wide_load(shuffles);
    return wide_of(vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)low), bytes.low),
                   vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)high), bytes.high));
#elif defined(FC_AVX2)
    const Wide lanes = _mm256_srli_epi32(wide_load(shuffles), 2); /* Only 3 bits count. */
    return _mm256_blend_epi32(_mm256_permutevar8x32_epi32(wide_load(low), lanes),
                              _mm256_permutevar8x32_epi32(wide_load(high), lanes), 0xF0);
#else
    uint32_t pixels[GROUP];
    for (int i = 0; i < GROUP; i++) pixels[i] = (i < 4 ? low : high)[shuffles[i] >> 2 & 7];
    return wide_load(pixels);
#endif
}

#endif
