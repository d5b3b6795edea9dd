/* Carries a grid's texels to rows of pixels, one to one. */
#ifndef FASTCORE_RASTER_COPYING_H
#define FASTCORE_RASTER_COPYING_H

#include "fastcore/raster/_tilegrid/tilegrid.h"
#include "fastcore/raster/_pixels/pixels.h"

typedef enum { TO_BGRA, TO_BGR, TO_RGB } Layout;

FC_INLINE int least(int a, int b) { return a < b ? a : b; }

FC_INLINE void copy_group(uint8_t *to, const uint32_t *from, ptrdiff_t x, Layout layout) {
    if (layout == TO_BGRA) wide_store(to + 4 * x, wide_load(from + x));
    else store24(to + 3 * x, wide_load(from + x), layout == TO_RGB);
}

/* Returns the end of what it wrote. The last group overlaps the one before, to end with the run. */
FC_INLINE uint8_t *copy_run(uint8_t *to, const uint32_t *from, int count, Layout layout) {
    if (count >= GROUP) {
        for (ptrdiff_t x = 0; x < count - GROUP; x += GROUP) copy_group(to, from, x, layout);
        copy_group(to, from, count - GROUP, layout);
    } else if (layout == TO_BGRA) {
        if (count & 4) memcpy(to, from, 16);
        if (count & 2) memcpy(to + 4 * (count & 4), from + (count & 4), 8);
        if (count & 1) memcpy(to + 4 * (count & 6), from + (count & 6), 4);
    } else {
        for (int x = 0; x < count; x++) {
            to[3 * x] = (uint8_t)(from[x] >> (layout == TO_RGB ? 16 : 0));
            to[3 * x + 1] = (uint8_t)(from[x] >> 8);
            to[3 * x + 2] = (uint8_t)(from[x] >> (layout == TO_RGB ? 0 : 16));
        }
    }
    return to + (layout == TO_BGRA ? 4 : 3) * count;
}

/* By scanline, so that the writes form one stream. A row is a head, whole cells, and a tail. */
FC_INLINE void copy_cells(const TileGrid grid, const Box box, uint8_t *pixels, ptrdiff_t pitch,
                          int width, Layout layout) {
    const int skipped = box.left % width, count = box.right - box.left;
    const int head = skipped ? least(width - skipped, count) : 0;
    const int whole = (count - head) / width, tail = (count - head) % width;
    const uint32_t *const *row =
        grid.cells + (ptrdiff_t)(box.top / grid.height) * grid.columns + box.left / width;
    ptrdiff_t at = box.top % grid.height * width;
    for (int y = box.top; y < box.bottom; y++, pixels += pitch) {
        const uint32_t *const *cell = row;
        uint8_t *to = pixels;
        if (head) to = copy_run(to, *cell++ + at + skipped, head, layout);
        ptrdiff_t i = 0;
        for (; width == GROUP && i + BUNDLE <= whole; i += BUNDLE) {
            for (int j = 0; j < BUNDLE; j++) to = copy_run(to, cell[i + j] + at, width, layout);
        }
        for (; i < whole; i++) to = copy_run(to, cell[i] + at, width, layout);
        if (tail) copy_run(to, cell[whole] + at, tail, layout);
        at += width;
        if (at == grid.height * width) at = 0, row += grid.columns;
    }
}

/* The usual widths of tiles get loops of their own: 1.26x on a map with tiles of 16 pixels. */
FC_INLINE void copy_box(const TileGrid *grid, const Box *box, uint8_t *to, ptrdiff_t pitch,
                        Layout layout) {
    if (grid->width == 8) copy_cells(*grid, *box, to, pitch, 8, layout);
    else if (grid->width == 16) copy_cells(*grid, *box, to, pitch, 16, layout);
    else if (grid->width == 32) copy_cells(*grid, *box, to, pitch, 32, layout);
    else copy_cells(*grid, *box, to, pitch, grid->width, layout);
}

static void copy(const TileGrid *grid, const Box *texels, uint8_t *to, ptrdiff_t pitch) {
    copy_box(grid, texels, to, pitch, TO_BGRA);
}

static void copy24(const TileGrid *grid, const Box *texels, uint8_t *to, ptrdiff_t pitch,
                   int swap) {
    if (swap) copy_box(grid, texels, to, pitch, TO_RGB);
    else copy_box(grid, texels, to, pitch, TO_BGR);
}

FC_INLINE void blend_groups(const Brush *brush, const uint32_t *from, uint8_t *to, int count) {
    int x = 0;
    for (; x + GROUP <= count; x += GROUP) {
        wide_store(to + 4 * x, mix(brush, wide_load(from + x), wide_load(to + 4 * x)));
    }
    if (x == count) return;
    mix_partial(*brush, wide_load(from + x), to + 4 * x, count - x, (1 << (count - x)) - 1);
}

/* Draws `count` samples, and may read a group past them. */
static void paint_run(const Command *command, const uint32_t *from, uint8_t *to, int count) {
    const Wide tint = wide_splat32(command->tint);
    if (command->blend == BLEND_COPY) copy_run(to, from, count, TO_BGRA);
    else if (command->tint == WHITE) blend_groups(&(Brush){.blend = BLEND_OVER}, from, to, count);
    else blend_groups(&(Brush){.blend = BLEND_OVER, .tinted = 1, .tint = tint}, from, to, count);
}

FC_INLINE uint8_t *pixel_at(const Strip *strip, int x, int y) {
    return strip->pixels + y * strip->pitch + 4 * x;
}

static void blit(const Strip *strip, const Box *box, const Command *command) {
    const TileGrid *grid = &((const GridView *)command->details)->grid;
    const int dx = strip->left - command->x, dy = strip->top - command->y;
    const int width = grid->width, height = grid->height;
    const Box texels = {box->left + dx, box->top + dy, box->right + dx, box->bottom + dy};
    if (command->blend == BLEND_COPY) {
        copy(grid, &texels, pixel_at(strip, box->left, box->top), strip->pitch);
        return;
    }
    /* Cell by cell, since a layer that is not opaque is often mostly empty. */
    for (int top = texels.top, bottom; top < texels.bottom; top = bottom) {
        const int row = top / height;
        const uint32_t *const *cells = grid->cells + (ptrdiff_t)row * grid->columns;
        bottom = least((row + 1) * height, texels.bottom);
        for (int x = texels.left, column = x / width; x < texels.right; x = ++column * width) {
            if (cells[column] == grid->blank) continue;
            const uint32_t *from = cells[column] + ((top - row * height - column) * width + x);
            const int count = least((column + 1) * width, texels.right) - x;
            for (int y = top; y < bottom; y++, from += width) {
                paint_run(command, from, pixel_at(strip, x - dx, y - dy), count);
            }
        }
    }
}

#endif
