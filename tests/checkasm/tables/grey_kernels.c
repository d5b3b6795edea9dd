#include "checkasm.h"
#include "fastcore/raster/_paint/grey.h"
#include "quads.h"

enum { MOST = 8 };

/* Sprites crowd into a corner, so that some frames are too deep. */
CHECK(grey_kernels, paint) {
    static GreyFrame frame;
    const int width = awkward(1, 100), height = awkward(1, 70), count = between(2, MOST);
    const int step = one_in(4) ? 3 : 1, pitch = step * width + one_in(4);
    const GreyTarget target = {OUTPUT(uint8_t, pitch * height), pitch, step, width, height};
    Image images[MOST] = {random_image(width, height)};
    Command commands[MOST] = {{.image = images, .tint = random_pixel(), .blend = BLEND_COPY}};
    Quad quads[MOST];
    commands[0].kind = one_in(2) ? KIND_FILL : KIND_BLIT;
    for (int i = 1; i < count; i++) {
        const int x = between(0, 30), y = between(0, 30);
        if (i < 3) images[i] = random_image(awkward(1, 36), awkward(1, 36));
        const Image *image = images + (i < 3 ? i : between(1, 2));
        const Scene s = {.box = {x, y, x + image->width, y + image->height}};
        commands[i] = (Command){.image = image, .x = x, .y = y, .left = x, .top = y,
                                .right = s.box.right, .bottom = s.box.bottom, .kind = KIND_BLIT,
                                .tint = one_in(4) ? random_pixel() : WHITE};
        quads[i] = random_quad(&s, image);
        if (one_in(2)) commands[i].kind = KIND_NEAREST, commands[i].quad = i;
    }
    frame.background = NULL;
    CALL_FOR_RESULT(&frame, &target, commands, count, quads);
}
