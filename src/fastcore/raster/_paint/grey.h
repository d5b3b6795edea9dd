/* A kernel that paints a small frame of sprites in grey, and never makes its RGB pixels.
 *
 * Luma is linear, so blending lumas gives the luma of the blend, but for rounding. The frame keeps
 * lumas in 256ths of a level. Unrounded, it differs from Pillow's luma of the RGB frame by at most:
 *
 *   0.457       once, since the weights are in 256ths;
 *   1/256       which an opaque texel leaves of what was beneath it;
 *   127/255     for each translucent texel since then, which the RGB frame rounds,
 *   and 2/256   for our own product with that texel.
 *
 * With MAX_DEPTH such texels the sum is 1.98, and numbers within 2 stay so when both are rounded.
 * Each pixel counts them, and a frame in which a count goes higher is refused.
 */
#ifndef FASTCORE_RASTER_GREY_H
#define FASTCORE_RASTER_GREY_H

#include "fastcore/raster/_scene/types.h"

enum {
    MAX_DEPTH = 3,
    RUN = 2 * GROUP, /* Pixels that are blended at once. */
    MAX_GREY_WIDTH = 256,
    MAX_GREY_PIXELS = 16384
};

/* A thread's memory. Rows lie end to end. */
typedef struct {
    uint16_t lumas[MAX_GREY_PIXELS + RUN], background_lumas[MAX_GREY_PIXELS];
    uint8_t depths[MAX_GREY_PIXELS + RUN];
    const Image *background; /* Whose lumas are kept. Set it to NULL when that may have changed. */
} GreyFrame;

/* Where the result goes. Strides are in bytes. */
typedef struct {
    uint8_t *pixels;
    ptrdiff_t pitch, step;
    int width, height;
} GreyTarget;

typedef struct {
    /* Paints commands of which the first is a background that fills the frame. Returns 0, with the
     * target unchanged, if the frame must be painted in colour. That depends on the commands and
     * the frame's size alone. */
    int (*paint)(GreyFrame *frame, const GreyTarget *target, const Command *commands,
                 ptrdiff_t count, const Quad *quads);
} GreyKernels;

FC_DECLARE_KERNELS(GreyKernels, grey_kernels)

#endif
