/* Outcomes and canonical forms of `count` packed boards of up to 16 cells. */
#ifndef FASTCORE_BOARD_PACKED_H
#define FASTCORE_BOARD_PACKED_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

typedef struct {
    /* For valid boards and k up to 4. geometry.py describes `starts` and `shifts`. */
    void (*outcomes)(const uint8_t *packed, uint8_t *outcomes, size_t count, size_t size,
                     const uint64_t starts[4], const uint8_t shifts[8]);
    /* These two also check, and return whether every board is valid. k is 3 or 4. */
    int (*outcomes_4x4)(const uint8_t *packed, uint8_t *outcomes, size_t count, int k);
    int (*canonical_4x4)(const uint8_t *packed, uint8_t *least, uint8_t *symmetries, size_t count);
} PackedKernels;

FC_DECLARE_KERNELS(PackedKernels, packed_kernels)

#endif
