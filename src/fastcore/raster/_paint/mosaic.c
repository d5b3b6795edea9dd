#include "fastcore/raster/_paint/mosaic.h"

#include "fastcore/raster/_paint/mosaic_average.h"
#include "fastcore/raster/_paint/mosaic_rows.h"
#include "fastcore/raster/_paint/mosaic_terms.h"
#include "fastcore/raster/_pixels/picks.h"
#include "fastcore/runtime/_native/hints.h"

/* Up to this step from pixel to pixel, four of them lie within 8 texels. */
enum { NEAR_STEP = 9 * 65536 / 4, LINE_TEXELS = 9 * STRIP_WIDTH / 4 + 4 * GROUP };

typedef struct {
    Terms terms;
    const uint32_t *sources[STRIP_WIDTH]; /* For each pixel, or for each four. */
    uint32_t us[STRIP_WIDTH], columns[STRIP_WIDTH], offsets[STRIP_WIDTH], picks[STRIP_WIDTH];
    uint32_t line[LINE_TEXELS], samples[STRIP_WIDTH + GROUP];
} Sampling;

static_assert(sizeof(Sampling) <= MOSAIC_SCRATCH, "the sampler's arrays must fit the scratch");

/* Dividing by a cell's side is a product with this, which is exact within a mosaic's limits. */
FC_INLINE uint64_t reciprocal(int side) { return (UINT64_C(1) << 43) / (uint64_t)side + 1; }
FC_INLINE uint64_t quotient(uint64_t texel, uint64_t factor) { return texel * factor >> 43; }

/* Two at a time, which halves the stores. */
FC_INLINE void pick(const uint32_t *const *sources, size_t at, uint32_t *samples, int count) {
    ptrdiff_t x = 0;
    for (; x + GROUP <= count; x += GROUP) {
        for (ptrdiff_t i = x; i < x + GROUP; i += 2) {
            const uint64_t two = sources[i][at] | (uint64_t)sources[i + 1][at] << 32;
            memcpy(samples + i, &two, 8);
        }
    }
    for (; x < count; x++) samples[x] = sources[x][at];
}

/* However far apart the samples of a row are, each points into its cell's first row. */
static void sample_far(const Strip *strip, Box box, const Command *command, Sampling *s) {
    const Mosaic mosaic = ((const MosaicView *)command->details)->mosaic;
    const uint64_t by_width = reciprocal(mosaic.width);
    const int count = box.right - box.left;
    for (ptrdiff_t x = 0; x < count; x++) {
        s->columns[x] = (uint32_t)quotient(s->us[x], by_width);
        s->offsets[x] = s->us[x] - s->columns[x] * (uint32_t)mosaic.width;
    }
    for (int y = box.top, pointed = -1; y < box.bottom; y++) {
        const int v = (int)(s->terms.v_by_y[y] >> 16), row = v / mosaic.height;
        if (row != pointed) {
            const uint32_t *const *cells = mosaic.cells + (ptrdiff_t)row * mosaic.columns;
            for (ptrdiff_t x = 0; x < count; x++) s->sources[x] = cells[s->columns[x]] + s->offsets[x];
            pointed = row;
        }
        pick(s->sources, (size_t)(v % mosaic.height * mosaic.width), s->samples, count);
        paint_run(command, s->samples, pixel_at(strip, box.left, y), count);
    }
}

FC_INLINE Wide picked_group(const Sampling *s, size_t x) {
    return pick_near(s->sources[x / 4], s->sources[x / 4 + 1], s->picks + x);
}

/* Walks along a row of texels that will be needed next, two cache lines at a time. */
typedef struct {
    const uint32_t *const *cell;
    int row_start, width, x, cells_left;
} Ahead;

FC_INLINE Ahead look_ahead(const Mosaic *mosaic, Box texels, int v) {
    const int column = texels.left / mosaic->width;
    return (Ahead){mosaic->cells + (ptrdiff_t)(v / mosaic->height) * mosaic->columns + column,
                   v % mosaic->height * mosaic->width, mosaic->width, 0,
                   (texels.right - 1) / mosaic->width - column + 1};
}

FC_INLINE void fetch_ahead(Ahead *ahead) {
    if (ahead->cells_left == 0) return;
    prefetch(*ahead->cell + ahead->row_start + ahead->x);
    prefetch(*ahead->cell + ahead->row_start + ahead->x + CACHE_LINE / 4);
    ahead->x += CACHE_LINE / 2;
    if (ahead->x >= ahead->width) ahead->x = 0, ahead->cell++, ahead->cells_left--;
}

/* Returns how many pixels it made: all the whole bundles. */
FC_INLINE size_t pick_bundles(const Sampling *s, size_t count, uint8_t *to, uint32_t *kept,
                              Ahead *ahead) {
    size_t x = 0;
    for (; x + BUNDLE * GROUP <= count; x += BUNDLE * GROUP) {
        Wide groups[BUNDLE];
        for (size_t i = 0; i < BUNDLE; i++) groups[i] = picked_group(s, x + i * GROUP);
        for (size_t i = 0; i < BUNDLE; i++) wide_store(to + 4 * (x + i * GROUP), groups[i]);
        for (size_t i = 0; kept && i < BUNDLE; i++) wide_store(kept + x + i * GROUP, groups[i]);
        for (size_t i = 0; ahead && i < 2; i++) fetch_ahead(ahead);
    }
    return x;
}

