#include "fastcore/raster/_paint/shape.h"

#include "fastcore/raster/_paint/cells.h"
#include "fastcore/raster/_paint/oriented_boxes.h"
#include "fastcore/raster/_paint/strokes.h"
#include "fastcore/raster/_text/labels.h"
#include "fastcore/runtime/_native/bits.h"

enum { WIDE = 64, LONGEST_EXACT = 16384 }; /* Pixels. */

/* Calls `loop(blend, ...)`, which is compiled once for each blend mode. */
#define WITH_BLEND(blend, loop, ...)                               \
    switch (blend) {                                               \
    case BLEND_OVER: loop(BLEND_OVER, __VA_ARGS__); break;         \
    case BLEND_ADD: loop(BLEND_ADD, __VA_ARGS__); break;           \
    case BLEND_MULTIPLY: loop(BLEND_MULTIPLY, __VA_ARGS__); break; \
    default: loop(BLEND_COPY, __VA_ARGS__);                        \
    }

FC_INLINE Box in_frame(const Strip *strip, const Box *box) {
    return (Box){strip->left + box->left, strip->top + box->top, strip->left + box->right,
                 strip->top + box->bottom};
}

static void sum_cells(const Strip *strip, const Cells *cells, Mask *mask) {
    const Box part = cells->box;
    const int groups = groups_across(&part);
    mask->box = (Box){part.left - strip->left, part.top - strip->top, part.right - strip->left,
                       part.bottom - strip->top};
    const int32_t *row = cells->values;
    uint64_t *bytes = mask->groups;
    for (int y = part.top, pitch = cells->pitch; y < part.bottom; y++, row += pitch) {
        Wide sums = wide_splat8(0);
        for (int i = 0; i < groups; i++) {
            sums = running_sums(wide_load(row + i * GROUP), sums);
            *bytes++ = level_bytes(unsigned_sums(sums));
        }
    }
}

/* The columns of a box that a polygon reaches in its rows. This earns 3.7x on long lines. */
static Box narrowed(const Outline *outline, Box box) {
    double least = box.right, most = box.left;
    Corner from = corner_of(outline, outline->count - 1);
    Side side;
    for (int i = 0; i < outline->count; i++) {
        const Corner to = corner_of(outline, i);
        for (int end = 0; end < 2 && find_side(from, to, &box, &side); end++) {
            const double x = x_at(&side, (double)(end ? side.bottom : side.top) / SUBPIXELS);
            least = x < least ? x : least;
            most = x > most ? x : most;
        }
        from = to;
    }
    box.left = (int)clamped_to(least - 1, box.left, box.right - 1);
    box.right = (int)clamped_to(most + 2, box.left + 1, box.right);
    return box;
}

FC_INLINE void add_outline(const Cells cells, const Outline outline) {
    Corner from = corner_of(&outline, outline.count - 1);
    Crossings crossings;
    Side side;
    crossings.count = 0;
    for (int i = 0; i < outline.count; i++) {
        const Corner to = corner_of(&outline, i);
        if (find_side(from, to, &cells.box, &side)) {
            if (outline.smooth) cross_side(&cells, &side, outline.left, &crossings);
            else add_hard_side(&cells, &side);
        }
        if (crossings.count > MOST_CROSSINGS - STRIP_HEIGHT || i == outline.count - 1)
            add_crossings(&cells, outline.left, &crossings);
        from = to;
    }
}

static void cover_polygon(const Strip *strip, const Box *box, const Outline *polygon,
                          Mask *mask) {
    Outline outline = *polygon;
    Box part = in_frame(strip, box);
    if (part.right - part.left > WIDE) part = narrowed(polygon, part);
    const Cells cells = empty_cells(mask->cells, part);
    for (;;) {
        add_outline(cells, outline);
        if (outline.hole_u == 0) break;
        /* A hole is a rectangle's, so that mirroring it only winds it the other way. */
        outline.x_by_u *= -outline.hole_u, outline.y_by_u *= -outline.hole_u;
        outline.x_by_v *= outline.hole_v, outline.y_by_v *= outline.hole_v;
        outline.hole_u = 0;
    }
    sum_cells(strip, &cells, mask);
}

/* A circle's depth at distance d from its centre is (r² - d²) / 2r. Near the rim that is close to
 * r - d, and it is a term for the column plus one for the row. This is one of those terms. */
