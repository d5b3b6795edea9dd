#include "fastcore/raster/quad.h"

#include <math.h>

#include "fastcore/raster/vector.h"

/* A crossing that is not on a pixel's centre misses it by 1 / (65536 * the edge's height) or more.
 * This is less than that, and more than the rounding error, so ties fall as in exact arithmetic. */
#define TIE_MARGIN 0x1p-32
/* Texels are looked up just right of and below the centre, so their ties fall as the edges' do. */
#define SAMPLE_POINT (0.5 + 0x1p-24)
/* Bilinear coordinates count from a texel's centre, and are rounded to the weights' 7 bits. */
#define BILINEAR_OFFSET (0u - 0x8000u + 0x100u)

enum { NO_CROSSING = INT16_MIN, TAPS_AT_ONCE = 128 };

FC_INLINE int within(int64_t value, int64_t low, int64_t high) {
    value = value > low ? value : low;
    return (int)(value < high ? value : high);
}

/* The first pixel at or after an edge, in the strip's rows from `first` to `last`. */
FC_INLINE void cross_rows(double x, double slope, int first, int last, int16_t *crossings) {
    if ((fabs(x) < 8192) & (fabs(slope) < 512)) { /* Then 16.48 fixed point holds each crossing. */
        const int64_t step = (int64_t)(slope * 0x1p48);
        int64_t fixed = (int64_t)(x * 0x1p48) + 0xFFFFFFFFFFFF;
        for (int y = first; y < last; y++, fixed += step) crossings[y] = (int16_t)(fixed >> 48);
    } else {
        for (int y = first; y < last; y++) {
            crossings[y] = (int16_t)within((int64_t)ceil(x + (y - first) * slope), 0, STRIP_WIDTH);
        }
    }
}

/* Each row's pixels run from its leftmost crossing of an edge up to its rightmost. */
FC_INLINE void find_spans(const Strip *strip, const Box *box, const Quad *quad, int16_t *starts,
                          int16_t *ends) {
    int16_t crossings[4][STRIP_HEIGHT];
    int firsts[4], lasts[4];
    double xs[4];
    /* The arithmetic for all edges comes first, so that no mispredicted branch waits for it. */
    for (int edge = 0; edge < 4; edge++) {
        const Edge *line = &quad->edges[edge];
        firsts[edge] = within(line->first - strip->top, box->top, box->bottom);
        lasts[edge] = within(line->last - strip->top, box->top, box->bottom);
        const double x = line->x + (strip->top + firsts[edge] - line->first) * line->slope;
        xs[edge] = x - (strip->left + TIE_MARGIN);
        for (int y = 0; y < STRIP_HEIGHT; y++) crossings[edge][y] = NO_CROSSING;
    }
    for (int edge = 0; edge < 4; edge++) {
        cross_rows(xs[edge], quad->edges[edge].slope, firsts[edge], lasts[edge], crossings[edge]);
    }
    for (int y = 0; y < STRIP_HEIGHT; y++) {
        int16_t start = STRIP_WIDTH, end = 0;
        for (int edge = 0; edge < 4; edge++) {
            /* NO_CROSSING is the least int16_t, and one less than it wraps to the greatest. */
            const int16_t x = crossings[edge][y], before = (int16_t)(x - 1);
            start = before < start ? before : start;
            end = x > end ? x : end;
        }
        starts[y] = (int16_t)(start + 1);
        ends[y] = end;
    }
}

/* Lowers each row's `limits[0]`, the leftmost pixel negated, and `limits[1]`, the rightmost, to the
 * sprite's cuts. It errs on the wide side. */
FC_INLINE void apply_cuts(const Strip *strip, const Image *image, const Quad *quad,
                          int16_t limits[2][STRIP_HEIGHT]) {
    const double x0 = quad->x - 0.5 - strip->left, y0 = quad->y - 0.5 - strip->top;
    /* Of a much reduced sprite, a snapped edge could show texels from well inside a cut. */
    if (fabs(quad->u_by_x) + fabs(quad->u_by_y) + fabs(quad->v_by_x) + fabs(quad->v_by_y) > 0x1p21) {
        return;
    }
    for (int i = 0; i < image->cut_count; i++) {
        const Cut cut = image->cuts[i];
        const double by_x = cut.by_u * quad->u_by_x + cut.by_v * quad->v_by_x;
        const double by_y = cut.by_u * quad->u_by_y + cut.by_v * quad->v_by_y;
        if (!(fabs(by_y) < 256 * fabs(by_x))) continue; /* Too level to bound a row. */
        const double inverse = 256 / fabs(by_x);
        const double at_top = (x0 * by_x + y0 * by_y + 65536.0 * cut.limit) * inverse;
        if (!(fabs(at_top) < 256 * 16384)) continue;
        /* In 256ths of a pixel. The rounding of `step` adds up to less than 40. */
        const int32_t step = (int32_t)(-by_y * inverse), origin = (int32_t)at_top + 40;
        int16_t *side = limits[by_x > 0];
        for (int y = 0; y < STRIP_HEIGHT; y++) {
            const int16_t limit = (int16_t)((origin + y * step) >> 8);
            side[y] = limit < side[y] ? limit : side[y];
        }
    }
}

