/* The coverage of a line of text, put together from its glyphs. */
#ifndef FASTCORE_RASTER_LABELS_H
#define FASTCORE_RASTER_LABELS_H

#include "fastcore/raster/_pixels/pixels.h"

static_assert(sizeof(Wide) <= GLYPH_PADDING, "a vector may start at a row's last byte");

/* Fills rows of bytes with the part of a label that is in a box, which counts from the label's own
 * corner. A row needs room for a vector that starts at its last byte. */
FC_INLINE void compose_glyphs(const Label *label, Box box, uint8_t *bytes, ptrdiff_t pitch) {
    const int width = box.right - box.left, height = box.bottom - box.top;
    memset(bytes, 0, (size_t)(pitch * height));
    for (const Letter *letter = label->letters; letter < label->letters + label->count; letter++) {
        const Glyph glyph = *letter->glyph;
        const int x = letter->x - box.left, y = glyph.top - box.top;
        const int left = x > 0 ? x : 0, right = x + glyph.width < width ? x + glyph.width : width;
        const int top = y > 0 ? y : 0;
        const int rows = (y + glyph.height < height ? y + glyph.height : height) - top;
        if (left >= right || rows <= 0) continue;
        const ptrdiff_t step = glyph.width + GLYPH_PADDING;
        const uint8_t *from = glyph.bytes + (top - y) * step + (left - x);
        uint8_t *to = bytes + top * pitch + left;
        /* Over zeros, a narrow glyph and its padding need only be copied. */
        if (!letter->overlaps && right - left <= 16) {
            for (int row = 0; row < rows; row++) memcpy(to + row * pitch, from + row * step, 16);
            continue;
        }
        for (int row = 0; row < rows; row++, from += step, to += pitch) {
            for (int i = 0; i < right - left; i += (int)sizeof(Wide)) {
                const Wide ink = wide_load(from + i);
                wide_store(to + i, wide_add8(ink, mul255(wide_load(to + i), invert(ink))));
            }
        }
    }
}

/* Gives each sample of a box its pixel's byte. `from` starts at the pixel of the box's corner. */
FC_INLINE void repeat_bytes(const uint8_t *from, ptrdiff_t from_pitch, Box box, int n, uint8_t *to,
                            ptrdiff_t pitch) {
    const int width = box.right - box.left;
    for (int y = box.top; y < box.bottom; y++, to += pitch) {
        if (y > box.top && y % n) {
            memcpy(to, to - pitch, (size_t)width);
            continue;
        }
        /* Each store is a whole group, whose excess the next overwrites. */
        for (int i = 0, x = 0, count = n - box.left % n; x < width; i++, x += count, count = n)
            memset(to + x, from[i], GROUP);
        from += from_pitch;
    }
}

#endif
