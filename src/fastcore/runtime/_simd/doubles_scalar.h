/* The operations of doubles.h in portable C. */

#include <math.h>

typedef union {
    double f64[2];
    uint64_t u64[2];
} Doubles;

/* The body of a function that returns `value` in each lane i, as a double or as its bits. */
#define RETURN_BOTH(member, value)                          \
    Doubles result;                                         \
    for (int i = 0; i < 2; i++) result.member[i] = (value); \
    return result

FC_INLINE Doubles load_doubles(const double *from) {
    Doubles a;
    memcpy(&a, from, sizeof a);
    return a;
}

FC_INLINE void store_doubles(double *to, Doubles a) { memcpy(to, &a, sizeof a); }

FC_INLINE Doubles splat_double(double lane) { RETURN_BOTH(f64, lane); }
FC_INLINE Doubles add_doubles(Doubles a, Doubles b) { RETURN_BOTH(f64, a.f64[i] + b.f64[i]); }
FC_INLINE Doubles sub_doubles(Doubles a, Doubles b) { RETURN_BOTH(f64, a.f64[i] - b.f64[i]); }
FC_INLINE Doubles mul_doubles(Doubles a, Doubles b) { RETURN_BOTH(f64, a.f64[i] * b.f64[i]); }
FC_INLINE Doubles div_doubles(Doubles a, Doubles b) { RETURN_BOTH(f64, a.f64[i] / b.f64[i]); }
FC_INLINE Doubles sqrt_doubles(Doubles a) { RETURN_BOTH(f64, sqrt(a.f64[i])); }

FC_INLINE Doubles max_doubles(Doubles a, Doubles b) {
    RETURN_BOTH(f64, a.f64[i] > b.f64[i] ? a.f64[i] : b.f64[i]);
}

FC_INLINE Doubles fma_doubles(Doubles a, Doubles b, Doubles c) {
    RETURN_BOTH(f64, fma(a.f64[i], b.f64[i], c.f64[i]));
}

FC_INLINE Doubles fms_doubles(Doubles a, Doubles b, Doubles c) {
    RETURN_BOTH(f64, fma(-a.f64[i], b.f64[i], c.f64[i]));
}

FC_INLINE Doubles below_doubles(Doubles a, Doubles b) {
    RETURN_BOTH(u64, 0 - (uint64_t)(a.f64[i] < b.f64[i]));
}

FC_INLINE Doubles at_most_doubles(Doubles a, Doubles b) {
    RETURN_BOTH(u64, 0 - (uint64_t)(a.f64[i] <= b.f64[i]));
}

FC_INLINE Doubles and_doubles(Doubles a, Doubles b) { RETURN_BOTH(u64, a.u64[i] & b.u64[i]); }
FC_INLINE Doubles or_doubles(Doubles a, Doubles b) { RETURN_BOTH(u64, a.u64[i] | b.u64[i]); }

FC_INLINE Doubles unless_zero_doubles(Doubles test, Doubles a) {
    RETURN_BOTH(u64, test.u64[i] ? a.u64[i] : 0);
}

FC_INLINE unsigned four_mask_bits(const Doubles masks[2]) {
    return (unsigned)((masks[0].u64[0] & 1) | (masks[0].u64[1] & 2) | (masks[1].u64[0] & 4) |
                      (masks[1].u64[1] & 8));
}

FC_INLINE Doubles minus_half_bits64(uint64_t magic, Doubles x) {
    RETURN_BOTH(u64, magic - (x.u64[i] >> 1));
}
