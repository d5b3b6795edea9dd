/* The inner loop of `overlapping`: some boxes, the rows, against a block of others, the columns. */
#ifndef FASTCORE_VECMATH_OVERLAPS_H
#define FASTCORE_VECMATH_OVERLAPS_H

#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

enum { BLOCK = 64 }; /* The most columns. */

/* Some boxes of a set. Each box has its low edges in `edges`, and then its high ones. */
typedef struct {
    const double *edges;
    const uint32_t *chosen;
    int count;
} Choice;

typedef struct {
    uint64_t columns; /* A bit for each that the row meets. */
    uint64_t row;     /* Its index in its set. */
} Hit;

typedef struct {
    /* Lists the rows that may overlap some column, and returns their count. An overlap gets its bit
     * only if it begins at or past `corner` on every axis. There is at least one column. `hits` has
     * room for every row, and what lies past the count may be spoilt.
     *
     * If both have the same `edges`, they are chosen by parts of one list, and no row comes after
     * the last column. A row then meets only the columns after it. */
    int (*meet)(const Choice *rows, const Choice *columns, int axes, const double *corner,
                Hit *hits);
} OverlapKernels;

FC_DECLARE_KERNELS(OverlapKernels, overlap_kernels)

#endif
