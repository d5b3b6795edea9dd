/* Which pixels of each row of a strip a quad may draw. */
#ifndef FASTCORE_RASTER_SPANS_H
#define FASTCORE_RASTER_SPANS_H

#include <math.h>
#include <stdlib.h>

#include "fastcore/raster/_scene/types.h"

/* A crossing that is not on a pixel's centre misses it by 1 / (65536 * the edge's height) or more.
 * This is less than that, and more than the rounding error, so ties fall as in exact arithmetic. */
#define TIE_MARGIN 0x1p-32

/* Texels are looked up just right of and below the centre, so their ties fall as the edges' do. */
#define SAMPLE_POINT (0.5 + 0x1p-24)

enum { NO_CROSSING = INT16_MIN };

FC_INLINE int within(int64_t value, int64_t low, int64_t high) {
    value = value > low ? value : low;
    return (int)(value < high ? value : high);
}

/* The first pixel at or after an edge, in the strip's rows from `first` to `last`. */
FC_INLINE void cross_rows(double x, double slope, int first, int last, int16_t *crossings) {
    for (int y = first; y < last; y++)
        crossings[y] = (int16_t)within((int64_t)ceil(x + (y - first) * slope), 0, STRIP_WIDTH);
}

/* Each row's pixels run from its leftmost crossing of an edge up to its rightmost. */
FC_INLINE void find_spans(const Strip *strip, const Box *box, const Quad *quad, int16_t *starts,
                          int16_t *ends) {
    int16_t crossings[4][STRIP_HEIGHT];
    int firsts[4], lasts[4];
    double xs[4];
    /* The arithmetic for all edges comes first, so that no mispredicted branch waits for it. */
    for (int edge = 0; edge < 4; edge++) {
        const Edge *line = &quad->edges[edge];
        firsts[edge] = within(line->first - strip->top, box->top, box->bottom);
        lasts[edge] = within(line->last - strip->top, box->top, box->bottom);
        const double x = line->x + (strip->top + firsts[edge] - line->first) * line->slope;
        xs[edge] = x - (strip->left + TIE_MARGIN);
        for (int y = 0; y < STRIP_HEIGHT; y++) crossings[edge][y] = NO_CROSSING;
    }
    for (int edge = 0; edge < 4; edge++) {
        cross_rows(xs[edge], quad->edges[edge].slope, firsts[edge], lasts[edge], crossings[edge]);
    }
    for (int y = 0; y < STRIP_HEIGHT; y++) {
        int16_t start = STRIP_WIDTH, end = 0;
        for (int edge = 0; edge < 4; edge++) {
            /* NO_CROSSING is the least int16_t, and one less than it wraps to the greatest. */
            const int16_t x = crossings[edge][y], before = (int16_t)(x - 1);
            start = before < start ? before : start;
            end = x > end ? x : end;
        }
        starts[y] = (int16_t)(start + 1);
        ends[y] = end;
    }
}

/* Lowers each row's `limits[0]`, the leftmost pixel negated, and `limits[1]`, the rightmost, to the
 * sprite's cuts. It errs on the wide side. This earns 2x on a sprite with clear margins. */
FC_INLINE void apply_cuts(const Strip *strip, const Command *command, const Quad *quad,
                          int16_t limits[2][STRIP_HEIGHT]) {
    const double x0 = quad->x - 0.5 - strip->left, y0 = quad->y - 0.5 - strip->top;
    const Image *image = command->image;
    /* Filtering spreads a texel by half its size. Snapping can move an edge by an eighth of one,
     * unless the sprite is so much reduced that it is left uncut. */
    const double spread = command->kind == KIND_BILINEAR ? 0.625 : 0.125;
    const double u_rate = fabs(quad->u_by_x) + fabs(quad->u_by_y);
    if (u_rate + fabs(quad->v_by_x) + fabs(quad->v_by_y) > 32 * 65536) return;
    for (int i = 0; i < image->cut_count; i++) {
        const Cut cut = image->cuts[i];
        const double by_x = cut.by_u * quad->u_by_x + cut.by_v * quad->v_by_x;
        const double by_y = cut.by_u * quad->u_by_y + cut.by_v * quad->v_by_y;
        if (!(fabs(by_y) < 256 * fabs(by_x))) continue; /* Too level to bound a row. */
        const double inverse = 256 / fabs(by_x);
        const double reach = cut.limit + spread * (abs(cut.by_u) + abs(cut.by_v));
        const double at_top = (x0 * by_x + y0 * by_y + 65536 * reach) * inverse;
        if (!(fabs(at_top) < 256 * 16384)) continue;
        /* In 256ths of a pixel. The rounding of `step` adds up to less than 40. */
        const int32_t step = (int32_t)(-by_y * inverse), origin = (int32_t)at_top + 40;
        int16_t *side = limits[by_x > 0];
        for (int y = 0; y < STRIP_HEIGHT; y++) {
            const int16_t limit = (int16_t)((origin + y * step) >> 8);
            side[y] = limit < side[y] ? limit : side[y];
        }
    }
}

#endif
