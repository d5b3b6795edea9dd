/* The larger and the smaller of two doubles, in one instruction. Only `a` may be NaN, and then the
 * result is `b`. On x86-64, fmax is a library call; on ARM, a comparison takes two instructions. */
#ifndef FASTCORE_VECMATH_EXTREMES_H
#define FASTCORE_VECMATH_EXTREMES_H

#include <math.h>

#ifdef __aarch64__
static inline double larger(double a, double b) { return fmax(a, b); }
static inline double smaller(double a, double b) { return fmin(a, b); }
#else
static inline double larger(double a, double b) { return a > b ? a : b; }
static inline double smaller(double a, double b) { return a < b ? a : b; }
#endif

#endif
