/* Instantiates strip.h for float32 and float64. */
#include "fastcore/vecmath/_field/pull.h"

#include "fastcore/runtime/_simd/doubles.h"
#include "fastcore/runtime/_simd/floats.h"
#include "fastcore/vecmath/_particles/unrolled.h"

/* What a loop has compiled in. Its root is EXACT, HARDWARE, or QUAKE for any magic constant. */
typedef struct {
    int dimensions, mutual, guarded;
    Method root;
    int is_potential;
} Variant;

#define real float
#define Reals Floats
#define NAME(name) name##32
#define OP(name) name##_floats
#define SPLAT splat_float
#define GAIN 0x1p65f /* 2 to the GAIN32 */
#define MAGIC(method) ((const uint32_t[])MAGICS32)[method]
#define MINUS_HALF_BITS minus_half_bits
#ifdef FC_NATIVE_ESTIMATE
#define ESTIMATE estimate_rsqrt
#endif
#include "fastcore/vecmath/_field/strip.h"

#define real double
#define Reals Doubles
#define NAME(name) name##64
#define OP(name) name##_doubles
#define SPLAT splat_double
#define GAIN 0x1p513 /* 2 to the GAIN64 */
#define MAGIC(method) ((const uint64_t[])MAGICS64)[method]
#define MINUS_HALF_BITS minus_half_bits64
#ifdef FC_NATIVE_ESTIMATE64
FC_INLINE Doubles estimate_of_doubles(Doubles x) {
    double lanes[DOUBLE_LANES];
    store_doubles(lanes, x);
    estimate_rsqrt64(lanes, lanes);
    return load_doubles(lanes);
}
#define ESTIMATE estimate_of_doubles
#endif
#include "fastcore/vecmath/_field/strip.h"

const PullKernels FC_PER_ISA(pull_kernels) = {pull32, pull64};
