/* Kernels for circles and polygons. One finds the coverage, and another blends a colour by it. */
#ifndef FASTCORE_RASTER_SHAPE_H
#define FASTCORE_RASTER_SHAPE_H

#include "fastcore/raster/_scene/types.h"

enum { MOST_SPOTS = STRIP_WIDTH / GROUP * STRIP_HEIGHT };

/* The groups of a strip that a shape touches. */
typedef struct {
    int count;
    int left; /* The pixel of the strip at which the first column of groups starts. */
    int wide; /* Whether many groups are likely to be wholly covered. */
    uint16_t places[MOST_SPOTS];   /* column * STRIP_HEIGHT + row */
    uint64_t coverage[MOST_SPOTS]; /* A byte for each pixel. */
    int32_t cells[(STRIP_WIDTH + GROUP) * STRIP_HEIGHT]; /* Working memory. */
} Spots;

typedef struct {
    /* These spoil one place and its coverage past the count, if there is room. */
    void (*cover_polygon)(const Strip *strip, const Box *box, const Outline *outline, Spots *spots);
    void (*cover_circle)(const Strip *strip, const Box *box, const Disc *disc, Spots *spots);
    void (*paint)(const Strip *strip, const Command *command, const Spots *spots);
} ShapeKernels;

FC_DECLARE_KERNELS(ShapeKernels, shape_kernels)

#endif