/* For each byte: how many bits it has set, and their positions, packed a byte each. */
#define BIT(n, i) ((n) >> (i) & 1)
#define COUNT(n) \
    (BIT(n, 0) + BIT(n, 1) + BIT(n, 2) + BIT(n, 3) + BIT(n, 4) + BIT(n, 5) + BIT(n, 6) + BIT(n, 7))
#define PUSH(n, i, higher) ((higher) << 8 * BIT(n, i) | BIT(n, i) * (i))
#define POSITIONS(n) \
    PUSH(n, 0, PUSH(n, 1, PUSH(n, 2, PUSH(n, 3, PUSH(n, 4, PUSH(n, 5, PUSH(n, 6, BIT(n, 7) * 7ull)))))))
#define EACH4(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define EACH16(f, n) EACH4(f, n), EACH4(f, n + 4), EACH4(f, n + 8), EACH4(f, n + 12)
#define EACH64(f, n) EACH16(f, n), EACH16(f, n + 16), EACH16(f, n + 32), EACH16(f, n + 48)
#define EACH_BYTE(f) EACH64(f, 0), EACH64(f, 64), EACH64(f, 128), EACH64(f, 192)
static const uint8_t bit_counts[256] = {EACH_BYTE(COUNT)};
static const uint64_t bit_positions[256] = {EACH_BYTE(POSITIONS)};

/* Appends `place + i` for each bit i of `rows`, without a branch. */
FC_INLINE uint16_t *append_places(uint16_t *places, int place, uint32_t rows) {
    for (int i = 0; i < STRIP_HEIGHT; i += 8) {
        store_sums(places, (const uint8_t *)&bit_positions[rows >> i & 255], place + i);
        places += bit_counts[rows >> i & 255];
    }
    return places;
}

static void expose(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   Groups *groups) {
    int16_t starts[STRIP_HEIGHT], ends[STRIP_HEIGHT], left = STRIP_WIDTH, right = 0;
    int16_t limits[2][STRIP_HEIGHT];
    for (int y = 0; y < STRIP_HEIGHT; y++) {
        limits[0][y] = (int16_t)-box->left;
        limits[1][y] = (int16_t)(box->right - 1);
    }
    if (command->blend != BLEND_COPY) apply_cuts(strip, command->image, quad, limits);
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
    uint16_t *places = groups->places;
    for (int x = first * GROUP, place = 0; x < right; x += GROUP, place += STRIP_HEIGHT) {
        Vector inside = without(bits_from(starts, x), bits_from(ends, x));
        Vector shown = without(inside, load(cover + place));
        store(masks + place, shown);
        places = append_places(places, place, nonzero_bytes(shown));
    }
    groups->first_column = first;
    groups->count = (int)(places - groups->places + BUNDLE - 1) & -BUNDLE;
    for (int j = 0; j < BUNDLE - 1 && groups->count; j++) places[j] = places[-1];
}

/* floor(value) modulo 2^32: adding 1.5 * 2^52 leaves an integer in a double's low bits. */
FC_INLINE uint32_t wrapped_floor(double value) {
    double shifted = floor(value) + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, 8);
    return (uint32_t)bits;
}

/* A texel coordinate is a term for the pixel's column plus one for its row. Each is computed from
 * the pixel's place in the frame, so no error builds up, and strips meet without a seam. */
static void tabulate(uint32_t *us, uint32_t *vs, int from, int to, int pixel,
                        double origin, double u_slope, double v_slope) {
    static const double lane[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int at = from & -GROUP; at < to; at += GROUP) {
        const double point = pixel + at + SAMPLE_POINT;
        uint32_t u[GROUP], v[GROUP];
        for (int i = 0; i < GROUP; i++) {
            const double distance = point + lane[i] - origin;
            u[i] = wrapped_floor(distance * u_slope);
            v[i] = wrapped_floor(distance * v_slope);
        }
        memcpy(us + at, u, sizeof u);
        memcpy(vs + at, v, sizeof v);
    }
}

typedef struct {
    uint32_t u_by_y[STRIP_HEIGHT], v_by_y[STRIP_HEIGHT], u_by_x[STRIP_WIDTH], v_by_x[STRIP_WIDTH];
} Terms;

