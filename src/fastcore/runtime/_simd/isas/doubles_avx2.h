/* The operations of doubles.h for AVX2. */

typedef __m256d Doubles;

#define BITS64 _mm256_castpd_si256
#define DOUBLES _mm256_castsi256_pd

FC_INLINE Doubles load_doubles(const double *from) { return _mm256_loadu_pd(from); }
FC_INLINE void store_doubles(double *to, Doubles a) { _mm256_storeu_pd(to, a); }

FC_INLINE Doubles splat_double(double lane) { return _mm256_set1_pd(lane); }
FC_INLINE Doubles add_doubles(Doubles a, Doubles b) { return _mm256_add_pd(a, b); }
FC_INLINE Doubles sub_doubles(Doubles a, Doubles b) { return _mm256_sub_pd(a, b); }
FC_INLINE Doubles mul_doubles(Doubles a, Doubles b) { return _mm256_mul_pd(a, b); }
FC_INLINE Doubles div_doubles(Doubles a, Doubles b) { return _mm256_div_pd(a, b); }
FC_INLINE Doubles max_doubles(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }
FC_INLINE Doubles sqrt_doubles(Doubles a) { return _mm256_sqrt_pd(a); }
FC_INLINE Doubles fma_doubles(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
FC_INLINE Doubles fms_doubles(Doubles a, Doubles b, Doubles c) { return _mm256_fnmadd_pd(a, b, c); }

FC_INLINE Doubles below_doubles(Doubles a, Doubles b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
FC_INLINE Doubles at_most_doubles(Doubles a, Doubles b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
FC_INLINE Doubles and_doubles(Doubles a, Doubles b) { return _mm256_and_pd(a, b); }
FC_INLINE Doubles or_doubles(Doubles a, Doubles b) { return _mm256_or_pd(a, b); }

FC_INLINE Doubles unless_zero_doubles(Doubles test, Doubles a) {
    return _mm256_andnot_pd(DOUBLES(_mm256_cmpeq_epi64(BITS64(test), _mm256_setzero_si256())), a);
}

FC_INLINE unsigned four_mask_bits(const Doubles masks[1]) {
    return (unsigned)_mm256_movemask_pd(masks[0]);
}

FC_INLINE Doubles minus_half_bits64(uint64_t magic, Doubles x) {
    Vector half = _mm256_srli_epi64(BITS64(x), 1);
    return DOUBLES(_mm256_sub_epi64(_mm256_set1_epi64x((int64_t)magic), half));
}
