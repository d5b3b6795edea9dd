/* A texel's weight is the share of the pixel that its column covers, times its row's share. That
 * is the exact area for an upright sprite, and along any straight edge of a turned one. */
#include "fastcore/raster/_paint/smooth.h"

#include "fastcore/raster/_pixels/areas.h"

/* A row of pixels, ready to be blended. Samples are already scaled by their coverage. */
typedef struct {
    uint32_t samples[STRIP_WIDTH + GROUP];
    uint8_t coverage[STRIP_WIDTH + GROUP];
} Row;

typedef struct {
    Row row;
    float down[MAX_SPRITE_SIDE + GROUP];
    union {
        float across[MAX_SPRITE_SIDE + GROUP];
        struct { /* For an upright sprite, whose columns of pixels keep their weights. */
            Channels line[WIDEST_UPRIGHT];
            /* W texels over P pixels touch at most P + 2, each with up to W / P + 2 taps. */
            float weights[3 * WIDEST_UPRIGHT + 2 * STRIP_WIDTH + 2 * GROUP];
            float shares[STRIP_WIDTH];
            int firsts[STRIP_WIDTH];
        };
    };
} Scratch;

static_assert(sizeof(Scratch) <= SMOOTH_SCRATCH, "the header states the scratch's size");

/* The sprite's columns, or its rows. Every pixel weighs the same number of them. */
typedef struct {
    int length, taps;
    double rate, size; /* Texels a pixel, with a sign, and pixels a texel. */
    double reach;      /* How many texels a pixel extends from its centre. */
    double end;        /* A little more than `length`. */
} Axis;

FC_INLINE int bounded(double value, int low, int high) {
    value = value > low ? value : low;
    return (int)(value < high ? value : high);
}

FC_INLINE double half_extent(const Affine *affine) {
    return (fabs(affine->cosine) + fabs(affine->sine)) / 2;
}

static Axis axis_of(const Affine *affine, double scale, int length) {
    const double reach = half_extent(affine) / fabs(scale);
    const int taps = bounded(ceil(2 * reach) + 1, 1, length);
    return (Axis){length, taps, 1 / scale, fabs(scale), reach, length + 0.5};
}

static Ramp turned_ramp(const Affine *affine) {
    const double cosine = fabs(affine->cosine), sine = fabs(affine->sine);
    const double bend = sine * cosine > 1e-6 ? 0.5 / (sine * cosine) : 0;
    return ramp_of((float)(fabs(cosine - sine) / 2), (float)half_extent(affine), 0.5f,
                   (float)(1 / (cosine > sine ? cosine : sine)), (float)bend);
}

/* Weighs the taps of a pixel whose centre is `distance` pixels along the axis. Returns the first
 * tap. `weights` needs a group to spare, and `share` is their sum. */
FC_INLINE int weigh(const Axis *axis, const Ramp *ramp, double distance, float *weights,
                    float *share) {
    const int taps = axis->taps;
    const double centre = distance * axis->rate;
    const int first = bounded(centre - axis->reach, 0, axis->length - taps);
    /* Distances count from the nearest boundary, as a float is too coarse for a giant texel. */
    const int nearest = bounded(centre + 0.5, first, first + taps);
    const Floats offset = splat_float((float)((nearest - centre) * axis->size));
    for (int i = 0; i <= taps; i += FLOAT_LANES) {
        const Floats steps = add_floats(lane_numbers(), splat_float((float)(first - nearest + i)));
        const Floats reached = mul_floats(steps, splat_float((float)axis->size));
        store_floats(weights + i, area_at(ramp, add_floats(reached, offset)));
    }
    *share = weights[taps] - weights[0];
    for (int i = 0; i < taps; i++) weights[i] = fabsf(weights[i + 1] - weights[i]);
    return first;
}

/* `place` and `weigh_run` do the same for a run of pixels, in two steps. These are their taps, and
 * the boundary between texels that is nearest to each centre. */
enum { RUN = 64 };
typedef struct {
    int firsts[RUN];
    float starts[RUN];  /* From that boundary to the first tap, in texels. */
    float offsets[RUN]; /* From the centre to that boundary, in pixels. */
} Places;

/* As `bounded`, from 0. A sum takes the place of one comparison, so that GCC makes no branch. */
FC_INLINE int up_to(double value, double high) {
    value = (value + fabs(value)) / 2;
    return (int)(value < high ? value : high);
}

/* For a pixel whose centre is `distance` pixels along the axis. A loop of these is vectorised. */
FC_INLINE void place(const Axis *axis, double distance, Places *places, int x) {
    const double centre = distance * axis->rate;
    int first = up_to(centre - axis->reach, axis->end), nearest = up_to(centre + 0.5, axis->end);
    first = first < axis->length - axis->taps ? first : axis->length - axis->taps;
    nearest = nearest > first ? nearest : first;
    nearest = nearest < first + axis->taps ? nearest : first + axis->taps;
    places->firsts[x] = first;
    places->starts[x] = (float)(first - nearest);
    places->offsets[x] = (float)((nearest - centre) * axis->size);
}

