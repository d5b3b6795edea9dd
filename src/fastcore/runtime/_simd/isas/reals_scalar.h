/* The portable arithmetic that floats and doubles share. Each one's header defines the macros, and
 * this uses them up. */

#include <math.h>

typedef union {
    real number[16 / sizeof(real)];
    word bits[16 / sizeof(real)];
} Reals;

#ifndef RETURN_LANES
/* The body of a function that returns `value` in each lane i, as a number or as its bits. */
#define RETURN_LANES(Type, member, value)                                \
    Type result;                                                         \
    for (int i = 0; i < (int)(sizeof result / sizeof *result.bits); i++) \
        result.member[i] = (value);                                      \
    return result
#endif
#define RETURN_NUMBERS(value) RETURN_LANES(Reals, number, value)

FC_INLINE Reals OP(load)(const real *from) {
    Reals a;
    memcpy(&a, from, sizeof a);
    return a;
}

FC_INLINE void OP(store)(real *to, Reals a) { memcpy(to, &a, sizeof a); }
FC_INLINE Reals SPLAT(real lane) { RETURN_NUMBERS(lane); }
FC_INLINE Reals OP(add)(Reals a, Reals b) { RETURN_NUMBERS(a.number[i] + b.number[i]); }
FC_INLINE Reals OP(sub)(Reals a, Reals b) { RETURN_NUMBERS(a.number[i] - b.number[i]); }
FC_INLINE Reals OP(mul)(Reals a, Reals b) { RETURN_NUMBERS(a.number[i] * b.number[i]); }
FC_INLINE Reals OP(div)(Reals a, Reals b) { RETURN_NUMBERS(a.number[i] / b.number[i]); }
FC_INLINE Reals OP(sqrt)(Reals a) { RETURN_NUMBERS(MATH(sqrt)(a.number[i])); }

FC_INLINE Reals OP(max)(Reals a, Reals b) {
    RETURN_NUMBERS(a.number[i] > b.number[i] ? a.number[i] : b.number[i]);
}

FC_INLINE Reals OP(fma)(Reals a, Reals b, Reals c) {
    RETURN_NUMBERS(MATH(fma)(a.number[i], b.number[i], c.number[i]));
}

FC_INLINE Reals OP(fms)(Reals a, Reals b, Reals c) {
    RETURN_NUMBERS(MATH(fma)(-a.number[i], b.number[i], c.number[i]));
}

FC_INLINE Reals OP(or)(Reals a, Reals b) { RETURN_LANES(Reals, bits, a.bits[i] | b.bits[i]); }

FC_INLINE Reals OP(unless_zero)(Reals test, Reals a) {
    RETURN_LANES(Reals, bits, test.bits[i] ? a.bits[i] : 0);
}

FC_INLINE Reals MINUS_HALF_BITS(word magic, Reals x) {
    RETURN_LANES(Reals, bits, magic - (x.bits[i] >> 1));
}

#undef RETURN_NUMBERS
#undef real
#undef word
#undef Reals
#undef OP
#undef MATH
#undef SPLAT
#undef MINUS_HALF_BITS
