#include "fastcore/raster/_paint/quad.h"

#include "fastcore/raster/_paint/bit_lists.h"
#include "fastcore/raster/_paint/spans.h"
#include "fastcore/raster/_pixels/pixels.h"

/* Bilinear coordinates count from a texel's centre, and are rounded to the weights' 7 bits. */
#define BILINEAR_OFFSET (0u - 0x8000u + 0x100u)

enum { TAPS_AT_ONCE = 128 };

static void expose(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   Groups *groups) {
    int16_t starts[STRIP_HEIGHT], ends[STRIP_HEIGHT], left = STRIP_WIDTH, right = 0;
    int16_t limits[2][STRIP_HEIGHT];
    for (int y = 0; y < STRIP_HEIGHT; y++) {
        limits[0][y] = (int16_t)-box->left;
        limits[1][y] = (int16_t)(box->right - 1);
    }
    if (command->blend != BLEND_COPY) apply_cuts(strip, command, quad, limits);
    find_spans(strip, box, quad, starts, ends);
    for (int y = 0; y < STRIP_HEIGHT; y++) {
        const int16_t lowest = (int16_t)-limits[0][y], highest = (int16_t)(limits[1][y] + 1);
        starts[y] = starts[y] > lowest ? starts[y] : lowest;
        ends[y] = ends[y] < highest ? ends[y] : highest;
        left = starts[y] < left ? starts[y] : left;
        right = ends[y] > right ? ends[y] : right;
    }

    const int first = left / GROUP;
    const uint8_t *cover = strip->cover + first * STRIP_HEIGHT;
    uint8_t *masks = groups->masks;
    uint16_t *ids = groups->ids;
    for (int x = first * GROUP, id = 0; x < right; x += GROUP, id += STRIP_HEIGHT) {
        Wide inside = wide_and_not(bits_from(starts, x), bits_from(ends, x));
        Wide shown = wide_and_not(inside, wide_load(cover + id));
        wide_store(masks + id, shown);
        ids = append_ids(ids, id, nonzero_bytes(shown));
    }
    groups->first_column = first;
    groups->count = (int)(ids - groups->ids + BUNDLE - 1) & -BUNDLE;
    for (int j = 0; j < BUNDLE - 1 && groups->count; j++) ids[j] = ids[-1];
}

/* A texel coordinate is a term for the pixel's column plus one for its row. Each is computed from
 * the pixel's place in the frame, so no error builds up, and strips meet without a seam. */
FC_INLINE void tabulate(uint32_t *us, uint32_t *vs, int from, int to, int pixel, double origin,
                        double u_slope, double v_slope) {
    static const double lane[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int at = from & -GROUP; at < to; at += GROUP) {
        const double point = pixel + at + SAMPLE_POINT;
        double distances[GROUP];
        for (int i = 0; i < GROUP; i++) distances[i] = point + lane[i] - origin;
        wide_store(us + at, floor_products(distances, u_slope));
        wide_store(vs + at, floor_products(distances, v_slope));
    }
}

/* Two at a time, which halves the loads of indices and the stores. */
FC_INLINE void gather(const uint32_t *texels, const uint32_t *indices, uint32_t *samples) {
    for (int i = 0; i < GROUP; i += 2) {
        uint64_t two;
        memcpy(&two, indices + i, 8);
        two = texels[(uint32_t)two] | (uint64_t)texels[two >> 32] << 32;
        memcpy(samples + i, &two, 8);
    }
}

typedef struct {
    uint32_t u_by_y[STRIP_HEIGHT], v_by_y[STRIP_HEIGHT], u_by_x[STRIP_WIDTH], v_by_x[STRIP_WIDTH];
} Terms;

FC_INLINE void find_taps(const Image *image, const Terms *restrict terms,
                         const uint16_t *restrict ids, int count, Taps *restrict taps,
                         int bilinear) {
    for (int i = 0; i < count; i += BUNDLE) {
        for (int j = 0; j < BUNDLE; j++) {
            const size_t id = ids[i + j];
            const size_t x = id / STRIP_HEIGHT * GROUP, y = id % STRIP_HEIGHT;
            const Coordinates u = {terms->u_by_x + x, terms->u_by_y[y]};
            const Coordinates v = {terms->v_by_x + x, terms->v_by_y[y]};
            if (bilinear) bilinear_taps(image, u, v, taps + i + j);
            else nearest_taps(image, u, v, taps + i + j);
        }
    }
}

/* Finding taps and reading them are separate loops: as one, its chain of latencies is longer than
 * a processor looks ahead. */
