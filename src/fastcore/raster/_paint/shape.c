#include "fastcore/raster/_paint/shape.h"

#include "fastcore/raster/_paint/cells.h"

enum { WIDE = 64 /* Pixels. */ };

FC_INLINE Box in_frame(const Strip *strip, const Box *box) {
    return (Box){strip->left + box->left, strip->top + box->top, strip->left + box->right,
                 strip->top + box->bottom};
}

FC_INLINE void start_spots(Spots *spots, const Strip *strip, const Box *box) {
    spots->left = box->left - strip->left;
    spots->wide = box->right - box->left > WIDE;
}

/* The bytes of a row's last group that are inside the box. */
FC_INLINE uint64_t last_bytes(const Box *box) {
    return UINT64_MAX >> 8 * ((box->left - box->right) & (GROUP - 1));
}

/* An empty group is written too, but not counted, which needs no branch. */
FC_INLINE int add_spot(Spots *spots, int count, int column, int row, uint64_t coverage) {
    spots->places[count] = (uint16_t)(column * STRIP_HEIGHT + row);
    spots->coverage[count] = coverage;
    return count + (coverage != 0);
}

FC_INLINE void sum_groups(const Cells cells, int top, int groups, Spots *spots) {
    const uint64_t last = last_bytes(&cells.box);
    const int32_t *row = cells.values;
    int count = 0;
    for (int y = cells.box.top - top; y < cells.box.bottom - top; y++, row += cells.pitch) {
        Wide sums = wide_splat8(0);
        for (int i = 0; i < groups; i++) {
            sums = running_sums(wide_load(row + i * GROUP), sums);
            const uint64_t inside = i == groups - 1 ? last : UINT64_MAX;
            count = add_spot(spots, count, i, y, level_bytes(unsigned_sums(sums)) & inside);
        }
    }
    spots->count = count;
}

static void sum_cells(const Strip *strip, const Cells *cells, Spots *spots) {
    const int groups = groups_across(&cells->box);
    start_spots(spots, strip, &cells->box);
    if (groups == 1) sum_groups(*cells, strip->top, 1, spots);
    else if (groups == 2) sum_groups(*cells, strip->top, 2, spots);
    else sum_groups(*cells, strip->top, groups, spots);
}

/* The columns of a box that a polygon reaches in its rows. A long slanting line needs few. */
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

