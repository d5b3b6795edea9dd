/* A plane is a vector of bytes. Loading groups of four bytes gives four planes: the first holds
 * each group's first byte, and so on. In the baseline build a plane is one byte. */
#ifndef FASTCORE_BOARD_PLANES_H
#define FASTCORE_BOARD_PLANES_H

#include <stdint.h>

#include "fastcore/runtime/isa.h"

#if defined(FC_NEON)
typedef uint8x16_t Plane;

FC_INLINE Plane splat(uint8_t byte) { return vdupq_n_u8(byte); }
FC_INLINE Plane both(Plane a, Plane b) { return vandq_u8(a, b); }
FC_INLINE Plane either(Plane a, Plane b) { return vorrq_u8(a, b); }
FC_INLINE Plane minus(Plane a, Plane b) { return vsubq_u8(a, b); }
FC_INLINE Plane smaller(Plane a, Plane b) { return vminq_u8(a, b); }
FC_INLINE Plane larger(Plane a, Plane b) { return vmaxq_u8(a, b); }
FC_INLINE Plane is_below(Plane a, Plane b) { return vcltq_u8(a, b); }
FC_INLINE Plane blend(Plane mask, Plane set, Plane clear) { return vbslq_u8(mask, set, clear); }
FC_INLINE Plane up(Plane a, int bits) { return vshlq_u8(a, vdupq_n_s8((int8_t)bits)); }
FC_INLINE Plane down(Plane a, int bits) { return up(a, -bits); }
FC_INLINE Plane low_nibbles(Plane a, Plane b) { return vsliq_n_u8(a, b, 4); }
FC_INLINE Plane high_nibbles(Plane a, Plane b) { return vsriq_n_u8(b, a, 4); }
FC_INLINE int any_above(Plane a, uint8_t limit) { return vmaxvq_u8(a) > limit; }
FC_INLINE Plane load_plane(const uint8_t *bytes) { return vld1q_u8(bytes); }
FC_INLINE void store_plane(uint8_t *bytes, Plane a) { vst1q_u8(bytes, a); }

FC_INLINE void load_groups(const uint8_t *bytes, Plane planes[4]) {
    uint8x16x4_t loaded = vld4q_u8(bytes);
    for (int i = 0; i < 4; i++) planes[i] = loaded.val[i];
}

FC_INLINE void store_groups(uint8_t *bytes, const Plane planes[4]) {
    uint8x16x4_t stored = {{planes[0], planes[1], planes[2], planes[3]}};
    vst4q_u8(bytes, stored);
}

#elif defined(FC_AVX2)
typedef __m256i Plane;

FC_INLINE Plane splat(uint8_t byte) { return _mm256_set1_epi8((char)byte); }
FC_INLINE Plane both(Plane a, Plane b) { return _mm256_and_si256(a, b); }
FC_INLINE Plane either(Plane a, Plane b) { return _mm256_or_si256(a, b); }
FC_INLINE Plane minus(Plane a, Plane b) { return _mm256_sub_epi8(a, b); }
FC_INLINE Plane smaller(Plane a, Plane b) { return _mm256_min_epu8(a, b); }
FC_INLINE Plane larger(Plane a, Plane b) { return _mm256_max_epu8(a, b); }

/* The only comparison is signed, so both sides move down by 128. */
FC_INLINE Plane is_below(Plane a, Plane b) {
    return _mm256_cmpgt_epi8(minus(b, splat(128)), minus(a, splat(128)));
}

FC_INLINE Plane blend(Plane mask, Plane set, Plane clear) {
    return either(both(mask, set), _mm256_andnot_si256(mask, clear));
}

/* Shifts are of 16 bits, so a mask drops what crosses between bytes. */
FC_INLINE Plane up(Plane a, int bits) {
    return both(_mm256_slli_epi16(a, bits), splat((uint8_t)(255 << bits)));
}

FC_INLINE Plane down(Plane a, int bits) {
    return both(_mm256_srli_epi16(a, bits), splat((uint8_t)(255 >> bits)));
}

FC_INLINE int any_above(Plane a, uint8_t limit) {
    return _mm256_movemask_epi8(is_below(splat(limit), a)) != 0;
}

/* Shuffles stay within each half of a vector, so a plane holds its eight runs of four bytes in
 * the order 0 2 4 6 1 3 5 7. */
