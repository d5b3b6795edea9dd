#include "checkasm.h"
#include "fastcore/vecmath/_boxes/overlaps.h"

/* Whole numbers, so that edges are often shared. */
static Choice random_choice(int count, int axes) {
    double *edges = INPUT(double, 2 * axes * count);
    uint32_t *chosen = INPUT(uint32_t, count);
    for (int i = 0; i < count; i++) {
        double *box = edges + 2 * axes * i;
        for (int k = 0; k < axes; k++)
            box[k] = between(0, 20), box[axes + k] = box[k] + between(1, 6);
        chosen[i] = between(0, count - 1);
    }
    return (Choice){edges, chosen, count};
}

CHECK(overlap_kernels, meet) {
    const int axes = between(2, 3);
    const double corner[3] = {between(0, 9), between(0, 9), between(0, 9)};
    Choice columns = random_choice(awkward(1, BLOCK), axes);
    Choice rows = one_in(3) ? columns : random_choice(awkward(1, 200), axes);
    Hit *hits = OUTPUT(Hit, rows.count);
    CALL_FOR_RESULT(&rows, &columns, axes, corner, hits);
}
