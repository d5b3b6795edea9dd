/* The coverage of a stroke: all that lies within a radius of a path.
 *
 * A segment's part is a capsule, and capsules overlap, so their areas cannot be added. A pixel has
 * 256 samples instead, in 32 lines of 8, and a bit for each. A capsule is convex, so it covers one
 * span of each line, and setting those bits gives the union.
 */
#ifndef FASTCORE_RASTER_STROKES_H
#define FASTCORE_RASTER_STROKES_H

#include "fastcore/raster/_paint/cells.h"
#include "fastcore/raster/_paint/shape.h"
#include "fastcore/runtime/_native/bits.h"

enum { LINES = 32, PER_LINE = 8, BLOCK_WIDTH = 512 /* Pixels of a row, taken together. */ };

/* A hard stroke is sampled this far into a pixel, so that top and left edges count as inside. */
#define PAST_CENTRE (0.5 + 0x1p-24)

/* Where each line's samples start. With these shifts, no two of a pixel's are in one column. */
#define SHIFT(i) (((i) * 13 % LINES + 0.5) / LINES)
#define HEIGHT(i) (((i) + 0.5) / LINES)
#define EIGHT(f, i) f(i), f(i + 1), f(i + 2), f(i + 3), f(i + 4), f(i + 5), f(i + 6), f(i + 7)
#define EACH_LINE(f) {EIGHT(f, 0), EIGHT(f, 8), EIGHT(f, 16), EIGHT(f, 24)}
static const double line_shifts[LINES] = EACH_LINE(SHIFT), line_heights[LINES] = EACH_LINE(HEIGHT);

/* One row of a block. A byte is 0 until its pixel's samples are set, and 255 once all are. */
typedef struct {
    uint8_t *bytes;
    int left, width, y;
    int first, end; /* The pixels that have been reached. */
    uint64_t samples[BLOCK_WIDTH][LINES / 8];
} SampledRow;

typedef struct {
    Corner upper, lower;
    double radius, slope;
    double across, down; /* From the segment to the capsule's right side. */
} Capsule;

FC_INLINE Capsule capsule_of(Corner from, Corner to, double radius) {
    const int rises = to.y < from.y || (to.y == from.y && to.x < from.x);
    const Corner upper = rises ? to : from, lower = rises ? from : to;
    const double dx = lower.x - upper.x, dy = lower.y - upper.y;
    if (dy == 0) return (Capsule){upper, lower, radius, 0, 0, 0};
    const double scale = radius / sqrt(dx * dx + dy * dy);
    return (Capsule){upper, lower, radius, dx / dy, dy * scale, -dx * scale};
}

/* Where the left (`side` is -1) or right (1) of a capsule is, at `count` heights below `top`. Above
 * and below the capsule, the left is not left of the right. */
FC_INLINE void capsule_side(const Capsule *capsule, int side, double top, const double *heights,
                            int count, double *xs) {
    const Capsule c = *capsule;
    const double length = c.lower.y - c.upper.y, start = top - c.upper.y, down = side * c.down;
    const double x = length == 0 && side > 0 ? c.lower.x : c.upper.x;
    if (start - down >= 0 && start + 1 - down <= length) {
        for (int i = 0; i < count; i++)
            xs[i] = x + (start + heights[i] - down) * c.slope + side * c.across;
        return;
    }
    for (int i = 0; i < count; i++) {
        /* The side is on the circle about the segment's point that is `along` below its top. */
        const double y = start + heights[i], along = clamped_to(y - down, 0, length);
        const double square = (c.radius - (y - along)) * (c.radius + (y - along));
        const double reach = x + along * c.slope + side * sqrt(square > 0 ? square : 0);
        xs[i] = (y > -c.radius) & (y < length + c.radius) ? reach : -side * 1e30;
    }
}

FC_INLINE void add_spans(SampledRow *row, const double *lefts, const double *rights) {
    int16_t starts[LINES], ends[LINES];
    const double left = row->left, most = row->width * PER_LINE;
    for (int i = 0; i < LINES; i++) {
        const double shift = line_shifts[i];
        starts[i] = (int16_t)ceil(clamped_to((lefts[i] - left) * PER_LINE - shift, 0, most));
        ends[i] = (int16_t)ceil(clamped_to((rights[i] - left) * PER_LINE - shift, 0, most));
    }
    int16_t first = INT16_MAX, end = 0, last_start = 0, first_end = INT16_MAX;
    for (int i = 0; i < LINES; i++) {
        const int16_t start = starts[i] < ends[i] ? starts[i] : INT16_MAX;
        const int16_t stop = starts[i] < ends[i] ? ends[i] : 0;
        first = start < first ? start : first, last_start = start > last_start ? start : last_start;
        end = stop > end ? stop : end, first_end = stop < first_end ? stop : first_end;
    }
    const int from = first / PER_LINE, to = (end + PER_LINE - 1) / PER_LINE;
    for (int x = from; x < to; x++) {
        if (x * PER_LINE >= last_start && x < first_end / PER_LINE) {
            memset(row->bytes + x, 255, (size_t)(first_end / PER_LINE - x));
            x = first_end / PER_LINE - 1;
        } else if (row->bytes[x] != 255) {
            Wide bits = bits_from(starts, x * PER_LINE);
            bits = wide_and_not(bits, bits_from(ends, x * PER_LINE));
            if (row->bytes[x]) bits = wide_or(bits, wide_load(row->samples[x]));
            wide_store(row->samples[x], bits);
            row->bytes[x] = 1;
        }
    }
    row->first = from < row->first ? from : row->first;
    row->end = to > row->end ? to : row->end;
}

