#include "fastcore/vecmath/_field/walk.h"

#include <math.h>
#include <string.h>

#include "fastcore/runtime/_simd/doubles.h"

/* A term has a sum for each lane of the widest vector, so that all instruction sets add alike. */
enum { SUMS = WIDEST_VECTOR / sizeof(float), FIRST_MOMENT = TERM(2, 0, 0) };

/* Source cells, a lane each. Lengths are fractions of the softened distance between the centres. */
typedef struct {
    float way[3][SUMS]; /* From the source to the target. */
    float source_radius[SUMS], target_radius[SUMS];
    float weight[SUMS]; /* The size of the monopole's term, as a fraction of the largest. */
    float moments[MOMENTS][SUMS];
} Lanes;

/* The derivatives of 1 / sqrt(|x|^2 + softening^2), by McMurchie and Davidson's recurrence. Level n
 * holds those of the kernel's n-th derivative by |x|^2 / 2. */
FC_INLINE void derivatives(const Floats way[3], Floats levels[ORDER + 1][TERMS]) {
#define LEVEL(n, first)                                                                      \
    levels[n][0] = splat_float(first);                                                       \
    EACH_TERM(a, b, c, ORDER - n, if (a + b + c > 0) {                                       \
        const Floats *above = levels[n + 1];                                                 \
        Floats sum = mul_floats(way[AXIS(a, b, c)], above[LOWER(a, b, c, 1)]);               \
        if (POWER(a, b, c) == 2) sum = add_floats(sum, above[LOWER(a, b, c, 2)]);            \
        if (POWER(a, b, c) > 2)                                                              \
            sum = fma_floats(splat_float(POWER(a, b, c) - 1), above[LOWER(a, b, c, 2)], sum); \
        levels[n][TERM(a, b, c)] = sum;                                                      \
    })
    levels[4][0] = splat_float(105);
    LEVEL(3, -15);
    LEVEL(2, 3);
    LEVEL(1, -1);
    LEVEL(0, 1);
#undef LEVEL
}

/* The dipole is 0 about a centre of mass, so only the moments of degree 2 and 3 are read. */
static void add_lanes(const Lanes *from, int lane, int is_field, float sums[TERMS][SUMS]) {
    Floats way[3], levels[ORDER + 1][TERMS], moments[TERMS], weights[ORDER + 1];
    for (int k = 0; k < 3; k++) way[k] = load_floats(from->way[k] + lane);
    derivatives(way, levels);
    const Floats *derivative = levels[0];
    const Floats size = load_floats(from->source_radius + lane), square = mul_floats(size, size);
    const Floats cube = mul_floats(square, size), reach = load_floats(from->target_radius + lane);
    EACH_TERM(a, b, c, ORDER - 1, if (a + b + c >= 2) {
        const Floats moment = load_floats(from->moments[TERM(a, b, c) % MOMENTS] + lane);
        moments[TERM(a, b, c)] = mul_floats(moment, a + b + c == 2 ? square : cube);
    });
    weights[0] = load_floats(from->weight + lane);
    weights[1] = is_field ? weights[0] : mul_floats(weights[0], reach);
    FC_UNROLLED for (int n = 2; n <= ORDER; n++) weights[n] = mul_floats(weights[n - 1], reach);
    EACH_TERM(a, b, c, ORDER, if (a + b + c > 0 || !is_field) {
        Floats term = derivative[TERM(a, b, c)];
        float *sum = sums[TERM(a, b, c)] + lane;
        EACH_TERM(i, j, k, ORDER - a - b - c, if (i + j + k >= 2 && i + j + k < ORDER) {
            term = fma_floats(moments[TERM(i, j, k)], derivative[TERM(a + i, b + j, c + k)], term);
        });
        store_floats(sum, fma_floats(term, weights[a + b + c], load_floats(sum)));
    });
}