/* Gives each pixel `taps + 1` floats, which are its taps' weights and one to spare. `weights` needs
 * a group more. `shares` are the sums of each pixel's weights. */
FC_INLINE void weigh_run(const Axis *axis, const Ramp *ramp, const Places *places, int count,
                         float *weights, float *shares) {
    const ptrdiff_t taps = axis->taps, stride = taps + 1;
    const Floats size = splat_float((float)axis->size);
    for (int x = 0; x < count; x++) {
        const Floats offset = load_splat_float(places->offsets + x);
        Floats steps = add_floats(lane_numbers(), load_splat_float(places->starts + x));
        for (ptrdiff_t i = 0; i <= taps; i += FLOAT_LANES) {
            const Floats distances = add_floats(mul_floats(steps, size), offset);
            store_floats(weights + x * stride + i, area_at(ramp, distances));
            steps = add_floats(steps, splat_float(FLOAT_LANES));
        }
    }
    for (int x = 0; x < count && shares; x++)
        shares[x] = weights[x * stride + taps] - weights[x * stride];
    for (float *at = weights; at < weights + count * stride - 1; at += FLOAT_LANES)
        store_floats(at, magnitudes(sub_floats(load_floats(at + 1), load_floats(at))));
}

FC_INLINE uint8_t level(float share) { return (uint8_t)(int)(share * 255 + 0.5f); }

FC_INLINE Wide mix_sample(const Brush *brush, const Row *row, int x, Wide below) {
    const Wide mixed = mix(brush, wide_load(row->samples + x), below);
    if (brush->blend != BLEND_COPY) return mixed;
    return wide_add_saturated8(mixed, mul255(below, invert(spread_bytes(row->coverage + x))));
}

FC_INLINE void blend_groups(const Brush *brush, const Row *row, uint8_t *pixels, int count) {
    int x = 0;
    for (; x + GROUP <= count; x += GROUP)
        wide_store(pixels + 4 * x, mix_sample(brush, row, x, wide_load(pixels + 4 * x)));
    if (x == count) return;
    uint32_t rest[GROUP] = {0};
    memcpy(rest, pixels + 4 * x, 4 * (size_t)(count - x));
    wide_store(rest, mix_sample(brush, row, x, wide_load(rest)));
    memcpy(pixels + 4 * x, rest, 4 * (size_t)(count - x));
}

static void blend_row(const Strip *strip, const Command *command, const Row *row, int left, int y,
                      int count) {
    uint8_t *pixels = strip->pixels + y * strip->pitch + 4 * left;
    WITH_BRUSH(command, strip, blend_groups, row, pixels, count)
}

/* Sums some rows of texels into one line. */
static void sum_rows(const Image *image, const uint32_t *texels, const float *weights, int taps,
                     Channels *line, int count) {
    for (int x = 0; x < count; x++) line[x] = no_channels();
    for (int i = 0; i < taps; i++, texels += image->pitch) {
        const float weight = weights[i];
        for (int x = 0; x < count && weight != 0; x++)
            line[x] = add_weighted(line[x], channels_of(texels + x), weight);
    }
}

FC_INLINE void sum_columns(Scratch *scratch, int taps, int width) {
    const float *weights = scratch->weights;
    for (int x = 0; x < width; x++, weights += taps) {
        const Channels *line = scratch->line + scratch->firsts[x];
        Channels sum = no_channels();
        for (int i = 0; i < taps; i++) sum = add_weighted(sum, line[i], weights[i]);
        scratch->row.samples[x] = pixel_of(sum);
    }
}

/* The filter is separable, which earns 2.4x at scale 0.3 and 8.7x at scale 2.5. */
static void draw_upright(const Strip *strip, const Box *box, const Command *command,
                         const Affine *affine, const Axis *across, const Axis *down,
                         Scratch *scratch) {
    const Image *image = command->image;
    const Ramp ramp = turned_ramp(affine);
    const int width = box->right - box->left, taps = across->taps;
    for (int x = 0; x < width; x++) {
        const double distance = (strip->left + box->left + x + 0.5 - affine->x) * affine->cosine;
        scratch->firsts[x] =
            weigh(across, &ramp, distance, scratch->weights + x * taps, scratch->shares + x);
    }
    const int one = scratch->firsts[0], other = scratch->firsts[width - 1];
    const int from = one < other ? one : other, count = one + other - 2 * from + taps;
    /* The row of texels that the samples are, if only one. Reusing it earns 2.2x at scale 6. */
    int repeated = -1;

    for (int y = box->top; y < box->bottom; y++) {
        float share, *weights = scratch->down;
        const double distance = (strip->top + y + 0.5 - affine->y) * affine->cosine;
        const int first = weigh(down, &ramp, distance, weights, &share);
        const int last = down->taps - 1;
        const int alone = weights[0] == 1                        ? first
                          : weights[0] == 0 && weights[last] == 1 ? first + last
                                                                 : -1;
        if (alone < 0 || alone != repeated) {
            sum_rows(image, image->texels + first * image->pitch + from, weights, down->taps,
                     scratch->line + from, count);
            sum_columns(scratch, taps, width);
            for (int x = 0; x < width && command->blend == BLEND_COPY; x++)
                scratch->row.coverage[x] = level(scratch->shares[x] * share);
        }
        repeated = alone;
        blend_row(strip, command, &scratch->row, box->left, y, width);
    }
}

