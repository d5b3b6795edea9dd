/* The operations of floats.h in portable C. */

#define real float
#define word uint32_t
#define Reals Floats
#define OP(name) name##_floats
#define MATH(name) name##f
#define SPLAT splat_float
#define MINUS_HALF_BITS minus_half_bits
#include "fastcore/runtime/_simd/isas/reals_scalar.h"

FC_INLINE Floats load_splat_float(const float *from) { RETURN_LANES(Floats, number, *from); }

FC_INLINE void load_axes(const float *from, int width, Floats axes[4]) {
    FC_ROLLED for (int i = 0; i < 4; i++)
        for (int k = 0; k < width; k++) axes[k].number[i] = from[width * i + k];
}

FC_INLINE Floats repeat_for_axes(Floats a, int width, int part) {
    RETURN_LANES(Floats, number, a.number[(4 * part + i) / width]);
}

FC_INLINE Floats if_negative_floats(Floats test, Floats a) {
    RETURN_LANES(Floats, bits, test.bits[i] >> 31 ? a.bits[i] : 0);
}

FC_INLINE Floats min_signed_floats(Floats a, Floats b) {
    RETURN_LANES(Floats, bits, (int32_t)a.bits[i] < (int32_t)b.bits[i] ? a.bits[i] : b.bits[i]);
}

FC_INLINE unsigned sign_bits(Floats a) {
    return a.bits[0] >> 31 | a.bits[1] >> 31 << 1 | a.bits[2] >> 31 << 2 | a.bits[3] >> 31 << 3;
}

FC_INLINE int top_bytes_within(const Floats *a, int count, int low, int high) {
    uint32_t highest = 0;
    FC_ROLLED for (int i = 0; i < 4; i++)
        for (int k = 0; k < count; k++) {
            uint32_t above = a[k].bits[i] - ((uint32_t)low << 24);
            highest = above > highest ? above : highest;
        }
    return highest >> 24 <= (uint32_t)(high - low);
}

FC_INLINE Floats refine_rsqrt(Floats x, Floats y) {
    RETURN_LANES(Floats, number,
                 y.number[i] * (1.5f - 0.5f * x.number[i] * y.number[i] * y.number[i]));
}

FC_INLINE Floats estimate_rsqrt(Floats x) { RETURN_LANES(Floats, number, 1 / sqrtf(x.number[i])); }
