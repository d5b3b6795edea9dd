/* Kernels that draw a mosaic: a grid of equal cells, read as if it were one picture. */
#ifndef FASTCORE_RASTER_MOSAIC_H
#define FASTCORE_RASTER_MOSAIC_H

#include "fastcore/raster/_scene/types.h"

enum {
    MOSAIC_MAX_SIDE = 1 << 20,   /* In cells. */
    MOSAIC_MAX_TEXELS = 1 << 28, /* Each way. A cell has fewer than 2^15. */
    MOSAIC_MAX_SPAN = 32 << 16,
    MOSAIC_SCRATCH = 200 << 10
};

/* Each cell points to `height` rows of `width` texels, and a group that is read and ignored. */
typedef struct {
    const uint32_t **cells;
    const uint32_t *blank; /* What every empty cell points to. Beyond the grid, all are empty. */
    const uint8_t *rgb;    /* All of it as one picture with no gaps, or NULL. */
    int columns, rows, width, height;
} Mosaic;

/* A texel coordinate has 16 fractional bits. It is a term for the pixel's column, plus one for its
 * row, less `first`. */
typedef struct {
    double by_x, by_y;
    int64_t first;
    int32_t span; /* The side of the box that `average` takes, from 1 to MOSAIC_MAX_SPAN. */
} MosaicAxis;

/* The `details` of a command. */
typedef struct {
    Mosaic mosaic;
    double x, y; /* Where in the frame both terms are 0. */
    MosaicAxis u, v;
} MosaicView;

/* A command is blended "over", or copied. `scratch` has MOSAIC_SCRATCH aligned bytes. */
typedef struct {
    /* Copies a box of texels that lies inside the grid. */
    void (*copy)(const Mosaic *mosaic, const Box *texels, uint8_t *to, ptrdiff_t pitch);
    /* Likewise, to pixels of three bytes: RGB with `swap`, and otherwise BGR. */
    void (*copy24)(const Mosaic *mosaic, const Box *texels, uint8_t *to, ptrdiff_t pitch, int swap);
    /* For a grid whose first texel is on the command's (x, y), and which covers the box. */
    void (*blit)(const Strip *strip, const Box *box, const Command *command);
    void (*nearest)(const Strip *strip, const Box *box, const Command *command, void *scratch);
    /* Each pixel is the mean of a box of texels about its centre, with weights in 128ths. */
    void (*average)(const Strip *strip, const Box *box, const Command *command, void *scratch);
} MosaicKernels;

FC_DECLARE_KERNELS(MosaicKernels, mosaic_kernels)

#endif
