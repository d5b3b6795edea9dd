#include "checkasm.h"
#include "fastcore/raster/_paint/shape.h"
#include "fastcore/raster/_scene/oriented_box.h"
#include "scenes.h"

static Mask mask;

static Scene random_box(Blend blend) {
    int width = awkward(1, 100), height = awkward(1, STRIP_HEIGHT);
    return random_scene(width, height, blend);
}

static Disc random_disc(const Scene *s, int smooth) {
    Disc disc = {.left = s->strip.left, .top = s->strip.top, .smooth = smooth};
    disc.x = s->strip.left + uniform(s->box.left, s->box.right);
    disc.y = s->strip.top + uniform(s->box.top, s->box.bottom);
    disc.radius = uniform(2, one_in(2) ? 8 : 60);
    return disc;
}

static void keep_mask(void) {
    const Box box = *OUTPUT(Box, 1) = mask.box;
    const int width = box.right - box.left;
    uint8_t *bytes = OUTPUT(uint8_t, width * (box.bottom - box.top));
    for (int y = 0; y < box.bottom - box.top; y++)
        memcpy(bytes + y * width, mask.groups + y * groups_in(width), width);
}

CHECK(shape_kernels, cover_polygon) {
    Scene s = random_box(BLEND_OVER);
    Outline outline = {.left = s.strip.left, .smooth = VARIANT("hard", "smooth")};
    outline.count = between(3, 7);
    double *points = INPUT(double, 2 * outline.count);
    for (int i = 0; i < 2 * outline.count; i++) points[i] = uniform(-0.3, 1.3);
    outline.points = points;
    outline.x = s.strip.left + s.box.left, outline.x_by_u = s.box.right - s.box.left;
    outline.y = s.strip.top + s.box.top, outline.y_by_v = s.box.bottom - s.box.top;
    CALL(&s.strip, &s.box, &outline, &mask);
    keep_mask();
}

CHECK(shape_kernels, cover_circle) {
    Scene s = random_box(BLEND_OVER);
    Disc disc = random_disc(&s, VARIANT("hard", "smooth"));
    CALL(&s.strip, &s.box, &disc, &mask);
    keep_mask();
}

CHECK(shape_kernels, draw_oriented_box) {
    static const double square[8] = {0, 0, 1, 0, 1, 1, 0, 1};
    double angle = one_in(4) ? 0 : uniform(0, 6.3), length = uniform(5, 30);
    double width = uniform(1.1, 9);
    Outline outline = {.points = square, .count = 4, .x = uniform(50, 51)};
    outline.y = uniform(50, 51);
    outline.x_by_u = length * cos(angle), outline.y_by_u = length * sin(angle);
    outline.x_by_v = width * -sin(angle), outline.y_by_v = width * cos(angle);
    OrientedBox oriented;
    Box box = {0};
    EXPECT(find_oriented_box(&outline, &oriented, &box));
    /* Any part of the bounds, as a clip or a strip's edge leaves. */
    const int across = box.right - box.left, down = box.bottom - box.top;
    const int columns = one_in(2) ? across : between(1, across);
    const int rows = between(1, down < STRIP_HEIGHT ? down : STRIP_HEIGHT);
    Scene s = random_scene(columns, rows, BLENDS);
    oriented.left = s.strip.left + s.box.left - between(0, across - columns);
    oriented.top = s.strip.top + s.box.top - between(0, down - rows);
    CALL(&s.strip, &s.box, &s.command, &oriented);
}

CHECK(shape_kernels, paint) {
    Scene s = random_box(BLENDS);
    Disc disc = random_disc(&s, 1);
    shape_kernels(0)->cover_circle(&s.strip, &s.box, &disc, &mask);
    CALL(&s.strip, &s.command, &mask);
}
