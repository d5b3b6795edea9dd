#include "fastcore/vecmath/_particles/sums.h"

#include <float.h>
#include <math.h>

#include "fastcore/vecmath/_particles/ruler.h"

enum {
    COLUMNS = 4,        /* The most columns of values that one pass adds up. */
    MOST_NARROW = 1024, /* The most candidates whose sums are worked in float32. */
};

/* A squared distance in float32 is out by less than this fraction. */
#define DOUBT 0x1p-21
/* In radii. Across the seam of a longer side, the rule's own rounding could add to that doubt. */
#define LONGEST_SIDE 0x1p24

/* What a pass has compiled in. The first adds up the distances too. `size` is the search's. */
typedef struct {
    int columns, is_first, axes, wraps, size;
} Pass;

/* Row n has 1 in every lane but n. The last serves for a candidate that has no lane. */
enum { TWO_GROUPS = 2 * GROUP };
#define ALL_BUT(n) {n != 0, n != 1, n != 2, n != 3, n != 4, n != 5, n != 6, n != 7}
#define ROWS {ALL_BUT(0), ALL_BUT(1), ALL_BUT(2), ALL_BUT(3), ALL_BUT(4), \
              ALL_BUT(5), ALL_BUT(6), ALL_BUT(7), ALL_BUT(8)}
static const double all_but64[TWO_GROUPS + 1][TWO_GROUPS] = ROWS;
static const float all_but32[TWO_GROUPS + 1][TWO_GROUPS] = ROWS;

FC_INLINE size_t own_lane(size_t j, size_t first) {
    return j - first < TWO_GROUPS ? j - first : TWO_GROUPS;
}

#define real float
#define Reals Floats
#define NAME(name) name##32
#define OP(name) name##_floats
#define SPLAT splat_float
#define SMALLEST_NORMAL FLT_MIN
#include "fastcore/vecmath/_particles/terms.h"

#define real double
#define Reals Doubles
#define NAME(name) name##64
#define OP(name) name##_doubles
#define SPLAT splat_double
#define SMALLEST_NORMAL DBL_MIN
#include "fastcore/vecmath/_particles/terms.h"

FC_INLINE double value_at(const Sums *sums, size_t at) {
    return sums->single ? ((const float *)sums->values)[at] : ((const double *)sums->values)[at];
}

FC_INLINE void meet(Terms64 *terms, const Doubles own[3], const Ruler *ruler, size_t j,
                    const double *not_self, const Doubles values[COLUMNS], Pass pass) {
    const int axes = pass.axes;
    Doubles d[3] = {0}, square = measure(ruler, own, j, d, axes, pass.wraps, 1);
    Doubles within = at_most_doubles(square, ruler->limit);
    if (pass.wraps) EACH_AXIS(d[k] = and_doubles(within, d[k])); /* It may be infinite. */
    add_terms64(terms, and_doubles(within, load_doubles(not_self)), d, square, values, pass);
}

/* Adds up the pass's columns of values, from `column` on. */
FC_INLINE void wide_pass(const Search *search, const Candidates *near, const Sums *sums,
                         size_t column, Pass pass) {
    const Ruler ruler = ruler_of(search, pass.axes);
    const size_t first = search->first, width = sums->columns;
    Terms64 low = {0}, high = {0};
    Doubles own[2][3] = {0}, values[COLUMNS] = {0};
    load_part_of(search, 0, own[0], pass.axes);
    if (PARTS == 2) load_part_of(search, 1, own[1], pass.axes);
    EACH_CANDIDATE(near) {
        const double *not_self = all_but64[own_lane(j, first)];
        FOR_EACH(c, pass.columns, values[c] = splat_double(value_at(sums, j * width + column + c)));
        meet(&low, own[0], &ruler, j, not_self, values, pass);
        if (PARTS == 2) meet(&high, own[1], &ruler, j, not_self + GROUP / 2, values, pass);
    }
    write64(&low, search->points, first, *sums, column, pass);
    if (PARTS == 2) write64(&high, search->points, first + GROUP / 2, *sums, column, pass);
}

/* Taking a side from the upper half of an axis is exact, and moves the seam to the middle. This
 * finds what to take on each axis to clear the group of seams, or returns 0 if it cannot. */
static int find_shifts(const Search *search, float shifts[3]) {
    const Layout *layout = search->layout;
    for (int k = 0; k < layout->dimensions; k++) {
        const double side = layout->side[k], reach = layout->reach[k];
        int at_seam = 0, at_middle = 0;
        for (int lane = 0; lane < search->size; lane++) {
            double x = search->points->axes[k][search->first + lane];
            at_seam |= (x <= reach) | (x >= side - reach);
            at_middle |= fabs(x - side / 2) <= reach;
        }
        if (at_seam && (at_middle || side > LONGEST_SIDE * reach || (float)side != side)) return 0;
        shifts[k] = at_seam ? (float)side : 0;
    }
    return 1;
}

FC_INLINE Floats shifted(Floats x, float shift, Pass pass) {
    if (!pass.wraps) return x;
    Floats upper = sub_floats(splat_float(shift / 2), x);
    return sub_floats(x, if_negative_floats(upper, splat_float(shift)));
}

