#include "checkasm.h"
#include "fastcore/raster/_paint/shape.h"
#include "scenes.h"

static Spots spots;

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

static void keep_spots(void) {
    int *numbers = OUTPUT(int, 3);
    numbers[0] = spots.count, numbers[1] = spots.left, numbers[2] = spots.wide;
    memcpy(OUTPUT(uint16_t, spots.count), spots.places, spots.count * sizeof(uint16_t));
    memcpy(OUTPUT(uint64_t, spots.count), spots.coverage, spots.count * sizeof(uint64_t));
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
    CALL(&s.strip, &s.box, &outline, &spots);
    keep_spots();
}

CHECK(shape_kernels, cover_circle) {
    Scene s = random_box(BLEND_OVER);
    Disc disc = random_disc(&s, VARIANT("hard", "smooth"));
    CALL(&s.strip, &s.box, &disc, &spots);
    keep_spots();
}

CHECK(shape_kernels, paint) {
    Scene s = random_box(BLENDS);
    Disc disc = random_disc(&s, 1);
    shape_kernels(0)->cover_circle(&s.strip, &s.box, &disc, &spots);
    CALL(&s.strip, &s.command, &spots);
}