static double add_cells(Local *local, const Source *cells, const uint32_t *chosen, int count,
                        double softening_squared) {
    Lanes groups[MOST_CELLS / SUMS];
    double weights[MOST_CELLS], largest = 0, lengths = 0;
    float sums[TERMS][SUMS] = {0};
    if (count % SUMS) memset(&groups[count / SUMS], 0, sizeof(Lanes));
    for (unsigned i = 0; i < (unsigned)count; i++) {
        const Source *cell = &cells[chosen[i]];
        Lanes *group = &groups[i / SUMS];
        const unsigned lane = i % SUMS;
        double way[3];
        for (int k = 0; k < 3; k++) way[k] = local->centre[k] - cell->centre[k] - cell->rest[k];
        const double square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
        const double inverse = 1 / sqrt(square + softening_squared);
        for (int k = 0; k < 3; k++) group->way[k][lane] = (float)(way[k] * inverse);
        group->source_radius[lane] = (float)(cell->radius * inverse);
        group->target_radius[lane] = (float)(local->radius * inverse);
        FC_UNROLLED for (int n = FIRST_MOMENT; n < MOMENTS; n++)
            group->moments[n][lane] = cell->moments[n];
        weights[i] = cell->strength * inverse * (local->is_field ? inverse : 1);
        const double size = fabs(weights[i]);
        largest = size > largest ? size : largest;
        lengths += local->is_field ? size * (square * inverse * inverse) : size;
    }
    if (largest == 0) return 0;
    const double scale = 1 / largest;
    for (unsigned i = 0; i < (unsigned)count; i++)
        groups[i / SUMS].weight[i % SUMS] = (float)(weights[i] * scale);
    for (int i = 0; i < count; i += FLOAT_LANES)
        add_lanes(&groups[i / SUMS], i % SUMS, local->is_field, sums);
    for (int n = 0; n < TERMS; n++) {
        const float *s = sums[n];
        const float sum = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]));
        local->terms[n] += largest * sum;
    }
    return lengths;
}

static void hand_down(const Local *parent, Local *child) {
    const double ratio = child->radius / parent->radius;
    double way[3], powers[TERMS], terms[TERMS];
    double scales[ORDER + 1] = {1, parent->is_field ? 1 : ratio};
    for (int k = 0; k < 3; k++) way[k] = (child->centre[k] - parent->centre[k]) / parent->radius;
    for (int n = 2; n <= ORDER; n++) scales[n] = scales[n - 1] * ratio;
    powers_of(way, 1, ORDER, powers);
    memcpy(terms, parent->terms, sizeof terms);
    child->is_field = parent->is_field;
    child->terms[0] = 0;
    EACH_TERM(a, b, c, ORDER, if (a + b + c > 0 || !child->is_field) {
        double sum = terms[TERM(a, b, c)];
        EACH_TERM(i, j, k, ORDER - a - b - c, if (i + j + k > 0) {
            sum += terms[TERM(a + i, b + j, c + k)] * powers[TERM(i, j, k)];
        });
        child->terms[TERM(a, b, c)] = sum * scales[a + b + c];
    });
}

FC_INLINE void evaluate_lanes(const double *terms, const double *places, double *out,
                              int is_field) {
    Doubles x[3], powers[TERMS] = {splat_double(1)}, sums[3] = {0};
    for (int k = 0; k < 3; k++) x[k] = load_doubles(places + k * LEAF);
    EACH_TERM(a, b, c, ORDER - is_field, {
        if (a + b + c > 0) {
            const Doubles inverse = splat_double(1.0 / POWER(a, b, c));
            const Doubles factor = mul_doubles(x[AXIS(a, b, c)], inverse);
            powers[TERM(a, b, c)] = mul_doubles(powers[LOWER(a, b, c, 1)], factor);
        }
        const Doubles power = powers[TERM(a, b, c)];
        if (is_field) {
            sums[0] = fma_doubles(power, splat_double(terms[TERM(a + 1, b, c)]), sums[0]);
            sums[1] = fma_doubles(power, splat_double(terms[TERM(a, b + 1, c)]), sums[1]);
            sums[2] = fma_doubles(power, splat_double(terms[TERM(a, b, c + 1)]), sums[2]);
        } else {
            sums[0] = fms_doubles(power, splat_double(terms[TERM(a, b, c)]), sums[0]);
        }
    });
    for (int k = 0; k < 3; k++) store_doubles(out + k * LEAF, sums[k]);
}

static void evaluate(const Local *local, const double *places, int count, double *out) {
    for (int i = 0; i < count; i += DOUBLE_LANES) {
        if (local->is_field) evaluate_lanes(local->terms, places + i, out + i, 1);
        else evaluate_lanes(local->terms, places + i, out + i, 0);
    }
}

const WalkKernels FC_PER_ISA(walk_kernels) = {add_cells, hand_down, evaluate};
