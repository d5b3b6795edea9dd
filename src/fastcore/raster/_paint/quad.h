/* Kernels for sprites that are turned, scaled or filtered.
 *
 * Such a sprite's part of a strip becomes a flat list of groups, so that no loop depends on the
 * length of a row.
 */
#ifndef FASTCORE_RASTER_QUAD_H
#define FASTCORE_RASTER_QUAD_H

#include "fastcore/raster/_scene/types.h"

typedef struct {
    int count; /* The last group is repeated, to make this a multiple of BUNDLE. */
    int first_column;
    /* Each group's id: (column - first_column) * STRIP_HEIGHT + row, ascending. */
    uint16_t *ids;
    uint8_t *masks;    /* By id: the pixels to be drawn. */
    uint32_t *samples; /* Group after group. */
} Groups;

typedef struct {
    /* Lists the groups in `box` that are inside the quad and not covered. `masks` needs room for
     * every id in the box's columns, and `ids` for eight more. */
    void (*expose)(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   Groups *groups);
    void (*sample)(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   const Groups *groups);
    /* Adds to the strip's cover the pixels that the samples hide. */
    void (*hide)(const Strip *strip, const Command *command, const Groups *groups);
    void (*paint)(const Strip *strip, const Command *command, const Groups *groups);
} QuadKernels;

FC_DECLARE_KERNELS(QuadKernels, quad_kernels)

#endif
