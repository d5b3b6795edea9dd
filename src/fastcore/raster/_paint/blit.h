/* Kernels for fills, and for sprites whose texels lie on whole pixels or are only enlarged. */
#ifndef FASTCORE_RASTER_BLIT_H
#define FASTCORE_RASTER_BLIT_H

#include "fastcore/raster/_scene/types.h"

typedef struct {
    void (*fill)(const Strip *strip, const Box *box, uint32_t color);
    /* A bit for each row of `box` in which the sprite shows through the strip's cover. With
     * `hides`, the pixels that it hides in turn are added to the cover. */
    uint32_t (*expose)(const Strip *strip, const Box *box, const Command *command, int hides);
    void (*paint)(const Strip *strip, const Box *box, const Command *command, uint32_t rows);
    /* Draws an upright quad with the nearest filter, whose texels are at least a pixel wide. It
     * gives the pixels that the quad's own kernels would. */
    void (*stretch)(const Strip *strip, const Box *box, const Command *command, const Quad *quad);
} BlitKernels;

FC_DECLARE_KERNELS(BlitKernels, blit_kernels)

#endif
