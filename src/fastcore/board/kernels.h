/* The loops over batches of boards that repay vector instructions. */
#ifndef FASTCORE_BOARD_KERNELS_H
#define FASTCORE_BOARD_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/isa.h"

/* A batch is `count` boards of `size` cells, or of (size + 3) / 4 bytes, one after another. */
typedef struct {
    /* These two return whether every board is valid. */
    int (*pack)(const uint8_t *cells, uint8_t *packed, size_t count, size_t size, int big);
    int (*check)(const uint8_t *packed, size_t count, size_t size, int big);
    void (*unpack)(const uint8_t *packed, uint8_t *cells, size_t count, size_t size, int big);
    /* For up to 16 cells and k up to 4. geometry.py describes `starts` and `shifts`. */
    void (*outcomes)(const uint8_t *packed, uint8_t *outcomes, size_t count, size_t size,
                     const uint64_t starts[4], const uint8_t shifts[8]);
    void (*canonical_4x4)(const uint8_t *packed, uint8_t *least, uint8_t *symmetries, size_t count);
} BoardKernels;

FC_DECLARE_KERNELS(BoardKernels, board_kernels)

#endif
