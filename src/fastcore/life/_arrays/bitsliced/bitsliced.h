/* The inner loops of the bit-sliced engine. slabs.pxd describes the layout.
 *
 * Bit b of every byte belongs to band b, so a cell's west and east neighbours are the same bit of
 * the bytes beside it: an unaligned load, and no shift. Loops that take a `width` round it up to
 * whole vectors, and read two bytes further.
 */
#ifndef FASTCORE_LIFE_BITSLICED_H
#define FASTCORE_LIFE_BITSLICED_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/life/_rules/native.h"
#include "fastcore/runtime/_simd/dispatch.h"

enum { BANDS = 8, CHUNK_ROWS = 64, AGE_LAYERS = 4 };

static_assert(BANDS == 8, "a byte holds one cell of each band");

/* The bands in `mask` border on row `row` of the band whose number is `shift` lower. */
typedef struct {
    ptrdiff_t row;
    int shift;
    uint8_t mask;
} Link;

/* One link at least. A band that is in none borders on dead cells. */
typedef struct {
    Link links[BANDS];
    int count;
} Border;

typedef struct {
    /* Step up to CHUNK_ROWS rows in place. Column x + 1 lands in column x, which no later vector
     * reads. */
    void (*step)(const NativeRule *rule, const uint8_t *above, uint8_t *rows, const uint8_t *below,
                 ptrdiff_t count, ptrdiff_t stride, ptrdiff_t width);
    /* Gather the row that lies above, or below, every band. */
    void (*border)(const Border *border, const uint8_t *rows, ptrdiff_t stride, ptrdiff_t width,
                   uint8_t *out);
    /* Bring the counter layers, which lie `layer_bytes` apart, up to date with `alive`. They follow
     * it `drift` columns to the left: 0 or 1. Under Generations, dying cells leave it. */
    void (*age)(const uint8_t *alive, uint8_t *counters, ptrdiff_t layer_bytes, ptrdiff_t width,
                int drift);
    void (*decay)(uint8_t *alive, uint8_t *counters, ptrdiff_t layer_bytes, ptrdiff_t width,
                  int drift, int layers, int states);
    /* Pack one row of each band. These and the rest touch exactly `width` bytes of a row. */
    void (*pack_cells)(const uint8_t *const cells[BANDS], ptrdiff_t width, uint8_t *alive);
    /* The same for ages or states, whose bits go to the counter layers that follow `alive`. */
    void (*pack_states)(const uint8_t *const cells[BANDS], ptrdiff_t width, int layers, int ages,
                        ptrdiff_t layer_bytes, uint8_t *alive);
    /* Each band's cells, from the layers that hold their bits, to column `left` of its row in
     * `out`. A band whose row is NULL is left out. */
    void (*unpack)(const uint8_t *row, ptrdiff_t layer_bytes, int layers, ptrdiff_t width,
                   uint8_t *const out[BANDS], ptrdiff_t left);
    /* How many cells of the bands in `mask` are set in any layer. */
    int64_t (*count)(const uint8_t *row, ptrdiff_t layer_bytes, int layers, uint8_t mask,
                     ptrdiff_t width);
} SlabKernels;

FC_DECLARE_KERNELS(SlabKernels, slab_kernels)

#endif
