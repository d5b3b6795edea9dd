/* `blend_lumas` lays the first `count` of 16 texels over lumas in 256ths of a level. It reads and
 * writes all 16. A translucent texel adds 1 to its pixel's depth, and an opaque one zeroes it. The
 * bits of the new depths are added to `seen`.
 *
 * Alpha twice over, in both bytes of a uint16_t, is nearly alpha / 255 as a fraction of 65536.
 */
#ifndef FASTCORE_RASTER_LUMAS_H
#define FASTCORE_RASTER_LUMAS_H

#include "fastcore/raster/_pixels/pixels.h"

/* All ones in the first `count` of 16 bytes. */
FC_INLINE const uint8_t *first_bytes(int count) {
    static const uint64_t ramp[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    return (const uint8_t *)ramp + 16 - count;
}

#if defined(FC_NEON)
FC_INLINE void blend_eight(uint16_t *lumas, uint16x8_t source, uint16x8_t alpha) {
    const uint16x8_t below = vld1q_u16(lumas);
    const Wide hidden = wide_of(FROM32(vmull_u16(vget_low_u16(below), vget_low_u16(alpha))),
                                FROM32(vmull_high_u16(below, alpha)));
    vst1q_u16(lumas, vsubq_u16(vaddq_u16(below, source), upper_halves(hidden)));
}

FC_INLINE void blend_lumas(uint16_t *lumas, uint8_t *depths, uint8_t *seen, const uint32_t *texels,
                           int count) {
    const uint8x16x4_t channels = vld4q_u8((const uint8_t *)texels);
    const Vector mask = load(first_bytes(count)), alpha = bit_and(mask, channels.val[3]);
    Products source = multiply(channels.val[0], bit_and(mask, splat8(LUMA_BLUE)));
    source = multiply_add(source, channels.val[1], bit_and(mask, splat8(LUMA_GREEN)));
    source = multiply_add(source, channels.val[2], bit_and(mask, splat8(LUMA_RED)));
    blend_eight(lumas, source.low, AS16(vzip1q_u8(alpha, alpha)));
    blend_eight(lumas + 8, source.high, AS16(vzip2q_u8(alpha, alpha)));
    const Vector deeper = add8(load(depths), min8(alpha, splat8(1)));
    const Vector depth = bit_and(deeper, is_below8(alpha, splat8(255)));
    store(depths, depth);
    store(seen, bit_or(load(seen), depth));
}
#elif defined(FC_AVX2)
FC_INLINE __m128i load_half(const uint8_t *from) { return _mm_loadu_si128((const __m128i *)from); }

FC_INLINE void blend_lumas(uint16_t *lumas, uint8_t *depths, uint8_t *seen, const uint32_t *texels,
                           int count) {
    const Vector mask = _mm256_cvtepi8_epi16(load_half(first_bytes(count))), below = load(lumas);
    const Vector packed = _mm256_packus_epi32(shift_right32(load(texels), 24),
                                              shift_right32(load(texels + GROUP), 24));
    const Vector alpha = bit_and(mask, _mm256_permute4x64_epi64(packed, 0xD8));
    const Vector hidden = _mm256_mulhi_epu16(below, bit_or(alpha, _mm256_slli_epi16(alpha, 8)));
    const Vector source = bit_and(mask, fine_lumas(texels));
    store(lumas, _mm256_sub_epi16(_mm256_add_epi16(below, source), hidden));
    const __m128i bytes =
        _mm_packus_epi16(_mm256_castsi256_si128(alpha), _mm256_extracti128_si256(alpha, 1));
    const __m128i deeper = _mm_add_epi8(load_half(depths), _mm_min_epu8(bytes, _mm_set1_epi8(1)));
    const __m128i depth = _mm_andnot_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(-1)), deeper);
    _mm_storeu_si128((__m128i *)depths, depth);
    _mm_storeu_si128((__m128i *)seen, _mm_or_si128(load_half(seen), depth));
}
#else
FC_INLINE void blend_lumas(uint16_t *restrict lumas, uint8_t *restrict depths,
                           uint8_t *restrict seen, const uint32_t *restrict texels, int count) {
    const int8_t *mask = (const int8_t *)first_bytes(count);
    for (int i = 0; i < 16; i++) {
        const uint32_t texel = texels[i] & (uint32_t)mask[i], alpha = texel >> 24;
        lumas[i] = (uint16_t)(lumas[i] + fine_luma(texel) - (lumas[i] * alpha * 257 >> 16));
        depths[i] = (uint8_t)((depths[i] + (alpha != 0)) & -(alpha != 255));
        seen[i] |= depths[i];
    }
}
#endif

#endif
