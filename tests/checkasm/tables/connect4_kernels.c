#include "checkasm.h"
#include "fastcore/board/_solvers/connect4.h"

enum { INDEX_BITS = 8 };

/* A random board with a table, after random moves that leave few cells empty and make no line. */
static Shared random_game(Cells *own, Cells *other) {
    static const int sizes[][2] = {{6, 7}, {4, 4}, {5, 6}, {8, 5}, {4, 9}};
    const int *size = sizes[between(0, LENGTH(sizes) - 1)];
    Shape shape = shape_of(size[0], size[1]);
    *own = *other = 0;
    for (int tries = 0; tries < 200 && popcount64(shape.board ^ *own ^ *other) > 16; tries++) {
        Cells column = (((Cells)1 << shape.rows) - 1) << between(0, shape.cols - 1) * shape.stride;
        Cells moved = *own | (playable(&shape, shape.board ^ *own ^ *other) & column);
        if (moved == *own || has_line(moved, shape.stride)) continue;
        Cells empty = shape.board ^ moved ^ *other;
        if (!(threats_of(moved, empty, shape.stride) & playable(&shape, empty)) || one_in(8))
            *own = *other, *other = moved;
    }
    Bucket *buckets = memset(OUTPUT(Bucket, 1 << INDEX_BITS), 0, sizeof(Bucket) << INDEX_BITS);
    return (Shared){shape, {buckets, CHECK_BITS + INDEX_BITS, INDEX_BITS}, NULL};
}

static Worker worker;

CHECK(connect4_kernels, begin) {
    Cells own, other;
    Shared shared = random_game(&own, &other);
    int beta = between(-3, 4);
    worker.depth = 0;
    CALL_FOR_RESULT(&shared, &worker, own, other, beta);
}

CHECK(connect4_kernels, resume) {
    Cells own, other;
    Shared shared = random_game(&own, &other);
    int beta = between(-1, 2), nodes = awkward(1, 300);
    memset(&worker, 0, sizeof worker);
    for (; connect4_kernels(0)->begin(&shared, &worker, own, other, beta) != UNDECIDED; beta = 0)
        shared = random_game(&own, &other);
    CALL_FOR_RESULT(&shared, &worker, nodes);
}