/* Two at a time, which halves the loads of indices and the stores. */
FC_INLINE void gather(const uint32_t *texels, const uint32_t *indices, uint32_t *samples) {
    for (int i = 0; i < GROUP; i += 2) {
        uint64_t two;
        memcpy(&two, indices + i, 8);
        two = texels[(uint32_t)two] | (uint64_t)texels[two >> 32] << 32;
        memcpy(samples + i, &two, 8);
    }
}

/* Finding taps and reading them are separate loops: as one, its chain of latencies is longer than
 * a processor looks ahead. */
FC_INLINE void sample_groups(const Image *source, const Terms *terms, const Groups groups,
                             int bilinear) {
    const Image image = {.texels = source->texels, .width = source->width, .height = source->height};
    Taps taps[TAPS_AT_ONCE];
    for (int done = 0; done < groups.count; done += TAPS_AT_ONCE) {
        const int count = groups.count - done < TAPS_AT_ONCE ? groups.count - done : TAPS_AT_ONCE;
        const uint16_t *places = groups.places + done;
        uint32_t *samples = groups.samples + done * GROUP;
        for (int i = 0; i < count; i += BUNDLE) {
            Vector u[BUNDLE], v[BUNDLE];
            for (int j = 0; j < BUNDLE; j++) {
                const size_t place = places[i + j];
                const size_t x = place / STRIP_HEIGHT * GROUP, y = place % STRIP_HEIGHT;
                u[j] = add32(load(terms->u_by_x + x), splat32(terms->u_by_y[y]));
                v[j] = add32(load(terms->v_by_x + x), splat32(terms->v_by_y[y]));
            }
            for (int j = 0; j < BUNDLE; j++) {
                if (bilinear) bilinear_taps(&image, u[j], v[j], taps + i + j);
                else nearest_taps(&image, u[j], v[j], taps + i + j);
            }
        }
        for (int i = 0; i < count; i++, samples += GROUP) {
            if (bilinear) store(samples, bilinear_mix(&image, taps + i));
            else gather(image.texels, taps[i].indices, samples);
        }
    }
}

static void sample(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   const Groups *groups) {
    Terms terms;
    const int from = groups->places[0] / STRIP_HEIGHT * GROUP;
    const int to = (groups->places[groups->count - 1] / STRIP_HEIGHT + 1) * GROUP;
    tabulate(terms.u_by_x, terms.v_by_x, from, to, strip->left + groups->first_column * GROUP,
             quad->x, quad->u_by_x, quad->v_by_x);
    tabulate(terms.u_by_y, terms.v_by_y, box->top, box->bottom, strip->top, quad->y,
             quad->u_by_y, quad->v_by_y);
    if (command->shape == SHAPE_NEAREST) {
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
            const int place = groups.places[i + j];
            cover[place] |= groups.masks[place] & solid >> 8 * j;
        }
    }
}

FC_INLINE uint8_t *address(uint8_t *pixels, ptrdiff_t pitch, size_t place) {
    return pixels + (ptrdiff_t)(place % STRIP_HEIGHT) * pitch + place / STRIP_HEIGHT * 4 * GROUP;
}

FC_INLINE void paint_groups(const Brush *brush, const Strip strip, const Groups groups) {
    uint8_t *pixels = strip.pixels + 4 * GROUP * groups.first_column;
    const int first_overhanging = (strip.room / GROUP - groups.first_column) * STRIP_HEIGHT;
    int whole = groups.count;
    while (whole && groups.places[whole - 1] >= first_overhanging) whole -= BUNDLE;

    /* A bundle is loaded before any of it is stored, so a repeated group is blended only once. */
    for (int i = 0; i < whole; i += BUNDLE) {
        uint8_t *group[BUNDLE];
        Vector mixed[BUNDLE];
        for (int j = 0; j < BUNDLE; j++) {
            const size_t place = groups.places[i + j];
            Vector source = load(groups.samples + (i + j) * GROUP);
            group[j] = address(pixels, strip.pitch, place);
            mixed[j] = mix_masked(brush, source, load(group[j]), pixel_mask(groups.masks[place]));
        }
        for (int j = 0; j < BUNDLE; j++) store(group[j], mixed[j]);
    }
    for (int i = whole; i < groups.count; i++) {
        const int place = groups.places[i];
        if (i > whole && place == groups.places[i - 1]) break;
        mix_partial(*brush, load(groups.samples + i * GROUP), address(pixels, strip.pitch, place),
                    place < first_overhanging ? GROUP : strip.room % GROUP, groups.masks[place]);
    }
}

static void paint(const Strip *strip, const Command *command, const Groups *groups) {
    WITH_BRUSH(command, strip, paint_groups, *strip, *groups)
}

const QuadKernels FC_PER_ISA(quad_kernels) = {expose, sample, hide, paint};
