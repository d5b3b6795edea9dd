/* Filters a grid. A block of pixels first copies the texels that it needs into one patch, so the
 * filter never meets the edge of a cell. It sums down each column of a box, and then across.
 *
 * The loops are plain, and the compiler vectorises them.
 */
#ifndef FASTCORE_RASTER_BOX_FILTER_H
#define FASTCORE_RASTER_BOX_FILTER_H

#include "fastcore/raster/_tilegrid/copying.h"
#include "fastcore/raster/_tilegrid/coordinates.h"

enum {
    UPRIGHT_WIDTH = 256, /* The largest blocks, in pixels. */
    TURNED_WIDTH = 32,
    TURNED_HEIGHT = 16,
    BLOCK_PIXELS = TURNED_WIDTH * TURNED_HEIGHT,
    PATCH_TEXELS = 16384,
    PATCH_WIDTH = 1024,
    MAX_WEIGHTS = 4096
};

typedef struct {
    Terms terms;
    uint32_t patch[PATCH_TEXELS];
    uint32_t weights[MAX_WEIGHTS], across[BLOCK_PIXELS]; /* The same in each byte of a pixel. */
    uint32_t us[BLOCK_PIXELS], vs[BLOCK_PIXELS], indices[BLOCK_PIXELS];
    uint32_t taps[BLOCK_PIXELS], column[PATCH_WIDTH], samples[BLOCK_PIXELS + GROUP];
    uint16_t column_sums[4 * PATCH_WIDTH], sums[4 * BLOCK_PIXELS];
} Filtering;

static_assert(sizeof(Filtering) <= GRID_SCRATCH, "the filter's arrays must fit the scratch");

typedef struct {
    int32_t span;
    int32_t taps;  /* The most texels that a box can touch. */
    uint32_t gain; /* 128 / span, with 22 fractional bits. */
} Footprint;

/* A block, and the corner and size of its patch. */
typedef struct {
    Box box;
    int64_t left, top, width, height;
    Footprint u, v;
} Block;

FC_INLINE Footprint footprint_of(int32_t span) {
    const int32_t gain = ((1 << 29) + span - 1) / span;
    return (Footprint){span, ((span + 0xFFFE) >> 16) + 1, (uint32_t)gain};
}

/* How many 128ths of a box lie before a point, which counts from the box's start. */
FC_INLINE uint32_t share_before(int32_t point, Footprint footprint) {
    const int32_t inside = least(point > 0 ? point : 0, footprint.span);
    return ((uint32_t)inside * footprint.gain + (1 << 21)) >> 22;
}

/* A difference of rounded shares, so that a box's weights add up to exactly 128. */
FC_INLINE uint32_t weight_of(uint32_t start, int tap, Footprint footprint) {
    const int32_t edge = (tap << 16) - (int32_t)(start & 0xFFFF);
    return share_before(edge + 0x10000, footprint) - share_before(edge, footprint);
}

/* Returns whether any is more than 0. */
FC_INLINE int find_weights(const uint32_t *restrict starts, int tap, Footprint footprint,
                           uint32_t *restrict weights, int count) {
    uint32_t any = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        any |= weights[i] = weight_of(starts[i], tap, footprint) * 0x01010101u;
    }
    return any != 0;
}

FC_INLINE void gather(const uint32_t *restrict texels, const uint32_t *restrict indices,
                      uint32_t *restrict taps, int count) {
    ptrdiff_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (int j = 0; j < 4; j += 2) { /* Two at a time, which halves the loads and stores. */
            uint64_t two;
            memcpy(&two, indices + i + j, 8);
            two = texels[(uint32_t)two] | (uint64_t)texels[two >> 32] << 32;
            memcpy(taps + i + j, &two, 8);
        }
    }
    for (; i < count; i++) taps[i] = texels[indices[i]];
}

FC_INLINE void weigh(uint16_t *restrict sums, const void *pixels, const void *weights, int count,
                     int first) {
    const uint8_t *restrict values = pixels, *restrict factors = weights;
    if (first) {
        for (ptrdiff_t i = 0; i < 4 * count; i++) sums[i] = (uint16_t)(values[i] * factors[i]);
    } else {
        for (ptrdiff_t i = 0; i < 4 * count; i++) sums[i] += (uint16_t)(values[i] * factors[i]);
    }
}

