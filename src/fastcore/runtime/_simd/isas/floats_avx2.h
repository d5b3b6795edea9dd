/* The operations of floats.h for AVX2. */

#define FC_NATIVE_ESTIMATE 1

typedef __m256 Floats;

#define AS_BITS _mm256_castps_si256
#define FROM_BITS _mm256_castsi256_ps

FC_INLINE Floats load_floats(const float *from) { return _mm256_loadu_ps(from); }
FC_INLINE void store_floats(float *to, Floats a) { _mm256_storeu_ps(to, a); }
FC_INLINE Floats load_splat_float(const float *from) { return _mm256_broadcast_ss(from); }

/* Lane i takes lane i + n, counted round the end. */
FC_INLINE Floats rotate_floats(Floats a, int n) {
    return _mm256_permutevar8x32_ps(
        a, _mm256_setr_epi32(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7));
}

/* The order of the points is the one that takes the fewest shuffles:
 *     width 2    0 1 4 5 2 3 6 7
 *     width 3    0 3 6 1 4 7 2 5
 *     width 4    0 2 4 6 1 3 5 7 */
FC_INLINE void load_axes(const float *from, int width, Floats axes[4]) {
    Floats a = load_floats(from), b = load_floats(from + 8);
    if (width == 2) {
        axes[0] = _mm256_shuffle_ps(a, b, 0x88), axes[1] = _mm256_shuffle_ps(a, b, 0xDD);
    } else if (width == 3) {
        /* 3 and 8 share no factor, so an axis has its floats in eight different lanes. */
        Floats c = load_floats(from + 16);
        axes[0] = _mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24);
        axes[1] = rotate_floats(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x24), c, 0x49), 1);
        axes[2] = rotate_floats(_mm256_blend_ps(_mm256_blend_ps(a, b, 0x49), c, 0x92), 2);
    } else {
        Vector points[4] = {AS_BITS(a), AS_BITS(b), load(from + 16), load(from + 24)}, split[4];
        transpose_runs(points, split);
        for (int k = 0; k < 4; k++) axes[k] = FROM_BITS(split[k]);
    }
}

FC_INLINE Floats repeat_for_axes(Floats a, int width, int part) {
    if (width == 2) return part ? _mm256_unpackhi_ps(a, a) : _mm256_unpacklo_ps(a, a);
    if (width == 4) return _mm256_permutevar_ps(a, splat32(part));
    /* Point p is in lane 3p, counted round the end. */
#define LANE(i) ((8 * part + (i)) / 3 * 3)
    return _mm256_permutevar8x32_ps(a, _mm256_setr_epi32(LANE(0), LANE(1), LANE(2), LANE(3),
                                                         LANE(4), LANE(5), LANE(6), LANE(7)));
#undef LANE
}

FC_INLINE Floats splat_float(float lane) { return _mm256_set1_ps(lane); }
FC_INLINE Floats add_floats(Floats a, Floats b) { return _mm256_add_ps(a, b); }
FC_INLINE Floats sub_floats(Floats a, Floats b) { return _mm256_sub_ps(a, b); }
FC_INLINE Floats mul_floats(Floats a, Floats b) { return _mm256_mul_ps(a, b); }
FC_INLINE Floats div_floats(Floats a, Floats b) { return _mm256_div_ps(a, b); }
FC_INLINE Floats sqrt_floats(Floats a) { return _mm256_sqrt_ps(a); }
FC_INLINE Floats max_floats(Floats a, Floats b) { return _mm256_max_ps(a, b); }
FC_INLINE Floats fma_floats(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
FC_INLINE Floats fms_floats(Floats a, Floats b, Floats c) { return _mm256_fnmadd_ps(a, b, c); }
FC_INLINE Floats or_floats(Floats a, Floats b) { return _mm256_or_ps(a, b); }

FC_INLINE Floats if_negative_floats(Floats test, Floats a) {
    return _mm256_and_ps(FROM_BITS(_mm256_srai_epi32(AS_BITS(test), 31)), a);
}

FC_INLINE Floats min_signed_floats(Floats a, Floats b) {
    return FROM_BITS(_mm256_min_epi32(AS_BITS(a), AS_BITS(b)));
}

FC_INLINE unsigned sign_bits(Floats a) { return (unsigned)_mm256_movemask_ps(a); }

FC_INLINE Floats unless_zero_floats(Floats test, Floats a) {
    return _mm256_andnot_ps(FROM_BITS(_mm256_cmpeq_epi32(AS_BITS(test), splat32(0))), a);
}

/* Subtracting `low` wraps a byte that is too small round, past those that are too large. A
 * saturating addition then carries exactly those into the sign bit, since the span is below 128. */
FC_INLINE int top_bytes_within(const Floats *a, int count, int low, int high) {
    Vector highest = sub8(AS_BITS(a[0]), splat8(low));
    for (int k = 1; k < count; k++) highest = max8(highest, sub8(AS_BITS(a[k]), splat8(low)));
    return !_mm256_movemask_ps(FROM_BITS(add_saturated8(highest, splat8(127 - (high - low)))));
}

FC_INLINE Floats minus_half_bits(uint32_t magic, Floats x) {
    return FROM_BITS(_mm256_sub_epi32(splat32(magic), shift_right32(AS_BITS(x), 1)));
}

/* In this range, taking 1 from the exponent halves x, and leaves the multipliers free. */
FC_INLINE Floats refine_rsqrt(Floats x, Floats y) {
    Floats half = FROM_BITS(_mm256_sub_epi32(AS_BITS(x), splat32(1 << 23)));
    return mul_floats(y, sub_floats(splat_float(1.5f), mul_floats(mul_floats(half, y), y)));
}

FC_INLINE Floats estimate_rsqrt(Floats x) { return _mm256_rsqrt_ps(x); }
