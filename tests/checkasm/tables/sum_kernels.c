#include "fastcore/vecmath/_particles/sums.h"
#include "groups.h"

enum { FLOAT64, FLOAT32, NARROW };

static Sums random_sums(const Scene *scene, int kind) {
    size_t count = scene->points.count, columns = between(0, 9), axes = scene->layout.dimensions;
    size_t size = kind ? sizeof(float) : sizeof(double);
    void *values = guarded(count * columns * size, size, 0);
    for (size_t i = 0; i < count * columns; i++) {
        if (kind) ((float *)values)[i] = (float)uniform(-1, 1);
        else ((double *)values)[i] = uniform(-1, 1);
    }
    Sums sums = {.values = values, .columns = columns, .single = kind != FLOAT64};
    sums.narrow = kind == NARROW;
    sums.count = OUTPUT(ptrdiff_t, count);
    sums.offset = guarded(count * axes * size, size, 1);
    sums.push = guarded(count * axes * size, size, 1);
    sums.totals = guarded(count * columns * size, size, 1);
    return sums;
}

CHECK(sum_kernels, sum) {
    Scene scene;
    set_up(&scene, 0);
    Sums sums = random_sums(&scene, VARIANT("float64", "float32", "narrow"));
    CALL(&scene.search, &scene.near, &sums);
}

/* Cuts the scene in half, and puts the halves either side of a seam. */
static void straddle_seams(Scene *scene) {
    for (int k = 0; k < scene->layout.dimensions; k++) {
        scene->layout.side[k] = 6, scene->layout.reach[k] = 1.00001;
        for (int i = 0; i < scene->points.count; i++) {
            float x = scene->points.rough[k][i];
            scene->points.axes[k][i] = scene->points.rough[k][i] = x < 1.5f ? x : x + 3;
        }
    }
}

/* Where it declines, as the baseline always does, the groups are summed one at a time. */
CHECK(sum_kernels, sum_two) {
    Scene scene;
    set_up(&scene, 0);
    if (scene.near.wraps) straddle_seams(&scene);
    Sums sums = random_sums(&scene, NARROW);
    Search both = scene.search, second = scene.search;
    both.size = 2 * GROUP, second.first += GROUP;
    EACH_CALL if (!kernel(&both, &scene.near, &sums)) {
        sum_kernels(0)->sum(&scene.search, &scene.near, &sums);
        if (second.first < scene.points.count) sum_kernels(0)->sum(&second, &scene.near, &sums);
    }
}
