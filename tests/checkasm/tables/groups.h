/* A random group and its candidates, for the checks of pairs.h and sums.h. */
#include <math.h>

#include "checkasm.h"
#include "fastcore/vecmath/_particles/cells.h"

typedef struct {
    Layout layout;
    Sorted points;
    Search search;
    Candidates near;
} Scene;

/* The candidates begin after the group's first point, if `after`. */
static void set_up(Scene *scene, int after) {
    int count = awkward(1, 200), room = count + SPARE, coarse = one_in(2);
    *scene = (Scene){.layout = {.dimensions = between(2, 3), .radius_squared = 1}};
    scene->points = (Sorted){.count = count, .index = INPUT(uint32_t, room)};
    for (int i = 0; i < room; i++) scene->points.index[i] = i < count ? count - 1 - i : 0;
    for (int k = 0; k < scene->layout.dimensions; k++) {
        double *axis = scene->points.axes[k] = INPUT(double, room);
        for (int i = 0; i < count; i++) axis[i] = coarse ? between(0, 5) / 2.0 : (float)uniform(0, 3);
        for (int i = count; i < room; i++) axis[i] = NAN;
        float *rough = scene->points.rough[k] = INPUT(float, room);
        for (int i = 0; i < room; i++) rough[i] = i < count ? (float)(axis[i]) : INFINITY;
        scene->layout.side[k] = one_in(3) ? INFINITY : 3;
    }
    scene->layout.doubt = one_in(4) ? 0 : 0x1p-18f;
    int first = between(0, (count - 1) / GROUP) * GROUP;
    scene->search = (Search){&scene->layout, &scene->points, &scene->points, first, GROUP};
    Candidates *near = &scene->near;
    near->wraps = one_in(2);
    for (int at = after ? first + 1 : 0; at < count && near->count < MOST_RUNS;) {
        int end = between(at + 1, count);
        near->runs[near->count++] = (Run){at, end};
        near->points += end - at;
        at = end + between(0, 9);
    }
}
