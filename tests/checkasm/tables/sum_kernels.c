#include "fastcore/vecmath/_particles/sums.h"
#include "groups.h"

CHECK(sum_kernels, sum) {
    Scene scene;
    set_up(&scene, 0);
    size_t count = scene.points.count, columns = between(0, 9), axes = scene.layout.dimensions;
    int kind = VARIANT("float64", "float32", "narrow");
    size_t size = kind ? sizeof(float) : sizeof(double);
    void *values = guarded(count * columns * size, size, 0);
    for (size_t i = 0; i < count * columns; i++) {
        if (kind) ((float *)values)[i] = (float)uniform(-1, 1);
        else ((double *)values)[i] = uniform(-1, 1);
    }
    Sums sums = {.values = values, .columns = columns, .single = kind > 0, .narrow = kind == 2};
    sums.count = OUTPUT(ptrdiff_t, count);
    sums.offset = guarded(count * axes * size, size, 1);
    sums.push = guarded(count * axes * size, size, 1);
    sums.totals = guarded(count * columns * size, size, 1);
    CALL(&scene.search, &scene.near, &sums);
}
