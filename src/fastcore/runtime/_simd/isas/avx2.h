/* The operations of simd.h for AVX2. */

#include <immintrin.h>

typedef __m256i Vector;

FC_INLINE Vector load(const void *from) { return _mm256_loadu_si256((const Vector *)from); }
FC_INLINE void store(void *to, Vector a) { _mm256_storeu_si256((Vector *)to, a); }

FC_INLINE Vector bit_and(Vector a, Vector b) { return _mm256_and_si256(a, b); }
FC_INLINE Vector bit_or(Vector a, Vector b) { return _mm256_or_si256(a, b); }
FC_INLINE Vector bit_xor(Vector a, Vector b) { return _mm256_xor_si256(a, b); }
FC_INLINE Vector bit_and_not(Vector a, Vector b) { return _mm256_andnot_si256(b, a); }

FC_INLINE Vector splat8(uint8_t byte) { return _mm256_set1_epi8((char)byte); }
FC_INLINE Vector add8(Vector a, Vector b) { return _mm256_add_epi8(a, b); }
FC_INLINE Vector sub8(Vector a, Vector b) { return _mm256_sub_epi8(a, b); }
FC_INLINE Vector add_saturated8(Vector a, Vector b) { return _mm256_adds_epu8(a, b); }
FC_INLINE Vector min8(Vector a, Vector b) { return _mm256_min_epu8(a, b); }
FC_INLINE Vector max8(Vector a, Vector b) { return _mm256_max_epu8(a, b); }

/* The narrowest shifts are of 16 bits, so a mask drops what crosses between bytes. */
FC_INLINE Vector shift_left8(Vector a, int n) {
    return bit_and(_mm256_slli_epi16(a, n), splat8((uint8_t)(255 << n)));
}

FC_INLINE Vector shift_right8(Vector a, int n) {
    return bit_and(_mm256_srli_epi16(a, n), splat8((uint8_t)(255 >> n)));
}

/* The only comparison is signed, so both sides move down by 128. */
FC_INLINE Vector is_below8(Vector a, Vector b) {
    return _mm256_cmpgt_epi8(sub8(b, splat8(128)), sub8(a, splat8(128)));
}

FC_INLINE Vector select8(Vector mask, Vector a, Vector b) { return _mm256_blendv_epi8(b, a, mask); }

FC_INLINE Vector if_any8(Vector a, Vector b, Vector yes, Vector no) {
    return select8(_mm256_cmpeq_epi8(bit_and(a, b), splat8(0)), no, yes);
}

FC_INLINE int any_above8(Vector a, uint8_t limit) {
    return _mm256_movemask_epi8(is_below8(splat8(limit), a)) != 0;
}

/* Shuffles stay within each half of a vector, so each half gets a copy of the table. */
FC_INLINE Vector load_table(const uint8_t entries[16]) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)entries));
}

FC_INLINE Vector look_up8(Vector table, Vector indices) {
    return _mm256_shuffle_epi8(table, indices);
}

/* Mula's count: each nibble's bits are looked up. A tally is four sums of 64 bits. */
FC_INLINE Vector tally_bits(Vector tally, const uint64_t words[8]) {
    static const uint8_t bits_in[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    Vector table = load_table(bits_in), counts = splat8(0);
    for (int i = 0; i < 8; i += 4) {
        Vector bytes = load(words + i);
        counts = add8(counts, look_up8(table, bit_and(bytes, splat8(15))));
        counts = add8(counts, look_up8(table, shift_right8(bytes, 4)));
    }
    return _mm256_add_epi64(tally, _mm256_sad_epu8(counts, splat8(0)));
}

FC_INLINE int64_t tally_total(Vector tally) {
    __m128i two = _mm_add_epi64(_mm256_castsi256_si128(tally), _mm256_extracti128_si256(tally, 1));
    return _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two)));
}

/* Shuffles stay within halves, so a part has its runs of four bytes in the order 0 2 4 6 1 3 5 7.
 */
FC_INLINE Vector load_part(const uint8_t *from) {
    return _mm256_permutevar8x32_epi32(load(from), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
}

FC_INLINE void store_part(uint8_t *to, Vector a) {
    store(to, _mm256_permutevar8x32_epi32(a, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

FC_INLINE Vector transpose_bytes(Vector a) {
    __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return _mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256(order));
}

FC_INLINE void transpose_runs(const Vector in[4], Vector out[4]) {
    Vector a = _mm256_unpacklo_epi32(in[0], in[1]), b = _mm256_unpacklo_epi32(in[2], in[3]);
    Vector c = _mm256_unpackhi_epi32(in[0], in[1]), d = _mm256_unpackhi_epi32(in[2], in[3]);
    out[0] = _mm256_unpacklo_epi64(a, b), out[1] = _mm256_unpackhi_epi64(a, b);
    out[2] = _mm256_unpacklo_epi64(c, d), out[3] = _mm256_unpackhi_epi64(c, d);
}

FC_INLINE void load_split4(const uint8_t *from, Vector parts[4]) {
    Vector runs[4];
    for (int i = 0; i < 4; i++) runs[i] = transpose_bytes(load(from + i * sizeof(Vector)));
    transpose_runs(runs, parts);
}

FC_INLINE void store_joined4(uint8_t *to, const Vector parts[4]) {
    Vector runs[4];
    transpose_runs(parts, runs);
    for (int i = 0; i < 4; i++) store(to + i * sizeof(Vector), transpose_bytes(runs[i]));
}

#define shift_left32(a, n) _mm256_slli_epi32(a, n)
#define shift_right32(a, n) _mm256_srli_epi32(a, n)

FC_INLINE Vector splat32(uint32_t lane) { return _mm256_set1_epi32((int)lane); }

FC_INLINE Vector lanes_after32(Vector a, Vector b) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, b, 0x21), a, 4);
}

FC_INLINE Vector lanes_before32(Vector a, Vector b) {
    return _mm256_alignr_epi8(b, _mm256_permute2x128_si256(a, b, 0x21), 12);
}

FC_INLINE uint32_t first_lane32(Vector a) { return _mm_cvtsi128_si32(_mm256_castsi256_si128(a)); }
FC_INLINE uint32_t last_lane32(Vector a) { return _mm256_extract_epi32(a, 7); }

FC_INLINE uint32_t or_of_lanes32(Vector a) {
    __m128i four = _mm_or_si128(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    uint64_t two = _mm_cvtsi128_si64(_mm_or_si128(four, _mm_unpackhi_epi64(four, four)));
    return (uint32_t)(two | two >> 32);
}

FC_INLINE Vector shift64(Vector a, int n) {
    return n >= 0 ? _mm256_sll_epi64(a, _mm_cvtsi32_si128(n))
                  : _mm256_srl_epi64(a, _mm_cvtsi32_si128(-n));
}
