#include "fastcore/raster/_targets/convert.h"

#include "fastcore/raster/_pixels/pixels.h"

/* Whether a pixel starts with RGB or BGR. */
static int is_in_order(const PixelFormat *format) {
    return format->green == 1 && format->red + format->blue == 2 && format->red * format->blue == 0;
}

/* Whether pixels are RGB, BGR, RGBA or BGRA, with no gaps. */
static int is_packed(const PixelFormat *format) {
    return format->step == 3 + format->has_alpha && is_in_order(format) &&
           (!format->has_alpha || format->alpha == 3);
}

FC_INLINE int read_groups(const uint8_t *from, uint32_t *row, int count, int step, int swap) {
    int x = 0;
    for (; x + GROUP <= count; x += GROUP) {
        Wide pixels = step == 3 ? load24(from + 3 * x) : wide_load(from + 4 * x);
        wide_store(row + x, swap ? swap_red_blue(pixels) : pixels);
    }
    return x;
}

/* Pixels of four bytes, one of them spare, as on pygame's display. The last pixel is left, since
 * its spare byte may lie outside an array. */
static int read_padded(const uint8_t *from, uint32_t *row, int count, int swap) {
    int x = 0;
    for (; x + GROUP < count; x += GROUP) {
        const Wide pixels = wide_or(wide_load(from + 4 * x), wide_splat32(ALPHA_BITS));
        wide_store(row + x, swap ? swap_red_blue(pixels) : pixels);
    }
    return x;
}

static void read_row(const PixelFormat *format, const uint8_t *from, uint32_t *row, int count) {
    const PixelFormat at = *format;
    int x = 0;
    if (is_packed(&at)) {
        x = at.has_alpha ? read_groups(from, row, count, 4, at.red == 0)
                         : read_groups(from, row, count, 3, at.red == 0);
    } else if (at.step == 4 && !at.has_alpha && is_in_order(&at)) {
        x = read_padded(from, row, count, at.red == 0);
    }
    for (; x < count; x++) {
        const uint8_t *pixel = from + x * at.step;
        const uint32_t alpha = at.has_alpha ? pixel[at.alpha] : 255;
        row[x] = pixel[at.blue] | pixel[at.green] << 8 | pixel[at.red] << 16 | alpha << 24;
    }
    for (; x % GROUP; x++) row[x] = 0;
}

FC_INLINE void write_group(uint8_t *to, const uint32_t *row, ptrdiff_t x, int step, int swap) {
    if (step == 3) store24(to + 3 * x, wide_load(row + x), swap);
    else wide_store(to + 4 * x, swap ? swap_red_blue(wide_load(row + x)) : wide_load(row + x));
}

/* Rows of ours, and those that they are written to. */
typedef struct {
    uint8_t *to;
    const uint8_t *from;
    ptrdiff_t to_pitch, from_pitch;
    int count, rows;
} Transfer;

/* The last group overlaps the one before, to end with the row. */
FC_INLINE void write_groups(Transfer t, int step, int swap) {
    for (int y = 0; y < t.rows; y++) {
        uint8_t *to = t.to + y * t.to_pitch;
        const uint32_t *row = (const uint32_t *)(t.from + y * t.from_pitch);
        for (ptrdiff_t x = 0; x < t.count - GROUP; x += GROUP) write_group(to, row, x, step, swap);
        write_group(to, row, t.count - GROUP, step, swap);
    }
}

static void write_pixels(Transfer t, const PixelFormat at) {
    for (int y = 0; y < t.rows; y++) {
        const uint32_t *row = (const uint32_t *)(t.from + y * t.from_pitch);
        for (int x = 0; x < t.count; x++) {
            uint8_t *pixel = t.to + y * t.to_pitch + x * at.step;
            const uint32_t value = row[x];
            pixel[at.blue] = (uint8_t)value;
            pixel[at.green] = (uint8_t)(value >> 8);
            pixel[at.red] = (uint8_t)(value >> 16);
            if (at.has_alpha) pixel[at.alpha] = (uint8_t)(value >> 24);
        }
    }
}

/* The last pair of groups overlaps the one before, to end with the row. */
static void write_grey(Transfer t, ptrdiff_t step) {
    for (int y = 0; y < t.rows; y++) {
        uint8_t *to = t.to + y * t.to_pitch;
        const uint32_t *row = (const uint32_t *)(t.from + y * t.from_pitch);
        if (step == 1 && t.count >= 2 * GROUP) {
            const int last = t.count - 2 * GROUP;
            for (int x = 0; x < last; x += 2 * GROUP) store_lumas(to + x, row + x);
            store_lumas(to + last, row + last);
        } else {
            for (int x = 0; x < t.count; x++) to[x * step] = luma(row[x]);
        }
    }
}

static void write_rows(const PixelFormat *format, uint8_t *to, ptrdiff_t to_pitch, const void *from,
                       ptrdiff_t from_pitch, int count, int rows) {
    const Transfer t = {to, from, to_pitch, from_pitch, count, rows};
    if (format->red == format->blue) write_grey(t, format->step);
    else if (count < GROUP || !is_packed(format)) write_pixels(t, *format);
    else if (format->has_alpha) write_groups(t, 4, format->red == 0);
    else if (format->red == 0) write_groups(t, 3, 1);
    else write_groups(t, 3, 0);
}

FC_INLINE Wide premultiplied(Wide straight) {
    return mul255(straight, wide_or(alphas(straight), wide_splat32(ALPHA_BITS)));
}

static void premultiply(uint32_t *row, int count) {
    for (int x = 0; x < count; x += GROUP) wide_store(row + x, premultiplied(wide_load(row + x)));
}

