#include "checkasm.h"
#include "fastcore/raster/_paint/blit.h"
#include "scenes.h"

/* A sprite that covers the box, and may reach beyond it on any side. */
static Scene random_blit(Image *image, Blend blend) {
    int width = awkward(1, 80), height = awkward(1, STRIP_HEIGHT);
    int wider = between(0, 9), taller = between(0, 9);
    Scene scene = random_scene(width, height, blend);
    *image = random_image(width + wider, height + taller);
    scene.command.image = image;
    scene.command.x = scene.strip.left + scene.box.left - between(0, wider);
    scene.command.y = scene.strip.top + scene.box.top - between(0, taller);
    return scene;
}

CHECK(blit_kernels, fill) {
    int width = awkward(1, 100), height = awkward(1, STRIP_HEIGHT);
    Scene s = random_scene(width, height, BLEND_COPY);
    CALL(&s.strip, &s.box, s.command.tint);
}

CHECK(blit_kernels, expose) {
    Image image;
    Scene s = random_blit(&image, one_in(4) ? BLEND_COPY : BLEND_OVER);
    int hides = one_in(2);
    CALL_FOR_RESULT(&s.strip, &s.box, &s.command, hides);
}

CHECK(blit_kernels, paint) {
    Image image;
    Scene s = random_blit(&image, BLENDS);
    image.cutout = one_in(2), image.opaque = one_in(2);
    uint64_t inside = (UINT64_C(1) << s.box.bottom) - (UINT64_C(1) << s.box.top);
    uint32_t rows = one_in(2) ? inside : inside & random_bits();
    CALL(&s.strip, &s.box, &s.command, rows);
}

CHECK(blit_kernels, stretch) {
    Image image = random_image(awkward(1, 40), awkward(1, 40));
    Scene s = random_scene(awkward(1, 200), awkward(1, STRIP_HEIGHT), BLENDS);
    Quad quad = {.u_by_x = uniform(-65536, 65536), .v_by_y = uniform(-200000, 200000)};
    quad.x = s.strip.left + uniform(s.box.left, s.box.right);
    quad.y = s.strip.top + uniform(s.box.top, s.box.bottom);
    image.cutout = one_in(2), image.opaque = one_in(2);
    s.command.image = &image;
    CALL(&s.strip, &s.box, &s.command, &quad);
}
