#include "checkasm.h"
#include "fastcore/vecmath/_field/pull.h"

static void fill(void *items, int count, int single, int coarse) {
    for (int i = 0; i < count; i++) {
        double x = coarse ? between(1, 3) : uniform(-4, 4); /* Coarse bodies often coincide. */
        if (single) ((float *)items)[i] = (float)x;
        else ((double *)items)[i] = x;
    }
}

static void *lines(int count, int single, int coarse, int is_output) {
    size_t size = single ? sizeof(float) : sizeof(double);
    void *items = guarded(size * count, size, is_output);
    fill(items, count, single, coarse);
    return items;
}

static Strip random_strip(int single) {
    static const Method methods[] = {EXACT, QUAKE, LOMONT, TUNED};
    Strip strip = {.recipe.method = methods[VARIANT("exact", "quake", "lomont", "tuned")]};
    int coarse = one_in(3), axes = strip.dimensions = between(2, 3);
    strip.components = strip.recipe.method == EXACT && one_in(2) ? 1 : axes;
    strip.recipe.steps = between(0, 3);
    strip.row_stride = strip.row_count = round_up(awkward(1, 24), BODY_PADDING);
    strip.column_count = round_up(awkward(1, 1200), BODY_PADDING);
    strip.column_stride = strip.reaction_stride = strip.column_count + between(0, 3);
    strip.guarded = one_in(2);
    strip.softening_squared = strip.guarded ? 0 : 1.5;
    strip.rows = lines((axes + 1) * strip.row_stride, single, coarse, 0);
    strip.columns = lines((axes + 1) * strip.column_stride + 2 * BODY_PADDING, single, coarse, 0);
    strip.field = lines(axes * strip.row_count, 0, 0, 1);
    if (one_in(2)) strip.reaction = lines(axes * strip.reaction_stride, single, 0, 1);
    return strip;
}

CHECK(pull_kernels, pull32) {
    Strip strip = random_strip(1);
    CALL(&strip);
}

CHECK(pull_kernels, pull64) {
    Strip strip = random_strip(0);
    CALL(&strip);
}
