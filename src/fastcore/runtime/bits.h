/* Bit counting, for every compiler. */
#ifndef FASTCORE_BITS_H
#define FASTCORE_BITS_H

#include <stdint.h>
#ifdef _MSC_VER
#include <intrin.h>
#endif

static inline int popcount64(uint64_t word) {
#if defined(__GNUC__) && (defined(__POPCNT__) || !defined(__x86_64__))
    return __builtin_popcountll(word);
#elif defined(_MSC_VER) && defined(__AVX2__)
    return (int)__popcnt64(word);
#else
    /* Sum the bits in pairs, nibbles and bytes; the product adds all bytes into the top one. */
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu;
    return (int)((word * 0x0101010101010101u) >> 56);
#endif
}

/* The index of the lowest set bit. `word` must not be 0. */
static inline int lowest_bit(uint64_t word) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
#else
    return __builtin_ctzll(word);
#endif
}

/* The index of the highest set bit. `word` must not be 0. */
static inline int highest_bit(uint64_t word) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanReverse64(&index, word);
    return (int)index;
#else
    return 63 - __builtin_clzll(word);
#endif
}

#endif
