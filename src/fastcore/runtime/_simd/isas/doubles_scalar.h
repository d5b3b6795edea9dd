/* The operations of doubles.h in portable C. */

#define real double
#define word uint64_t
#define Reals Doubles
#define OP(name) name##_doubles
#define MATH(name) name
#define SPLAT splat_double
#define MINUS_HALF_BITS minus_half_bits64
#include "fastcore/runtime/_simd/isas/reals_scalar.h"

FC_INLINE Doubles below_doubles(Doubles a, Doubles b) {
    RETURN_LANES(Doubles, bits, 0 - (uint64_t)(a.number[i] < b.number[i]));
}

FC_INLINE Doubles at_most_doubles(Doubles a, Doubles b) {
    RETURN_LANES(Doubles, bits, 0 - (uint64_t)(a.number[i] <= b.number[i]));
}

FC_INLINE Doubles and_doubles(Doubles a, Doubles b) {
    RETURN_LANES(Doubles, bits, a.bits[i] & b.bits[i]);
}

FC_INLINE unsigned four_mask_bits(const Doubles masks[2]) {
    return (unsigned)((masks[0].bits[0] & 1) | (masks[0].bits[1] & 2) | (masks[1].bits[0] & 4) |
                      (masks[1].bits[1] & 8));
}
