/* The grid, and points that are sorted by its cells, as pairs.h and sums.h see them. */
#ifndef FASTCORE_VECMATH_CELLS_H
#define FASTCORE_VECMATH_CELLS_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

enum {
    GROUP = 4, /* The points that search together, one in each lane. */
    FINE = 4,  /* The cells in a radius along x. The other axes have one. */
    /* Three places along x and five along y and z, each perhaps cut by the end of the keys. */
    MOST_RUNS = 2 * 3 * 5 * 5,
    SPARE = WIDEST_VECTOR / sizeof(float), /* The room after the last sorted point. */
    /* A point's number and a bit for each lane share 32 bits. */
    MOST_POINTS = 1 << (32 - GROUP),
};

/* How cells are numbered. A cell's key is the sum of its coordinates times `stride`. */
typedef struct {
    int dimensions;
    int hashed; /* Whether keys are taken modulo `keys`, which is then a power of two. */
    int64_t keys, stride[3];
    double radius_squared;
    /* A wrapping axis has `cells` cells, and a point within `reach` of an end may have neighbours
     * beyond it. Any other axis has an infinite side. */
    int wraps;
    double side[3], reach[3];
    int64_t cells[3];
    int vast; /* Whether a difference of coordinates may overflow. */
    /* For pairs, rough coordinates are in radii from the grid's corner. This is the most that they
     * can put a squared distance near 1 out, or 0 if they are not to be used. */
    float doubt;
} Layout;

/* Points in the order of their keys. After them come SPARE more, whose coordinates are NaN, whose
 * rough ones are infinite, and whose keys repeat the last. */
typedef struct {
    ptrdiff_t count;
    double *axes[3];
    float *rough[3];       /* The coordinates in float32, if the kernel is to use them. */
    uint32_t *key, *index; /* `index` is a point's place in the caller's array. */
    uint32_t *start;       /* The first point of each key, and then `count`. */
} Sorted;

/* The group of `points` that begins at `first` looks among `others`, which may be the same. */
typedef struct {
    const Layout *layout;
    const Sorted *points, *others;
    ptrdiff_t first;
    int size; /* GROUP, or twice that for two groups that search as one. */
} Search;

typedef struct {
    uint32_t first, end;
} Run;

/* The points that may be near a group, in ascending runs that do not overlap. */
typedef struct {
    int count;
    int wraps; /* Whether differences may cross a seam. It is also set in a vast layout. */
    int64_t points;
    Run runs[MOST_RUNS];
} Candidates;

#endif
