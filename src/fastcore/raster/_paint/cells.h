/* A shape's exact area in each pixel, as the sum of its edges' signed areas.
 *
 * An edge adds the area that lies to its right, or takes it away if the edge runs upwards. A cell
 * holds how much more of that its pixel has than the one before, so an edge writes only where it
 * passes. Cells are integers, so a row's running sums do not depend on where a strip begins.
 */
#ifndef FASTCORE_RASTER_CELLS_H
#define FASTCORE_RASTER_CELLS_H

#include "fastcore/raster/_paint/spans.h"
#include "fastcore/raster/_pixels/areas.h"

enum { SUBPIXELS = 256, WHOLE = 255 * SUBPIXELS /* A pixel's area. */ };

typedef struct {
    int32_t *values;
    int pitch;
    Box box; /* In the frame's pixels. */
} Cells;

FC_INLINE double clamped_to(double value, double low, double high) {
#if defined(FC_NEON) /* Each instruction set has one form that needs neither a branch nor a call. */
    return fmin(fmax(value, low), high);
#else
    value = value > low ? value : low;
    return value < high ? value : high;
#endif
}

FC_INLINE int groups_across(const Box *box) { return (box->right - box->left + GROUP - 1) / GROUP; }

/* A row has a group to spare, for a vector that starts at its last pixel. */
FC_INLINE Cells empty_cells(int32_t *values, Box box) {
    const Cells cells = {values, (groups_across(&box) + 1) * GROUP, box};
    memset(values, 0, sizeof *values * (size_t)cells.pitch * (size_t)(box.bottom - box.top));
    return cells;
}

/* The part of an edge that lies in the rows of a box. Heights are in subpixels. */
typedef struct {
    Corner start; /* The edge's upper end, so that shapes that share it compute it alike. */
    double slope; /* Pixels across for each pixel down. */
    int top, bottom, sign;
} Side;

/* Returns whether there is such a part. */
FC_INLINE int find_side(Corner from, Corner to, const Box *box, Side *side) {
    const int one = (int)(SUBPIXELS * clamped_to(from.y, box->top, box->bottom));
    const int other = (int)(SUBPIXELS * clamped_to(to.y, box->top, box->bottom));
    if (one == other) return 0;
    const Corner ends[2] = {from, to};
    const int rises = other < one;
    *side = (Side){ends[rises], (to.x - from.x) / (to.y - from.y), rises ? other : one,
                   rises ? one : other, 1 - 2 * rises};
    return 1;
}

FC_INLINE double x_at(const Side *side, double y) {
    return side->start.x + (y - side->start.y) * side->slope;
}

/* An edge's part of one row. The first five fields are those of its `Ramp`. */
typedef struct {
    float inner, outer, half, slope, bend;
    float middle, x; /* Where it crosses the row, and the first pixel that it reaches. */
    int cell;        /* That pixel's. */
} Crossing;

/* Finding crossings and adding them are separate loops. As one, each load would wait for the long
 * sum that gives the address of the store before it. */
enum { MOST_CROSSINGS = 4 * STRIP_HEIGHT };
typedef struct {
    int count;
    Crossing items[MOST_CROSSINGS];
} Crossings;

/* Floats count from the column `origin`, which must not depend on the box, nor be right of it. */
FC_INLINE void cross_side(const Cells *cells, const Side *side, int origin, Crossings *crossings) {
    const float left = (float)(cells->box.left - origin);
    const float right = (float)(cells->box.right - origin);
    const float run = (float)fabs(side->slope) / (2 * SUBPIXELS), gain = (float)(255 * side->sign);
    /* In subpixels down for each pixel across. A cap changes nothing for an edge so steep. */
    const float steepness = 0.5f / (run + 1e-9f), bend = steepness * gain / 2;
    Crossing *crossing = crossings->items + crossings->count;
    int row = (side->top / SUBPIXELS - cells->box.top) * cells->pitch;
    for (int upper = side->top, lower; upper < side->bottom; upper = lower, row += cells->pitch) {
        lower = (upper | (SUBPIXELS - 1)) + 1;
        lower = lower < side->bottom ? lower : side->bottom;
        const float height = (float)(lower - upper), half_width = height * run;
        const float middle = (float)(x_at(side, (upper + lower) * (0.5 / SUBPIXELS)) - origin);
        const float leftmost = middle - half_width, x = floorf(leftmost > left ? leftmost : left);
        if (x >= right) continue;
        *crossing++ = (Crossing){fabsf(half_width - 0.5f), half_width + 0.5f, height * (gain / 2),
                                 (height < steepness ? height : steepness) * gain, bend, middle, x,
                                 row + (int)(x - left)};
    }
    crossings->count = (int)(crossing - crossings->items);
}

/* This empties the list. */
FC_INLINE void add_crossings(const Cells *cells, int origin, Crossings *crossings) {
    const Floats centres = add_floats(lane_numbers(), splat_float(0.5f));
    const float last = (float)(cells->box.right - origin - FLOAT_LANES);
    for (int i = 0, count = crossings->count; i < count; i++) {
        const Crossing at = crossings->items[i];
        const Ramp ramp = ramp_of(at.inner, at.outer, at.half, at.slope, at.bend);
        int32_t *cell = cells->values + at.cell;
        Vector before = splat32(0);
        for (float x = at.x;; x += FLOAT_LANES, cell += FLOAT_LANES) {
            const Floats places = add_floats(centres, splat_float(x));
            const Floats distances = sub_floats(places, splat_float(at.middle));
            const Vector areas = rounded(area_at(&ramp, distances));
            add_change(cell, areas, lanes_before32(before, areas));
            if (x + (FLOAT_LANES - 0.5f) - at.middle >= at.outer || x >= last) break;
            before = areas;
        }
    }
    crossings->count = 0;
}

/* Adds `area` to every pixel of row `y` from column `x` on. */
FC_INLINE void add_step(const Cells *cells, double x, int y, int area) {
    const int column = (int)clamped_to(x, cells->box.left, cells->box.right) - cells->box.left;
    cells->values[(y - cells->box.top) * cells->pitch + column] += area;
}

/* Without antialiasing, a pixel counts whole if its centre is on the edge or to its right. */
FC_INLINE void add_hard_side(const Cells *cells, const Side *side) {
    const int to_centre = SUBPIXELS / 2 - 1, end = (side->bottom + to_centre) / SUBPIXELS;
    for (int y = (side->top + to_centre) / SUBPIXELS; y < end; y++)
        add_step(cells, ceil(x_at(side, y + 0.5) - (0.5 + TIE_MARGIN)), y, WHOLE * side->sign);
}

#endif
