#include "fastcore/raster/_paint/blit.h"

#include "fastcore/raster/_paint/spans.h"
#include "fastcore/raster/_pixels/pixels.h"
#include "fastcore/raster/_pixels/shuffles.h"
#include "fastcore/runtime/_native/bits.h"
#include "fastcore/runtime/_native/hints.h"

static void fill(const Strip *strip, const Box *box, uint32_t color) {
    Wide colors = wide_splat32(color);
    const int width = box->right - box->left;
    for (int y = box->top; y < box->bottom; y++) {
        uint8_t *row = strip->pixels + y * strip->pitch + 4 * box->left;
        ptrdiff_t x = 0;
        for (; x + BUNDLE * GROUP <= width; x += BUNDLE * GROUP)
            for (int i = 0; i < BUNDLE; i++) wide_store(row + 4 * (x + i * GROUP), colors);
        for (; x + GROUP <= width; x += GROUP) wide_store(row + 4 * x, colors);
        for (; x < width; x++) memcpy(row + 4 * x, &color, 4);
    }
}

/* All ones in the bytes from `top` on. */
FC_INLINE Wide rows_from(int top) {
    static const uint64_t ramp[8] = {0, 0, 0, 0, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return wide_load((const uint8_t *)ramp + STRIP_HEIGHT - top);
}

/* A column of a sprite's mask, moved `phase` pixels to the right to meet the strip's columns. */
FC_INLINE Wide shifted(const uint8_t *column, int height, int phase) {
    return funnel(wide_load(column), wide_load(column - height), phase);
}

FC_INLINE uint32_t expose_columns(const Strip *strip, const Box *box, const Command *command,
                                  int hides, int copies) {
    const Image *image = command->image;
    const uint8_t *const visibles = image->visible, *const solids = image->solid;
    const int height = image->height;
    const int first = box->left / GROUP, last = (box->right - 1) / GROUP;
    const int x = command->x - strip->left, phase = x & (GROUP - 1);
    const int last_bits = 0xFF >> (-box->right & (GROUP - 1));
    const Wide rows = wide_and_not(rows_from(box->top), rows_from(box->bottom));
    ptrdiff_t at = (ptrdiff_t)(first - (x >> 3)) * height + strip->top - command->y;
    uint8_t *const cover = strip->cover;
    Wide inside = wide_and(rows, wide_splat8((uint8_t)(0xFF << box->left % GROUP)));
    Wide shown = wide_splat8(0);

    for (int column = first; column <= last; column++, at += height, inside = rows) {
        if (column == last) inside = wide_and(inside, wide_splat8((uint8_t)last_bits));
        Wide covered = wide_load(cover + column * STRIP_HEIGHT);
        Wide visible = wide_and_not(inside, covered), solid = inside;
        if (!copies) {
            visible = wide_and(visible, shifted(visibles + at, height, phase));
            solid = wide_and(solid, shifted(solids + at, height, phase));
        }
        shown = wide_or(shown, visible);
        if (hides) wide_store(cover + column * STRIP_HEIGHT, wide_or(covered, solid));
    }
    return nonzero_bytes(shown);
}

static uint32_t expose(const Strip *strip, const Box *box, const Command *command, int hides) {
    if (command->blend == BLEND_COPY) return expose_columns(strip, box, command, hides, 1);
    return hides ? expose_columns(strip, box, command, 1, 0)
                 : expose_columns(strip, box, command, 0, 0);
}

/* The corners of a rectangle of texels and of the pixels that they go to. */
typedef struct {
    const uint8_t *texels;
    uint8_t *pixels;
    ptrdiff_t texel_pitch, pitch;
} Rectangles;

FC_INLINE void paint_run(const Brush *brush, const uint8_t *source, uint8_t *pixels, int groups) {
    Wide mixed[BUNDLE];
    for (int i = 0; i < groups; i++) {
        mixed[i] = mix(brush, wide_load(source + 32 * i), wide_load(pixels + 32 * i));
    }
    for (int i = 0; i < groups; i++) wide_store(pixels + 32 * i, mixed[i]);
}

/* Each row is some whole groups, and then the pixels of one more that are in `last_bits`. */
FC_INLINE void paint_groups(const Brush *brush, Rectangles at, uint32_t rows, int groups,
                            int last_bits) {
    const Wide mask = pixel_mask(last_bits);
    for (; rows; rows &= rows - 1) {
        const int y = lowest_bit(rows);
        const uint8_t *source = at.texels + y * at.texel_pitch;
        uint8_t *row = at.pixels + y * at.pitch;
        int i = 0;
        /* Tiles come from left to right, in more rows than the processor's prefetcher follows.
         * This earns 1.1x on pygame's display. */
        if (brush->blend == BLEND_COPY && groups == 2) prefetch_to_write_soon(row + 128);
        for (; i + BUNDLE <= groups; i += BUNDLE) {
            paint_run(brush, source + 32 * i, row + 32 * i, BUNDLE);
        }
        if (groups & 2) paint_run(brush, source + 32 * i, row + 32 * i, 2), i += 2;
        if (groups & 1) paint_run(brush, source + 32 * i, row + 32 * i, 1), i += 1;
        if (last_bits) {
            wide_store(row + 32 * i, mix_masked(brush, wide_load(source + 32 * i),
                                                wide_load(row + 32 * i), mask));
        }
    }
}

FC_INLINE void paint_rows(const Brush *brush, Rectangles at, uint32_t rows, int width, int room) {
    const int groups = width / GROUP, rest = width % GROUP, last_bits = (1 << rest) - 1;
    const int overhangs = rest && (groups + 1) * GROUP > room;
    if (width == 16) paint_groups(brush, at, rows, 2, 0); /* 1.25x on a frame of such tiles. */
    else paint_groups(brush, at, rows, groups, overhangs ? 0 : last_bits);

    for (; overhangs && rows; rows &= rows - 1) {
        const int y = lowest_bit(rows);
        Wide source = wide_load(at.texels + y * at.texel_pitch + 32 * groups);
        mix_partial(*brush, source, at.pixels + y * at.pitch + 32 * groups, rest, last_bits);
    }
}

/* Opaque texels multiply an opaque frame with one product in place of two: 1.7x on a light map.
 * The width is a whole number of bundles. */
static void multiply_opaque(Rectangles at, uint32_t rows, int width) {
    for (; rows; rows &= rows - 1) {
        const uint8_t *source = at.texels + lowest_bit(rows) * at.texel_pitch;
        uint8_t *row = at.pixels + lowest_bit(rows) * at.pitch;
        for (int x = 0; x < width; x += BUNDLE * GROUP, source += 32 * BUNDLE, row += 32 * BUNDLE) {
            Wide products[BUNDLE];
            for (int i = 0; i < BUNDLE; i++)
                products[i] = mul255(wide_load(source + 32 * i), wide_load(row + 32 * i));
            for (int i = 0; i < BUNDLE; i++) wide_store(row + 32 * i, products[i]);
        }
    }
}

/* Bit y of `rows` stands for row y of the box. */
static void paint_texels(const Strip *strip, const Box *box, const Command *command,
                         const uint32_t *texels, int texel_pitch, uint32_t rows) {
    const Image *image = command->image;
    Rectangles at = {(const uint8_t *)texels,
                     strip->pixels + box->top * strip->pitch + 4 * box->left, 4 * texel_pitch,
                     strip->pitch};
    int width = box->right - box->left, room = strip->room - box->left;
    /* With a colour key, choosing between pixels is 1.6x as fast as blending them. */
    if (image->cutout && command->blend == BLEND_OVER && command->tint == WHITE) {
        const Brush brush = {.blend = BLEND_CUTOUT};
        paint_rows(&brush, at, rows, width, room);
        return;
    }
    if (command->blend == BLEND_MULTIPLY && image->opaque && command->tint == WHITE &&
        strip->fixed_alpha) {
        const int done = width & -(BUNDLE * GROUP);
        multiply_opaque(at, rows, done);
        at.texels += 4 * done, at.pixels += 4 * done, width -= done, room -= done;
    }
    WITH_BRUSH(command, strip, paint_rows, at, rows, width, room)
}

static void paint(const Strip *strip, const Box *box, const Command *command, uint32_t rows) {
    const Image *image = command->image;
    const int u = strip->left + box->left - command->x, v = strip->top + box->top - command->y;
    paint_texels(strip, box, command, image->texels + v * image->pitch + u, image->pitch,
                 rows >> box->top);
}

/* The texels under `count` pixels from `first` on, in whole groups. The slope is in 16.16. */
FC_INLINE void find_texels(int32_t *texels, int first, int count, double origin, double slope,
                           int size) {
    static const double lane[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (ptrdiff_t at = 0; at < count; at += GROUP) {
        const double point = (double)(first + at) + SAMPLE_POINT;
        FC_ROLLED for (int i = 0; i < GROUP; i++) {
            const int32_t texel = (int32_t)((point + lane[i] - origin) * (slope / 65536));
            const int32_t least = texel > 0 ? texel : 0;
            texels[at + i] = least < size - 1 ? least : size - 1;
        }
    }
}

/* How a row of texels spreads over a row of pixels. Each four pixels shuffle from one start. */
typedef struct {
    int32_t starts[STRIP_WIDTH / 4];
    uint32_t shuffles[STRIP_WIDTH];
} Spread;

FC_INLINE Wide spread_group(const Spread *spread, const uint32_t *texels, ptrdiff_t x) {
    const int32_t *starts = spread->starts + (x >> 2);
    return shuffle_texels(texels + starts[0], texels + starts[1], spread->shuffles + x);
}

/* Each row of texels is spread once, for all the rows of pixels that show it. */
static void stretch_box(const Strip *strip, const Box *box, const Command *command,
                        const Quad *quad) {
    const Image *image = command->image;
    const int width = box->right - box->left, height = box->bottom - box->top;
    const int padded = (width + GROUP - 1) & -GROUP;
    const int copies = command->blend == BLEND_COPY && command->tint == WHITE;
    const int copied = copies ? width & -(BUNDLE * GROUP) : 0;
    const Box rest = {box->left + copied, box->top, box->right, box->bottom};
    const ptrdiff_t pitch = strip->pitch;
    uint8_t *const pixels = strip->pixels + box->top * pitch + 4 * box->left;
    int32_t us[STRIP_WIDTH], vs[STRIP_HEIGHT];
    uint32_t line[STRIP_WIDTH];
    Spread spread;
    find_texels(us, strip->left + box->left, padded, quad->x, quad->u_by_x, image->width);
    find_texels(vs, strip->top + box->top, height, quad->y, quad->v_by_y, image->height);
    for (int x = 0; x < padded; x += 4) {
        const int32_t start = spread.starts[x / 4] = us[x] < us[x + 3] ? us[x] : us[x + 3];
        for (int i = x; i < x + 4; i++)
            spread.shuffles[i] = shuffle_index((uint32_t)(us[i] - start));
    }
    for (int top = 0, bottom = 0; top < height; top = bottom) {
        const uint32_t *texels = image->texels + (ptrdiff_t)vs[top] * image->pitch;
        uint32_t rows = 0;
        for (; bottom < height && vs[bottom] == vs[top]; bottom++) rows |= 1u << bottom;
        /* A copy needs no line, and shuffles while its stores wait. */
        for (ptrdiff_t x = 0; x < copied; x += BUNDLE * GROUP) {
            Wide bundle[BUNDLE];
            for (int i = 0; i < BUNDLE; i++)
                bundle[i] = spread_group(&spread, texels, x + i * GROUP);
            for (int y = top; y < bottom; y++) {
                uint8_t *to = pixels + y * pitch + 4 * x;
                for (int i = 0; i < BUNDLE; i++) wide_store(to + 32 * i, bundle[i]);
            }
        }
        for (ptrdiff_t x = copied; x < width; x += GROUP)
            wide_store(line + x, spread_group(&spread, texels, x));
        if (copied < width) paint_texels(strip, &rest, command, line + copied, 0, rows);
    }
}

/* A wide copy is cut at its first cache line, so that bundles fill whole lines: up to 3x. */
static void stretch(const Strip *strip, const Box *box, const Command *command, const Quad *quad) {
    const uintptr_t address = (uintptr_t)(strip->pixels + box->top * strip->pitch + 4 * box->left);
    Box head = *box, rest = *box;
    if (command->blend == BLEND_COPY && box->right - box->left > 4 * BUNDLE * GROUP)
        head.right = rest.left = box->left + (int)(-address % CACHE_LINE / 4);
    if (rest.left > box->left) stretch_box(strip, &head, command, quad);
    stretch_box(strip, &rest, command, quad);
}

const BlitKernels FC_PER_ISA(blit_kernels) = {fill, expose, paint, stretch};