/* A row of texels is copied into one line, and then each four pixels are a shuffle of 8 texels. */
static void sample_near(const Strip *strip, Box box, const Command *command, Sampling *s) {
    const Mosaic *mosaic = &((const MosaicView *)command->details)->mosaic;
    const int count = box.right - box.left, padded = (count + GROUP - 1) & -GROUP;
    const int first = (int)s->us[0], last = (int)s->us[count - 1], left = least(first, last);
    const size_t direct = command->blend == BLEND_COPY ? (size_t)count : 0;
    Box texels = {left, -1, first + last - left + 1, 0};
    for (int x = count; x < padded; x++) s->us[x] = (uint32_t)last;
    for (ptrdiff_t x = 0; x < padded; x += 4) {
        const uint32_t start = (uint32_t)least((int)s->us[x], (int)s->us[x + 3]);
        s->sources[x / 4] = s->line + (start - (uint32_t)(left & -GROUP));
        for (int i = 0; i < 4; i++) s->picks[x + i] = pick_of(s->us[x + i] - start);
    }
    for (int y = box.top; y < box.bottom; y++) {
        const int v = (int)(s->terms.v_by_y[y] >> 16);
        const int next = (int)(s->terms.v_by_y[least(y + 1, box.bottom - 1)] >> 16);
        uint8_t *row = pixel_at(strip, box.left, y);
        size_t done = 0;
        if (v != texels.top) {
            texels.top = v, texels.bottom = v + 1;
            /* The line starts at a whole group, so the stores of most cells are aligned. */
            copy(mosaic, &texels, (uint8_t *)(s->line + left % GROUP), 0);
            if (next == v) { /* The next row repeats these samples. */
                done = pick_bundles(s, direct, row, s->samples, NULL);
            } else {
                Ahead ahead = look_ahead(mosaic, texels, next);
                done = pick_bundles(s, direct, row, NULL, &ahead);
            }
            for (size_t x = done; x < (size_t)count; x += GROUP) {
                wide_store(s->samples + x, picked_group(s, x));
            }
        }
        paint_run(command, s->samples + done, row + 4 * done, count - (int)done);
    }
}

/* Narrows a range of pixels to those whose coordinate, a term plus `rest`, is inside the grid. */
FC_INLINE void trim(int *from, int *to, const int64_t *terms, int64_t rest, int texels) {
    const uint64_t end = (uint64_t)texels << 16;
    while (*from < *to && (uint64_t)(terms[*from] + rest) >= end) ++*from;
    while (*from < *to && (uint64_t)(terms[*to - 1] + rest) >= end) --*to;
}

/* Every row of pixels meets the same columns of texels. */
static void nearest_upright(const Strip *strip, Box box, const Command *command, Sampling *s) {
    const MosaicView *view = command->details;
    const int64_t rest = s->terms.u_by_y[box.top];
    trim(&box.left, &box.right, s->terms.u_by_x, rest, view->mosaic.columns * view->mosaic.width);
    trim(&box.top, &box.bottom, s->terms.v_by_y, 0, view->mosaic.rows * view->mosaic.height);
    const int count = box.right - box.left;
    if (count == 0) return;
    for (ptrdiff_t x = 0; x < count; x++) {
        s->us[x] = (uint32_t)((s->terms.u_by_x[box.left + x] + rest) >> 16);
    }
    if (fabs(view->u.by_x) <= NEAR_STEP) sample_near(strip, box, command, s);
    else sample_far(strip, box, command, s);
}

static void nearest_turned(const Strip *strip, Box box, const Command *command, Sampling *s) {
    const Mosaic mosaic = ((const MosaicView *)command->details)->mosaic;
    const uint64_t width = (uint64_t)mosaic.width, height = (uint64_t)mosaic.height;
    const uint64_t columns = (uint64_t)mosaic.columns, rows = (uint64_t)mosaic.rows;
    const uint64_t by_width = reciprocal(mosaic.width), by_height = reciprocal(mosaic.height);
    for (int y = box.top; y < box.bottom; y++) {
        const int64_t row_u = s->terms.u_by_y[y], row_v = s->terms.v_by_y[y];
        for (int x = box.left; x < box.right; x++) {
            const uint64_t u = (uint64_t)(s->terms.u_by_x[x] + row_u) >> 16;
            const uint64_t v = (uint64_t)(s->terms.v_by_x[x] + row_v) >> 16;
            uint32_t texel = 0;
            if (u < columns * width && v < rows * height) {
                const uint64_t column = quotient(u, by_width), row = quotient(v, by_height);
                const uint32_t *cell = mosaic.cells[row * columns + column];
                texel = cell[(v - row * height - column) * width + u];
            }
            s->samples[x] = texel;
        }
        paint_run(command, s->samples + box.left, pixel_at(strip, box.left, y),
                  box.right - box.left);
    }
}

static void nearest(const Strip *strip, const Box *box, const Command *command, void *scratch) {
    Sampling *s = scratch;
    find_terms(strip, box, command->details, 0, 0, &s->terms);
    if (is_upright(command->details)) nearest_upright(strip, *box, command, s);
    else nearest_turned(strip, *box, command, s);
}

const MosaicKernels FC_PER_ISA(mosaic_kernels) = {copy, copy24, blit, nearest, average};