FC_INLINE void sample_groups(const Image *source, const Terms *terms, const Groups groups,
                             int bilinear) {
    const Image image = {.texels = source->texels,
                         .width = source->width,
                         .height = source->height,
                         .pitch = source->pitch};
    Taps taps[TAPS_AT_ONCE];
    for (int done = 0; done < groups.count; done += TAPS_AT_ONCE) {
        const int count = groups.count - done < TAPS_AT_ONCE ? groups.count - done : TAPS_AT_ONCE;
        uint32_t *samples = groups.samples + done * GROUP;
        find_taps(&image, terms, groups.ids + done, count, taps, bilinear);
        for (int i = 0; i < count; i++, samples += GROUP) {
            if (bilinear) wide_store(samples, bilinear_mix(&image, taps + i));
            else gather(image.texels, taps[i].indices, samples);
        }
    }
}

static void sample(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   const Groups *groups) {
    Terms terms;
    const int from = groups->ids[0] / STRIP_HEIGHT * GROUP;
    const int to = (groups->ids[groups->count - 1] / STRIP_HEIGHT + 1) * GROUP;
    tabulate(terms.u_by_x, terms.v_by_x, from, to, strip->left + groups->first_column * GROUP,
             quad->x, quad->u_by_x, quad->v_by_x);
    tabulate(terms.u_by_y, terms.v_by_y, box->top, box->bottom, strip->top, quad->y,
             quad->u_by_y, quad->v_by_y);
    if (command->kind == KIND_NEAREST) {
        sample_groups(command->image, &terms, *groups, 0);
        return;
    }
    for (int y = box->top; y < box->bottom; y++) {
        terms.u_by_y[y] += BILINEAR_OFFSET;
        terms.v_by_y[y] += BILINEAR_OFFSET;
    }
    sample_groups(command->image, &terms, *groups, 1);
}

static void hide(const Strip *strip, const Command *command, const Groups *list) {
    const Groups groups = *list;
    const uint32_t always = command->blend == BLEND_COPY ? UINT32_MAX : 0;
    uint8_t *cover = strip->cover + groups.first_column * STRIP_HEIGHT;
    for (int i = 0; i < groups.count; i += BUNDLE) {
        const uint32_t solid = always | opaque_in_bundle(groups.samples + i * GROUP);
        for (int j = 0; j < BUNDLE; j++) {
            const int id = groups.ids[i + j];
            cover[id] |= groups.masks[id] & solid >> 8 * j;
        }
    }
}

FC_INLINE uint8_t *address(uint8_t *pixels, ptrdiff_t pitch, size_t id) {
    return pixels + (ptrdiff_t)(id % STRIP_HEIGHT) * pitch + id / STRIP_HEIGHT * 4 * GROUP;
}

FC_INLINE void paint_groups(const Brush *brush, const Strip strip, const Groups groups) {
    uint8_t *pixels = strip.pixels + 4 * GROUP * groups.first_column;
    const int first_overhanging = (strip.room / GROUP - groups.first_column) * STRIP_HEIGHT;
    int whole = groups.count;
    while (whole && groups.ids[whole - 1] >= first_overhanging) whole -= BUNDLE;

    /* A bundle is loaded before any of it is stored, so a repeated group is blended only once. */
    for (int i = 0; i < whole; i += BUNDLE) {
        uint8_t *group[BUNDLE];
        Wide mixed[BUNDLE];
        for (int j = 0; j < BUNDLE; j++) {
            const size_t id = groups.ids[i + j];
            Wide source = wide_load(groups.samples + (i + j) * GROUP);
            group[j] = address(pixels, strip.pitch, id);
            mixed[j] =
                mix_masked(brush, source, wide_load(group[j]), pixel_mask(groups.masks[id]));
        }
        for (int j = 0; j < BUNDLE; j++) wide_store(group[j], mixed[j]);
    }
    for (int i = whole; i < groups.count; i++) {
        const int id = groups.ids[i];
        if (i > whole && id == groups.ids[i - 1]) break;
        mix_partial(*brush, wide_load(groups.samples + i * GROUP),
                    address(pixels, strip.pitch, id),
                    id < first_overhanging ? GROUP : strip.room % GROUP, groups.masks[id]);
    }
}

static void paint(const Strip *strip, const Command *command, const Groups *groups) {
    WITH_BRUSH(command, strip, paint_groups, *strip, *groups)
}

const QuadKernels FC_PER_ISA(quad_kernels) = {expose, sample, hide, paint};
