/* The primitives of pixels.h for AVX2. */

/* Reorders each 16 bytes alike. An index of -1 gives 0. */
#define SHUFFLE(a, ...) _mm256_shuffle_epi8(a, _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__))

FC_INLINE Vector alphas(Vector a) {
    return SHUFFLE(a, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
}

FC_INLINE Vector swap_red_blue(Vector a) {
    return SHUFFLE(a, 2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15);
}

/* Even and odd bytes are widened where they stand, which leaves the shuffle port free. */
FC_INLINE Vector even_products(Vector a, Vector b) {
    Vector even = _mm256_set1_epi16(0xFF);
    return _mm256_mullo_epi16(bit_and(a, even), bit_and(b, even));
}

FC_INLINE Vector odd_products(Vector a, Vector b) {
    return _mm256_mullo_epi16(_mm256_srli_epi16(a, 8), _mm256_srli_epi16(b, 8));
}

/* round(p / 255) is (p + 128) * 257 >> 16. */
FC_INLINE Vector divide255(Vector even, Vector odd) {
    Vector half = _mm256_set1_epi16(128), inverse = _mm256_set1_epi16(257);
    even = _mm256_mulhi_epu16(_mm256_add_epi16(even, half), inverse);
    odd = _mm256_mulhi_epu16(_mm256_add_epi16(odd, half), inverse);
    return bit_or(even, _mm256_slli_epi16(odd, 8));
}

FC_INLINE Vector mul255(Vector a, Vector b) {
    return divide255(even_products(a, b), odd_products(a, b));
}

FC_INLINE Vector mix255(Vector a, Vector b, Vector c, Vector d) {
    return divide255(_mm256_add_epi16(even_products(a, b), even_products(c, d)),
                     _mm256_add_epi16(odd_products(a, b), odd_products(c, d)));
}

FC_INLINE Vector load24(const uint8_t *from) {
    Vector bytes = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)from));
    __m128i last = _mm_srli_si128(_mm_loadu_si128((const __m128i *)(from + 8)), 4);
    bytes = _mm256_inserti128_si256(bytes, last, 1);
    bytes = SHUFFLE(bytes, 0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
    return bit_or(bytes, splat32(ALPHA_BITS));
}

FC_INLINE void store24(uint8_t *to, Vector a, int swap) {
    a = swap ? SHUFFLE(a, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1)
             : SHUFFLE(a, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    a = _mm256_permutevar8x32_epi32(a, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(a));
    _mm_storel_epi64((__m128i *)(to + 16), _mm256_extracti128_si256(a, 1));
}

FC_INLINE void store24_pair(uint8_t *to, Vector a, Vector b, int swap) {
    store24(to, a, swap);
    store24(to + 3 * GROUP, b, swap);
}

/* The `fine_luma` of 16 pixels. One factor must be signed, so each channel is lowered by 128, and
 * flipping the top bit of the sum makes up for it. */
FC_INLINE Vector fine_lumas(const uint32_t *pixels) {
    const Vector weights = splat32(LUMA_RED << 16 | LUMA_GREEN << 8 | LUMA_BLUE);
    const Vector low = _mm256_maddubs_epi16(weights, bit_xor(load(pixels), splat8(128)));
    const Vector high = _mm256_maddubs_epi16(weights, bit_xor(load(pixels + GROUP), splat8(128)));
    const Vector sums = bit_xor(_mm256_hadd_epi16(low, high), splat32(0x80008000));
    return _mm256_permute4x64_epi64(sums, 0xD8);
}

FC_INLINE void store_lumas(uint8_t *to, const uint32_t *pixels) {
    Vector sums = _mm256_add_epi16(fine_lumas(pixels), _mm256_set1_epi16(128));
    sums = _mm256_srli_epi16(sums, 8);
    __m128i bytes =
        _mm_packus_epi16(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    _mm_storeu_si128((__m128i *)to, bytes);
}

FC_INLINE Vector pixel_mask(int bits) {
    Vector bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_cmpeq_epi32(bit_and(_mm256_set1_epi32(bits), bit), bit);
}

FC_INLINE Vector spread_bytes(const uint8_t *bytes) {
    Vector lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
    return SHUFFLE(lanes, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
}

FC_INLINE int opaque_pixels(Vector a) {
    return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi8(a, splat8(0xFF))));
}

FC_INLINE Vector alpha_words(const uint32_t *pixels) {
    return _mm256_packus_epi32(_mm256_srli_epi32(load(pixels), 24),
                               _mm256_srli_epi32(load(pixels + GROUP), 24));
}

FC_INLINE Vector alpha_bytes(const uint32_t *pixels) {
    Vector packed = _mm256_packus_epi16(alpha_words(pixels), alpha_words(pixels + 2 * GROUP));
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

FC_INLINE uint32_t nonzero_bytes(Vector a) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_setzero_si256()));
}

FC_INLINE void store_sums(uint16_t *to, const uint8_t *bytes, int n) {
    __m128i wide = _mm_cvtepu8_epi16(_mm_loadl_epi64((const __m128i *)bytes));
    _mm_storeu_si128((__m128i *)to, _mm_add_epi16(wide, _mm_set1_epi16((short)n)));
}

/* Bytes cannot be shifted, so words are, and the bits that crossed between bytes are dropped. */
FC_INLINE Vector funnel(Vector high, Vector low, int n) {
    Vector upper = splat8((uint8_t)(0xFF << n));
    return bit_or(bit_and(_mm256_sll_epi16(high, _mm_cvtsi32_si128(n)), upper),
                  bit_and_not(_mm256_srl_epi16(low, _mm_cvtsi32_si128(8 - n)), upper));
}

