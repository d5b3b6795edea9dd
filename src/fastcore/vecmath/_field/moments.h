/* Cartesian Taylor series in three variables, and the multipole moments of a cell of sources.
 *
 * Lengths are in units of a cell's radius and strengths in units of its total, so that no power of
 * them leaves the range of a float. */
#ifndef FASTCORE_VECMATH_MOMENTS_H
#define FASTCORE_VECMATH_MOMENTS_H

#include <stdint.h>

#include "fastcore/runtime/_native/hints.h"

enum {
    LEAF = 16, /* The most bodies in a cell that is not split, unless they all coincide. */
    ORDER = 4,
    TERMS = 35,   /* Those of degree up to ORDER. */
    MOMENTS = 20, /* Those of degree below ORDER. */
};

/* The place of the term in x^a y^b z^c. The remainder keeps code that never runs within bounds. */
#define TERM(a, b, c)                                                                \
    ((unsigned)(((a) + (b) + (c)) * ((a) + (b) + (c) + 1) * ((a) + (b) + (c) + 2) / 6 + \
                ((b) + (c)) * ((b) + (c) + 1) / 2 + (c)) % TERMS)

/* Runs the statements for the exponents a, b and c of each term, up to the degree `most`. They are
 * constants, so the compiler works out every index and drops every branch. */
#define EACH_TERM(a, b, c, most, ...)                                                 \
    do {                                                                              \
        ONE_TERM(a, b, c, 0, 0, 0, most, __VA_ARGS__)                                 \
        ROW1(a, b, c, 1, most, __VA_ARGS__) ROW2(a, b, c, 0, most, __VA_ARGS__)       \
        ROW1(a, b, c, 2, most, __VA_ARGS__) ROW2(a, b, c, 1, most, __VA_ARGS__)       \
        ROW3(a, b, c, 0, most, __VA_ARGS__) ROW1(a, b, c, 3, most, __VA_ARGS__)       \
        ROW2(a, b, c, 2, most, __VA_ARGS__) ROW3(a, b, c, 1, most, __VA_ARGS__)       \
        ROW4(a, b, c, 0, most, __VA_ARGS__) ROW1(a, b, c, 4, most, __VA_ARGS__)       \
        ROW2(a, b, c, 3, most, __VA_ARGS__) ROW3(a, b, c, 2, most, __VA_ARGS__)       \
        ROW4(a, b, c, 1, most, __VA_ARGS__) ROW5(a, b, c, 0, most, __VA_ARGS__)       \
    } while (0)
/* ROWn has the n terms in which a is x, and b and c add up to n - 1. */
#define ROW1(a, b, c, x, ...) ONE_TERM(a, b, c, x, 0, 0, __VA_ARGS__)
#define ROW2(a, b, c, x, ...) \
    ONE_TERM(a, b, c, x, 1, 0, __VA_ARGS__) ONE_TERM(a, b, c, x, 0, 1, __VA_ARGS__)
#define ROW3(a, b, c, x, ...)                                                       \
    ONE_TERM(a, b, c, x, 2, 0, __VA_ARGS__) ONE_TERM(a, b, c, x, 1, 1, __VA_ARGS__) \
    ONE_TERM(a, b, c, x, 0, 2, __VA_ARGS__)
#define ROW4(a, b, c, x, ...)                                                       \
    ONE_TERM(a, b, c, x, 3, 0, __VA_ARGS__) ONE_TERM(a, b, c, x, 2, 1, __VA_ARGS__) \
    ONE_TERM(a, b, c, x, 1, 2, __VA_ARGS__) ONE_TERM(a, b, c, x, 0, 3, __VA_ARGS__)
#define ROW5(a, b, c, x, ...)                                                       \
    ONE_TERM(a, b, c, x, 4, 0, __VA_ARGS__) ONE_TERM(a, b, c, x, 3, 1, __VA_ARGS__) \
    ONE_TERM(a, b, c, x, 2, 2, __VA_ARGS__) ONE_TERM(a, b, c, x, 1, 3, __VA_ARGS__) \
    ONE_TERM(a, b, c, x, 0, 4, __VA_ARGS__)
