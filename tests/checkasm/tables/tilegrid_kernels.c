#include "checkasm.h"
#include "fastcore/raster/_tilegrid/tilegrid.h"
#include "scenes.h"

/* At least this many texels each way, in cells that are picked from a few. */
static TileGrid random_grid(int width, int height) {
    TileGrid grid = {.width = one_in(2) ? 8 << between(0, 2) : between(1, 40)};
    const uint32_t *tiles[4];
    grid.height = between(1, 20);
    grid.columns = width / grid.width + 1, grid.rows = height / grid.height + 1;
    const int texels = grid.width * grid.height + GROUP, cells = grid.columns * grid.rows;
    grid.blank = tiles[0] = memset(INPUT(uint32_t, texels), 0, 4 * texels);
    for (int i = 1; i < 4; i++) tiles[i] = fill_pixels(INPUT(uint32_t, texels), texels);
    grid.cells = INPUT(const uint32_t *, cells);
    for (int i = 0; i < cells; i++) grid.cells[i] = tiles[between(0, 3)];
    return grid;
}

static Box random_texels(void) {
    const int left = between(0, 50), top = between(0, 30);
    return (Box){left, top, left + awkward(1, 150), top + awkward(1, 20)};
}

static Scene random_strip(void) {
    const int width = awkward(1, 300), height = awkward(1, STRIP_HEIGHT);
    return random_scene(width, height, one_in(2) ? BLEND_COPY : BLEND_OVER);
}

/* Upright, upside down or turned, with the strip partly outside the grid. */
static GridView random_view(const Strip *strip) {
    const double step = 65536 * (one_in(4) ? uniform(2, 6) : uniform(0.1, 2.3));
    const int upright = one_in(2);
    const double across = upright ? (one_in(4) ? -step : step) : step * uniform(-1, 1);
    const double down = upright ? 0 : step * uniform(-1, 1);
    GridView view = {.grid = random_grid(between(1, 300), between(1, 100))};
    view.x = strip->left + uniform(-20, 60), view.y = strip->top + uniform(-20, 20);
    view.u = (GridAxis){across, down, between(-9, 9) * 65536, (int32_t)step};
    view.v = (GridAxis){-down, across, between(-9, 9) * 65536, (int32_t)step};
    return view;
}

static uint64_t scratch[GRID_SCRATCH / 8];

CHECK(tilegrid_kernels, copy) {
    const Box box = random_texels();
    const TileGrid grid = random_grid(box.right, box.bottom);
    const int pitch = 4 * (box.right - box.left) + between(0, 3);
    uint8_t *pixels = OUTPUT(uint8_t, pitch * (box.bottom - box.top));
    CALL(&grid, &box, pixels, pitch);
}

CHECK(tilegrid_kernels, copy24) {
    const Box box = random_texels();
    TileGrid grid = random_grid(box.right, box.bottom);
    const int pitch = 3 * (box.right - box.left) + between(0, 3), swap = one_in(2);
    const int texels = grid.columns * grid.width * grid.rows * grid.height;
    if (one_in(3)) grid.rgb = INPUT(uint8_t, 3 * texels);
    uint8_t *pixels = OUTPUT(uint8_t, pitch * (box.bottom - box.top));
    CALL(&grid, &box, pixels, pitch, swap);
}

CHECK(tilegrid_kernels, blit) {
    Scene s = random_strip();
    const GridView view = {.grid = random_grid(s.box.right + 40, s.box.bottom + 40)};
    s.command.details = &view;
    s.command.x = s.strip.left - between(0, 40), s.command.y = s.strip.top - between(0, 40);
    CALL(&s.strip, &s.box, &s.command);
}

CHECK(tilegrid_kernels, nearest) {
    Scene s = random_strip();
    const GridView view = random_view(&s.strip);
    s.command.details = &view;
    CALL(&s.strip, &s.box, &s.command, scratch);
}

CHECK(tilegrid_kernels, average) {
    Scene s = random_strip();
    const GridView view = random_view(&s.strip);
    s.command.details = &view;
    CALL(&s.strip, &s.box, &s.command, scratch);
}
