/* The inner loops of rsqrt and normalize. In each, `out` may be `in`, or must not overlap it. */
#ifndef FASTCORE_VECMATH_KERNELS_H
#define FASTCORE_VECMATH_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#include "fastcore/runtime/_simd/dispatch.h"

typedef enum { QUAKE, LOMONT, TUNED, HARDWARE, EXACT } Method;

/* The constants of QUAKE, LOMONT and TUNED. */
#define MAGICS32 {0x5F3759DFu, 0x5F375A86u, 0x5F1FFFF9u}
/* The second constant is Robertson's optimum. The others are the float32 ones, with the same
 * fraction and the wider exponent's bias. */
#define MAGICS64 {0x5FE6EB3BE0000000u, 0x5FE6EB50C7B537A9u, 0x5FE3FFFF20000000u}

/* Kadlec's coefficients for the first step of TUNED. */
#define TUNED_GAIN 0.703952253
#define TUNED_OFFSET 2.38924456

typedef struct {
    Method method;
    int steps;
} Recipe;

typedef struct {
    void (*rsqrt32)(const float *in, float *out, size_t count, Recipe recipe);
    void (*rsqrt64)(const double *in, double *out, size_t count, Recipe recipe);
    void (*normalize32)(const float *in, float *out, size_t count, size_t width, Recipe recipe);
    void (*normalize64)(const double *in, double *out, size_t count, size_t width, Recipe recipe);
    /* The largest relative error over `count` floats, from the one whose bits are `first`. */
    double (*worst_error)(uint32_t magic, int steps, uint32_t first, uint32_t count);
} VecmathKernels;

FC_DECLARE_KERNELS(VecmathKernels, vecmath_kernels)

#endif
