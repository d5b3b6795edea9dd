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

/* Two cells of one group each. At three bytes a pixel, they fill three whole 16-byte stores. */
FC_INLINE uint8_t *copy_pair(uint8_t *to, const uint32_t *one, const uint32_t *other,
                             Layout layout) {
    if (layout == TO_BGRA) return copy_run(copy_run(to, one, GROUP, layout), other, GROUP, layout);
    store24_pair(to, wide_load(one), wide_load(other), layout == TO_RGB);
    return to + 2 * 3 * GROUP;
}

/* By scanline, so that the writes form one stream. A row is a head, whole cells, and a tail, but
 * has only whole cells if it is not `ragged`. */
FC_INLINE void copy_cells(const TileGrid grid, const Box box, uint8_t *pixels, ptrdiff_t pitch,
                          int width, Layout layout, int ragged) {
    const int skipped = ragged ? box.left % width : 0, count = box.right - box.left;
    const int head = skipped ? least(width - skipped, count) : 0;
    const int whole = (count - head) / width, tail = ragged ? (count - head) % width : 0;
    const uint32_t *const *row =
        grid.cells + (ptrdiff_t)(box.top / grid.height) * grid.columns + box.left / width;
    ptrdiff_t at = box.top % grid.height * width;
    for (int y = box.top; y < box.bottom; y++, pixels += pitch) {
        const uint32_t *const *cell = row;
        uint8_t *to = pixels;
        if (head) to = copy_run(to, *cell++ + at + skipped, head, layout);
        ptrdiff_t i = 0;
        for (; width == GROUP && i + BUNDLE <= whole; i += BUNDLE) {
            for (int j = 0; j < BUNDLE; j += 2)
                to = copy_pair(to, cell[i + j] + at, cell[i + j + 1] + at, layout);
        }
        for (; i < whole; i++) to = copy_run(to, cell[i] + at, width, layout);
        if (tail) copy_run(to, cell[whole] + at, tail, layout);
        at += width;
        if (at == grid.height * width) at = 0, row += grid.columns;
    }
}

/* The usual widths of tiles get loops of their own: 1.26x on a map with tiles of 16 pixels. So do
 * the short rows of grid worlds, where every test counts. */
FC_INLINE void copy_box(const TileGrid *grid, const Box *box, uint8_t *to, ptrdiff_t pitch,
                        Layout layout) {
    if (grid->width == 8 && box->left % 8 == 0 && box->right % 8 == 0)
        copy_cells(*grid, *box, to, pitch, 8, layout, 0);
    else if (grid->width == 8) copy_cells(*grid, *box, to, pitch, 8, layout, 1);
    else if (grid->width == 16) copy_cells(*grid, *box, to, pitch, 16, layout, 1);
    else if (grid->width == 32) copy_cells(*grid, *box, to, pitch, 32, layout, 1);
    else copy_cells(*grid, *box, to, pitch, grid->width, layout, 1);
}

static void copy(const TileGrid *grid, const Box *texels, uint8_t *to, ptrdiff_t pitch) {
    copy_box(grid, texels, to, pitch, TO_BGRA);
}

/* It stores each byte once and in order, which is faster than the overlapping stores of memcpy. */
static void copy_rgb(const TileGrid *grid, Box box, uint8_t *to, ptrdiff_t pitch) {
    const ptrdiff_t from_pitch = (ptrdiff_t)3 * grid->columns * grid->width;
    const uint8_t *from = grid->rgb + box.top * from_pitch + 3 * box.left;
    const ptrdiff_t size = 3 * (box.right - box.left);
    for (int y = box.top; y < box.bottom; y++, to += pitch, from += from_pitch) {
        ptrdiff_t x = 0;
        for (; x + 32 <= size; x += 32) wide_store(to + x, wide_load(from + x));
        if (size & 16) memcpy(to + x, from + x, 16), x += 16;
        if (size & 8) memcpy(to + x, from + x, 8), x += 8;
        if (size & 4) memcpy(to + x, from + x, 4), x += 4;
        for (; x < size; x++) to[x] = from[x];
    }
}

static void copy24(const TileGrid *grid, const Box *texels, uint8_t *to, ptrdiff_t pitch,
                   int swap) {
    if (swap && grid->rgb) copy_rgb(grid, *texels, to, pitch);
    else if (swap) copy_box(grid, texels, to, pitch, TO_RGB);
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
