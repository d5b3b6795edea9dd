/* The float32 operations of the vector layer, which floats_scalar.h, floats_neon.h and
 * floats_avx2.h each provide. floats_scalar.h defines what the others must compute.
 *
 * `Floats` has FLOAT_LANES lanes. Every operation rounds as C's does, and only fma and fms are
 * fused, so all instruction sets give the same bits, except in `estimate_rsqrt` and in a NaN. An
 * argument of type int must be a constant.
 *
 * Memory, at any alignment
 *   load_floats, store_floats
 *   load_splat_float(from)           one float, in every lane
 *   load_axes(from, width, axes)     FLOAT_LANES points of 2, 3 or 4 floats, with float k of each
 *                                    in axes[k]. The points' order is the instruction set's own.
 *   repeat_for_axes(a, width, part)  from a lane for each point, in that order, the Floats that
 *                                    lines up with the one at from + part * FLOAT_LANES
 * Arithmetic
 *   splat_float, add_floats, sub_floats, mul_floats, div_floats, sqrt_floats
 *   max_floats                       of numbers that are neither NaN nor both zero
 *   fma_floats(a, b, c)              c + a * b, rounded once
 *   fms_floats(a, b, c)              c - a * b, rounded once
 * Bits
 *   or_floats
 *   if_negative_floats(test, a)      a where `test` has its sign bit set, and 0 elsewhere
 *   min_signed_floats(a, b)          the one whose bits are less as an int32_t: of two negative
 *                                    floats, the nearer to 0
 *   sign_bits(a)                     a bit for the sign of each lane
 *   unless_zero_floats(test, a)      a where `test` has any bit set, and 0 elsewhere
 *   top_bytes_within(a, count, low, high)   whether every lane of 4 or 8 Floats has a top byte (the
 *                                    sign and the high exponent) from low to high, both below 128
 * Inverse square roots, of an x whose top byte is from 0x01 to 0x7E: 2^-125 <= x < 2^127
 *   minus_half_bits(magic, x)        the float whose bits are magic - (x's bits >> 1), for a magic
 *                                    below 2^31
 *   refine_rsqrt(x, y)               y * (1.5 - 0.5 * x * y * y), for a y near 1 / sqrt(x)
 *   estimate_rsqrt(x)                the processor's estimate, of any x, if FC_NATIVE_ESTIMATE is
 *                                    defined, and otherwise the true value
 *   estimate_rsqrt64(from, to)       the same for VECTOR_BYTES of doubles. It exists only if
 *                                    FC_NATIVE_ESTIMATE64 is defined.
 */
#ifndef FASTCORE_FLOATS_H
#define FASTCORE_FLOATS_H

#include "fastcore/runtime/_simd/simd.h"

#if defined(FC_NEON)
#include "fastcore/runtime/_simd/isas/floats_neon.h"
#elif defined(FC_AVX2)
#include "fastcore/runtime/_simd/isas/floats_avx2.h"
#else
#include "fastcore/runtime/_simd/isas/floats_scalar.h"
#endif

enum { FLOAT_LANES = sizeof(Floats) / sizeof(float) };

static_assert(sizeof(Floats) == VECTOR_BYTES, "Floats and Vector share their registers");

#endif
