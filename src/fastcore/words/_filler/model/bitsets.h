/* The inner loops over a slot's words, held as one bit each. Sizes are whole numbers of blocks. */
#ifndef FASTCORE_WORDS_BITSETS_H
#define FASTCORE_WORDS_BITSETS_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

enum { BLOCK_LIMBS = 8 };

typedef struct {
    /* Copies the bits of `from` that are in one of `rows` or, without `keep`, in none of them.
     * Returns how many there are. `to` may be `from`. */
    ptrdiff_t (*narrow)(uint64_t *to, const uint64_t *from, const uint64_t *const *rows, int count,
                        int keep, ptrdiff_t limbs);
    /* The first limb in which the two sets share a bit, or -1. */
    ptrdiff_t (*first_shared)(const uint64_t *one, const uint64_t *other, ptrdiff_t limbs);
} DomainKernels;

FC_DECLARE_KERNELS(DomainKernels, domain_kernels)

#endif
