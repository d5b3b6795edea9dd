/* The coverage of a stroke: all that lies within a radius of a path.
 *
 * A segment's part is a capsule, and capsules overlap, so their areas cannot be added. A pixel has
 * 256 samples instead, in 32 lines of 8, and a bit for each. A capsule is convex, so it covers one
 * span of each line, and setting those bits gives the union. A hard stroke has one line to a row.
 */
#ifndef FASTCORE_RASTER_STROKES_H
#define FASTCORE_RASTER_STROKES_H

#include "fastcore/raster/_paint/cells.h"
#include "fastcore/raster/_paint/shape.h"
#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_native/hints.h"

enum { LINES = 32, PER_LINE = 8, FAR_OFF = 1 << 29 };

/* Where a side of a capsule crosses each line of a block: the first column of samples past it,
 * counted from the frame's edge. Loops write whole groups, and the next one mends the excess. */
typedef int32_t Columns[(STRIP_HEIGHT + 1) * LINES + GROUP];

/* A block of the frame. A byte is 0 until its pixel has a slot, then 1, and 255 once it is full. */
typedef struct {
    Box box;
    uint8_t *bytes;
    ptrdiff_t pitch;
    int lines, columns; /* Of samples, in a pixel. */
    double centre;      /* How far a sample is into its line and its column. */
    EdgePixels *edges;
} Block;

typedef struct {
    int top, bottom;
} Rows;

/* The frame's first line at a height or below it. */
FC_INLINE int line_at(const Block *block, double y) {
    return (int)ceil(clamped_to(y * block->lines - block->centre, 0, block->lines << 16));
}

FC_INLINE int32_t column_at(const Block *block, double x) {
    return (int32_t)ceil(clamped_to(x * block->columns - block->centre, -FAR_OFF, FAR_OFF));
}

/* The lines from `first` up to `end` meet half a circle, on the left if `radius` is negative. */
FC_INLINE void cross_arc(const Block *block, Corner centre, double radius, int first, int end,
                         int32_t *columns) {
    static const double steps[4] = {0, 1, 2, 3};
    const int top = block->box.top * block->lines, bottom = block->box.bottom * block->lines;
    for (int line = first > top ? first : top; line < end && line < bottom; line += 4) {
        const double height = (line + block->centre) / block->lines - centre.y;
        FC_ROLLED for (int i = 0; i < 4; i++) {
            const double y = height + steps[i] / block->lines;
            const double reach = copysign(sqrt(fabs((radius - y) * (radius + y))), radius);
            (columns + (line - top))[i] = column_at(block, centre.x + reach);
        }
    }
}

/* Likewise for a straight side. It is stepped in 32.32 fixed point from its own first line, so
 * that its columns do not depend on the block. That is too coarse for a hard stroke's ties. */
FC_INLINE void cross_straight(const Block *block, Corner through, Corner along, int first, int end,
                              int32_t *columns) {
    const int top = block->box.top * block->lines, bottom = block->box.bottom * block->lines;
    const int from = first > top ? first : top, to = end < bottom ? end : bottom;
    if (from >= to) return;
    const double slope = along.x / along.y, step = slope * (block->columns / block->lines);
    const double x = through.x + ((first + block->centre) / block->lines - through.y) * slope;
    const double start = x * block->columns - block->centre;
    if (block->lines == 1 || fabs(start) + fabs(step) * (end - first + GROUP) > FAR_OFF) {
        for (int line = from; line < to; line++)
            columns[line - top] = column_at(block, x + (line - first) * slope / block->lines);
        return;
    }
    const int64_t stride = (int64_t)(step * 0x1p32);
    int64_t at = (int64_t)(start * 0x1p32) + UINT32_MAX + (from - first) * stride;
    for (ptrdiff_t i = 0, count = (to - from + GROUP - 1) & -GROUP; i < count; i++, at += stride)
        (columns + (from - top))[i] = (int32_t)(at >> 32);
}

/* Finds both sides of a capsule, in the rows that it returns. Unless `round` is set its start is
 * cut square, as the capsule before covers the rest. That saves half of the square roots. */
