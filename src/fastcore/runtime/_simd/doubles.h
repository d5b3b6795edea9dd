/* The float64 operations of the vector layer, which doubles_scalar.h, doubles_neon.h and
 * doubles_avx2.h each provide. doubles_scalar.h defines what the others must compute.
 *
 * `Doubles` has DOUBLE_LANES lanes, and rounds as floats.h describes. A mask is a `Doubles` whose
 * lanes have every bit set, or none.
 *
 * Memory, at any alignment
 *   load_doubles, store_doubles
 * Arithmetic
 *   splat_double, add_doubles, sub_doubles, mul_doubles, div_doubles, sqrt_doubles
 *   max_doubles                      of numbers that are neither NaN nor both zero
 *   fma_doubles(a, b, c)             c + a * b, rounded once
 *   fms_doubles(a, b, c)             c - a * b, rounded once
 * Masks and bits
 *   below_doubles, at_most_doubles   the masks of a < b and of a <= b, which a NaN fails
 *   and_doubles, or_doubles
 *   unless_zero_doubles(test, a)     a where `test` has any bit set, and 0 elsewhere
 *   four_mask_bits(masks)            a bit for each of four lanes, from 4 / DOUBLE_LANES masks
 *   minus_half_bits64(magic, x)      the double whose bits are magic - (x's bits >> 1)
 */
#ifndef FASTCORE_DOUBLES_H
#define FASTCORE_DOUBLES_H

#include "fastcore/runtime/_simd/floats.h"

#if defined(FC_NEON)
#include "fastcore/runtime/_simd/isas/doubles_neon.h"
#elif defined(FC_AVX2)
#include "fastcore/runtime/_simd/isas/doubles_avx2.h"
#else
#include "fastcore/runtime/_simd/isas/doubles_scalar.h"
#endif

enum { DOUBLE_LANES = sizeof(Doubles) / sizeof(double) };

static_assert(sizeof(Doubles) == VECTOR_BYTES, "Doubles and Vector share their registers");

#endif
