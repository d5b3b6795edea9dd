#include "checkasm.h"
#include "fastcore/vecmath/_field/walk.h"

static Local *random_local(Local *local) {
    for (int k = 0; k < 3; k++) local->centre[k] = uniform(-1, 1);
    for (int n = 0; n < TERMS; n++) local->terms[n] = uniform(-1, 1);
    local->radius = uniform(0.5, 2), local->is_field = one_in(2);
    return local;
}

CHECK(walk_kernels, add_cells) {
    const int count = awkward(1, MOST_CELLS);
    const double softening_squared = between(0, 1);
    Local *local = random_local(OUTPUT(Local, 1));
    Source *cells = INPUT(Source, count);
    uint32_t *chosen = INPUT(uint32_t, count);
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) cells[i].centre[k] = uniform(3, 9), cells[i].rest[k] = 1e-7;
        for (int n = 0; n < MOMENTS; n++) cells[i].moments[n] = (float)uniform(-0.1, 0.1);
        cells[i].radius = uniform(0, 2), cells[i].strength = uniform(-9, 9);
        chosen[i] = between(0, count - 1);
    }
    CALL_FOR_RESULT(local, cells, chosen, count, softening_squared);
}

CHECK(walk_kernels, hand_down) {
    Local *parent = random_local(INPUT(Local, 1)), *child = random_local(OUTPUT(Local, 1));
    CALL(parent, child);
}

CHECK(walk_kernels, evaluate) {
    const int count = between(1, LEAF);
    Local *local = random_local(INPUT(Local, 1));
    double *places = INPUT(double, 3 * LEAF), *out = OUTPUT(double, 3 * LEAF);
    for (int i = 0; i < 3 * LEAF; i++) places[i] = uniform(-1, 1);
    CALL(local, places, count, out);
    for (int k = 0; k < 3; k++) slack(out + k * LEAF + count, (LEAF - count) * sizeof(double));
}
