/* The inner loops of a pattern query, over runs of 64-bit limbs. */
#ifndef FASTCORE_WORDS_INDEX_H
#define FASTCORE_WORDS_INDEX_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

/* The limbs that are narrowed together, and stay in the first-level cache. */
enum { STRIP = 256 };
static_assert(STRIP / 8 <= 1000, "a tally takes at most 1,000 additions of eight limbs");

typedef struct {
    /* Keep the bits of `strip` that are set in `row ^ flip`. */
    void (*intersect)(uint64_t *strip, const uint64_t *row, uint64_t flip, ptrdiff_t size);
    /* The set bits of at most STRIP limbs. */
    ptrdiff_t (*count)(const uint64_t *strip, ptrdiff_t size);
} BitsetKernels;

FC_DECLARE_KERNELS(BitsetKernels, bitset_kernels)

#endif
