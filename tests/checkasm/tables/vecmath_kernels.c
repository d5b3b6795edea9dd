#include "checkasm.h"
#include "fastcore/vecmath/_roots/kernels.h"

#include <math.h>

#define METHODS VARIANT("quake", "lomont", "tuned", "hardware", "exact")

/* Each processor has its own estimate, so HARDWARE is held to 1% of the true value instead. */
static int is_close(double found, double exact) {
    return found == exact || fabs(found - exact) <= 0.01 * fabs(exact) + 0x1p-140 ||
           (isnan(found) && isnan(exact));
}

#define CHECK_PRECISION(real, bits)                                                            \
    /* Ordinary numbers. In half of the cases, a few are zero, infinite or any bits at all. */ \
    static real *numbers##bits(int count, double least) {                                      \
        const real unusual[] = {0, -0.0, INFINITY, NAN, bits == 32 ? 0x1p-140 : 0x1p-1060};    \
        real *values = INPUT(real, count);                                                     \
        for (int i = 0, mixed = one_in(2); i < count; i++) {                                   \
            if (!mixed || !one_in(100)) values[i] = uniform(least, 1000);                      \
            else if (one_in(2)) values[i] = unusual[between(0, LENGTH(unusual) - 1)];          \
        }                                                                                      \
        return values;                                                                         \
    }                                                                                          \
                                                                                               \
    /* Clears what may differ: HARDWARE's results, and the bits of a NaN. */                   \
    static void settle##bits(real *out, const real *exact, int count, Recipe recipe) {         \
        for (int i = 0; i < count; i++) {                                                      \
            if (recipe.method == HARDWARE) EXPECT(is_close(out[i], exact[i]));                 \
            out[i] = recipe.method == HARDWARE ? 0 : isnan(out[i]) ? NAN : out[i];             \
        }                                                                                      \
    }                                                                                          \
                                                                                               \
    CHECK(vecmath_kernels, rsqrt##bits) {                                                      \
        Recipe recipe = {METHODS, between(0, 3)};                                              \
        int count = awkward(0, 1000);                                                          \
        real *in = numbers##bits(count, 0), *out = OUTPUT(real, count), exact[1000];           \
        vecmath_kernels(0)->rsqrt##bits(in, exact, count, (Recipe){EXACT});                    \
        if (one_in(4)) in = memcpy(out, in, count * sizeof(real));                             \
        CALL(in, out, count, recipe);                                                          \
        settle##bits(out, exact, count, recipe);                                               \
    }                                                                                          \
                                                                                               \
    CHECK(vecmath_kernels, normalize##bits) {                                                  \
        Recipe recipe = {METHODS, between(0, 3)};                                              \
        int width = one_in(4) ? awkward(1, 600) : between(2, 4);                               \
        int count = awkward(0, 1200 / width), size = count * width;                            \
        real *in = numbers##bits(size, -1000), *out = OUTPUT(real, size), exact[1200];         \
        vecmath_kernels(0)->normalize##bits(in, exact, count, width, (Recipe){EXACT});         \
        if (one_in(4)) in = memcpy(out, in, size * sizeof(real));                              \
        CALL(in, out, count, width, recipe);                                                   \
        settle##bits(out, exact, size, recipe);                                                \
    }

CHECK_PRECISION(float, 32)
CHECK_PRECISION(double, 64)

CHECK(vecmath_kernels, worst_error) {
    uint32_t magic = one_in(8) ? (uint32_t)random_bits() : 0x5F000000 + between(0, 0x7FFFFF);
    int steps = between(0, 3), first = between(0x00800000, 0x7F000000), count = awkward(0, 500);
    CALL_FOR_RESULT(magic, steps, first, count);
}
