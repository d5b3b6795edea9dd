/* The kernel for sprites that are drawn with the smooth filter. */
#ifndef FASTCORE_RASTER_SMOOTH_H
#define FASTCORE_RASTER_SMOOTH_H

#include "fastcore/raster/_scene/types.h"

enum {
    WIDEST_UPRIGHT = 4096, /* Texels. A wider sprite is treated as if it were turned. */
    SMOOTH_SCRATCH = 300000
};

typedef struct {
    /* `scratch` has SMOOTH_SCRATCH bytes, and is aligned for any vector. */
    void (*draw)(const Strip *strip, const Box *box, const Command *command, const Affine *affine,
                 void *scratch);
} SmoothKernels;

FC_DECLARE_KERNELS(SmoothKernels, smooth_kernels)

#endif
