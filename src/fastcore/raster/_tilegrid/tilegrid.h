/* Kernels that draw a grid of equal cells, read as if it were one picture. */
#ifndef FASTCORE_RASTER_TILEGRID_H
#define FASTCORE_RASTER_TILEGRID_H

#include "fastcore/raster/_scene/types.h"

enum {
    GRID_MAX_SIDE = 1 << 20,   /* In cells. */
    GRID_MAX_TEXELS = 1 << 28, /* Each way. A cell has fewer than 2^15. */
    GRID_MAX_SPAN = 32 << 16,
    GRID_SCRATCH = 200 << 10
};

/* Each cell points to `height` rows of `width` texels, and a group that is read and ignored. */
typedef struct {
    const uint32_t **cells;
    const uint32_t *blank; /* What every empty cell points to. Beyond the grid, all are empty. */
    int columns, rows, width, height;
    const uint8_t *rgb; /* The whole grid as one picture of RGB, or NULL. */
} TileGrid;

/* A texel coordinate has 16 fractional bits. It is a term for the pixel's column, plus one for its
 * row, less `first`. */
typedef struct {
    double by_x, by_y;
    int64_t first;
    int32_t span; /* The side of the box that `average` takes, from 1 to GRID_MAX_SPAN. */
} GridAxis;

/* The `details` of a command. */
typedef struct {
    TileGrid grid;
    double x, y; /* Where in the frame both terms are 0. */
    GridAxis u, v;
} GridView;

/* A command is blended "over", or copied. `scratch` has GRID_SCRATCH aligned bytes. */
typedef struct {
    /* Copies a box of texels that lies inside the grid. */
    void (*copy)(const TileGrid *grid, const Box *texels, uint8_t *to, ptrdiff_t pitch);
    /* Likewise, to pixels of three bytes: RGB with `swap`, and otherwise BGR. */
    void (*copy24)(const TileGrid *grid, const Box *texels, uint8_t *to, ptrdiff_t pitch, int swap);
    /* For a grid whose first texel is on the command's (x, y), and which covers the box. */
    void (*blit)(const Strip *strip, const Box *box, const Command *command);
    void (*nearest)(const Strip *strip, const Box *box, const Command *command, void *scratch);
    /* Each pixel is the mean of a box of texels about its centre, with weights in 128ths. */
    void (*average)(const Strip *strip, const Box *box, const Command *command, void *scratch);
} TileGridKernels;

FC_DECLARE_KERNELS(TileGridKernels, tilegrid_kernels)

#endif
