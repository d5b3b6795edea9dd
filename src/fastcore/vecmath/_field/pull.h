/* The inner loop of the direct sum: what some bodies, the rows, feel from others, the columns. */
#ifndef FASTCORE_VECMATH_PULL_H
#define FASTCORE_VECMATH_PULL_H

#include "fastcore/vecmath/_roots/kernels.h"

enum {
    /* Counts of columns are multiples of this. Counts of rows are even. */
    BODY_PADDING = 8,
    /* The most terms that are added in the bodies' own precision, which keeps float32 within 1e-5.
     * A strip may have no more rows than this. */
    MOST_TERMS = 128,
    /* A potential comes out multiplied by 2 to this power, in float32 and in float64. It then
     * overflows wherever a squared distance is subnormal, and so has lost digits. */
    GAIN32 = 65,
    GAIN64 = 513,
};

/* The bodies' arrays hold floats or doubles: a line for each axis, and then one of strengths. No
 * coordinate is -0. A kernel may read 2 * BODY_PADDING items past the last column. */
typedef struct {
    const void *rows, *columns;
    ptrdiff_t row_stride, column_stride; /* The items from one line to the next. */
    int row_count, column_count, dimensions;
    int components; /* Of a result: `dimensions` for the field, or 1 for the exact potential. */
    double softening_squared;
    int guarded; /* Whether the softening is too small to keep a distance of 0 harmless. */
    Recipe recipe;
    /* The field at each row is added to this, which has a row's components side by side. */
    double *field;
    /* Unless NULL, the field that the rows make at each column is added to this. It has a line for
     * each component, in the bodies' precision. */
    void *reaction;
    ptrdiff_t reaction_stride;
} Strip;

typedef struct {
    void (*pull32)(const Strip *strip);
    void (*pull64)(const Strip *strip);
} PullKernels;

FC_DECLARE_KERNELS(PullKernels, pull_kernels)

#endif
