/* The groups of pixels that an oriented box may cover, and how much it covers of each pixel.
 *
 * A slanting line leaves most of its box empty. So each row's span is found first, with the integer
 * units, and the vector units work only on groups that start where a span does.
 */
#ifndef FASTCORE_RASTER_ORIENTED_BOXES_H
#define FASTCORE_RASTER_ORIENTED_BOXES_H

#include "fastcore/raster/_pixels/areas.h"
#include "fastcore/runtime/_native/hints.h"

enum { MAX_BOX_GROUPS = MAX_BOX_SIDE / GROUP * STRIP_HEIGHT };

static_assert(MAX_BOX_SIDE % GROUP == 0 && MAX_BOX_SIDE <= 8 * GROUP, "a row has up to 8 groups");

/* Rows and columns count from the box's corner. The arrays have room for writes past `count`. */
typedef struct {
    int count;
    uint16_t starts[MAX_BOX_GROUPS + 8]; /* A group's row times 256, plus its first column. */
    uint64_t coverage[MAX_BOX_GROUPS + 1];
    /* A pixel's depth inside a side, in 8.8 fixed point, is its column's term plus its row's. */
    int16_t columns[4][MAX_BOX_SIDE], rows[STRIP_HEIGHT][4];
} BoxGroups;

/* How far a side lets a row run from column 0, in 256ths of a pixel, and its change a row. */
typedef struct {
    int32_t distance, step;
} Reach;

FC_INLINE int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }

/* Coverage ends where a depth falls to -1. `reaches[0]` lead right and `reaches[1]` left, one for
 * each pair of opposite sides. They err on the wide side: the margin outweighs all rounding,
 * and a side that is nearly level, or that faces the same way as its opposite, may be left out. */
FC_INLINE void find_reaches(const OrientedBox *oriented, int left, int top, int height,
                            Reach reaches[2][2]) {
    const Reach unbounded = {256 * MAX_BOX_SIDE, 0};
    int32_t distances[4], steps[4];
    FC_ROLLED for (int side = 0; side < 4; side++) {
        const uint32_t by_x = oriented->by_x[side], by_y = oriented->by_y[side];
        const int32_t depth = (int32_t)(oriented->at_corner[side] + by_x * left + by_y * top);
        const float across = fabsf((float)oriented->by_x[side]);
        const int bounds = across > 0x1p18f;
        const float scale = (float)(256 * bounds) / (across + 1);
        const int32_t margin = bounds ? height + 4 : unbounded.distance;
        distances[side] = (int32_t)(((float)depth + 0x1p24f) * scale) + margin;
        steps[side] = (int32_t)((float)oriented->by_y[side] * scale);
    }
    reaches[0][0] = reaches[0][1] = reaches[1][0] = reaches[1][1] = unbounded;
    for (int side = 0; side < 4; side++)
        reaches[oriented->by_x[side] > 0][side % 2] = (Reach){distances[side], steps[side]};
}

/* No group reaches further than whole groups from the box's left side would. */
FC_INLINE void list_groups(const OrientedBox *oriented, Reach reaches[2][2], int top, int width,
                           int height, BoxGroups *groups) {
    const int whole_width = (width + GROUP - 1) & -GROUP;
    uint32_t depths[4], steps[4];
    for (int side = 0; side < 4; side++) {
        steps[side] = oriented->by_y[side];
        depths[side] = oriented->at_corner[side] + steps[side] * top + 0x8000;
    }
    uint16_t *next = groups->starts;
    for (int y = 0; y < height; y++) {
        int32_t nearest[2];
        for (int way = 0; way < 2; way++) {
            const Reach *pair = reaches[way];
            nearest[way] =
                lesser(pair[0].distance + y * pair[0].step, pair[1].distance + y * pair[1].step);
        }
        const int first = -lesser(nearest[1] >> 8, 0), last = lesser(nearest[0] >> 8, width - 1);
        const int pixels = -lesser(first - last - GROUP, 0) & -GROUP;
        /* The product copies the first start to four lanes, and the sums step them by a group. */
        const uint64_t same = (uint16_t)(256 * y + lesser(first, whole_width - pixels)) *
                              UINT64_C(0x0001000100010001);
        const uint64_t four = same + 0x0018001000080000, more = same + 0x0038003000280020;
        memcpy(next, &four, 8), memcpy(next + 4, &more, 8);
        next += (unsigned)pixels / GROUP;
        FC_ROLLED for (int side = 0; side < 4; side++) {
            groups->rows[y][side] = (int16_t)(depths[side] >> 16);
            depths[side] += steps[side];
        }
    }
    *next = 0; /* The partner of an odd last group. */
    groups->count = (int)(next - groups->starts);
}

/* The groups' pixels are fetched meanwhile, for the blending that follows. */
FC_INLINE void cover_oriented_box(const Strip *strip, Box box, const OrientedBox *shape,
                                  BoxGroups *groups) {
    const int left = strip->left + box.left - shape->left, width = box.right - box.left;
    const int top = strip->top + box.top - shape->top, height = box.bottom - box.top;
    const ptrdiff_t pitch = strip->pitch;
    const uint8_t *const corner = strip->pixels + box.top * pitch + 4 * box.left;
    const OrientedBox oriented = *shape;
    /* The eight bytes from byte MAX_BOX_SIDE - n on are all ones in the first n. */
    static const int64_t ramp[MAX_BOX_SIDE / GROUP + 1] = {-1, -1, -1, -1, -1, -1, 0};
    const uint8_t *const insides = (const uint8_t *)ramp + MAX_BOX_SIDE - width;
    Reach reaches[2][2];
    find_reaches(shape, left, top, height, reaches);
    for (int x = 0; x < width; x += GROUP) {
        for (int side = 0; side < 4; side++) {
            const uint32_t step = oriented.by_x[side];
            store_depths(groups->columns[side] + x, step * (left + x) + 0x8000, step);
        }
    }
    list_groups(shape, reaches, top, width, height, groups);
    /* Two groups fill the widest vector. In narrower ones, their operations interleave. */
    for (ptrdiff_t i = 0, count = groups->count; i < count; i += 2) {
        ptrdiff_t xs[2];
        const int16_t *rows[2];
        for (int j = 0; j < 2; j++) {
            const size_t start = groups->starts[i + j], x = start % 256, y = start / 256;
            prefetch_to_write_soon(corner + (ptrdiff_t)y * pitch + 4 * x);
            xs[j] = (ptrdiff_t)x, rows[j] = groups->rows[y];
        }
        Shares shares[4];
        for (int side = 0; side < 4; side++) {
            const int16_t *columns[2] = {groups->columns[side] + xs[0],
                                         groups->columns[side] + xs[1]};
            shares[side] = side_shares(columns, rows, side, oriented.knees[side]);
        }
        store_box_bytes(groups->coverage + i, shares);
        for (int j = 0; j < 2; j++) {
            uint64_t inside;
            memcpy(&inside, insides + xs[j], GROUP);
            groups->coverage[i + j] &= inside;
        }
    }
}

#endif