typedef struct {
    float constant, linear, square;
} Depth;

FC_INLINE void tabulate_depths(Depth depth, int from, int count, float *terms) {
    for (int i = 0; i < count; i += FLOAT_LANES) {
        const Floats at = add_floats(lane_numbers(), splat_float((float)(from + i)));
        const Floats rate =
            add_floats(splat_float(depth.linear), mul_floats(at, splat_float(depth.square)));
        store_floats(terms + i, sub_floats(splat_float(depth.constant), mul_floats(at, rate)));
    }
}

/* Coverage is 1/2 + 1.12 t - 0.45 t³ + (t² / 2 - 0.04) / r at depth t. The first terms are fitted
 * to a straight edge, over all directions, and the last allows for the rim's curve. It is 3.7x
 * as fast as a polygon of 16 sides. */
FC_INLINE void cover_rows(const float *columns, const float *rows, float inverse, int height,
                          int groups, uint64_t *bytes) {
    const Floats constant = splat_float(WHOLE * (0.5f - 0.04f * inverse));
    const Floats linear = splat_float(WHOLE * 1.12f), square = splat_float(WHOLE / 2 * inverse);
    for (int y = 0; y < height; y++) {
        const Floats row = splat_float(rows[y]);
        for (int i = 0; i < groups; i++) {
            int32_t areas[GROUP];
            for (int j = 0; j < GROUP; j += FLOAT_LANES) {
                const Floats depth = add_floats(load_floats(columns + i * GROUP + j), row);
                const Floats t = limited(depth, splat_float(0.8f));
                const Floats curve = sub_floats(square, mul_floats(t, splat_float(WHOLE * 0.45f)));
                const Floats rate = add_floats(linear, mul_floats(t, curve));
                store(areas + j, rounded(add_floats(constant, mul_floats(t, rate))));
            }
            *bytes++ = level_bytes(wide_load(areas));
        }
    }
}

static void add_hard_circle(const Cells *cells, const Disc *disc, double radius, int area) {
    for (int y = cells->box.top; y < cells->box.bottom; y++) {
        const double dy = y + 0.5 - disc->y, square = (radius - dy) * (radius + dy);
        if (square <= 0) continue;
        add_step(cells, floor(disc->x - sqrt(square) + 0.5), y, area);
        add_step(cells, ceil(disc->x + sqrt(square) - 0.5), y, -area);
    }
}

FC_INLINE void cover_smooth_circle(Box part, const Disc *disc, uint64_t *bytes) {
    const int groups = groups_across(&part), height = part.bottom - part.top;
    const double inverse = 1 / disc->radius;
    /* Pixels count from the corner of the bounds, so floats serve even for a giant circle. */
    const double dx = disc->left + 0.5 - disc->x, dy = disc->top + 0.5 - disc->y;
    const double at_corner = (disc->radius * disc->radius - dx * dx - dy * dy) * inverse / 2;
    const Depth across = {(float)at_corner, (float)(dx * inverse), (float)(inverse / 2)};
    const Depth down = {0, (float)(dy * inverse), across.square};
    float columns[STRIP_WIDTH], rows[STRIP_HEIGHT];
    tabulate_depths(across, part.left - disc->left, groups * GROUP, columns);
    tabulate_depths(down, part.top - disc->top, height, rows);
    cover_rows(columns, rows, (float)inverse, height, groups, bytes);
}

static void cut_hole(Box part, const Disc *disc, Mask *mask) {
    uint8_t *bytes = (uint8_t *)mask->groups;
    const uint8_t *hole = (const uint8_t *)mask->hole;
    Disc inner = {.x = disc->x, .y = disc->y, .radius = disc->hole};
    inner.left = (int)clamped_to(inner.x - inner.radius, 0, UINT16_MAX);
    inner.top = (int)clamped_to(inner.y - inner.radius, 0, UINT16_MAX);
    cover_smooth_circle(part, &inner, mask->hole);
    for (int i = 0, count = groups_across(&part) * GROUP * (part.bottom - part.top); i < count; i++)
        bytes[i] = bytes[i] > hole[i] ? (uint8_t)(bytes[i] - hole[i]) : 0;
}

