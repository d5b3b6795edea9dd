/* A slice is a vector of cells, one bit each. Its primitives, for each instruction set. */
#ifndef FASTCORE_LIFE_SLICES_H
#define FASTCORE_LIFE_SLICES_H

#include <stdint.h>
#include <string.h>

#include "fastcore/runtime/isa.h"

/* Loads and stores need no alignment. `slice_and_not(a, b)` is a & ~b. Shifts stay within each
 * 64-bit lane, and `slice_repeat` fills every byte. */
#if defined(FC_NEON)
typedef uint8x16_t Slice;

FC_INLINE Slice slice_load(const uint8_t *from) { return vld1q_u8(from); }
FC_INLINE void slice_store(uint8_t *to, Slice a) { vst1q_u8(to, a); }
FC_INLINE Slice slice_repeat(uint8_t byte) { return vdupq_n_u8(byte); }
FC_INLINE Slice slice_and(Slice a, Slice b) { return vandq_u8(a, b); }
FC_INLINE Slice slice_or(Slice a, Slice b) { return vorrq_u8(a, b); }
FC_INLINE Slice slice_xor(Slice a, Slice b) { return veorq_u8(a, b); }
FC_INLINE Slice slice_and_not(Slice a, Slice b) { return vbicq_u8(a, b); }
FC_INLINE Slice slice_shift(Slice a, int left) {
    return vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(a), vdupq_n_s64(left)));
}
#elif defined(FC_AVX2)
typedef __m256i Slice;

FC_INLINE Slice slice_load(const uint8_t *from) { return _mm256_loadu_si256((const Slice *)from); }
FC_INLINE void slice_store(uint8_t *to, Slice a) { _mm256_storeu_si256((Slice *)to, a); }
FC_INLINE Slice slice_repeat(uint8_t byte) { return _mm256_set1_epi8((char)byte); }
FC_INLINE Slice slice_and(Slice a, Slice b) { return _mm256_and_si256(a, b); }
FC_INLINE Slice slice_or(Slice a, Slice b) { return _mm256_or_si256(a, b); }
FC_INLINE Slice slice_xor(Slice a, Slice b) { return _mm256_xor_si256(a, b); }
FC_INLINE Slice slice_and_not(Slice a, Slice b) { return _mm256_andnot_si256(b, a); }
FC_INLINE Slice slice_shift(Slice a, int left) {
    return left >= 0 ? _mm256_sll_epi64(a, _mm_cvtsi32_si128(left))
                     : _mm256_srl_epi64(a, _mm_cvtsi32_si128(-left));
}
#else
typedef uint64_t Slice;

FC_INLINE Slice slice_load(const uint8_t *from) {
    Slice a;
    memcpy(&a, from, sizeof a);
    return a;
}
FC_INLINE void slice_store(uint8_t *to, Slice a) { memcpy(to, &a, sizeof a); }
FC_INLINE Slice slice_repeat(uint8_t byte) { return byte * UINT64_C(0x0101010101010101); }
FC_INLINE Slice slice_and(Slice a, Slice b) { return a & b; }
FC_INLINE Slice slice_or(Slice a, Slice b) { return a | b; }
FC_INLINE Slice slice_xor(Slice a, Slice b) { return a ^ b; }
FC_INLINE Slice slice_and_not(Slice a, Slice b) { return a & ~b; }
FC_INLINE Slice slice_shift(Slice a, int left) { return left >= 0 ? a << left : a >> -left; }
#endif

/* `set` where `mask` has a 1, and `clear` elsewhere. */
FC_INLINE Slice slice_select(Slice mask, Slice set, Slice clear) {
#if defined(FC_NEON)
    return vbslq_u8(mask, set, clear);
#else
    return slice_xor(clear, slice_and(mask, slice_xor(set, clear)));
#endif
}

#endif
