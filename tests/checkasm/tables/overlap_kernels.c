#include <math.h>

#include "checkasm.h"
#include "fastcore/vecmath/_boxes/overlaps.h"

/* Whole numbers, so that edges are often shared. */
static Choice random_choice(int count, int axes) {
    double *edges = INPUT(double, 2 * axes * count + 2);
    uint32_t *members = INPUT(uint32_t, count);
    for (int i = 0; i < count; i++) {
        double *box = edges + 2 * axes * i;
        for (int k = 0; k < axes; k++)
            box[k] = between(0, 20), box[axes + k] = box[k] + between(1, 6);
        members[i] = between(0, count - 1) | (one_in(3) ? EARLY << between(0, axes - 1) : 0);
    }
    return (Choice){edges, members, count, axes};
}

static BoxGrid random_grid(int axes) {
    BoxGrid grid = {.cells = {1, 1, 1}};
    for (int k = 0; k < axes; k++) {
        grid.origin[k] = between(0, 9), grid.cells[k] = between(1, 6);
        grid.scale[k] = one_in(9) ? INFINITY : 1.0 / between(1, 9);
    }
    return grid;
}

CHECK(overlap_kernels, locate) {
    Choice boxes = random_choice(awkward(1, 200), between(2, 3));
    BoxGrid grid = random_grid(boxes.axes);
    if (one_in(3)) {
        grid.wall_count = between(1, MOST_WALLS);
        double *walls = INPUT(double, 3 * grid.wall_count);
        for (int n = 0; n < 3 * grid.wall_count; n++)
            walls[n] = n < 3 ? 2 : walls[n - 3] + between(0, 4);
        grid.walls = (const double (*)[3])walls;
    }
    uint8_t *cells = OUTPUT(uint8_t, 2 * boxes.axes * boxes.count);
    CALL(&boxes, &grid, cells);
}

CHECK(overlap_kernels, share) {
    const int count = awkward(1, 40), axes = between(2, 3);
    Choice boxes = random_choice(count, axes);
    BoxGrid grid = random_grid(axes);
    uint8_t *cells = INPUT(uint8_t, 2 * axes * count);
    ptrdiff_t *places = OUTPUT(ptrdiff_t, MOST_CELLS);
    uint32_t *out = one_in(3) ? NULL : OUTPUT(uint32_t, MOST_CELLS * count);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < axes; k++) {
            const int last = grid.cells[k] - 1, low = cells[2 * axes * i + k] = between(0, last);
            cells[2 * axes * i + axes + k] = one_in(3) ? between(low, last) : low;
        }
    for (int cell = 0; cell < MOST_CELLS; cell++) places[cell] = cell * count;
    CALL(&boxes, &grid, cells, places, out);
}

CHECK(overlap_kernels, meet) {
    const int axes = between(2, 3), is_one_set = one_in(3);
    Choice columns = random_choice(awkward(1, BLOCK), axes);
    Choice rows = is_one_set ? columns : random_choice(awkward(1, 200), axes);
    Hit *hits = OUTPUT(Hit, rows.count);
    CALL_FOR_RESULT(&rows, &columns, is_one_set ? 0 : ROWS, hits);
}
