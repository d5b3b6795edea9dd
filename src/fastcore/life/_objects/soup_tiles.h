/* Generations of a soup. soup_tiles.pyx explains its tiles. */
#ifndef FASTCORE_LIFE_SOUP_TILES_H
#define FASTCORE_LIFE_SOUP_TILES_H

#include "fastcore/life/_rules/native.h"
#include "fastcore/runtime/_simd/dispatch.h"

enum { TILE_WIDTH = 32, TILE_HEIGHT = 16, TILE_LINKS = 4 };

/* A tile's cells, with its even and odd rows apart: see rows.h. */
typedef struct {
    uint32_t even[TILE_HEIGHT / 2], odd[TILE_HEIGHT / 2];
} Rows;

/* A row of the hash table, whose key is `place`. Tile 0 stays empty and counts as queued, and
 * stands for all that are missing. Bit n of a mask stands for link n. */
typedef struct {
    int32_t place[2];
    /* For each phase, the tiles that a step reads: itself, beside, beyond, and at the corner. */
    uint32_t links[2][TILE_LINKS];
    uint8_t unlinked[2]; /* A mask of the links that are 0. */
    uint8_t queued[2];
    uint8_t readers; /* A mask of the tiles that will read a cell that its last step changed. */
    uint8_t padding[19];
    Rows rows[2];
} SoupTile;

static_assert(sizeof(SoupTile) % WIDEST_VECTOR == 0, "the padding must keep rows on whole vectors");
static_assert(sizeof(Rows) / 2 % WIDEST_VECTOR == 0, "the even rows must be whole vectors");

typedef struct {
    SoupTile *tiles;
    uint32_t *queues[2]; /* For each phase, the tiles that are awake. Each has room for all. */
    uint32_t lengths[2];
    int64_t generation; /* Its lowest bit is the phase. */
    int64_t work;       /* The steps of single tiles so far. */
} SoupState;

typedef struct {
    /* Steps until the generation is `until`, or the work has reached `work`, and returns 0. It
     * stops sooner, after a generation in which a reader was missing. It then returns the length
     * that the queue of that generation had, whose entries are still in place. */
    uint32_t (*run)(const NativeRule *rule, SoupState *state, int64_t until, int64_t work);
} SoupTileKernels;

FC_DECLARE_KERNELS(SoupTileKernels, soup_tile_kernels)

#endif
