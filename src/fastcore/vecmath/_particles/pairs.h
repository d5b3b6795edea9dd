/* The inner loops of pairs_within.
 *
 * A hit is a candidate's number, above a bit for each lane of the group that it is near. A list of
 * hits has those of one group after another, each closed by END_OF_GROUP. */
#ifndef FASTCORE_VECMATH_PAIRS_H
#define FASTCORE_VECMATH_PAIRS_H

#include "fastcore/vecmath/_particles/cells.h"

enum { END_OF_GROUP = 0 };

typedef struct {
    /* Writes the group's list, and returns its length. `hits` has room for the candidates and one
     * more. Within one set, the candidates must begin after the group's first point. */
    ptrdiff_t (*find)(const Search *search, const Candidates *near, uint32_t *hits);
    /* The pairs in a list, which must be fewer than 2^32. */
    ptrdiff_t (*tally)(const uint32_t *hits, ptrdiff_t count);
    /* Writes the pairs of a list that begins at the search's group, by the caller's indices, and
     * returns their count. Within one set, i is below j. */
    ptrdiff_t (*expand)(const Search *search, const uint32_t *hits, ptrdiff_t count, ptrdiff_t *i,
                        ptrdiff_t *j);
} PairKernels;

FC_DECLARE_KERNELS(PairKernels, pair_kernels)

#endif
