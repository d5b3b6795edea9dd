/* The vector layer. A kernel is written once over these operations, which scalar.h, neon.h and
 * avx2.h each provide. scalar.h is the plainest, and defines what the others must compute.
 *
 * A `Vector` has VECTOR_BYTES bytes. A number in a name is the width of a lane in bits, and such an
 * operation treats each lane alone. A count of bits `n` must be a constant, except in `shift64`.
 *
 * Memory, at any alignment
 *   load, store
 *   load_split4(from, parts)    four vectors' worth, with byte k of every four in parts[k]
 *   store_joined4(to, parts)    the reverse
 *   load_part, store_part       one vector, with its bytes in the same order as such a part's
 * Bits
 *   bit_and, bit_or, bit_xor
 *   bit_and_not, bit_or_not     a & ~b, a | ~b
 *   bit_select(mask, a, b)      a where the mask has a 1, and b elsewhere. It is one instruction if
 *                               FC_NATIVE_SELECT is defined, and otherwise three.
 *   tally_bits(tally, words)    adds the set bits of eight uint64_t to a tally, which starts as 0
 *   tally_total                 the sum, after at most 1,000 such additions
 * Unsigned bytes
 *   splat8, add8, sub8, add_saturated8, min8, max8, shift_left8, shift_right8
 *   is_below8(a, b)             255 where a < b, and 0 elsewhere
 *   select8(mask, a, b)         bit_select for a mask of such bytes, which can cost less
 *   if_any8(a, b, yes, no)      `yes` where a and b share a bit
 *   any_above8(a, limit)        whether any byte exceeds the limit
 *   low_nibbles, high_nibbles   that nibble of a, below the same nibble of b
 *   load_table, look_up8        a table of 16 bytes, and its entries at indices below 16
 * Wider lanes
 *   splat32, shift_left32, shift_right32
 *   funnel32(low, high, n)      bits n to n + 31 of each pair of lanes, for n from 1 to 31
 *   lanes_after32(a, b)         a without its first lane, and then the first of b
 *   lanes_before32(a, b)        the last lane of a, and then b without its last
 *   first_lane32, last_lane32, or_of_lanes32
 *   shift64(a, n)               to the left, or to the right if n is negative
 *
 * floats.h adds operations on float32 lanes.
 */
#ifndef FASTCORE_SIMD_H
#define FASTCORE_SIMD_H

#include <stdint.h>
#include <string.h>

#include "fastcore/runtime/_simd/dispatch.h"

#if defined(FC_NEON)
#include "fastcore/runtime/_simd/isas/neon.h"
#elif defined(FC_AVX2)
#include "fastcore/runtime/_simd/isas/avx2.h"
#else
#include "fastcore/runtime/_simd/isas/scalar.h"
#endif

/* As FC_INLINE, for a large loop with many variants. The baseline compiles it only once. */
#ifdef FC_SCALAR
#define FC_VARIANTS FC_NOINLINE
#else
#define FC_VARIANTS FC_INLINE
#endif

enum { VECTOR_BYTES = sizeof(Vector) };

static_assert(sizeof(Vector) <= WIDEST_VECTOR, "data layouts leave room for WIDEST_VECTOR");

#ifndef FC_NATIVE_SELECT
FC_INLINE Vector bit_select(Vector mask, Vector a, Vector b) {
    return bit_xor(b, bit_and(mask, bit_xor(a, b)));
}

FC_INLINE Vector bit_or_not(Vector a, Vector b) { return bit_or(a, bit_xor(b, splat8(0xFF))); }

FC_INLINE Vector low_nibbles(Vector a, Vector b) {
    return bit_or(bit_and(a, splat8(0x0F)), shift_left8(b, 4));
}

FC_INLINE Vector high_nibbles(Vector a, Vector b) {
    return bit_or(shift_right8(a, 4), bit_and(b, splat8(0xF0)));
}

#define funnel32(low, high, n) bit_or(shift_right32(low, n), shift_left32(high, 32 - (n)))
#endif

#endif
