/* An oriented box here is a small quadrilateral that is nearly a rectangle, as most lines are. It
 * is kept as four edge functions, which give a pixel's depth inside each side.
 *
 * Its coverage is close to the share of a pixel between one pair of opposite sides, times the share
 * between the other pair. On short lines, that is 2.1x as fast as a polygon's exact area.
 */
#ifndef FASTCORE_RASTER_ORIENTED_BOX_H
#define FASTCORE_RASTER_ORIENTED_BOX_H

#include "fastcore/raster/_scene/types.h"
#include "fastcore/runtime/_native/hints.h"

/* Whether the estimate is good enough for these sides. Each corner spoils a few pixels, and more if
 * it is not square, so the sides must be long enough to outweigh those. No side may be
 * longer than the diagonal of the largest bounds. */
static inline int is_oriented_box(const float dx[4], const float dy[4], float winding) {
    const float next_dx[4] = {dx[1], dx[2], dx[3], dx[0]};
    const float next_dy[4] = {dy[1], dy[2], dy[3], dy[0]};
    int suits[4];
    FC_ROLLED for (int i = 0; i < 4; i++) {
        const float square = dx[i] * dx[i] + dy[i] * dy[i];
        const float next = next_dx[i] * next_dx[i] + next_dy[i] * next_dy[i];
        const float dot = dx[i] * next_dx[i] + dy[i] * next_dy[i], both = square + next;
        const float turn = (dx[i] * next_dy[i] - dy[i] * next_dx[i]) * winding;
        suits[i] = (turn > 0) & (square >= 0.98f) & (both >= 9) &
                   (square <= 2 * MAX_BOX_SIDE * MAX_BOX_SIDE) &
                   (4 * dot * dot <= square * next) & (196 * dot * dot <= square * next * both);
    }
    return suits[0] & suits[1] & suits[2] & suits[3];
}

/* The pixels from `first` up to `end` that four snapped coordinates span. In integers, since
 * compilers compare floats with branches, which cannot be foreseen here. */
static inline void span_of(const float a[4], int *first, int *end) {
    int least = INT32_MAX, most = INT32_MIN;
    FC_ROLLED for (int i = 0; i < 4; i++) {
        const int subpixels = (int)(a[i] * 256);
        least = subpixels < least ? subpixels : least;
        most = subpixels > most ? subpixels : most;
    }
    *first = least >> 8, *end = (most + 255) >> 8;
}

/* Returns whether an outline of four corners suits. If so, `oriented` may overwrite it, and
 * `bounds` are the pixels that it touches, which may lie outside the frame. */
static inline int find_oriented_box(const Outline *outline, OrientedBox *oriented, Box *bounds) {
    double xs[4], ys[4];
    float x[4], y[4], dx[4], dy[4];
    for (int i = 0; i < 4; i++) {
        const double u = outline->points[2 * i], v = outline->points[2 * i + 1];
        xs[i] = outline->x + (u * outline->x_by_u + v * outline->x_by_v);
        ys[i] = outline->y + (u * outline->y_by_u + v * outline->y_by_v);
    }
    /* Counted from the first corner's pixel, snapped corners are exact as floats. */
    const double column = floor(xs[0]), row = floor(ys[0]);
    for (int i = 0; i < 4; i++) {
        x[i] = (float)floor((xs[i] - column) * 256 + 0.5001) / 256;
        y[i] = (float)floor((ys[i] - row) * 256 + 0.5001) / 256;
    }
    const float next_x[4] = {x[1], x[2], x[3], x[0]}, next_y[4] = {y[1], y[2], y[3], y[0]};
    FC_ROLLED for (int i = 0; i < 4; i++) dx[i] = next_x[i] - x[i], dy[i] = next_y[i] - y[i];
    const float winding = copysignf(1, dx[0] * dy[1] - dy[0] * dx[1]);
    if (!(is_oriented_box(dx, dy, winding) & (fabs(column) + fabs(row) < 1e9))) return 0;
    int left, top, right, bottom;
    span_of(x, &left, &right), span_of(y, &top, &bottom);
    if ((right - left > MAX_BOX_SIDE) | (bottom - top > MAX_BOX_SIDE)) return 0;

    OrientedBox found;
    FC_ROLLED for (int i = 0; i < 4; i++) {
        const float inverse = 1 / (fabsf(dx[i]) + fabsf(dy[i])), unit = winding * inverse * 0x1p25f;
        const float by_x = -dy[i] * unit, by_y = dx[i] * unit;
        const float one = fabsf(dx[i]), other = fabsf(dy[i]);
        const float tangent = (one < other ? one : other) / (one < other ? other : one);
        found.by_x[i] = (int32_t)by_x, found.by_y[i] = (int32_t)by_y;
        found.at_corner[i] = (int32_t)((left + 0.5f - x[i]) * by_x + (top + 0.5f - y[i]) * by_y);
        found.knees[i] = (int32_t)(32767 * (1 - tangent) * (1 + 0.15f * tangent));
    }
    found.left = (int)column + left, found.top = (int)row + top;
    *bounds = (Box){found.left, found.top, (int)column + right, (int)row + bottom};
    *oriented = found;
    return 1;
}

#endif