FC_INLINE void weigh_alike(uint16_t *restrict sums, const void *pixels, uint8_t weight, int count,
                           int first) {
    const uint8_t *restrict values = pixels;
    if (first) {
        for (ptrdiff_t i = 0; i < 4 * count; i++) sums[i] = (uint16_t)(values[i] * weight);
    } else {
        for (ptrdiff_t i = 0; i < 4 * count; i++) sums[i] += (uint16_t)(values[i] * weight);
    }
}

FC_INLINE void round_sums(const uint16_t *restrict sums, void *pixels, int count) {
    uint8_t *restrict values = pixels;
    for (ptrdiff_t i = 0; i < 4 * count; i++) values[i] = (uint8_t)((uint16_t)(sums[i] + 64) >> 7);
}

/* All the pixels of a row share their sums down, and those of a column their weights across.
 * That earns 3.6x. */
static void average_upright(const Strip *strip, const Command *command, const Block block,
                            Filtering *f) {
    const Box box = block.box;
    const int count = box.right - box.left, width = (int)block.width;
    const int64_t first_u = f->terms.u_by_y[box.top] - block.left * 65536;
    const int64_t first_v = -block.top * 65536;
    uint64_t weighty = 0; /* A bit for each tap that counts in some column. */
    for (ptrdiff_t x = 0; x < count; x++) {
        f->us[x] = (uint32_t)(f->terms.u_by_x[box.left + x] + first_u);
        f->indices[x] = f->us[x] >> 16;
    }
    for (int i = 0; i < block.u.taps; i++) {
        weighty |= (uint64_t)find_weights(f->us, i, block.u, f->weights + i * count, count) << i;
    }
    for (int y = box.top; y < box.bottom; y++) {
        const uint32_t v = (uint32_t)(f->terms.v_by_y[y] + first_v);
        for (int j = 0, done = 0; j < block.v.taps; j++) {
            const uint8_t weight = (uint8_t)weight_of(v, j, block.v);
            const uint32_t *row = f->patch + ((int)(v >> 16) + j) * width;
            if (weight) weigh_alike(f->column_sums, row, weight, width, !done++);
        }
        round_sums(f->column_sums, f->column, width);
        for (int i = 0, done = 0; i < block.u.taps; i++) {
            if (!(weighty >> i & 1)) continue;
            gather(f->column + i, f->indices, f->taps, count);
            weigh(f->sums, f->taps, f->weights + i * count, count, !done++);
        }
        round_sums(f->sums, f->samples, count);
        paint_run(command, f->samples, pixel_at(strip, box.left, y), count);
    }
}

FC_INLINE void add_terms(uint32_t *restrict sums, const int64_t *restrict terms, int64_t rest,
                         ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; x++) sums[x] = (uint32_t)(terms[x] + rest);
}

static void average_turned(const Strip *strip, const Command *command, const Block block,
                           Filtering *f) {
    const Box box = block.box;
    const int columns = box.right - box.left, count = columns * (box.bottom - box.top);
    const uint32_t width = (uint32_t)block.width;
    for (int y = box.top, at = 0; y < box.bottom; y++, at += columns) {
        const int64_t u = f->terms.u_by_y[y] - block.left * 65536;
        const int64_t v = f->terms.v_by_y[y] - block.top * 65536;
        add_terms(f->us + at, f->terms.u_by_x + box.left, u, columns);
        add_terms(f->vs + at, f->terms.v_by_x + box.left, v, columns);
    }
    for (ptrdiff_t i = 0; i < count; i++)
        f->indices[i] = (f->vs[i] >> 16) * width + (f->us[i] >> 16);
    for (int j = 0; j < block.v.taps; j++) {
        find_weights(f->vs, j, block.v, f->weights + j * count, count);
    }
    for (int i = 0; i < block.u.taps; i++) {
        for (int j = 0; j < block.v.taps; j++) {
            gather(f->patch + j * width + i, f->indices, f->taps, count);
            weigh(f->column_sums, f->taps, f->weights + j * count, count, j == 0);
        }
        round_sums(f->column_sums, f->column, count);
        find_weights(f->us, i, block.u, f->across, count);
        weigh(f->sums, f->column, f->across, count, i == 0);
    }
    round_sums(f->sums, f->samples, count);
    for (int y = box.top, at = 0; y < box.bottom; y++, at += columns) {
        paint_run(command, f->samples + at, pixel_at(strip, box.left, y), columns);
    }
}