static void cover_circle(const Strip *strip, const Box *box, const Disc *disc, Mask *mask) {
    const Box part = in_frame(strip, box);
    if (disc->smooth) {
        mask->box = *box;
        cover_smooth_circle(part, disc, mask->groups);
        if (disc->hole > 0) cut_hole(part, disc, mask);
        return;
    }
    const Cells cells = empty_cells(mask->cells, part);
    add_hard_circle(&cells, disc, disc->radius, WHOLE);
    if (disc->hole > 0) add_hard_circle(&cells, disc, disc->hole, -WHOLE);
    sum_cells(strip, &cells, mask);
}

static void cover_stroke(const Strip *strip, const Box *box, const Stroke *stroke, Mask *mask) {
    const Box part = in_frame(strip, box);
    const int pitch = groups_across(box) * GROUP;
    const size_t size = (size_t)(pitch * (box->bottom - box->top));
    uint8_t *bytes = memset(mask->groups, 0, size);
    mask->box = *box;
    if (cover_block(stroke, part, bytes, pitch, &mask->edges)) return;
    memset(bytes, 0, size);
    const int width = EDGE_SLOTS / STRIP_HEIGHT; /* Every pixel of such a block can have a slot. */
    for (int x = part.left; x < part.right; x += width) {
        const Box block = {x, part.top, within(x + width, x, part.right), part.bottom};
        cover_block(stroke, block, bytes + (x - part.left), pitch, &mask->edges);
    }
}

/* For a group that overhangs the strip, beyond which is another thread's memory, or nobody's. */
static void paint_overhang(const Strip *strip, Blend blend, uint32_t color, uint8_t *pixels,
                           int count, uint64_t coverage) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    uint32_t group[GROUP] = {0};
    memcpy(group, pixels, 4 * (size_t)count);
    const Wide shares = spread_bytes((const uint8_t *)&coverage);
    wide_store(group, mix_covered(&brush, wide_splat32(color), wide_load(group), shares));
    memcpy(pixels, group, 4 * (size_t)count);
}

FC_INLINE void paint_group(const Brush *brush, Wide source, uint8_t *pixels, uint64_t coverage) {
    const Wide shares = spread_bytes((const uint8_t *)&coverage);
    wide_store(pixels, mix_covered(brush, source, wide_load(pixels), shares));
}

/* A wide shape has long runs of groups that are empty or full, so branches are foreseen. That
 * earns 1.4x on circles 250 pixels wide. */
FC_INLINE void paint_row(const Brush *brush, Wide source, uint8_t *pixels, const uint64_t *bytes,
                         int groups) {
    for (const uint64_t *end = bytes + groups; bytes < end; bytes++, pixels += 4 * GROUP) {
        if (*bytes == UINT64_MAX) wide_store(pixels, mix(brush, source, wide_load(pixels)));
        else if (*bytes) paint_group(brush, source, pixels, *bytes);
        else
            while (end - bytes > 4 && !(bytes[1] | bytes[2] | bytes[3] | bytes[4]))
                bytes += 4, pixels += 4 * 4 * GROUP;
    }
}

FC_INLINE uint64_t first_bytes(int count) {
    return count >= GROUP ? UINT64_MAX : count > 0 ? (UINT64_C(1) << 8 * count) - 1 : 0;
}

FC_INLINE void paint_mask(Blend blend, const Strip *strip, uint32_t color, const Mask *mask) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    const Wide source = wide_splat32(color);
    const Box box = mask->box;
    const ptrdiff_t pitch = strip->pitch, groups = groups_across(&box);
    const int height = box.bottom - box.top, room = strip->room - box.left;
    uint8_t *const corner = strip->pixels + box.top * pitch + 4 * box.left;
    const int by_rows = box.right - box.left > WIDE ? (int)groups - 1 : 0;
    for (int y = 0; y < height && by_rows; y++)
        paint_row(&brush, source, corner + y * pitch, mask->groups + y * groups, by_rows);

    /* The other columns go in pairs, by a set of the groups that are not empty. Bit 2 y + i stands
     * for row y of the pair's column i, so that no branch depends on a group. */
    for (int left = by_rows * GROUP; left < box.right - box.left; left += 2 * GROUP) {
        const int width = box.right - box.left - left;
        const uint64_t inside[2] = {first_bytes(width), first_bytes(width - GROUP)};
        const uint64_t *bytes = mask->groups + left / GROUP;
        uint64_t set = 0;
        for (int y = height - 1; y >= 0; y--) {
            const uint64_t *pair = bytes + y * groups;
            set = 4 * set + 2 * ((pair[1] & inside[1]) != 0) + ((pair[0] & inside[0]) != 0);
        }
        for (; set; set &= set - 1) {
            const int y = lowest_bit(set) / 2, i = lowest_bit(set) % 2, x = left + i * GROUP;
            const uint64_t coverage = bytes[y * groups + i] & inside[i];
            uint8_t *pixels = corner + y * pitch + 4 * x;
            if (x + GROUP <= room) paint_group(&brush, source, pixels, coverage);
            else paint_overhang(strip, blend, color, pixels, room - x, coverage);
        }
    }
}

