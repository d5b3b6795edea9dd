#include "fastcore/vecmath/_particles/pairs.h"
#include "groups.h"

CHECK(pair_kernels, find) {
    Scene scene;
    int one_set = one_in(2);
    set_up(&scene, one_set);
    Sorted others = scene.points;
    if (!one_set) scene.search.others = &others;
    uint32_t *hits = OUTPUT(uint32_t, scene.near.points + 1);
    ptrdiff_t *count = OUTPUT(ptrdiff_t, 1);
    EACH_CALL *count = kernel(&scene.search, &scene.near, hits);
    slack(hits + *count, (scene.near.points + 1 - *count) * sizeof *hits);
}

CHECK(pair_kernels, tally) {
    int count = awkward(0, 1000);
    const uint32_t *hits = INPUT(uint32_t, count);
    CALL_FOR_RESULT(hits, count);
}

CHECK(pair_kernels, expand) {
    Scene scene;
    set_up(&scene, 0);
    Sorted others = scene.points;
    if (one_in(2)) scene.search.others = &others;
    int count = awkward(0, 700), pairs = 0;
    uint32_t *hits = INPUT(uint32_t, count);
    for (int h = 0, group = scene.search.first; h < count; h++) {
        int ends = group + GROUP < others.count && one_in(9);
        hits[h] = ends ? END_OF_GROUP : between(0, others.count - 1) << GROUP | between(1, 15);
        group += ends * GROUP;
        pairs += __builtin_popcount(hits[h] & 15);
    }
    ptrdiff_t *i = OUTPUT(ptrdiff_t, pairs), *j = OUTPUT(ptrdiff_t, pairs);
    CALL_FOR_RESULT(&scene.search, hits, count, i, j);
}
