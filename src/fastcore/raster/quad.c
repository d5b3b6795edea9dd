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

/* The first pixel whose centre is at or after `centre_from + 0.5`, kept within two limits. */
FC_INLINE int first_pixel(double centre_from, int64_t low, int64_t high) {
    int64_t pixel = (int64_t)ceil(centre_from);
    return (int)(pixel < low ? low : pixel > high ? high : pixel);
}

/* Each row's pixels run from its leftmost crossing of an edge up to its rightmost. */
FC_INLINE void find_spans(const Strip *strip, const Box *box, const Quad *quad, uint16_t *starts,
                          uint16_t *ends) {
    const int left = strip->left, top = strip->top;
    const int first_x = left + box->left, last_x = left + box->right;
    for (int y = 0; y < STRIP_HEIGHT; y++) starts[y] = STRIP_WIDTH, ends[y] = 0;
    for (int edge = 0; edge < 4; edge++) {
        /* From its upper end, so that two sprites that share an edge compute it alike. */
        const int next = (edge + 1) % 4, falls = quad->y[edge] < quad->y[next];
        const int upper = falls ? edge : next, lower = falls ? next : edge;
        const double x0 = quad->x[upper] - 0.5, y0 = quad->y[upper] - 0.5;
        const double x1 = quad->x[lower] - 0.5, y1 = quad->y[lower] - 0.5;
        const int first = first_pixel(y0, top + box->top, top + box->bottom);
        const int last = first_pixel(y1, top + box->top, top + box->bottom);
        if (first == last) continue;
        const double slope = (x1 - x0) / (y1 - y0), origin = x0 - TIE_MARGIN;
        double below = first - y0;
        for (int y = first - top; y < last - top; y++, below += 1) {
            uint16_t x = (uint16_t)(first_pixel(origin + below * slope, first_x, last_x) - left);
            starts[y] = x < starts[y] ? x : starts[y];
            ends[y] = x > ends[y] ? x : ends[y];
        }
    }
}

/* Appends `place + i` for each bit i of `rows`, four bits at a time and without a branch. */
FC_INLINE uint16_t *append_places(uint16_t *places, int place, uint32_t rows) {
    static const uint16_t set_bits[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t bit_count[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint64_t each = 0x0001000100010001u;
    uint64_t base = place * each;
    for (int i = 0; i < STRIP_HEIGHT; i += 4, base += 4 * each) {
        const uint32_t nibble = rows >> i & 15;
        uint64_t four;
        memcpy(&four, set_bits[nibble], 8);
        four += base;
        memcpy(places, &four, 8);
        places += bit_count[nibble];
    }
    return places;
}

static void expose(const Strip *strip, const Box *box, const Quad *quad, Groups *groups) {
    uint16_t starts[STRIP_HEIGHT], ends[STRIP_HEIGHT];
    find_spans(strip, box, quad, starts, ends);

    const int first = box->left / GROUP, right = box->right;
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
    groups->count = (int)(places - groups->places);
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
FC_INLINE void tabulate(uint32_t *us, uint32_t *vs, int from, int to, int pixel, double origin,
                        double u_slope, double v_slope) {
    static const double lane[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int at = from & -GROUP; at < to; at += GROUP) {
        const double point = pixel + at + SAMPLE_POINT;
        for (int i = 0; i < GROUP; i++) {
            const double distance = point + lane[i] - origin;
            us[at + i] = wrapped_floor(distance * u_slope);
            vs[at + i] = wrapped_floor(distance * v_slope);
        }
    }
}

typedef struct {
    uint32_t u_by_x[STRIP_WIDTH], v_by_x[STRIP_WIDTH], u_by_y[STRIP_HEIGHT], v_by_y[STRIP_HEIGHT];
} Terms;

FC_INLINE void sample_groups(const Image image, const Terms *terms, const Groups groups,
                             int bilinear) {
    for (int i = 0; i < groups.count; i++) {
        const size_t x = groups.places[i] / STRIP_HEIGHT * GROUP;
        const size_t y = groups.places[i] % STRIP_HEIGHT;
        Vector u = add32(load(terms->u_by_x + x), splat32(terms->u_by_y[y]));
        Vector v = add32(load(terms->v_by_x + x), splat32(terms->v_by_y[y]));
        if (bilinear) sample_bilinear(&image, u, v, groups.samples + i * GROUP);
        else sample_nearest(&image, u, v, groups.samples + i * GROUP);
    }
}

static void sample(const Strip *strip, const Box *box, const Command *command, const Quad *quad,
                   const Groups *groups) {
    Terms terms;
    const int from = groups->places[0] / STRIP_HEIGHT * GROUP;
    const int to = (groups->places[groups->count - 1] / STRIP_HEIGHT + 1) * GROUP;
    tabulate(terms.u_by_x, terms.v_by_x, from, to, strip->left + groups->first_column * GROUP,
             quad->x[0], quad->u_by_x, quad->v_by_x);
    tabulate(terms.u_by_y, terms.v_by_y, box->top, box->bottom, strip->top, quad->y[0],
             quad->u_by_y, quad->v_by_y);
    if (command->shape == SHAPE_NEAREST) {
        sample_groups(*command->image, &terms, *groups, 0);
        return;
    }
    for (int y = box->top; y < box->bottom; y++) {
        terms.u_by_y[y] += BILINEAR_OFFSET;
        terms.v_by_y[y] += BILINEAR_OFFSET;
    }
    sample_groups(*command->image, &terms, *groups, 1);
}

static void hide(const Strip *strip, const Command *command, const Groups *list) {
    const Groups groups = *list;
    const int always = command->blend == BLEND_COPY ? 0xFF : 0;
    uint8_t *cover = strip->cover + groups.first_column * STRIP_HEIGHT;
    for (int i = 0; i < groups.count; i++) {
        const int place = groups.places[i];
        const int solid = always | opaque_pixels(load(groups.samples + i * GROUP));
        cover[place] |= groups.masks[place] & solid;
    }
}

FC_INLINE void paint_groups(const Brush *brush, const Strip strip, const Groups groups) {
    uint8_t *pixels = strip.pixels + 32 * groups.first_column;
    const int first_overhanging = (strip.room / GROUP - groups.first_column) * STRIP_HEIGHT;
    int whole = groups.count;
    while (whole && groups.places[whole - 1] >= first_overhanging) whole--;

    for (int i = 0; i < whole; i++) {
        const size_t place = groups.places[i];
        uint8_t *group = pixels + (ptrdiff_t)(place % STRIP_HEIGHT) * strip.pitch + (place & -32);
        Vector source = load(groups.samples + i * GROUP);
        store(group, mix_masked(brush, source, load(group), pixel_mask(groups.masks[place])));
    }
    for (int i = whole; i < groups.count; i++) {
        const int place = groups.places[i];
        uint8_t *group = pixels + place % STRIP_HEIGHT * strip.pitch + (place & -32);
        Vector source = load(groups.samples + i * GROUP);
        mix_partial(*brush, source, group, strip.room % GROUP, groups.masks[place]);
    }
}

static void paint(const Strip *strip, const Command *command, const Groups *groups) {
    WITH_BRUSH(command, strip, paint_groups, *strip, *groups)
}

const QuadKernels FC_PER_ISA(quad_kernels) = {expose, sample, hide, paint};
