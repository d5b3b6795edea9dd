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
    disc.hole = one_in(3) ? uniform(2, disc.radius) : 0;
    return disc;
}

static void keep_mask(void) {
    const Box box = *OUTPUT(Box, 1) = mask.box;
    const int width = box.right - box.left;
    uint8_t *bytes = OUTPUT(uint8_t, width * (box.bottom - box.top));
    for (int y = 0; y < box.bottom - box.top; y++)
        memcpy(bytes + y * width, mask.groups + y * groups_in(width), width);
}

static Outline random_outline(Scene s, int smooth) {
    Outline outline = {.left = s.strip.left, .smooth = smooth};
    outline.count = between(3, 7);
    double *points = INPUT(double, 2 * outline.count);
    for (int i = 0; i < 2 * outline.count; i++) points[i] = uniform(-0.3, 1.3);
    outline.points = points;
    outline.x = s.strip.left + s.box.left, outline.x_by_u = s.box.right - s.box.left;
    outline.y = s.strip.top + s.box.top, outline.y_by_v = s.box.bottom - s.box.top;
    return outline;
}

CHECK(shape_kernels, cover_polygon) {
    Scene s = random_box(BLEND_OVER);
    Outline outline = random_outline(s, VARIANT("hard", "smooth"));
    if (one_in(4)) outline.hole_u = uniform(0.1, 1), outline.hole_v = uniform(0.1, 1);
    CALL(&s.strip, &s.box, &outline, &mask);
    keep_mask();
}

/* Any size of number, in the last strip of the largest frame. */
static void make_extreme(Scene *s, Stroke *stroke) {
    static const double sizes[] = {0, 1e-320, 0x1p-8, 1, 40, 65535, 0x1p21, 1e9, 1e15, 1e19};
    double *points = INPUT(double, 2 * stroke->path.count);
    for (int i = 0; i < 2 * stroke->path.count; i++)
        points[i] = sizes[between(0, LENGTH(sizes) - 1)] * between(-1, 1);
    stroke->path.points = points, stroke->path.x_by_u = stroke->path.y_by_v = 1;
    stroke->path.x = s->strip.left = 65535 - STRIP_WIDTH;
    stroke->path.y = s->strip.top = 65535 - STRIP_HEIGHT;
    stroke->radius = sizes[between(1, LENGTH(sizes) - 1)];
    if (one_in(8)) s->box = (Box){0, 0, STRIP_WIDTH, STRIP_HEIGHT};
}

CHECK(shape_kernels, cover_stroke) {
    Scene s = random_box(BLEND_OVER);
    Stroke stroke = {random_outline(s, VARIANT("hard", "smooth")), uniform(0.1, 9), 0};
    if (one_in(4)) stroke.path.x_by_u = stroke.path.y_by_v = 0, stroke.hole = stroke.radius / 2;
    else if (one_in(2)) make_extreme(&s, &stroke);
    CALL(&s.strip, &s.box, &stroke, &mask);
    keep_mask();
}

CHECK(shape_kernels, draw_spans) {
    Scene s = random_box(BLENDS);
    Outline outline = random_outline(s, 0);
    CALL_FOR_RESULT(&s.strip, &s.box, &s.command, &outline);
}

CHECK(shape_kernels, draw_label) {
    Scene s = random_box(BLENDS);
    Glyph glyphs[6];
    Letter letters[LENGTH(glyphs)];
    for (int i = 0, right = 0; i < LENGTH(glyphs); i++) {
        const int width = between(1, 40), height = between(1, 20), pitch = width + GLYPH_PADDING;
        uint8_t *bytes = INPUT(uint8_t, pitch * height);
        for (int y = 0; y < height; y++) memset(bytes + y * pitch + width, 0, GLYPH_PADDING);
        glyphs[i] = (Glyph){bytes, width, height, 0, between(-5, 15)};
        const int x = right + between(-4, 4);
        letters[i] = (Letter){&glyphs[i], x, x < right};
        right = x + width > right ? x + width : right;
    }
    const int n = one_in(2) ? 1 : between(2, MAX_SUPERSAMPLE);
    Label label = {letters, LENGTH(letters), .samples = n};
    label.x = (s.strip.left + s.box.left) / n - between(0, 10);
    label.y = (s.strip.top + s.box.top) / n - between(0, 10);
    CALL(&s.strip, &s.box, &s.command, &label, &mask);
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
