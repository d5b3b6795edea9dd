/* The inner loops of `overlapping`. They share boxes out among cells, and test those of a cell. */
#ifndef FASTCORE_VECMATH_OVERLAPS_H
#define FASTCORE_VECMATH_OVERLAPS_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

enum {
    BLOCK = 64,  /* The most columns that `meet` takes. */
    ROWS = 1024, /* The most rows. */
    MOST_CELLS = 256,
    MOST_WALLS = 15,
    /* A member of a region is a box's index, with the bit EARLY << k if the box begins before the
     * region on axis k. Two boxes that are early on the same axis meet in another region. */
    EARLY = 1 << 28,
    INDEX = EARLY - 1,
};

/* Some boxes of a set. Each box has its low edges in `edges`, and then its high ones. A kernel may
 * read two numbers past a box. */
typedef struct {
    const double *edges;
    const uint32_t *members;
    int count, axes;
} Choice;

/* The outer cells reach to infinity. Cells are numbered along x first. */
typedef struct {
    double origin[3], scale[3];
    int cells[3];
    /* Uneven cells have walls in place of an origin and a scale: a rising column for each axis,
     * which is filled up with infinities. */
    int wall_count;
    const double (*walls)[3];
} BoxGrid;

typedef struct {
    uint64_t columns; /* A bit for each that the row meets. */
    uint64_t row;     /* Its index in its set. */
} Hit;

typedef struct {
    /* Writes a byte for each edge of each box: its cell along that axis. */
    void (*locate)(const Choice *boxes, const BoxGrid *grid, uint8_t *cells);
    /* Writes each member at the place in `out` of every cell that it reaches, and moves that place
     * on. If `out` is NULL it only moves the places, and so counts the members. */
    void (*share)(const Choice *boxes, const BoxGrid *grid, const uint8_t *cells, ptrdiff_t *places,
                  uint32_t *out);
    /* Lists the rows that may meet some column, and returns their count. There is at least one
     * column. `hits` has room for every row, and what lies past the count may be spoilt. The rows
     * from `diagonal` on are the columns themselves, and meet only the columns after them. */
    int (*meet)(const Choice *rows, const Choice *columns, int diagonal, Hit *hits);
} OverlapKernels;

FC_DECLARE_KERNELS(OverlapKernels, overlap_kernels)

#endif
