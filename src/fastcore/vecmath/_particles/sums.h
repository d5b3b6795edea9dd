/* The inner loop of neighbours. */
#ifndef FASTCORE_VECMATH_SUMS_H
#define FASTCORE_VECMATH_SUMS_H

#include "fastcore/vecmath/_particles/cells.h"

/* `values` has a row for each sorted point, and the results have one for each of the caller's. All
 * but `count` hold floats if `single`, and otherwise doubles. */
typedef struct {
    const void *values;
    ptrdiff_t columns;
    int single;
    /* Whether the sums may be worked in float32. If so, `single` is set, and the rough coordinates
     * are the true ones. Those that are not 0, and the radius, lie from 2^-39 to 2^60 in size. */
    int narrow;
    ptrdiff_t *count;
    void *offset, *push, *totals;
} Sums;

typedef struct {
    /* Writes the group's rows of `sums`, within one set. */
    void (*sum)(const Search *search, const Candidates *near, const Sums *sums);
    /* The same for two groups, if `narrow` is set. Each gets the bits that `sum` would give it, or
     * else this returns 0, and both must be done by `sum`. */
    int (*sum_two)(const Search *search, const Candidates *near, const Sums *sums);
} SumKernels;

/* Whether a vector holds two groups of floats, without which `sum_two` gains nothing. */
static inline int holds_two_groups(int isa) {
#ifdef FC_X86_64
    return isa > 0;
#else
    return (void)isa, 0;
#endif
}

FC_DECLARE_KERNELS(SumKernels, sum_kernels)

#endif