/* Narrows a row's span to where `at_zero + x * step` pixels along the axis is near the sprite. */
static void narrow_span(const Axis *axis, double at_zero, double step, int *left, int *right) {
    if (fabs(step) < 1e-9) return;
    const double one = (-axis->reach / axis->rate - at_zero) / step;
    const double other = ((axis->length + axis->reach) / axis->rate - at_zero) / step;
    *left = bounded(one < other ? one : other, *left, *right);
    *right = bounded((one < other ? other : one) + 1, *left, *right);
}

/* Sums the weighted texels of a run of pixels. A constant `columns` unrolls a row of taps. */
FC_INLINE void sum_taps(const Image *image, const Places *us, const Places *vs, int columns,
                        int rows, const Scratch *scratch, uint32_t *samples, int count) {
    const ptrdiff_t pitch = image->pitch;
    const float *across = scratch->across, *down = scratch->down;
    for (int x = 0; x < count; x++, across += columns + 1, down += rows + 1) {
        const uint32_t *texels = image->texels + vs->firsts[x] * pitch + us->firsts[x];
        Channels sum = no_channels();
        for (int j = 0; j < rows; j++, texels += pitch) {
            Channels line = weighted(channels_of(texels), across[0]);
            for (int i = 1; i < columns; i++)
                line = add_weighted(line, channels_of(texels + i), across[i]);
            sum = add_weighted(sum, line, down[j]);
        }
        samples[x] = pixel_of(sum);
    }
}

/* A run of pixels takes each step together, so that no step waits for the one before. */
static void draw_turned(const Strip *strip, const Box *box, const Command *command,
                        const Affine *affine, const Axis across, const Axis down,
                        Scratch *scratch) {
    const Ramp ramp = turned_ramp(affine);
    const double cosine = affine->cosine, sine = affine->sine, corner = affine->x;
    const Image *image = command->image;
    const int most_taps = across.taps > down.taps ? across.taps : down.taps;
    const int run = bounded(MAX_SPRITE_SIDE / (most_taps + 1), 1, RUN);
    const int copies = command->blend == BLEND_COPY;
    for (int y = box->top; y < box->bottom; y++) {
        const double dy = strip->top + y + 0.5 - affine->y;
        int left = strip->left + box->left, right = strip->left + box->right;
        narrow_span(&across, (0.5 - corner) * cosine - dy * sine, cosine, &left, &right);
        narrow_span(&down, (0.5 - corner) * sine + dy * cosine, sine, &left, &right);
        for (int done = 0; done < right - left; done += run) {
            const int count = right - left - done < run ? right - left - done : run;
            Places us, vs;
            float widths[RUN], heights[RUN];
            for (int x = 0; x < count; x++) {
                const double dx = left + done + x + 0.5 - corner;
                place(&across, dx * cosine - dy * sine, &us, x);
                place(&down, dx * sine + dy * cosine, &vs, x);
            }
            weigh_run(&across, &ramp, &us, count, scratch->across, copies ? widths : NULL);
            weigh_run(&down, &ramp, &vs, count, scratch->down, copies ? heights : NULL);
            uint32_t *samples = scratch->row.samples + done;
            if (across.taps == 3 && down.taps == 3)
                sum_taps(image, &us, &vs, 3, 3, scratch, samples, count);
            else sum_taps(image, &us, &vs, across.taps, down.taps, scratch, samples, count);
            for (int x = 0; x < count && copies; x++)
                scratch->row.coverage[done + x] = level(widths[x] * heights[x]);
        }
        blend_row(strip, command, &scratch->row, left - strip->left, y, right - left);
    }
}

static void draw(const Strip *strip, const Box *box, const Command *command, const Affine *affine,
                 void *scratch) {
    const Axis across = axis_of(affine, affine->scale_x, command->image->width);
    const Axis down = axis_of(affine, affine->scale_y, command->image->height);
    if (affine->sine == 0 && across.length <= WIDEST_UPRIGHT)
        draw_upright(strip, box, command, affine, &across, &down, scratch);
    else draw_turned(strip, box, command, affine, across, down, scratch);
}

const SmoothKernels FC_PER_ISA(smooth_kernels) = {draw};
