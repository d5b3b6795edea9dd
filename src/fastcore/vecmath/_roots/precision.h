/* All the loops for one precision. kernels.c defines the macros, and this uses them up. */

static_assert(sizeof(word) == sizeof(real), "a word holds the bits of a real");

FC_INLINE word NAME(to_bits)(real x) {
    word bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

FC_INLINE real NAME(from_bits)(word bits) {
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* `condition ? a : b` through a mask: compilers keep a branch around floating-point work. */
FC_INLINE real NAME(choose)(int condition, real a, real b) {
    word mask = (word)0 - (word)condition;
    return NAME(from_bits)((NAME(to_bits)(a) & mask) | (NAME(to_bits)(b) & ~mask));
}

#include "fastcore/vecmath/_roots/rsqrt.h"

#include "fastcore/vecmath/_roots/normalize.h"

#undef real
#undef word
#undef NAME
#undef SQRT
#undef SMALLEST_NORMAL
#undef INFINITE
#undef SUBNORMAL_ROOT_SCALE
#undef SMALLEST_SAFE_SUM
#undef MAGICS
#undef APPROXIMATE_RUN
#undef UNIT_RUN
#undef ESTIMATE
