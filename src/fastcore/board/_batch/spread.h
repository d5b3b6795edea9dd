/* Spreads bitboards out into arrays, with an item for each bit. */
#ifndef FASTCORE_BOARD_SPREAD_H
#define FASTCORE_BOARD_SPREAD_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

typedef struct {
    /* Writes `bits` items for each of `count` bitboards, which are whole words apart. An item has
     * 1, 2, 4 or 8 bytes. `table` has the eight items for each of the 256 values of a byte. */
    void (*spread)(const uint64_t *bitboards, uint8_t *out, size_t count, size_t bits,
                   const uint8_t *table, size_t item);
} SpreadKernels;

FC_DECLARE_KERNELS(SpreadKernels, spread_kernels)

#endif
