/* pick_near(low, high, picks) makes a group of pixels. The first four come from the 8 texels at
 * `low`, and the others from the 8 at `high`. Each of `picks` is a result of `pick_of`. */
#ifndef FASTCORE_RASTER_PICKS_H
#define FASTCORE_RASTER_PICKS_H

#include "fastcore/raster/_pixels/pixels.h"

/* The offsets of a texel's four bytes. */
FC_INLINE uint32_t pick_of(uint32_t texel) { return texel * 0x04040404u + 0x03020100u; }

FC_INLINE Wide pick_near(const uint32_t *low, const uint32_t *high, const uint32_t *picks) {
#if defined(FC_NEON)
    const Wide bytes = wide_load(picks);
    return wide_of(vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)low), bytes.low),
                   vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)high), bytes.high));
#elif defined(FC_AVX2)
    const Wide lanes = _mm256_srli_epi32(wide_load(picks), 2); /* Only three bits of each count. */
    return _mm256_blend_epi32(_mm256_permutevar8x32_epi32(wide_load(low), lanes),
                              _mm256_permutevar8x32_epi32(wide_load(high), lanes), 0xF0);
#else
    uint32_t pixels[GROUP];
    for (int i = 0; i < GROUP; i++) pixels[i] = (i < 4 ? low : high)[picks[i] >> 2 & 7];
    return wide_load(pixels);
#endif
}

#endif