FC_INLINE Plane load_plane(const uint8_t *bytes) {
    Plane order = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
    return _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const Plane *)bytes), order);
}

FC_INLINE void store_plane(uint8_t *bytes, Plane a) {
    Plane order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_storeu_si256((Plane *)bytes, _mm256_permutevar8x32_epi32(a, order));
}

FC_INLINE Plane transpose_bytes(Plane a) {
    __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return _mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256(order));
}

FC_INLINE void transpose_runs(const Plane in[4], Plane out[4]) {
    Plane a = _mm256_unpacklo_epi32(in[0], in[1]), b = _mm256_unpacklo_epi32(in[2], in[3]);
    Plane c = _mm256_unpackhi_epi32(in[0], in[1]), d = _mm256_unpackhi_epi32(in[2], in[3]);
    out[0] = _mm256_unpacklo_epi64(a, b), out[1] = _mm256_unpackhi_epi64(a, b);
    out[2] = _mm256_unpacklo_epi64(c, d), out[3] = _mm256_unpackhi_epi64(c, d);
}

FC_INLINE void load_groups(const uint8_t *bytes, Plane planes[4]) {
    Plane runs[4];
    for (int i = 0; i < 4; i++)
        runs[i] = transpose_bytes(_mm256_loadu_si256((const Plane *)bytes + i));
    transpose_runs(runs, planes);
}

FC_INLINE void store_groups(uint8_t *bytes, const Plane planes[4]) {
    Plane runs[4];
    transpose_runs(planes, runs);
    for (int i = 0; i < 4; i++) _mm256_storeu_si256((Plane *)bytes + i, transpose_bytes(runs[i]));
}

#else
typedef uint8_t Plane;

FC_INLINE Plane splat(uint8_t byte) { return byte; }
FC_INLINE Plane both(Plane a, Plane b) { return a & b; }
FC_INLINE Plane either(Plane a, Plane b) { return a | b; }
FC_INLINE Plane minus(Plane a, Plane b) { return (Plane)(a - b); }
FC_INLINE Plane smaller(Plane a, Plane b) { return a < b ? a : b; }
FC_INLINE Plane larger(Plane a, Plane b) { return a < b ? b : a; }
FC_INLINE Plane is_below(Plane a, Plane b) { return a < b ? 255 : 0; }
FC_INLINE Plane blend(Plane mask, Plane set, Plane clear) { return clear ^ ((set ^ clear) & mask); }
FC_INLINE Plane up(Plane a, int bits) { return (Plane)(a << bits); }
FC_INLINE Plane down(Plane a, int bits) { return a >> bits; }
FC_INLINE int any_above(Plane a, uint8_t limit) { return a > limit; }
FC_INLINE Plane load_plane(const uint8_t *bytes) { return *bytes; }
FC_INLINE void store_plane(uint8_t *bytes, Plane a) { *bytes = a; }

FC_INLINE void load_groups(const uint8_t *bytes, Plane planes[4]) {
    for (int i = 0; i < 4; i++) planes[i] = bytes[i];
}

FC_INLINE void store_groups(uint8_t *bytes, const Plane planes[4]) {
    for (int i = 0; i < 4; i++) bytes[i] = planes[i];
}
#endif

#ifndef FC_NEON
/* A nibble of `a` below the same nibble of `b`. */
FC_INLINE Plane low_nibbles(Plane a, Plane b) { return either(both(a, splat(15)), up(b, 4)); }
FC_INLINE Plane high_nibbles(Plane a, Plane b) { return either(down(a, 4), both(b, splat(240))); }
#endif

#define LANES sizeof(Plane)

/* Asks for memory well ahead of a loop that outruns the processor's own prefetcher. */
FC_INLINE void prefetch_after(const uint8_t *bytes) {
#if defined(FC_AVX2)
    _mm_prefetch((const char *)((uintptr_t)bytes + 8192), _MM_HINT_T0);
#elif defined(FC_NEON) && defined(__GNUC__)
    __builtin_prefetch((const void *)((uintptr_t)bytes + 8192));
#else
    (void)bytes;
#endif
}

/* A packed cell holds the unused code 3 if its high bit is set both before and after a shift. */
FC_INLINE Plane note_threes(Plane notes, Plane a) { return either(notes, both(a, up(a, 1))); }
FC_INLINE int any_threes(Plane notes) { return any_above(both(notes, splat(0xAA)), 0); }

#endif
