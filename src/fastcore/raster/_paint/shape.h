/* Kernels for shapes and text. One finds the coverage, and another blends a colour by it. */
#ifndef FASTCORE_RASTER_SHAPE_H
#define FASTCORE_RASTER_SHAPE_H

#include "fastcore/raster/_scene/types.h"

/* The pixels that a stroke covers in part. A place is the index of a pixel's byte. */
enum { EDGE_SLOTS = 128 * STRIP_HEIGHT };
typedef struct {
    uint64_t samples[EDGE_SLOTS][4];
    uint16_t places[EDGE_SLOTS], slots[STRIP_WIDTH * STRIP_HEIGHT];
    int count;
} EdgePixels;

/* How much a shape covers of each pixel in a box of a strip. */
typedef struct {
    Box box;
    /* A byte for each pixel, in rows of whole groups from the box's corner. Those past its right
     * side mean nothing, and nor does the group after the last. */
    uint64_t groups[STRIP_WIDTH / GROUP * STRIP_HEIGHT + 1];
    union { /* Working memory. */
        int32_t cells[(STRIP_WIDTH + GROUP) * STRIP_HEIGHT];
        uint64_t hole[STRIP_WIDTH / GROUP * STRIP_HEIGHT];
        EdgePixels edges;
    };
} Mask;

typedef struct {
    /* These may narrow the box. */
    void (*cover_polygon)(const Strip *strip, const Box *box, const Outline *outline, Mask *mask);
    void (*cover_circle)(const Strip *strip, const Box *box, const Disc *disc, Mask *mask);
    void (*cover_stroke)(const Strip *strip, const Box *box, const Stroke *stroke, Mask *mask);
    void (*paint)(const Strip *strip, const Command *command, const Mask *mask);
    /* This needs no mask: it lists the groups that the shape reaches, and blends those. */
    void (*draw_oriented_box)(const Strip *strip, const Box *box, const Command *command,
                              const OrientedBox *oriented);
    /* Nor does this, for a polygon with hard edges. It draws nothing, and returns 0, if a row has
     * more than one span, or a side is very long. */
    int (*draw_spans)(const Strip *strip, const Box *box, const Command *command,
                      const Outline *outline);
    /* The mask is only working memory. */
    void (*draw_label)(const Strip *strip, const Box *box, const Command *command,
                       const Label *label, Mask *mask);
} ShapeKernels;

FC_DECLARE_KERNELS(ShapeKernels, shape_kernels)

#endif