static void paint(const Strip *strip, const Command *command, const Mask *mask) {
    WITH_BLEND(command->blend, paint_mask, strip, command->tint, mask)
}

FC_INLINE void paint_oriented_box(Blend blend, const Strip *strip, Box box, uint32_t color,
                                  const BoxGroups *groups) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    const Wide source = wide_splat32(color);
    const ptrdiff_t pitch = strip->pitch, room = strip->room - box.left;
    uint8_t *const corner = strip->pixels + box.top * pitch + 4 * box.left;
    for (ptrdiff_t i = 0, count = groups->count; i < count; i++) {
        const ptrdiff_t x = groups->starts[i] % 256, y = groups->starts[i] / 256;
        uint8_t *pixels = corner + y * pitch + 4 * x;
        const uint64_t coverage = groups->coverage[i];
        if (x + GROUP <= room) paint_group(&brush, source, pixels, coverage);
        else paint_overhang(strip, blend, color, pixels, (int)(room - x), coverage);
    }
}

static void draw_oriented_box(const Strip *strip, const Box *box, const Command *command,
                              const OrientedBox *oriented) {
    BoxGroups groups;
    cover_oriented_box(strip, *box, oriented, &groups);
    WITH_BLEND(command->blend, paint_oriented_box, strip, *box, command->tint, &groups)
}

/* A row's span is the part of the box between its two `columns`. */
FC_INLINE void paint_spans(Blend blend, const Strip *strip, Box box, uint32_t color, uint32_t rows,
                           int columns[2][STRIP_HEIGHT]) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    const Wide source = wide_splat32(color);
    const Strip at = *strip;
    for (; rows; rows &= rows - 1) {
        const int y = lowest_bit(rows), one = columns[0][y], other = columns[1][y];
        const int least = one < other ? one : other, most = one < other ? other : one;
        const int start = least > box.left ? least : box.left;
        const int width = (most < box.right ? most : box.right) - start;
        uint8_t *pixels = at.pixels + y * at.pitch + 4 * start;
        if (blend == BLEND_COPY && width >= GROUP) { /* Copies may overlap: fill from both ends. */
            uint8_t *const last = pixels + 4 * (width - GROUP);
            for (uint8_t *end = last; pixels <= end; pixels += 4 * GROUP, end -= 4 * GROUP)
                wide_store(pixels, source), wide_store(end, source);
            wide_store(pixels < last ? pixels : last, source);
            continue;
        }
        if (width <= 0) continue;
        const int rest = width % GROUP, bits = (1 << rest) - 1;
        for (int i = 0; i < width / GROUP; i++, pixels += 4 * GROUP)
            wide_store(pixels, mix(&brush, source, wide_load(pixels)));
        if (start + width - rest + GROUP > at.room) mix_partial(brush, source, pixels, rest, bits);
        else wide_store(pixels, mix_masked(&brush, source, wide_load(pixels), pixel_mask(bits)));
    }
}

/* Where `add_hard_side` would step in a strip's rows from `first` up to `end`, in fixed point.
 * Up to LONGEST_EXACT, the error stays below TIE_MARGIN, so the columns are the same. */
FC_INLINE void step_edge(const Strip *strip, Corner from, Corner to, int first, int end,
                         int *columns) {
    const double slope = (to.x - from.x) / (to.y - from.y);
    const double start = from.x - strip->left + (strip->top + first + 0.5 - from.y) * slope;
    const int64_t step = (int64_t)(slope * 0x1p40);
    int64_t x = (int64_t)(clamped_to(start, -2 * LONGEST_EXACT, 2 * LONGEST_EXACT) * 0x1p40);
    x += (int64_t)((0.5 - TIE_MARGIN) * 0x1p40);
    for (ptrdiff_t y = first; y < end; y++, x += step) columns[y] = (int)(x >> 40);
}

