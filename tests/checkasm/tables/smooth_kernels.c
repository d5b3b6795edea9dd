#include "checkasm.h"
#include "fastcore/raster/_paint/smooth.h"
#include "scenes.h"

#include <math.h>

static _Alignas(64) uint8_t scratch[SMOOTH_SCRATCH];

CHECK(smooth_kernels, draw) {
    int turned = VARIANT("upright", "turned"), width = awkward(1, 60);
    int height = awkward(1, STRIP_HEIGHT), side = awkward(1, 40);
    Scene s = random_scene(width, height, between(BLEND_OVER, BLEND_COPY));
    Image image = random_image(side, awkward(1, 40));
    double angle = turned ? uniform(0, 6.3) : 0;
    Affine affine = {.cosine = cos(angle), .sine = sin(angle)};
    affine.x = s.strip.left + uniform(s.box.left, s.box.right);
    affine.y = s.strip.top + uniform(s.box.top, s.box.bottom);
    affine.scale_x = uniform(0.1, 3);
    affine.scale_y = one_in(2) ? affine.scale_x : -uniform(0.1, 3);
    if (one_in(2)) affine.scale_x *= -1;
    s.command.image = &image;
    CALL(&s.strip, &s.box, &s.command, &affine, scratch);
}