FC_INLINE void add_capsule(SampledRow *row, const Capsule *capsule, double hole) {
    double lefts[LINES], rights[LINES], inner[LINES];
    capsule_side(capsule, -1, row->y, line_heights, LINES, lefts);
    capsule_side(capsule, 1, row->y, line_heights, LINES, rights);
    if (hole > 0) {
        const Capsule within = capsule_of(capsule->upper, capsule->upper, hole);
        const double middle = within.upper.x;
        capsule_side(&within, -1, row->y, line_heights, LINES, inner);
        for (int i = 0; i < LINES; i++) inner[i] = inner[i] < middle ? inner[i] : middle;
        add_spans(row, lefts, inner);
        for (int i = 0; i < LINES; i++) lefts[i] = 2 * middle - inner[i];
    }
    add_spans(row, lefts, rights);
}

FC_INLINE void add_hard_capsule(SampledRow *row, const Capsule *capsule) {
    const double height = PAST_CENTRE;
    double left, right;
    capsule_side(capsule, -1, row->y, &height, 1, &left);
    capsule_side(capsule, 1, row->y, &height, 1, &right);
    const int start = (int)ceil(clamped_to(left - row->left - PAST_CENTRE, 0, row->width));
    const int end = (int)ceil(clamped_to(right - row->left - PAST_CENTRE, 0, row->width));
    if (start < end) memset(row->bytes + start, 255, (size_t)(end - start));
}

FC_INLINE void count_samples(SampledRow *row) {
    const uint8_t *const end = row->bytes + row->end;
    for (uint8_t *byte = row->bytes + row->first; byte < end; byte++) {
        if (*byte != 1 && !(byte = memchr(byte, 1, (size_t)(end - byte)))) return;
        int count = 0;
        for (int i = 0; i < LINES / 8; i++) count += popcount64(row->samples[byte - row->bytes][i]);
        *byte = (uint8_t)(count - (count > 128));
    }
}

FC_INLINE int list_segments(const Stroke *stroke, Box block, Segment *segments) {
    const double radius = stroke->radius;
    Corner from = corner_of(&stroke->path, 0);
    int count = 0;
    for (int i = 1; i < stroke->path.count; i++) {
        const Corner to = corner_of(&stroke->path, i);
        const double top = (from.y < to.y ? from.y : to.y) - radius - block.top;
        const double bottom = (from.y < to.y ? to.y : from.y) + radius - block.top;
        const double height = block.bottom - block.top;
        if (top < height && bottom > 0 && (from.x < to.x ? from.x : to.x) - radius < block.right &&
            (from.x < to.x ? to.x : from.x) + radius > block.left) {
            segments[count++] = (Segment){(uint16_t)i, (uint8_t)clamped_to(top, 0, height),
                                          (uint8_t)ceil(clamped_to(bottom, 0, height))};
        }
        from = to;
    }
    return count;
}

/* Sets the bytes, which start as 0, of a block of the frame. `segments` is working memory. */
static void cover_block(const Stroke *stroke, Box block, uint8_t *bytes, ptrdiff_t pitch,
                        Segment *segments) {
    const int count = list_segments(stroke, block, segments);
    SampledRow row;
    row.left = block.left, row.width = block.right - block.left;
    for (int y = 0; y < block.bottom - block.top; y++) {
        row.bytes = bytes + y * pitch, row.y = block.top + y, row.first = row.width, row.end = 0;
        for (int i = 0; i < count; i++) {
            if (y < segments[i].top || y >= segments[i].bottom) continue;
            const Capsule capsule =
                capsule_of(corner_of(&stroke->path, segments[i].index - 1),
                           corner_of(&stroke->path, segments[i].index), stroke->radius);
            if (stroke->path.smooth) add_capsule(&row, &capsule, stroke->hole);
            else add_hard_capsule(&row, &capsule);
        }
        count_samples(&row);
    }
}

#endif
