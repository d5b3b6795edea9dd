/* The operations of simd.h, shorts.h, tables.h, wide.h, floats.h and doubles.h, as a table of kernels.
 *
 * Vectors differ in width, so each kernel goes over SPAN bytes, with a result that does not depend
 * on the width. operations.c names the values that the expressions below can use.
 */
#ifndef CHECKASM_OPERATIONS_H
#define CHECKASM_OPERATIONS_H

#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

enum { SPAN = 4 * WIDEST_VECTOR };

/* The result of an operation with each of the constant counts 1, 2, 7, 16, 30 and 31. */
#define BY_COUNT(operation, ...)                                                            \
    (n % 6 == 0 ? operation(__VA_ARGS__, 1) : n % 6 == 1 ? operation(__VA_ARGS__, 2)        \
     : n % 6 == 2 ? operation(__VA_ARGS__, 7) : n % 6 == 3 ? operation(__VA_ARGS__, 16)     \
     : n % 6 == 4 ? operation(__VA_ARGS__, 30) : operation(__VA_ARGS__, 31))

#define VECTOR_OPERATIONS(X)                                  \
    X(bit_and, bit_and(a, b))                                 \
    X(bit_or, bit_or(a, b))                                   \
    X(bit_xor, bit_xor(a, b))                                 \
    X(bit_and_not, bit_and_not(a, b))                         \
    X(bit_or_not, bit_or_not(a, b))                           \
    X(bit_select, bit_select(a, b, c))                        \
    X(splat8, splat8((uint8_t)n))                             \
    X(add8, add8(a, b))                                       \
    X(sub8, sub8(a, b))                                       \
    X(add_saturated8, add_saturated8(a, b))                   \
    X(min8, min8(a, b))                                       \
    X(max8, max8(a, b))                                       \
    X(shift_left8, shift_left8(a, n % 8))                     \
    X(shift_right8, shift_right8(a, n % 8))                   \
    X(is_below8, is_below8(a, b))                             \
    X(select8, select8(is_below8(a, b), c, d))                \
    X(if_any8, if_any8(a, b, c, d))                           \
    X(low_nibbles, low_nibbles(a, b))                         \
    X(high_nibbles, high_nibbles(a, b))                       \
    X(look_up8, look_up8(load_table(in), shift_right8(b, 4))) \
    X(look_up64, look_up64(load_table64(in), shift_right8(b, 2)))             \
    X(join_triples8, join_triples8(shift_right8(a, 5), shift_right8(b, 5)))   \
    X(push_bit8, push_bit8(add8(a, a), b, shift_right8(c, 5)))                \
    X(splat32, splat32(n))                                    \
    X(shift_left32, BY_COUNT(shift_left32, a))                \
    X(shift_right32, BY_COUNT(shift_right32, a))              \
    X(funnel32, BY_COUNT(funnel32, a, b))                     \
    X(lanes_after32, lanes_after32(b, load(at + SPAN + VECTOR_BYTES)))   \
    X(lanes_before32, lanes_before32(load(at + SPAN - VECTOR_BYTES), b)) \
    X(shift64, shift64(a, (int)(n % 127) - 63))

#define WIDE_OPERATIONS(X)                       \
    X(wide_splat8, wide_splat8((uint8_t)n))      \
    X(wide_splat32, wide_splat32(n))             \
    X(wide_twice, wide_twice(load_table(in)))    \
    X(wide_and, wide_and(a, b))                  \
    X(wide_or, wide_or(a, b))                    \
    X(wide_and_not, wide_and_not(a, b))          \
    X(wide_add8, wide_add8(a, b))                \
    X(wide_add_saturated8, wide_add_saturated8(a, b))

#define FLOAT_OPERATIONS(X)                              \
    X(splat_float, splat_float((float)n))                \
    X(add_floats, add_floats(a, b))                      \
    X(sub_floats, sub_floats(a, b))                      \
    X(mul_floats, mul_floats(a, b))                      \
    X(div_floats, div_floats(a, b))                      \
    X(sqrt_floats, sqrt_floats(a))                       \
    X(fma_floats, fma_floats(a, b, b))                   \
    X(fms_floats, fms_floats(a, b, b))                   \
    X(max_floats, max_floats(a, b))                      \
    X(load_splat_float, load_splat_float(y + n % FLOATS)) \
    X(if_negative_floats, if_negative_floats(sub_floats(a, b), a)) \
    X(or_floats, or_floats(a, b))                        \
    X(min_signed_floats, min_signed_floats(sub_floats(a, b), sub_floats(splat_float(1), a))) \
    X(unless_zero_floats, unless_zero_floats(n % 2 ? a : sub_floats(a, a), b)) \
    X(minus_half_bits, minus_half_bits(n >> 1, a))       \
    X(refine_rsqrt, refine_rsqrt(a, minus_half_bits(0x5F3759DF, a)))

#define DOUBLE_OPERATIONS(X)                                                 \
    X(splat_double, splat_double(n))                                         \
    X(add_doubles, add_doubles(a, b))                                        \
    X(sub_doubles, sub_doubles(a, b))                                        \
    X(mul_doubles, mul_doubles(a, b))                                        \
    X(div_doubles, div_doubles(a, b))                                        \
    X(sqrt_doubles, sqrt_doubles(a))                                         \
    X(fma_doubles, fma_doubles(a, b, b))                                     \
    X(fms_doubles, fms_doubles(a, b, b))                                     \
    X(below_doubles, below_doubles(a, n % 2 ? a : b))                        \
    X(at_most_doubles, at_most_doubles(a, n % 2 ? a : b))                    \
    X(and_doubles, and_doubles(a, b))                                        \
    X(or_doubles, or_doubles(a, b))                                          \
    X(unless_zero_doubles, unless_zero_doubles(and_doubles(below_doubles(a, b), a), b)) \
    X(max_doubles, max_doubles(a, b))                                        \
    X(minus_half_bits64, minus_half_bits64((uint64_t)n << 31, a))

/* These have a function each in operations.c. */
#define OTHER_OPERATIONS(X) \
    X(load_split4, ) X(store_joined4, ) X(tally_bits, ) X(any_above8, ) X(single_lanes32, ) \
    X(load_axes, ) X(top_bytes_within, ) X(estimate_rsqrt, ) \
    X(is_within16, ) X(sign_bits, ) X(four_mask_bits, )

#define ALL_OPERATIONS(X) \
    VECTOR_OPERATIONS(X) WIDE_OPERATIONS(X) FLOAT_OPERATIONS(X) DOUBLE_OPERATIONS(X) \
    OTHER_OPERATIONS(X)

/* `in` has four spans, `out` has one, and `n` is any number. */
#define OPERATION_ENTRY(name, value) void (*name)(const uint8_t *in, uint8_t *out, uint32_t n);
typedef struct {
    ALL_OPERATIONS(OPERATION_ENTRY)
} OperationKernels;

FC_DECLARE_KERNELS(OperationKernels, operation_kernels)

#endif
