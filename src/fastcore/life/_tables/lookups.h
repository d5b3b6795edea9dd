/* One generation under a rule table. stages.py describes the tables. */
#ifndef FASTCORE_LIFE_LOOKUPS_H
#define FASTCORE_LIFE_LOOKUPS_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

/* A kernel may read and write this many bytes too far. All that it reads must be states. */
enum { LOOKUP_SLACK = 2 * WIDEST_VECTOR };

typedef struct {
    int states, stage_count;
    int8_t dx[9], dy[9]; /* Where each cell of the neighbourhood lies, in the order of asking. */
    uint8_t cell_counts[9];
    uint32_t sizes[9];
    const void *entries;
} Stages;

/* The next states of `count` cells that follow each other in memory, across the ends of rows. */
typedef void (*StepCells)(const Stages *stages, const uint8_t *cells, ptrdiff_t stride,
                          ptrdiff_t count, uint8_t *out);

typedef struct {
    StepCells by_vectors; /* For stages of one cell, whose tables are multiples of 16 bytes. */
    StepCells by_cells;   /* For tables of 32-bit entries. */
} LookupKernels;

FC_DECLARE_KERNELS(LookupKernels, lookup_kernels)

#endif