static void cover_polygon(const Strip *strip, const Box *box, const Outline *polygon,
                          Spots *spots) {
    const Outline outline = *polygon;
    Box part = in_frame(strip, box);
    if (part.right - part.left > WIDE) part = narrowed(polygon, part);
    const Cells cells = empty_cells(spots->cells, part);
    Corner from = corner_of(&outline, outline.count - 1);
    Side side;
    for (int i = 0; i < outline.count; i++) {
        const Corner to = corner_of(&outline, i);
        if (find_side(from, to, &part, &side)) {
            if (outline.smooth) add_side(&cells, &side, outline.left);
            else add_hard_side(&cells, &side);
        }
        from = to;
    }
    sum_cells(strip, &cells, spots);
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
 * to a straight edge, over all directions, and the last allows for the rim's curve. */
FC_INLINE void cover_rows(const float *columns, const float *rows, float inverse, const Box *box,
                          int groups, Spots *spots) {
    const Floats constant = splat_float(WHOLE * (0.5f - 0.04f * inverse));
    const Floats linear = splat_float(WHOLE * 1.12f), square = splat_float(WHOLE / 2 * inverse);
    const uint64_t last = last_bytes(box);
    const int top = box->top, bottom = box->bottom;
    int count = 0;
    for (int y = top; y < bottom; y++) {
        const Floats row = splat_float(rows[y - top]);
        for (int i = 0; i < groups; i++) {
            int32_t areas[GROUP];
            for (int j = 0; j < GROUP; j += FLOAT_LANES) {
                const Floats depth = add_floats(load_floats(columns + i * GROUP + j), row);
                const Floats t = limited(depth, splat_float(0.8f));
                const Floats curve = sub_floats(square, mul_floats(t, splat_float(WHOLE * 0.45f)));
                const Floats rate = add_floats(linear, mul_floats(t, curve));
                store(areas + j, rounded(add_floats(constant, mul_floats(t, rate))));
            }
            const uint64_t inside = i == groups - 1 ? last : UINT64_MAX;
            count = add_spot(spots, count, i, y, level_bytes(wide_load(areas)) & inside);
        }
    }
    spots->count = count;
}

static void cover_hard_circle(const Strip *strip, Box part, const Disc *disc, Spots *spots) {
    const Cells cells = empty_cells(spots->cells, part);
    for (int y = part.top; y < part.bottom; y++) {
        const double dy = y + 0.5 - disc->y, square = (disc->radius - dy) * (disc->radius + dy);
        if (square <= 0) continue;
        add_step(&cells, floor(disc->x - sqrt(square) + 0.5), y, WHOLE);
        add_step(&cells, ceil(disc->x + sqrt(square) - 0.5), y, -WHOLE);
    }
    sum_cells(strip, &cells, spots);
}

static void cover_circle(const Strip *strip, const Box *box, const Disc *disc, Spots *spots) {
    const Box part = in_frame(strip, box);
    if (!disc->smooth) {
        cover_hard_circle(strip, part, disc, spots);
        return;
    }
    const int groups = groups_across(box);
    const double inverse = 1 / disc->radius;
    /* Pixels count from the corner of the bounds, so floats serve even for a giant circle. */
    const double dx = disc->left + 0.5 - disc->x, dy = disc->top + 0.5 - disc->y;
    const double at_corner = (disc->radius * disc->radius - dx * dx - dy * dy) * inverse / 2;
    const Depth across = {(float)at_corner, (float)(dx * inverse), (float)(inverse / 2)};
    const Depth down = {0, (float)(dy * inverse), across.square};
    float columns[STRIP_WIDTH], rows[STRIP_HEIGHT];
    tabulate_depths(across, part.left - disc->left, groups * GROUP, columns);
    tabulate_depths(down, part.top - disc->top, box->bottom - box->top, rows);
    start_spots(spots, strip, &part);
    if (groups == 1) cover_rows(columns, rows, (float)inverse, box, 1, spots);
    else if (groups == 2) cover_rows(columns, rows, (float)inverse, box, 2, spots);
    else cover_rows(columns, rows, (float)inverse, box, groups, spots);
}

/* For a group that overhangs the strip, beyond which is another thread's memory, or nobody's. */
static void paint_overhang(const Strip *strip, Blend blend, uint32_t color, uint8_t *pixels,
                           int count, const uint8_t *coverage) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    uint32_t group[GROUP] = {0};
    memcpy(group, pixels, 4 * (size_t)count);
    wide_store(group,
               mix_covered(&brush, wide_splat32(color), wide_load(group), spread_bytes(coverage)));
    memcpy(pixels, group, 4 * (size_t)count);
}

FC_INLINE void paint_spots(Blend blend, const Strip *strip, uint32_t color, const Spots *spots) {
    const Brush brush = {blend, 0, wide_splat32(WHITE), wide_splat32(strip->fixed_alpha)};
    const Wide source = wide_splat32(color);
    const int count = spots->count, wide = spots->wide, room = strip->room - spots->left;
    const ptrdiff_t pitch = strip->pitch;
    uint8_t *const corner = strip->pixels + 4 * spots->left;
    for (int i = 0; i < count; i++) {
        const size_t place = spots->places[i];
        const int x = (int)(place / STRIP_HEIGHT * GROUP);
        uint8_t *pixels = corner + (ptrdiff_t)(place % STRIP_HEIGHT) * pitch + 4 * x;
        const uint8_t *coverage = (const uint8_t *)&spots->coverage[i];
        if (wide && spots->coverage[i] == UINT64_MAX) {
            wide_store(pixels, mix(&brush, source, wide_load(pixels)));
        } else if (x + GROUP <= room) {
            const Wide below = wide_load(pixels);
            wide_store(pixels, mix_covered(&brush, source, below, spread_bytes(coverage)));
        } else {
            paint_overhang(strip, blend, color, pixels, room - x, coverage);
        }
    }
}

static void paint(const Strip *strip, const Command *command, const Spots *spots) {
    switch (command->blend) {
    case BLEND_OVER: paint_spots(BLEND_OVER, strip, command->tint, spots); break;
    case BLEND_ADD: paint_spots(BLEND_ADD, strip, command->tint, spots); break;
    case BLEND_MULTIPLY: paint_spots(BLEND_MULTIPLY, strip, command->tint, spots); break;
    default: paint_spots(BLEND_COPY, strip, command->tint, spots);
    }
}

const ShapeKernels FC_PER_ISA(shape_kernels) = {cover_polygon, cover_circle, paint};
