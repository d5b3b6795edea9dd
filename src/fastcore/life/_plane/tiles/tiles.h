/* One generation of one tile. `_tiles.pyx` explains the staggered grid. */
#ifndef FASTCORE_LIFE_TILE_H
#define FASTCORE_LIFE_TILE_H

#include "fastcore/life/_rules/native.h"
#include "fastcore/runtime/_simd/dispatch.h"

/* A tile's cells are one plane, of the live cells. Under Generations one more follows for each bit
 * of the state. */
typedef struct {
    uint32_t even[16], odd[16];
} Plane;

/* The four tiles that a step reads. In the mask that it returns, the same numbers are the bits for
 * the tiles that will read a cell that it changed. */
enum { OWN, BESIDE, BEYOND, CORNER };

typedef unsigned (*StepTile)(const Law *law, int states, const Plane *own, const Plane *beside,
                             const Plane *beyond, const Plane *corner, Plane *out);

typedef struct {
    StepTile (*choose)(const Law *law, int states, int backward);
} TileKernels;

FC_DECLARE_KERNELS(TileKernels, tile_kernels)

#endif