FC_INLINE Vector bits_from(const int16_t *starts, int x) {
    Vector all = _mm256_set1_epi16((short)x);
    Vector first = _mm256_packus_epi16(_mm256_sub_epi16(load(starts), all),
                                       _mm256_sub_epi16(load(starts + 16), all));
    first = _mm256_min_epu8(_mm256_permute4x64_epi64(first, 0xD8), splat8(8));
    Vector from = _mm256_setr_epi32((int)0xF8FCFEFF, (int)0x80C0E0F0, 0, 0,
                                    (int)0xF8FCFEFF, (int)0x80C0E0F0, 0, 0);
    return _mm256_shuffle_epi8(from, first);
}

FC_INLINE __m256 floor_four(const double *values, double factor) {
    __m256d products = _mm256_mul_pd(_mm256_loadu_pd(values), _mm256_set1_pd(factor));
    return _mm256_castpd_ps(_mm256_add_pd(_mm256_floor_pd(products), _mm256_set1_pd(TO_LOW_BITS)));
}

/* The shuffle takes each double's low half, and the permutation puts those back in order. */
FC_INLINE Vector floor_products(const double *values, double factor) {
    __m256 low = floor_four(values, factor), high = floor_four(values + 4, factor);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(_mm256_shuffle_ps(low, high, 0x88)), 0xD8);
}

FC_INLINE Vector clamped(Coordinates at, int size) {
    Vector coordinates = _mm256_add_epi32(load(at.columns), splat32(at.row));
    Vector last = _mm256_set1_epi32((size - 1) << 16);
    return _mm256_min_epi32(_mm256_max_epi32(coordinates, _mm256_setzero_si256()), last);
}

FC_INLINE Vector texel_indices(Vector u, Vector v, int pitch) {
    Vector wholes = _mm256_blend_epi16(_mm256_srli_epi32(u, 16), v, 0xAA);
    return _mm256_madd_epi16(wholes, _mm256_set1_epi32(pitch << 16 | 1));
}

FC_INLINE void nearest_taps(const Image *image, Coordinates us, Coordinates vs, Taps *taps) {
    Vector u = clamped(us, image->width), v = clamped(vs, image->height);
    store(taps->indices, texel_indices(u, v, image->pitch));
}

/* A pixel's four weights are together, and negated, since a signed byte cannot hold 128. */
FC_INLINE void bilinear_taps(const Image *image, Coordinates us, Coordinates vs, Taps *taps) {
    Vector u = clamped(us, image->width), v = clamped(vs, image->height);
    store(taps->indices, texel_indices(u, v, image->pitch));
    Vector right = bit_and(_mm256_srli_epi32(u, 9), splat32(127));
    Vector lower = bit_and(_mm256_srli_epi32(v, 9), splat32(127));
    Vector corner = _mm256_mulhrs_epi16(right, _mm256_slli_epi32(lower, 8));
    /* The weights are (128, 0, 0, 0) + right (-1, 1, 0, 0) + lower (-1, 0, 1, 0)
     * + corner (1, -1, -1, 1), and TERM multiplies a number by four such signs, negated. */
#define TERM(a, signs) \
    _mm256_sign_epi8(SHUFFLE(a, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12), signs)
    Vector weights = add8(splat32(0x80), TERM(right, splat32(0x0000FF01)));
    weights = add8(weights, TERM(lower, splat32(0x00FF0001)));
    store(taps->weights, add8(weights, TERM(corner, splat32(0xFF0101FF))));
}

/* Two texels and their right neighbours. Plain loads beat the gathers on many processors. */
FC_INLINE __m128i load_neighbours(const uint32_t *texels, const uint32_t *indices) {
    return _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)(texels + indices[0])),
                              _mm_loadl_epi64((const __m128i *)(texels + indices[1])));
}

/* One row's share of pixels 0, 1, 4 and 5. */
FC_INLINE Vector mix_row(const uint32_t *texels, const uint32_t *indices, Vector weights) {
    Vector pairs = _mm256_castsi128_si256(load_neighbours(texels, indices));
    pairs = _mm256_inserti128_si256(pairs, load_neighbours(texels, indices + 4), 1);
    pairs = SHUFFLE(pairs, 0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
    return _mm256_maddubs_epi16(pairs, weights);
}

/* The rounding high multiply by -256 negates the sum, and divides it by 128. */
FC_INLINE Vector mix_rows(const Image *image, const uint32_t *indices, Vector upper, Vector lower) {
    Vector sums = _mm256_add_epi16(mix_row(image->texels, indices, upper),
                                   mix_row(image->texels + image->pitch, indices, lower));
    return _mm256_mulhrs_epi16(sums, _mm256_set1_epi16(-256));
}

FC_INLINE Vector bilinear_mix(const Image *image, const Taps *taps) {
    const Vector weights = load(taps->weights);
#define ROW(a, b, c, d) SHUFFLE(weights, a, b, a, b, a, b, a, b, c, d, c, d, c, d, c, d)
    Vector first = mix_rows(image, taps->indices, ROW(0, 1, 4, 5), ROW(2, 3, 6, 7));
    Vector last = mix_rows(image, taps->indices + 2, ROW(8, 9, 12, 13), ROW(10, 11, 14, 15));
    return _mm256_packus_epi16(first, last);
}