FC_INLINE Rows cross_capsule(const Block *block, Corner from, Corner to, double radius, int round,
                             Columns sides[2]) {
    const int rises = to.y < from.y, still = to.y == from.y && to.x == from.x;
    const Corner upper = rises ? to : from, lower = rises ? from : to;
    const Corner along = {lower.x - upper.x, still ? 1 : lower.y - upper.y};
    const double scale = radius / sqrt(along.x * along.x + along.y * along.y);
    const Corner aside = {along.y * scale, -along.x * scale}; /* To the right side. */
    const int round_top = round | still | rises, round_bottom = round | !rises;
    const int first = line_at(block, upper.y - (round_top ? radius : fabs(aside.y)));
    const int end = line_at(block, lower.y + (round_bottom ? radius : fabs(aside.y)));
    const int lines = block->lines, top = block->box.top * lines;
    const int start = within(first, top, block->box.bottom * lines) - top;
    const int stop = within(end, top, block->box.bottom * lines) - top;
    for (int right = 0; right < 2; right++) {
        const double sign = 2 * right - 1;
        const Corner corner = {upper.x + sign * aside.x, upper.y + sign * aside.y};
        const int high = within(line_at(block, corner.y), first, end);
        const int low = within(line_at(block, lower.y + sign * aside.y), first, end);
        int32_t *columns = sides[right];
        const int32_t none = right ? -FAR_OFF : FAR_OFF; /* For the other lines of the end rows. */
        for (int i = 0; i < lines; i++) (columns + (start & -lines))[i] = none;
        if (round_top) cross_arc(block, upper, sign * radius, first, high, columns);
        else cross_straight(block, upper, aside, first, high, columns);
        cross_straight(block, corner, along, high, low, columns);
        if (round_bottom) cross_arc(block, lower, sign * radius, low, end, columns);
        else cross_straight(block, lower, aside, low, end, columns);
        for (int i = 0; i < lines; i++) (columns + stop)[i] = none;
    }
    return (Rows){start / lines, (stop + lines - 1) / lines};
}

/* A line has every 32nd column. With these offsets, no two lines have the same ones. */
#define OFFSET(i) (LINES - 1 - (i) * 13 % LINES)
#define FOUR(i) OFFSET(i), OFFSET(i + 1), OFFSET(i + 2), OFFSET(i + 3)
static const int32_t line_offsets[LINES] = {FOUR(0),  FOUR(4),  FOUR(8),  FOUR(12),
                                            FOUR(16), FOUR(20), FOUR(24), FOUR(28)};

/* Sets the samples of row `y` between two sides. Returns 0 if the slots have run out. */
FC_INLINE int add_spans(const Block *block, int y, const int32_t *lefts, const int32_t *rights) {
    const int32_t left = block->box.left * block->columns;
    const int32_t most = block->box.right * block->columns - left;
    uint8_t *const bytes = block->bytes + y * block->pitch;
    if (block->lines == 1) {
        const int start = within(*lefts - left, 0, most), end = within(*rights - left, 0, most);
        if (start < end) memset(bytes + start, 255, (size_t)(end - start));
        return 1;
    }
    int16_t starts[LINES], ends[LINES], first = INT16_MAX, end = 0;
    FC_ROLLED for (int i = 0; i < LINES; i++) {
        int32_t start = lefts[i] + (line_offsets[i] - left);
        int32_t stop = rights[i] + (line_offsets[i] - left);
        start = start > 0 ? start : 0, stop = stop > 0 ? stop : 0;
        starts[i] = (int16_t)((start < most ? start : most) >> 5);
        ends[i] = (int16_t)((stop < most ? stop : most) >> 5);
        first = starts[i] < first ? starts[i] : first, end = ends[i] > end ? ends[i] : end;
    }
    const int from = first / PER_LINE, to = (end + PER_LINE - 1) / PER_LINE;
    int full = -1, full_end = 0;
    if (to - from > 4) {
        int16_t last_start = 0, first_end = INT16_MAX;
        FC_ROLLED for (int i = 0; i < LINES; i++) {
            last_start = starts[i] > last_start ? starts[i] : last_start;
            first_end = ends[i] < first_end ? ends[i] : first_end;
        }
        full = (last_start + PER_LINE - 1) / PER_LINE, full_end = first_end / PER_LINE;
    }
    EdgePixels *const edges = block->edges;
    int count = edges->count;
    for (int x = from; x < to; x++) {
        if (x == full && full < full_end) {
            memset(bytes + x, 255, (size_t)(full_end - x));
            x = full_end - 1;
        }
        if (bytes[x] == 255) continue;
        const int place = (int)(y * block->pitch) + x;
        const int slot = bytes[x] ? edges->slots[place] : count;
        Wide bits = wide_and_not(bits_from(starts, x * PER_LINE), bits_from(ends, x * PER_LINE));
        if (bytes[x]) bits = wide_or(bits, wide_load(edges->samples[slot]));
        else if (count++ == EDGE_SLOTS) return 0;
        wide_store(edges->samples[slot], bits);
        bytes[x] = 1, edges->slots[place] = (uint16_t)slot, edges->places[slot] = (uint16_t)place;
    }
    edges->count = count;
    return 1;
}

