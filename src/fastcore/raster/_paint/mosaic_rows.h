/* Carries a mosaic's texels to rows of pixels, one to one. */
#ifndef FASTCORE_RASTER_MOSAIC_ROWS_H
#define FASTCORE_RASTER_MOSAIC_ROWS_H

#include "fastcore/raster/_paint/mosaic.h"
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

/* By scanline, so that the writes form one stream. A row is a head, whole cells, and a tail, but
 * has only whole cells if it is not `ragged`. */
FC_INLINE void copy_cells(const Mosaic mosaic, const Box box, uint8_t *pixels, ptrdiff_t pitch,
                          int width, Layout layout, int ragged) {
    const int skipped = ragged ? box.left % width : 0, count = box.right - box.left;
    const int head = skipped ? least(width - skipped, count) : 0;
    const int whole = (count - head) / width, tail = ragged ? (count - head) % width : 0;
    const uint32_t *const *row =
        mosaic.cells + (ptrdiff_t)(box.top / mosaic.height) * mosaic.columns + box.left / width;
    ptrdiff_t at = box.top % mosaic.height * width;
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
        if (at == mosaic.height * width) at = 0, row += mosaic.columns;
    }
}

/* Small grids are drawn whole, and their rows are so short that every test in one counts. */
FC_INLINE void copy_rows(const Mosaic mosaic, const Box box, uint8_t *pixels, ptrdiff_t pitch,
                         int width, Layout layout) {
    if (width == GROUP && box.left % width == 0 && box.right % width == 0) {
        copy_cells(mosaic, box, pixels, pitch, GROUP, layout, 0);
    } else {
        copy_cells(mosaic, box, pixels, pitch, width, layout, 1);
    }
}

/* The usual widths of tiles get loops of their own. */
FC_INLINE void copy_box(const Mosaic *mosaic, const Box *box, uint8_t *to, ptrdiff_t pitch,
                        Layout layout) {
    if (mosaic->width == 8) copy_rows(*mosaic, *box, to, pitch, 8, layout);
    else if (mosaic->width == 16) copy_rows(*mosaic, *box, to, pitch, 16, layout);
    else if (mosaic->width == 32) copy_rows(*mosaic, *box, to, pitch, 32, layout);
    else copy_rows(*mosaic, *box, to, pitch, mosaic->width, layout);
}

static void copy(const Mosaic *mosaic, const Box *texels, uint8_t *to, ptrdiff_t pitch) {
    copy_box(mosaic, texels, to, pitch, TO_BGRA);
}

static void copy_finished(const Mosaic *mosaic, Box box, uint8_t *to, ptrdiff_t pitch) {
    const ptrdiff_t from_pitch = (ptrdiff_t)3 * mosaic->columns * mosaic->width;
    const uint8_t *from = mosaic->rgb + box.top * from_pitch + 3 * box.left;
    for (int y = box.top; y < box.bottom; y++, to += pitch, from += from_pitch) {
        memcpy(to, from, 3 * (size_t)(box.right - box.left));
    }
}

static void copy24(const Mosaic *mosaic, const Box *texels, uint8_t *to, ptrdiff_t pitch,
                   int swap) {
    if (swap && mosaic->rgb) copy_finished(mosaic, *texels, to, pitch);
    else if (swap) copy_box(mosaic, texels, to, pitch, TO_RGB);
    else copy_box(mosaic, texels, to, pitch, TO_BGR);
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
    const Mosaic *mosaic = &((const MosaicView *)command->details)->mosaic;
    const int dx = strip->left - command->x, dy = strip->top - command->y;
    const int width = mosaic->width, height = mosaic->height;
    const Box texels = {box->left + dx, box->top + dy, box->right + dx, box->bottom + dy};
    if (command->blend == BLEND_COPY) {
        copy(mosaic, &texels, pixel_at(strip, box->left, box->top), strip->pitch);
        return;
    }
    /* Cell by cell, since a layer that is not opaque is often mostly empty. */
    for (int top = texels.top, bottom; top < texels.bottom; top = bottom) {
        const int row = top / height;
        const uint32_t *const *cells = mosaic->cells + (ptrdiff_t)row * mosaic->columns;
        bottom = least((row + 1) * height, texels.bottom);
        for (int x = texels.left, column = x / width; x < texels.right; x = ++column * width) {
            if (cells[column] == mosaic->blank) continue;
            const uint32_t *from = cells[column] + ((top - row * height - column) * width + x);
            const int count = least((column + 1) * width, texels.right) - x;
            for (int y = top; y < bottom; y++, from += width) {
                paint_run(command, from, pixel_at(strip, x - dx, y - dy), count);
            }
        }
    }
}

#endif
