/* Distances by the rule, in float64, for pairs.c and sums.c.
 *
 * Each lane holds a point of the group, and the candidates pass by one at a time. A point thus
 * meets its neighbours in the same order at any width of vector, and no loop has a ragged end. */
#ifndef FASTCORE_VECMATH_RULER_H
#define FASTCORE_VECMATH_RULER_H

#include "fastcore/runtime/_simd/doubles.h"
#include "fastcore/vecmath/_particles/cells.h"
#include "fastcore/vecmath/_particles/unrolled.h"

/* A group's vectors of doubles. */
enum { PARTS = GROUP / DOUBLE_LANES };

/* Gives `j` each candidate in turn. */
#define EACH_CANDIDATE(near)                                                          \
    for (const Run *run = (near)->runs, *last = run + (near)->count; run < last; run++) \
        for (size_t j = run->first, end = run->end; j < end; j++)

/* What every part of a group measures with. */
typedef struct {
    Doubles side[3], half[3], minus_half[3], limit;
    const double *others[3];
} Ruler;

FC_INLINE Ruler ruler_of(const Search *search, int axes) {
    Ruler ruler = {.limit = splat_double(search->layout->radius_squared)};
    EACH_AXIS(double side = search->layout->side[k];
              ruler.side[k] = splat_double(side);
              ruler.half[k] = splat_double(side / 2);
              ruler.minus_half[k] = splat_double(-side / 2);
              ruler.others[k] = search->others->axes[k]);
    return ruler;
}

FC_INLINE void load_part_of(const Search *search, int part, Doubles own[3], int axes) {
    EACH_AXIS(own[k] = load_doubles(search->points->axes[k] + search->first + part * DOUBLE_LANES));
}

FC_INLINE Doubles nearest_image(const Ruler *ruler, int k, Doubles d) {
    Doubles down = and_doubles(below_doubles(ruler->half[k], d), ruler->side[k]);
    Doubles up = and_doubles(below_doubles(d, ruler->minus_half[k]), ruler->side[k]);
    return add_doubles(sub_doubles(d, down), up);
}

/* The same but for its sign, in four operations and not six. Setting the sign bit gives -|d|. */
FC_INLINE Doubles nearest_gap(const Ruler *ruler, int k, Doubles d) {
    Doubles gap = or_doubles(d, splat_double(-0.0));
    return add_doubles(gap, and_doubles(below_doubles(gap, ruler->minus_half[k]), ruler->side[k]));
}

/* The squared distances from `own` to candidate j, by the rule. `d` gets the differences, whose
 * signs are right only `with_signs`. */
FC_INLINE Doubles measure(const Ruler *ruler, const Doubles own[3], size_t j, Doubles d[3],
                          int axes, int wraps, int with_signs) {
    EACH_AXIS(d[k] = sub_doubles(splat_double(ruler->others[k][j]), own[k]));
    if (wraps)
        EACH_AXIS(d[k] = with_signs ? nearest_image(ruler, k, d[k]) : nearest_gap(ruler, k, d[k]));
    Doubles square = add_doubles(mul_doubles(d[0], d[0]), mul_doubles(d[1], d[1]));
    return axes == 3 ? add_doubles(square, mul_doubles(d[2], d[2])) : square;
}

#endif
