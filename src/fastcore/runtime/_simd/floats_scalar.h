/* The operations of floats.h in portable C. */

#include <math.h>

typedef union {
    float f32[4];
    uint32_t u32[4];
} Floats;

/* The body of a function that returns `value` in each lane i, as a float or as its bits. */
#define RETURN_LANES(member, value)                         \
    Floats result;                                          \
    for (int i = 0; i < 4; i++) result.member[i] = (value); \
    return result

FC_INLINE Floats load_floats(const float *from) { RETURN_LANES(f32, from[i]); }
FC_INLINE void store_floats(float *to, Floats a) { memcpy(to, &a, sizeof a); }
FC_INLINE Floats load_splat_float(const float *from) { RETURN_LANES(f32, *from); }

FC_INLINE void load_axes(const float *from, int width, Floats axes[4]) {
    FC_ROLLED for (int i = 0; i < 4; i++)
        for (int k = 0; k < width; k++) axes[k].f32[i] = from[width * i + k];
}

FC_INLINE Floats repeat_for_axes(Floats a, int width, int part) {
    RETURN_LANES(f32, a.f32[(4 * part + i) / width]);
}

FC_INLINE Floats splat_float(float lane) { RETURN_LANES(f32, lane); }
FC_INLINE Floats add_floats(Floats a, Floats b) { RETURN_LANES(f32, a.f32[i] + b.f32[i]); }
FC_INLINE Floats sub_floats(Floats a, Floats b) { RETURN_LANES(f32, a.f32[i] - b.f32[i]); }
FC_INLINE Floats mul_floats(Floats a, Floats b) { RETURN_LANES(f32, a.f32[i] * b.f32[i]); }
FC_INLINE Floats div_floats(Floats a, Floats b) { RETURN_LANES(f32, a.f32[i] / b.f32[i]); }
FC_INLINE Floats sqrt_floats(Floats a) { RETURN_LANES(f32, sqrtf(a.f32[i])); }

FC_INLINE Floats max_floats(Floats a, Floats b) {
    RETURN_LANES(f32, a.f32[i] > b.f32[i] ? a.f32[i] : b.f32[i]);
}

FC_INLINE Floats fma_floats(Floats a, Floats b, Floats c) {
    RETURN_LANES(f32, fmaf(a.f32[i], b.f32[i], c.f32[i]));
}

FC_INLINE Floats fms_floats(Floats a, Floats b, Floats c) {
    RETURN_LANES(f32, fmaf(-a.f32[i], b.f32[i], c.f32[i]));
}

FC_INLINE Floats or_floats(Floats a, Floats b) { RETURN_LANES(u32, a.u32[i] | b.u32[i]); }

FC_INLINE Floats if_negative_floats(Floats test, Floats a) {
    RETURN_LANES(u32, test.u32[i] >> 31 ? a.u32[i] : 0);
}

FC_INLINE Floats min_signed_floats(Floats a, Floats b) {
    RETURN_LANES(u32, (int32_t)a.u32[i] < (int32_t)b.u32[i] ? a.u32[i] : b.u32[i]);
}

FC_INLINE unsigned four_sign_bits(Floats a) {
    return a.u32[0] >> 31 | a.u32[1] >> 31 << 1 | a.u32[2] >> 31 << 2 | a.u32[3] >> 31 << 3;
}

FC_INLINE Floats unless_zero_floats(Floats test, Floats a) {
    RETURN_LANES(u32, test.u32[i] ? a.u32[i] : 0);
}

FC_INLINE int top_bytes_within(const Floats *a, int count, int low, int high) {
    uint32_t highest = 0;
    FC_ROLLED for (int i = 0; i < 4; i++)
        for (int k = 0; k < count; k++) {
            uint32_t above = a[k].u32[i] - ((uint32_t)low << 24);
            highest = above > highest ? above : highest;
        }
    return highest >> 24 <= (uint32_t)(high - low);
}

FC_INLINE Floats minus_half_bits(uint32_t magic, Floats x) {
    RETURN_LANES(u32, magic - (x.u32[i] >> 1));
}

FC_INLINE Floats refine_rsqrt(Floats x, Floats y) {
    RETURN_LANES(f32, y.f32[i] * (1.5f - 0.5f * x.f32[i] * y.f32[i] * y.f32[i]));
}

FC_INLINE Floats estimate_rsqrt(Floats x) { RETURN_LANES(f32, 1 / sqrtf(x.f32[i])); }