#define ONE_TERM(a, b, c, x, y, z, most, ...) \
    if (x + y + z <= (most)) { enum { a = x, b = y, c = z }; __VA_ARGS__; }

/* A term follows from one that is lower along this axis, in which its exponent is POWER. */
#define AXIS(a, b, c) ((a) > 0 ? 0 : (b) > 0 ? 1 : 2)
#define POWER(a, b, c) ((a) > 0 ? (int)(a) : (b) > 0 ? (int)(b) : (c) > 0 ? (int)(c) : 1)
#define LOWER(a, b, c, by)                                                      \
    TERM((a) - (by) * (AXIS(a, b, c) == 0), (b) - (by) * (AXIS(a, b, c) == 1), \
         (c) - (by) * (AXIS(a, b, c) == 2))

/* A cell as the targets see it. All its strengths have one sign. */
typedef struct {
    double centre[3]; /* The centre of mass, rounded to the bodies' type. */
    double radius;    /* No body is farther from the centre. It is 0 only if all coincide. */
    double strength;
    double spread; /* The mean of the squared distances from the centre, weighted by strength. */
    double slack;  /* The length of `rest`. */
    uint32_t child, first, count; /* The second child follows the first. A leaf has 0. */
    int is_round;                 /* Whether the bodies fill a volume, and not a sheet or a line. */
    double rest[3];               /* From `centre` to the true centre of mass. */
    float moments[MOMENTS];       /* The weighted means of `powers_of` the way to that centre. */
} Source;

/* scale * x^a y^b z^c / (a! b! c!), for each term up to the degree `most`. */
FC_INLINE void powers_of(const double x[3], double scale, int most, double powers[TERMS]) {
    EACH_TERM(a, b, c, most,
              powers[TERM(a, b, c)] =
                  a + b + c == 0
                      ? scale
                      : powers[LOWER(a, b, c, 1)] * (x[AXIS(a, b, c)] * (1.0 / POWER(a, b, c))));
}

/* Adds a body that has this share of a cell's strength. `way` leads from it to the centre. */
FC_INLINE void add_body(double moments[TERMS], const double way[3], double share) {
    double powers[TERMS];
    powers_of(way, share, ORDER - 1, powers);
    EACH_TERM(a, b, c, ORDER - 1, moments[TERM(a, b, c)] += powers[TERM(a, b, c)]);
}

/* The same for a child, whose radius is `ratio` of the cell's. */
static inline void add_child(double moments[TERMS], const double way[3], double share,
                             const float *own, double ratio) {
    const double scales[ORDER + 1] = {1, ratio, ratio * ratio, ratio * ratio * ratio};
    double powers[TERMS];
    powers_of(way, share, ORDER - 1, powers);
    EACH_TERM(a, b, c, ORDER - 1, if (a + b + c != 1) {
        const double moment = own[TERM(a, b, c)] * scales[a + b + c];
        EACH_TERM(i, j, k, ORDER - 1 - a - b - c,
                  moments[TERM(a + i, b + j, c + k)] += moment * powers[TERM(i, j, k)]);
    });
}

static inline void set_moments(Source *cell, const double moments[TERMS]) {
    const double xx = 2 * moments[TERM(2, 0, 0)], yz = moments[TERM(0, 1, 1)];
    const double yy = 2 * moments[TERM(0, 2, 0)], xz = moments[TERM(1, 0, 1)];
    const double zz = 2 * moments[TERM(0, 0, 2)], xy = moments[TERM(1, 1, 0)];
    const double trace = xx + yy + zz;
    const double determinant =
        xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    cell->is_round = determinant > trace * trace * trace / 1000; /* A ball has 1/27. */
    for (int n = 0; n < MOMENTS; n++) cell->moments[n] = (float)moments[n];
    cell->spread = trace * cell->radius * cell->radius;
}

#endif
