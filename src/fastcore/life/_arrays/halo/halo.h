/* The inner loop of the halo engine. halo.pyx describes the layout. */
#ifndef FASTCORE_LIFE_HALO_H
#define FASTCORE_LIFE_HALO_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

enum { HALO_SLACK = 2 * WIDEST_VECTOR }; /* `step` may read and write this many bytes too far. */

/* Each table has 16 entries, which one instruction can look up. */
typedef struct {
    uint8_t if_alive[16], if_dead[16]; /* The next byte of a cell in each state, by the outcome. */
    uint8_t by_count[16];              /* Bit 0: a dead cell is born. Bit 1: a live one survives. */
    /* Unless `totalistic`, the outcome is bit c of by_config[a][b]. From the highest bit down, a is
     * the centre and the north-west cell, b is north, north-east, west and east, and c is the row
     * below, from the west. */
    uint8_t by_config[4][16];
    int totalistic;
} HaloRule;

typedef struct {
    /* The next bytes of `count` cells that follow each other in memory, across the ends of rows. */
    void (*step)(const HaloRule *rule, const uint8_t *cells, ptrdiff_t stride, ptrdiff_t count,
                 uint8_t *out);
} HaloKernels;

FC_DECLARE_KERNELS(HaloKernels, halo_kernels)

#endif
