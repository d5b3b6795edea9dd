/* The larger and the smaller of two doubles, and a float held between 0 and `top`, in one
 * instruction for each bound. Only `a` may be NaN, and then the result is `b`, or 0. On x86-64,
 * fmax is a library call; on ARM, a comparison takes two instructions. */
#ifndef FASTCORE_VECMATH_EXTREMES_H
#define FASTCORE_VECMATH_EXTREMES_H

#include <math.h>

#ifdef __aarch64__
static inline double larger(double a, double b) { return fmax(a, b); }
static inline double smaller(double a, double b) { return fmin(a, b); }
static inline float clamped(float a, float top) { return fminf(fmaxf(a, 0), top); }
#else
static inline double larger(double a, double b) { return a > b ? a : b; }
static inline double smaller(double a, double b) { return a < b ? a : b; }
static inline float clamped(float a, float top) {
    a = a > 0 ? a : 0;
    return a < top ? a : top;
}
#endif

#endif
