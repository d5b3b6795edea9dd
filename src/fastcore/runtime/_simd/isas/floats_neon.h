/* The operations of floats.h for NEON. */

#define FC_NATIVE_ESTIMATE 1
#define FC_NATIVE_ESTIMATE64 1

typedef float32x4_t Floats;

FC_INLINE Floats load_floats(const float *from) { return vld1q_f32(from); }
FC_INLINE void store_floats(float *to, Floats a) { vst1q_f32(to, a); }

/* Left to itself, GCC loads one lane and spends a vector instruction on copying it. */
FC_INLINE Floats load_splat_float(const float *from) {
#ifdef __GNUC__
    Floats a;
    __asm__("ld1r {%0.4s}, %1" : "=w"(a) : "Q"(*from));
    return a;
#else
    return vld1q_dup_f32(from);
#endif
}

FC_INLINE void load_axes(const float *from, int width, Floats axes[4]) {
    if (width == 2) {
        float32x4x2_t split = vld2q_f32(from);
        for (int k = 0; k < 2; k++) axes[k] = split.val[k];
    } else if (width == 3) {
        float32x4x3_t split = vld3q_f32(from);
        for (int k = 0; k < 3; k++) axes[k] = split.val[k];
    } else {
        float32x4x4_t split = vld4q_f32(from);
        for (int k = 0; k < 4; k++) axes[k] = split.val[k];
    }
}

/* Each lane looks up the four bytes of its point's lane. */
FC_INLINE Floats repeat_for_axes(Floats a, int width, int part) {
    uint32_t picks[4];
    for (int i = 0; i < 4; i++) picks[i] = 0x03020100 + 0x04040404 * ((4 * part + i) / width);
    return vreinterpretq_f32_u8(look_up8(vreinterpretq_u8_f32(a), FROM32(vld1q_u32(picks))));
}

FC_INLINE Floats splat_float(float lane) { return vdupq_n_f32(lane); }
FC_INLINE Floats add_floats(Floats a, Floats b) { return vaddq_f32(a, b); }
FC_INLINE Floats sub_floats(Floats a, Floats b) { return vsubq_f32(a, b); }
FC_INLINE Floats mul_floats(Floats a, Floats b) { return vmulq_f32(a, b); }
FC_INLINE Floats div_floats(Floats a, Floats b) { return vdivq_f32(a, b); }
FC_INLINE Floats sqrt_floats(Floats a) { return vsqrtq_f32(a); }
FC_INLINE Floats max_floats(Floats a, Floats b) { return vmaxq_f32(a, b); }
FC_INLINE Floats fma_floats(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
FC_INLINE Floats fms_floats(Floats a, Floats b, Floats c) { return vfmsq_f32(c, a, b); }

FC_INLINE Floats or_floats(Floats a, Floats b) {
    return vreinterpretq_f32_u32(vorrq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}

FC_INLINE Floats if_negative_floats(Floats test, Floats a) {
    uint32x4_t negative = vcltzq_s32(vreinterpretq_s32_f32(test));
    return vreinterpretq_f32_u32(vandq_u32(negative, vreinterpretq_u32_f32(a)));
}

FC_INLINE Floats min_signed_floats(Floats a, Floats b) {
    return vreinterpretq_f32_s32(vminq_s32(vreinterpretq_s32_f32(a), vreinterpretq_s32_f32(b)));
}

/* One look-up gathers the top bytes, and a multiplication lines up their top bits. */
FC_INLINE unsigned sign_bits(Floats a) {
    uint8x8_t bytes = vqtbl1_u8(vreinterpretq_u8_f32(a), vcreate_u8(0x0F0B0703));
    return (vget_lane_u32(vreinterpret_u32_u8(bytes), 0) & 0x80808080) * 0x00204081 >> 28;
}

FC_INLINE Floats unless_zero_floats(Floats test, Floats a) {
    uint32x4_t bits = vreinterpretq_u32_f32(test);
    return vreinterpretq_f32_u32(vandq_u32(vtstq_u32(bits, bits), vreinterpretq_u32_f32(a)));
}

/* Keeping the odd bytes twice over leaves every fourth. */
FC_INLINE Vector top_bytes_of_four(const Floats a[4]) {
    return vuzp2q_u8(vuzp2q_u8(vreinterpretq_u8_f32(a[0]), vreinterpretq_u8_f32(a[1])),
                     vuzp2q_u8(vreinterpretq_u8_f32(a[2]), vreinterpretq_u8_f32(a[3])));
}

/* Subtracting `low` wraps a byte that is too small round, past those that are too large. */
FC_INLINE int top_bytes_within(const Floats *a, int count, int low, int high) {
    Vector highest = sub8(top_bytes_of_four(a), splat8(low));
    if (count == 8) highest = max8(highest, sub8(top_bytes_of_four(a + 4), splat8(low)));
    Vector outside = is_below8(splat8(high - low), highest);
    /* Folding neighbouring bytes together brings the whole mask into one scalar. */
    return vgetq_lane_u64(AS64(vpmaxq_u8(outside, outside)), 0) == 0;
}

/* A halving subtraction: (2 magic + 1 - bits) >> 1 is magic - (bits >> 1). */
FC_INLINE Floats minus_half_bits(uint32_t magic, Floats x) {
    return vreinterpretq_f32_u32(vhsubq_u32(vdupq_n_u32(2 * magic + 1), vreinterpretq_u32_f32(x)));
}

/* Halving is exact in this range, so (3 - xyy) / 2, one instruction, rounds as the formula does. */
FC_INLINE Floats refine_rsqrt(Floats x, Floats y) {
    return vmulq_f32(y, vrsqrtsq_f32(vmulq_f32(vmulq_f32(x, y), y), vdupq_n_f32(1)));
}

FC_INLINE Floats estimate_rsqrt(Floats x) { return vrsqrteq_f32(x); }

FC_INLINE void estimate_rsqrt64(const double *from, double *to) {
    vst1q_f64(to, vrsqrteq_f64(vld1q_f64(from)));
}