/* The strip's first row whose centre is at a corner's height or below it, within a box. */
FC_INLINE int row_of(const Strip *strip, const Box *box, Corner corner) {
    return within((int64_t)ceil(corner.y - 0.5) - strip->top, box->top, box->bottom);
}

static int draw_spans(const Strip *strip, const Box *box, const Command *command,
                      const Outline *outline) {
    int columns[2][STRIP_HEIGHT]; /* Of the edges that go up, and of those that go down. */
    uint32_t crossed[2] = {0, 0};
    Corner from = corner_of(outline, outline->count - 1);
    if (outline->hole_u != 0) return 0;
    for (int i = 0, from_row = row_of(strip, box, from); i < outline->count; i++) {
        const Corner to = corner_of(outline, i);
        const int to_row = row_of(strip, box, to), falls = to_row > from_row;
        if (to_row != from_row) {
            const int first = falls ? from_row : to_row, end = falls ? to_row : from_row;
            const uint32_t rows = (uint32_t)((UINT64_C(1) << end) - (UINT64_C(1) << first));
            if (crossed[falls] & rows) return 0;
            if (fabs(to.x - from.x) + fabs(to.y - from.y) > LONGEST_EXACT) return 0;
            crossed[falls] |= rows;
            step_edge(strip, from, to, first, end, columns[falls]);
        }
        from = to, from_row = to_row;
    }
    WITH_BLEND(command->blend, paint_spans, strip, *box, command->tint, crossed[0], columns)
    return 1;
}

/* Strokes of letters are too close together for skipping groups to pay. */
FC_INLINE void paint_bytes(Blend blend, const Strip *strip, Box box, uint32_t color,
                           const uint8_t *bytes, ptrdiff_t step) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    const Wide source = wide_splat32(color);
    const ptrdiff_t pitch = strip->pitch, last = (groups_across(&box) - 1) * GROUP;
    const int room = strip->room - box.left - (int)last;
    const uint64_t inside = first_bytes(box.right - box.left - (int)last);
    uint8_t *row = strip->pixels + box.top * pitch + 4 * box.left;
    for (int y = box.top; y < box.bottom; y++, row += pitch, bytes += step) {
        for (ptrdiff_t x = 0; x < last; x += GROUP) {
            const Wide below = wide_load(row + 4 * x);
            wide_store(row + 4 * x, mix_covered(&brush, source, below, spread_bytes(bytes + x)));
        }
        uint64_t coverage;
        memcpy(&coverage, bytes + last, sizeof coverage);
        if (room >= GROUP) paint_group(&brush, source, row + 4 * last, coverage & inside);
        else paint_overhang(strip, blend, color, row + 4 * last, room, coverage & inside);
    }
}

static void draw_label(const Strip *strip, const Box *box, const Command *command,
                       const Label *label, Mask *mask) {
    const Box part = in_frame(strip, box);
    const int n = label->samples;
    Box pixels = part;
    if (n > 1) {
        pixels = (Box){part.left / n, part.top / n, (part.right + n - 1) / n,
                       (part.bottom + n - 1) / n};
    }
    uint8_t *bytes = (uint8_t *)mask->cells;
    ptrdiff_t pitch = (groups_across(&pixels) * GROUP) + GLYPH_PADDING;
    const Box own = {pixels.left - label->x, pixels.top - label->y, pixels.right - label->x,
                     pixels.bottom - label->y};
    compose_glyphs(label, own, bytes, pitch);
    if (n > 1) {
        const ptrdiff_t step = groups_across(box) * GROUP;
        repeat_bytes(bytes, pitch, part, n, (uint8_t *)mask->groups, step);
        bytes = (uint8_t *)mask->groups, pitch = step;
    }
    WITH_BLEND(command->blend, paint_bytes, strip, *box, command->tint, bytes, pitch)
}

const ShapeKernels FC_PER_ISA(shape_kernels) = {
    cover_polygon, cover_circle, cover_stroke, paint, draw_oriented_box, draw_spans, draw_label};
