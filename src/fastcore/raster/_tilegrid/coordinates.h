/* Where in a grid each pixel of a strip lies. */
#ifndef FASTCORE_RASTER_COORDINATES_H
#define FASTCORE_RASTER_COORDINATES_H

#include <math.h>

#include "fastcore/raster/_tilegrid/tilegrid.h"

/* As for a quad, but in 64 bits, since a map is larger than any sprite. */
typedef struct {
    int64_t u_by_y[STRIP_HEIGHT], v_by_y[STRIP_HEIGHT], u_by_x[STRIP_WIDTH], v_by_x[STRIP_WIDTH];
} Terms;

FC_INLINE int is_upright(const GridView *view) { return view->u.by_y == 0 && view->v.by_x == 0; }

/* It fills whole groups, which the compiler vectorises. */
FC_INLINE void tabulate(int64_t *terms, int from, int to, int pixel, double origin, double slope,
                        int64_t less) {
    static const double lane[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (ptrdiff_t at = from & -GROUP; at < to; at += GROUP) {
        const double point = (double)(pixel + at) + (0.5 + 0x1p-24);
        for (int i = 0; i < GROUP; i++) {
            terms[at + i] = (int64_t)floor((point + lane[i] - origin) * slope) - less;
        }
    }
}

/* The coordinates are of a point that is `back_u` and `back_v` before each pixel's centre.
 * For an upright view `v_by_x`, which would be all 0, is left as it was. */
static void find_terms(const Strip *strip, const Box *box, const GridView *view, int back_u,
                       int back_v, Terms *terms) {
    const GridAxis u = view->u, v = view->v;
    tabulate(terms->u_by_x, box->left, box->right, strip->left, view->x, u.by_x, 0);
    if (!is_upright(view)) {
        tabulate(terms->v_by_x, box->left, box->right, strip->left, view->x, v.by_x, 0);
    }
    tabulate(terms->u_by_y, box->top, box->bottom, strip->top, view->y, u.by_y, u.first + back_u);
    tabulate(terms->v_by_y, box->top, box->bottom, strip->top, view->y, v.by_y, v.first + back_v);
}

#endif
