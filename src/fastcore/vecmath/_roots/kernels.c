/* Instantiates rsqrt.h and normalize.h for float32 and float64. The loops are plain C, shaped so
 * that compilers vectorise them, apart from the processor's own estimate and runs.h. */
#include "fastcore/vecmath/_roots/kernels.h"

#include <math.h>
#include <string.h>

#include "fastcore/runtime/_simd/floats.h"

/* Elements or vectors that are checked for unusual values together. */
enum { BLOCK = 128 };

#define real float
#define word uint32_t
#define NAME(name) name##32
#define SQRT sqrtf
#define SMALLEST_NORMAL 0x00800000u
#define INFINITE 0x7F800000u
#define SUBNORMAL_ROOT_SCALE 0x1p12f
#define SMALLEST_SAFE_SUM 0x1p-100f
#define MAGICS MAGICS32
#include "fastcore/vecmath/_roots/runs.h"
#define APPROXIMATE_RUN approximate_run
#define UNIT_RUN unit_run
#ifdef FC_NATIVE_ESTIMATE
#define ESTIMATE(in, out) store_floats(out, estimate_rsqrt(load_floats(in)))
#endif
#include "fastcore/vecmath/_roots/precision.h"

#define real double
#define word uint64_t
#define NAME(name) name##64
#define SQRT sqrt
#define SMALLEST_NORMAL 0x0010000000000000u
#define INFINITE 0x7FF0000000000000u
#define SUBNORMAL_ROOT_SCALE 0x1p27
#define SMALLEST_SAFE_SUM 0x1p-900
#define MAGICS MAGICS64
#ifdef FC_NATIVE_ESTIMATE64
#define ESTIMATE estimate_rsqrt64
#endif
#include "fastcore/vecmath/_roots/precision.h"

FC_INLINE double worst_error_after(int steps, uint32_t magic, uint32_t first, uint32_t count) {
    /* Magnitudes order as their bits do, with NaN on top, and an integer maximum vectorises. */
    int64_t worst = 0;
    for (uint32_t i = 0; i < count; i++) {
        float x = from_bits32(first + i);
        float y = refine32(x, estimate32(x, magic), QUAKE, steps);
        int64_t error = (int64_t)to_bits64(fabs(y * sqrt(x) - 1));
        worst = error > worst ? error : worst;
    }
    return isnan(from_bits64(worst)) ? INFINITY : from_bits64(worst);
}

static double worst_error(uint32_t magic, int steps, uint32_t first, uint32_t count) {
    switch (steps) {
    case 0: return worst_error_after(0, magic, first, count);
    case 1: return worst_error_after(1, magic, first, count);
    case 2: return worst_error_after(2, magic, first, count);
    default: return worst_error_after(3, magic, first, count);
    }
}

const VecmathKernels FC_PER_ISA(vecmath_kernels) = {
    rsqrt32, rsqrt64, normalize32, normalize64, worst_error,
};
