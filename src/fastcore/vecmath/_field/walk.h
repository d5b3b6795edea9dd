/* Local expansions: what distant cells of sources do throughout one cell of targets. */
#ifndef FASTCORE_VECMATH_WALK_H
#define FASTCORE_VECMATH_WALK_H

#include "fastcore/runtime/_simd/dispatch.h"
#include "fastcore/vecmath/_field/moments.h"

enum { MOST_CELLS = 128 }; /* That are added in one call. */

/* The derivatives of the sum of strength / distance at a centre. The lowest that count are of
 * degree 1 for the field, and 0 for the potential. Each degree above is times the radius again. */
typedef struct {
    double centre[3], radius;
    int is_field;
    double terms[TERMS];
} Local;

typedef struct {
    /* Adds the chosen cells. Returns the sum of the lengths of their terms at the centre. */
    double (*add_cells)(Local *local, const Source *cells, const uint32_t *chosen, int count,
                        double softening_squared);
    /* Sets the terms of a child, which has its centre and its radius. */
    void (*hand_down)(const Local *parent, Local *child);
    /* The field or the potential at up to LEAF places. Both arrays have a line of LEAF for each
     * axis. The places are in radii from the centre, and all of them must be set. */
    void (*evaluate)(const Local *local, const double *places, int count, double *out);
} WalkKernels;

FC_DECLARE_KERNELS(WalkKernels, walk_kernels)

#endif
