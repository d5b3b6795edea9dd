/* The operations of areas.h for AVX2. */

FC_INLINE Floats limited(Floats a, Floats limit) {
    return _mm256_max_ps(_mm256_min_ps(a, limit), _mm256_xor_ps(limit, _mm256_set1_ps(-0.0f)));
}

FC_INLINE Floats magnitudes(Floats a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a); }
FC_INLINE Vector rounded(Floats a) { return _mm256_cvtps_epi32(a); }

FC_INLINE void add_change(int32_t *cells, Vector a, Vector before) {
    store(cells, _mm256_add_epi32(load(cells), _mm256_sub_epi32(a, before)));
}

/* Shifts stay within a half, so the low half's total is carried into the high one apart. */
FC_INLINE Vector running_sums(Vector a, Vector earlier) {
    a = _mm256_add_epi32(a, _mm256_slli_si256(a, 4));
    a = _mm256_add_epi32(a, _mm256_slli_si256(a, 8));
    a = _mm256_add_epi32(a, _mm256_shuffle_epi32(_mm256_permute2x128_si256(a, a, 0x08), 0xFF));
    return _mm256_add_epi32(a, _mm256_permutevar8x32_epi32(earlier, splat32(7)));
}

FC_INLINE Vector unsigned_sums(Vector a) { return _mm256_abs_epi32(a); }

FC_INLINE uint64_t level_bytes(Vector a) {
    __m128i levels = _mm_packus_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    levels = _mm_srli_epi16(_mm_adds_epu16(levels, _mm_set1_epi16(128)), 8);
    return (uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16(levels, levels));
}

FC_INLINE void store_depths(int16_t *to, uint32_t start, uint32_t step) {
    Vector a = _mm256_mullo_epi32(splat32(step), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    a = _mm256_srli_epi32(_mm256_add_epi32(a, splat32(start)), 16);
    const __m128i high = _mm256_extracti128_si256(a, 1);
    _mm_storeu_si128((__m128i *)to, _mm_packus_epi32(_mm256_castsi256_si128(a), high));
}

typedef Vector Shares;

/* No shift saturates, so the last doubling is an addition, which does. */
FC_INLINE Shares side_shares(const int16_t *columns[2], const int16_t *rows[2], int side,
                             int knee) {
    int64_t one, other;
    memcpy(&one, rows[0], sizeof one), memcpy(&other, rows[1], sizeof other);
    Vector row = _mm256_blend_epi32(_mm256_set1_epi64x(one), _mm256_set1_epi64x(other), 0xF0);
    row = _mm256_shuffle_epi8(row, _mm256_set1_epi16((short)(0x0100 + 0x0202 * side)));
    Vector t = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)columns[0]));
    t = _mm256_inserti128_si256(t, _mm_loadu_si128((const __m128i *)columns[1]), 1);
    t = _mm256_min_epi16(_mm256_add_epi16(t, row), _mm256_set1_epi16(256));
    t = _mm256_slli_epi16(_mm256_max_epi16(t, _mm256_set1_epi16(-256)), 6);
    const Vector half = _mm256_min_epi16(_mm256_abs_epi16(t), _mm256_set1_epi16(0x3FFF));
    const Vector bent = _mm256_max_epi16(half, _mm256_set1_epi16((short)(knee >> 1)));
    return _mm256_mulhrs_epi16(_mm256_adds_epi16(t, t), bit_xor(bent, _mm256_set1_epi16(0x7FFF)));
}

/* The rounding high multiply by 256 divides by 128. */
FC_INLINE void store_box_bytes(uint64_t to[2], const Shares four[4]) {
    const Shares one = _mm256_adds_epi16(four[0], four[2]);
    Shares both = _mm256_mulhrs_epi16(one, _mm256_adds_epi16(four[1], four[3]));
    both = _mm256_mulhrs_epi16(both, _mm256_set1_epi16(256));
    const __m128i high = _mm256_extracti128_si256(both, 1);
    _mm_storeu_si128((__m128i *)to, _mm_packus_epi16(_mm256_castsi256_si128(both), high));
}

typedef __m128 Channels;

FC_INLINE Channels no_channels(void) { return _mm_setzero_ps(); }

FC_INLINE Channels channels_of(const uint32_t *texel) {
    return _mm_cvtepi32_ps(_mm_cvtepu8_epi32(_mm_cvtsi32_si128((int)*texel)));
}

FC_INLINE Channels weighted(Channels a, float weight) { return _mm_mul_ps(a, _mm_set1_ps(weight)); }

FC_INLINE Channels add_weighted(Channels sum, Channels a, float weight) {
    return _mm_add_ps(sum, weighted(a, weight));
}

FC_INLINE uint32_t pixel_of(Channels a) {
    const __m128i whole = _mm_cvtps_epi32(a), words = _mm_packs_epi32(whole, whole);
    return (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(words, words));
}
