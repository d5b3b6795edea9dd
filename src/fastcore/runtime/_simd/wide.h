/* A `Wide` is 32 bytes on every instruction set, for data whose layout fixes a width. It is one
 * vector of simd.h or two, and `wide_x` does what `x` does there. */
#ifndef FASTCORE_WIDE_H
#define FASTCORE_WIDE_H

#include "fastcore/runtime/_simd/simd.h"

#if defined(FC_AVX2)
typedef Vector Wide;

#define HALVES(operation, a, b) operation(a, b)

FC_INLINE Wide wide_twice(Vector a) { return a; }
FC_INLINE Wide wide_load(const void *from) { return load(from); }
FC_INLINE void wide_store(void *to, Wide a) { store(to, a); }
#else
#if defined(FC_SCALAR)
typedef union {
    struct {
        Vector low, high;
    };
    uint8_t u8[32];
    uint32_t u32[8];
} Wide;
#else
typedef struct {
    Vector low, high;
} Wide;
#endif

FC_INLINE Wide wide_of(Vector low, Vector high) {
    Wide result = {.low = low, .high = high};
    return result;
}

#define HALVES(operation, a, b) wide_of(operation(a.low, b.low), operation(a.high, b.high))

FC_INLINE Wide wide_twice(Vector a) { return wide_of(a, a); }

FC_INLINE Wide wide_load(const void *from) {
    return wide_of(load(from), load((const uint8_t *)from + VECTOR_BYTES));
}

FC_INLINE void wide_store(void *to, Wide a) {
    store(to, a.low);
    store((uint8_t *)to + VECTOR_BYTES, a.high);
}
#endif

static_assert(sizeof(Wide) == 32, "each instruction set must make up 32 bytes");

FC_INLINE Wide wide_splat8(uint8_t byte) { return wide_twice(splat8(byte)); }
FC_INLINE Wide wide_splat32(uint32_t lane) { return wide_twice(splat32(lane)); }
FC_INLINE Wide wide_and(Wide a, Wide b) { return HALVES(bit_and, a, b); }
FC_INLINE Wide wide_or(Wide a, Wide b) { return HALVES(bit_or, a, b); }
FC_INLINE Wide wide_and_not(Wide a, Wide b) { return HALVES(bit_and_not, a, b); }
FC_INLINE Wide wide_add8(Wide a, Wide b) { return HALVES(add8, a, b); }
FC_INLINE Wide wide_add_saturated8(Wide a, Wide b) { return HALVES(add_saturated8, a, b); }

#endif
