/* Bit counting, for every compiler. */
#ifndef FASTCORE_BITS_H
#define FASTCORE_BITS_H

#include <stdint.h>
#ifdef _MSC_VER
#include <intrin.h>
#include <stdlib.h>
#endif

static inline int popcount64(uint64_t word) {
#ifdef _MSC_VER
    return (int)__popcnt64(word);
#else
    return __builtin_popcountll(word);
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

static inline uint64_t reverse_bytes(uint64_t word) {
#ifdef _MSC_VER
    return _byteswap_uint64(word);
#else
    return __builtin_bswap64(word);
#endif
}

#endif
