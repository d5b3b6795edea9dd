/* Loops that are written out by the preprocessor. GCC unrolls nested loops too late to keep their
 * arrays of vectors in registers. */
#ifndef FASTCORE_VECMATH_UNROLLED_H
#define FASTCORE_VECMATH_UNROLLED_H

/* Runs the statements with `i` from 0 to below `count`, which is at most 4. */
#define FOR_EACH(i, count, ...)                       \
    do {                                              \
        if (0 < (count)) { enum { i = 0 }; __VA_ARGS__; } \
        if (1 < (count)) { enum { i = 1 }; __VA_ARGS__; } \
        if (2 < (count)) { enum { i = 2 }; __VA_ARGS__; } \
        if (3 < (count)) { enum { i = 3 }; __VA_ARGS__; } \
    } while (0)

/* The same for the axes, of which a variable `axes` says that there are 1, 2 or 3. */
#define EACH_AXIS(...)                                \
    do {                                              \
        { enum { k = 0 }; __VA_ARGS__; }              \
        if (axes >= 2) { enum { k = 1 }; __VA_ARGS__; } \
        if (axes == 3) { enum { k = 2 }; __VA_ARGS__; } \
    } while (0)

#endif