static int apply_keying(const Keying *keying, uint32_t *row, int count) {
    const Keying at = *keying;
    uint32_t spare = 0;
    if (at.keyed) {
        for (int x = 0; x < count; x++) {
            const uint32_t difference = row[x] ^ at.key;
            const uint32_t matches = difference << 8 ? 0 : WHITE;
            spare |= difference & matches;
            row[x] = (row[x] | ALPHA_BITS) & ~matches;
        }
    } else if (at.fixed_alpha) {
        for (int x = 0; x < count; x++) row[x] |= ALPHA_BITS;
    }
    if (at.opacity < 255) {
        for (int x = 0; x < count; x++) { /* Rounded down, as pygame does. */
            const uint16_t product = (uint16_t)((row[x] >> 24) * (uint32_t)at.opacity);
            row[x] = (row[x] & ~ALPHA_BITS) | (uint32_t)(product / 255) << 24;
        }
    }
    if (at.opacity < 255 || !at.fixed_alpha) premultiply(row, count);
    return spare == 0;
}

/* Rounds 255 c / a half up. That is a multiple of 1 / a, so adding a thousandth outweighs the error
 * of single precision and changes nothing else. GCC vectorises the loop only if its result is a
 * local array. */
FC_INLINE Wide unpremultiplied(const uint32_t *from) {
    uint32_t to[GROUP];
    for (int i = 0; i < GROUP; i++) {
        const uint32_t pixel = from[i];
        const int32_t alpha = (int32_t)(pixel >> 24);
        const float gain = 255.0f / (float)(alpha + (alpha == 0));
        const int32_t blue = (int32_t)((float)(int32_t)(pixel & 255) * gain + 0.501f);
        const int32_t green = (int32_t)((float)(int32_t)(pixel >> 8 & 255) * gain + 0.501f);
        const int32_t red = (int32_t)((float)(int32_t)(pixel >> 16 & 255) * gain + 0.501f);
        to[i] = (pixel & ALPHA_BITS) | (uint32_t)(red << 16 | green << 8 | blue);
    }
    return wide_load(to);
}

static void unpremultiply(uint32_t *row, int count) {
    for (int x = 0; x < count; x += GROUP) {
        if (opaque_pixels(wide_load(row + x)) != 0xFF)
            wide_store(row + x, unpremultiplied(row + x));
    }
}

static void update(uint32_t *straight, const uint32_t *drawn, int count) {
    for (int x = 0; x < count; x += GROUP) {
        if (opaque_pixels(wide_load(drawn + x)) == 0xFF) {
            wide_store(straight + x, wide_load(drawn + x));
            continue;
        }
        uint32_t before[GROUP], after[GROUP];
        wide_store(before, premultiplied(wide_load(straight + x)));
        if (!memcmp(before, drawn + x, sizeof before)) continue;
        wide_store(after, unpremultiplied(drawn + x));
        for (int i = 0; i < GROUP; i++) {
            straight[x + i] = before[i] == drawn[x + i] ? straight[x + i] : after[i];
        }
    }
}

FC_INLINE int is_opaque(const uint32_t *row, int count) {
    uint32_t all = WHITE;
    Wide bundle[BUNDLE];
    int x = 0;
    for (int i = 0; i < BUNDLE; i++) bundle[i] = wide_splat32(WHITE);
    for (; x + BUNDLE * GROUP <= count; x += BUNDLE * GROUP) {
        for (int i = 0; i < BUNDLE; i++)
            bundle[i] = wide_and(bundle[i], wide_load(row + x + i * GROUP));
    }
    for (; x < count; x++) all &= row[x];
    for (int i = 1; i < BUNDLE; i++) bundle[0] = wide_and(bundle[0], bundle[i]);
    return all >= ALPHA_BITS && opaque_pixels(bundle[0]) == 0xFF;
}

static void mask_row(Image *image, int y) {
    const int width = image->width, height = image->height;
    const uint32_t *row = image->texels + (ptrdiff_t)y * image->pitch;
    uint8_t *const solids = image->solid, *const visibles = image->visible;
    uint32_t some_solid = 0, some_other = 0, some_translucent = 0;
    ptrdiff_t place = y;
    int x = 0;
    if (image->opaque && is_opaque(row, width)) { /* A frame has only such rows. */
        image->has_solid = 1;
        return;
    }
    for (; x + BUNDLE * GROUP <= width; x += BUNDLE * GROUP) {
        const Wide alpha = alpha_bytes(row + x);
        const uint32_t solid = ~nonzero_bytes(invert(alpha)), visible = nonzero_bytes(alpha);
        for (int i = 0; i < BUNDLE; i++, place += height) {
            solids[place] = (uint8_t)(solid >> 8 * i);
            visibles[place] = (uint8_t)(visible >> 8 * i);
        }
        some_solid |= solid, some_other |= ~solid, some_translucent |= visible ^ solid;
    }
    for (; x < width; x += GROUP, place += height) {
        const uint32_t inside = width - x < GROUP ? (1 << (width - x)) - 1 : 0xFF;
        const uint32_t solid = opaque_pixels(wide_load(row + x)) & inside;
        const uint32_t visible = ~opaque_pixels(invert(wide_load(row + x))) & inside;
        solids[place] = (uint8_t)solid;
        visibles[place] = (uint8_t)visible;
        some_solid |= solid, some_other |= inside & ~solid, some_translucent |= visible ^ solid;
    }
    /* A flag is stored only when it changes, since the next row's loads wait for that store. */
    if (some_solid && !image->has_solid) image->has_solid = 1;
    if (some_other && image->opaque) image->opaque = 0;
    if (some_translucent && image->cutout) image->cutout = 0;
}

const ConvertKernels FC_PER_ISA(convert_kernels) = {
    read_row, write_rows, premultiply, apply_keying, unpremultiply, update, mask_row};