/* Whether all between two coordinates is out of a range, by more than a radius. */
FC_INLINE int misses(double one, double other, double radius, int low, int high) {
    return ((one + radius < low) & (other + radius < low)) |
           ((one - radius > high) & (other - radius > high));
}

/* Leaves of a disc's lines what lies to the left of a hole, or to the right. */
static void keep_side_of_hole(const Block *block, Corner centre, double radius, int right,
                              Columns sides[2]) {
    Columns hole[2];
    const Rows rows = cross_capsule(block, centre, centre, radius, 1, hole);
    for (int line = rows.top * LINES; line < rows.bottom * LINES; line++)
        if (hole[0][line] < hole[1][line]) sides[!right][line] = hole[right][line];
}

/* Sets the block's bytes, which start as 0. Returns 0 if too many pixels are partly covered. */
FC_INLINE int sample_block(const Block block, const Stroke stroke) {
    const int holed = block.lines > 1 && stroke.hole > 0; /* Then it is drawn once for each side. */
    Corner from, to = corner_of(&stroke.path, 0);
    Columns sides[2];
    block.edges->count = 0;
    for (int i = 1; i < stroke.path.count + holed; i++) {
        from = to, to = corner_of(&stroke.path, holed ? 0 : i);
        if (misses(from.y, to.y, stroke.radius, block.box.top, block.box.bottom) ||
            misses(from.x, to.x, stroke.radius, block.box.left, block.box.right))
            continue;
        const Rows rows = cross_capsule(&block, from, to, stroke.radius, i == 1, sides);
        if (holed) {
            const Block copy = block; /* If the block's address escaped, it would be no constant. */
            keep_side_of_hole(&copy, to, stroke.hole, i > 1, sides);
        }
        for (int y = rows.top; y < rows.bottom; y++) {
            if (!add_spans(&block, y, sides[0] + y * block.lines, sides[1] + y * block.lines))
                return 0;
        }
    }
    for (int slot = 0; slot < block.edges->count; slot++) {
        uint8_t *byte = block.bytes + block.edges->places[slot];
        int count = 0;
        for (int i = 0; i < LINES / 8; i++) count += popcount64(block.edges->samples[slot][i]);
        if (*byte != 255) *byte = (uint8_t)(count - (count > 128));
    }
    return 1;
}

static int cover_block(const Stroke *stroke, Box box, uint8_t *bytes, ptrdiff_t pitch,
                       EdgePixels *edges) {
    /* A hard stroke is sampled just past the centre, so that top and left edges count as inside. */
    if (!stroke->path.smooth)
        return sample_block((Block){box, bytes, pitch, 1, 1, SAMPLE_POINT, edges}, *stroke);
    return sample_block((Block){box, bytes, pitch, LINES, LINES * PER_LINE, 0.5, edges}, *stroke);
}

#endif