/* Terms rise or fall steadily, so the extremes of a coordinate are at a box's corners. */
FC_INLINE void find_extent(const int64_t *by_x, const int64_t *by_y, Box box, int taps,
                           int64_t *first, int64_t *count) {
    const int64_t a = by_x[box.left], b = by_x[box.right - 1];
    const int64_t c = by_y[box.top], d = by_y[box.bottom - 1];
    *first = ((a < b ? a : b) + (c < d ? c : d)) >> 16;
    *count = (((a < b ? b : a) + (c < d ? d : c)) >> 16) + taps - *first;
}

FC_INLINE int inside_of(int64_t value, int high) {
    return value < 0 ? 0 : value < high ? (int)value : high;
}

static int is_blank(const TileGrid *grid, Box texels) {
    const int first = texels.left / grid->width, last = (texels.right - 1) / grid->width;
    for (int row = texels.top / grid->height; row * grid->height < texels.bottom; row++) {
        for (int column = first; column <= last; column++) {
            if (grid->cells[(ptrdiff_t)row * grid->columns + column] != grid->blank) return 0;
        }
    }
    return 1;
}

/* A block whose patch or weights would not fit is halved. One pixel's always fit. */
static void average_block(const Strip *strip, const Command *command, Block block, Filtering *f) {
    const GridView *view = command->details;
    const TileGrid *grid = &view->grid;
    const Box box = block.box;
    const int columns = box.right - box.left, rows = box.bottom - box.top;
    const int upright = is_upright(view);
    const int right = grid->columns * grid->width, bottom = grid->rows * grid->height;
    find_extent(f->terms.u_by_x, f->terms.u_by_y, box, block.u.taps, &block.left, &block.width);
    find_extent(f->terms.v_by_x, f->terms.v_by_y, box, block.v.taps, &block.top, &block.height);
    const Box texels = {inside_of(block.left, right), inside_of(block.top, bottom),
                        inside_of(block.left + block.width, right),
                        inside_of(block.top + block.height, bottom)};
    if (texels.left == texels.right || texels.top == texels.bottom) return;
    if (is_blank(grid, texels)) return; /* 4x on a turned layer that is a tenth full. */

    const int weights = upright ? columns * block.u.taps : columns * rows * block.v.taps;
    if (block.width > PATCH_WIDTH || block.height > PATCH_TEXELS / block.width ||
        weights > MAX_WEIGHTS) {
        Block second = block;
        if (columns > rows) block.box.right = second.box.left = box.left + columns / 2;
        else block.box.bottom = second.box.top = box.top + rows / 2;
        average_block(strip, command, block, f);
        average_block(strip, command, second, f);
        return;
    }
    if (texels.right - texels.left < block.width || texels.bottom - texels.top < block.height) {
        memset(f->patch, 0, (size_t)(4 * block.width * block.height));
    }
    uint32_t *corner = f->patch + (texels.top - block.top) * block.width + texels.left - block.left;
    copy(grid, &texels, (uint8_t *)corner, 4 * block.width);
    if (upright) average_upright(strip, command, block, f);
    else average_turned(strip, command, block, f);
}

static void average(const Strip *strip, const Box *box, const Command *command, void *scratch) {
    const GridView *view = command->details;
    const int width = is_upright(view) ? UPRIGHT_WIDTH : TURNED_WIDTH;
    const int height = is_upright(view) ? STRIP_HEIGHT : TURNED_HEIGHT;
    Filtering *f = scratch;
    Block block = {.u = footprint_of(view->u.span), .v = footprint_of(view->v.span)};
    find_terms(strip, box, view, view->u.span / 2, view->v.span / 2, &f->terms);
    if (is_upright(view)) memset(f->terms.v_by_x, 0, sizeof(int64_t) * (size_t)box->right);
    for (int y = box->top; y < box->bottom; y += height) {
        for (int x = box->left; x < box->right; x += width) {
            block.box = (Box){x, y, least(x + width, box->right), least(y + height, box->bottom)};
            average_block(strip, command, block, f);
        }
    }
}

#endif