/* A pass in float32. It gives up, and returns 0, if a distance is too near the radius to tell. */
FC_INLINE int narrow_pass(const Search *search, const Candidates *near, const Sums *sums,
                          size_t column, Pass pass) {
    const int axes = pass.axes;
    const size_t first = search->first, width = sums->columns;
    const double limit = search->layout->radius_squared;
    const Floats beyond = splat_float((float)(limit * (1 + DOUBT)));
    const float *others[3] = {0};
    float shifts[3] = {0};
    if (pass.wraps && !find_shifts(search, shifts)) return 0;
    Terms32 terms = {0};
    Floats own[3] = {0}, d[3] = {0}, values[COLUMNS] = {0}, closest = splat_float((float)-limit);
    EACH_AXIS(others[k] = search->points->rough[k];
              own[k] = shifted(load_floats(others[k] + first), shifts[k], pass));
    EACH_CANDIDATE(near) {
        const float *row = (const float *)sums->values + j * width + column;
        FOR_EACH(c, pass.columns, values[c] = splat_float(row[c]));
        EACH_AXIS(Floats other = shifted(load_splat_float(others[k] + j), shifts[k], pass);
                  d[k] = sub_floats(other, own[k]));
        Floats square = fma_floats(d[1], d[1], mul_floats(d[0], d[0]));
        if (axes == 3) square = fma_floats(d[2], d[2], square);
        Floats excess = sub_floats(square, beyond);
        closest = min_signed_floats(closest, excess);
        Floats factor = if_negative_floats(excess, load_floats(all_but32[own_lane(j, first)]));
        add_terms32(&terms, factor, d, square, values, pass);
    }
    const Floats margin = splat_float((float)(2 * DOUBT * limit));
    const unsigned lanes = (1u << (FLOAT_LANES < pass.size ? FLOAT_LANES : pass.size)) - 1;
    if ((sign_bits(add_floats(closest, margin)) & lanes) != lanes) return 0;
    write32(&terms, search->points, first, *sums, column, pass);
    return 1;
}

FC_VARIANTS int sum_pass(const Search *search, const Candidates *near, const Sums *sums,
                         size_t column, Pass pass) {
    int narrow = sums->narrow && near->points <= MOST_NARROW;
    if (narrow && narrow_pass(search, near, sums, column, pass)) return 1;
    if (pass.size == GROUP) wide_pass(search, near, sums, column, pass);
    return pass.size == GROUP;
}

/* Returns 0 if two groups need float64. */
FC_INLINE int sum_passes(const Search *search, const Candidates *near, const Sums *sums, int axes,
                         int wraps, int size) {
    int done;
    switch (sums->columns % COLUMNS) {
    case 0: done = sum_pass(search, near, sums, 0, (Pass){0, 1, axes, wraps, size}); break;
    case 1: done = sum_pass(search, near, sums, 0, (Pass){1, 1, axes, wraps, size}); break;
    case 2: done = sum_pass(search, near, sums, 0, (Pass){2, 1, axes, wraps, size}); break;
    default: done = sum_pass(search, near, sums, 0, (Pass){3, 1, axes, wraps, size});
    }
    for (ptrdiff_t c = sums->columns % COLUMNS; done && c < sums->columns; c += COLUMNS)
        sum_pass(search, near, sums, c, (Pass){COLUMNS, 0, axes, wraps, size});
    return done;
}

/* The rows of the results lie anywhere, and can arrive while the sums are worked out. */
FC_INLINE void prefetch_rows(const Search *search, const Sums *sums, int count) {
    const size_t size = sums->single ? sizeof(float) : sizeof(double);
    for (int lane = 0; lane < count; lane++) {
        size_t row = search->points->index[search->first + lane];
        prefetch_to_write_soon(sums->count + row);
        prefetch_to_write_soon((char *)sums->offset + row * search->layout->dimensions * size);
        prefetch_to_write_soon((char *)sums->push + row * search->layout->dimensions * size);
        prefetch_to_write_soon((char *)sums->totals + row * sums->columns * size);
    }
}

FC_INLINE int sum_groups(const Search *search, const Candidates *near, const Sums *sums, int size) {
    prefetch_rows(search, sums, size);
    if (search->layout->dimensions == 2)
        return near->wraps ? sum_passes(search, near, sums, 2, 1, size)
                           : sum_passes(search, near, sums, 2, 0, size);
    return near->wraps ? sum_passes(search, near, sums, 3, 1, size)
                       : sum_passes(search, near, sums, 3, 0, size);
}

static void sum(const Search *search, const Candidates *near, const Sums *sums) {
    sum_groups(search, near, sums, GROUP);
}

/* The other group's candidates add only zeros, and its shifts change no neighbour's difference. */
static int sum_two(const Search *search, const Candidates *near, const Sums *sums) {
    return (int)FLOAT_LANES >= TWO_GROUPS && sum_groups(search, near, sums, TWO_GROUPS);
}

const SumKernels FC_PER_ISA(sum_kernels) = {sum, sum_two};
