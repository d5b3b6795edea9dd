/* The operations of doubles.h for NEON. */

typedef float64x2_t Doubles;

#define BITS64 vreinterpretq_u64_f64
#define DOUBLES vreinterpretq_f64_u64

FC_INLINE Doubles load_doubles(const double *from) { return vld1q_f64(from); }
FC_INLINE void store_doubles(double *to, Doubles a) { vst1q_f64(to, a); }

FC_INLINE Doubles splat_double(double lane) { return vdupq_n_f64(lane); }
FC_INLINE Doubles add_doubles(Doubles a, Doubles b) { return vaddq_f64(a, b); }
FC_INLINE Doubles sub_doubles(Doubles a, Doubles b) { return vsubq_f64(a, b); }
FC_INLINE Doubles mul_doubles(Doubles a, Doubles b) { return vmulq_f64(a, b); }
FC_INLINE Doubles div_doubles(Doubles a, Doubles b) { return vdivq_f64(a, b); }
FC_INLINE Doubles max_doubles(Doubles a, Doubles b) { return vmaxq_f64(a, b); }
FC_INLINE Doubles sqrt_doubles(Doubles a) { return vsqrtq_f64(a); }
FC_INLINE Doubles fma_doubles(Doubles a, Doubles b, Doubles c) { return vfmaq_f64(c, a, b); }
FC_INLINE Doubles fms_doubles(Doubles a, Doubles b, Doubles c) { return vfmsq_f64(c, a, b); }

FC_INLINE Doubles below_doubles(Doubles a, Doubles b) { return DOUBLES(vcltq_f64(a, b)); }
FC_INLINE Doubles at_most_doubles(Doubles a, Doubles b) { return DOUBLES(vcleq_f64(a, b)); }

FC_INLINE Doubles and_doubles(Doubles a, Doubles b) {
    return DOUBLES(vandq_u64(BITS64(a), BITS64(b)));
}

FC_INLINE Doubles or_doubles(Doubles a, Doubles b) {
    return DOUBLES(vorrq_u64(BITS64(a), BITS64(b)));
}

FC_INLINE Doubles unless_zero_doubles(Doubles test, Doubles a) {
    return and_doubles(DOUBLES(vtstq_u64(BITS64(test), BITS64(test))), a);
}

FC_INLINE unsigned four_mask_bits(const Doubles masks[2]) {
    return sign_bits(
        vuzp1q_f32(vreinterpretq_f32_f64(masks[0]), vreinterpretq_f32_f64(masks[1])));
}

FC_INLINE Doubles minus_half_bits64(uint64_t magic, Doubles x) {
    return DOUBLES(vsubq_u64(vdupq_n_u64(magic), vshrq_n_u64(BITS64(x), 1)));
}
