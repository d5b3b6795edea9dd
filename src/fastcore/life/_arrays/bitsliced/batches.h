/* The inner loops of bit-slicing across worlds. batches.pxd describes the layout. */
#ifndef FASTCORE_LIFE_BATCHES_H
#define FASTCORE_LIFE_BATCHES_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/life/_rules/native.h"
#include "fastcore/runtime/_simd/dispatch.h"

/* A cell of a group takes PITCH bytes. Its bit w, counted through them, belongs to world w. */
enum { PITCH = WIDEST_VECTOR, GROUP_WORLDS = 8 * PITCH, GROUP_CHUNK_ROWS = 32 };

/* A B/S rule for each world of a group: the outcomes with n neighbours, laid out like cells. */
typedef struct {
    uint8_t born[9][PITCH], survives[9][PITCH];
} GroupRules;

typedef struct {
    /* Step up to GROUP_CHUNK_ROWS rows of `width` cells into `out`. The rows that are read have one
     * more cell at each end. `own`, unless it is NULL, stands in for `rule`. */
    void (*step)(const NativeRule *rule, const GroupRules *own, const uint8_t *above,
                 const uint8_t *rows, const uint8_t *below, uint8_t *out, ptrdiff_t count,
                 ptrdiff_t stride, ptrdiff_t width);
    /* Add to counts[b][i] how many of `width` cells have bit b of byte i set in any layer. */
    void (*count)(const uint8_t *row, ptrdiff_t layer_bytes, int layers, ptrdiff_t width,
                  uint32_t counts[8][PITCH]);
} BatchKernels;

FC_DECLARE_KERNELS(BatchKernels, batch_kernels)

#endif
