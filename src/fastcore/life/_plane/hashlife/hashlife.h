/* HashLife's base case. */
#ifndef FASTCORE_LIFE_LEAF_H
#define FASTCORE_LIFE_LEAF_H

#include "fastcore/life/_rules/native.h"
#include "fastcore/runtime/_simd/dispatch.h"

typedef struct {
    /* The middle 16×16 cells of four leaves, 0 to 8 generations on. The two laws take turns. */
    void (*advance)(const Law *laws, const uint16_t **quarters, int generations, uint16_t *middle);
} LeafKernels;

FC_DECLARE_KERNELS(LeafKernels, leaf_kernels)

#endif
