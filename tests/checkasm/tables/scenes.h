/* Random sprites, strips and commands, for the checks of raster's tables. */
#include "checkasm.h"
#include "fastcore/raster/_scene/types.h"

#define BLENDS VARIANT("over", "add", "multiply", "copy")

/* Premultiplied, and often transparent or opaque. */
static inline uint32_t random_pixel(void) {
    uint64_t bits = random_bits();
    uint32_t alpha = bits % 4 == 0 ? 0 : bits % 4 == 1 ? 255 : bits >> 8 & 255, pixel = alpha;
    for (int i = 2; i < 5; i++) pixel = pixel << 8 | (bits >> 8 * i & 255) * (alpha + 1) >> 8;
    return pixel;
}

/* With runs of opaque pixels, for which kernels take short cuts. */
static inline void *fill_pixels(void *pixels, int count) {
    for (int i = 0, opaque = 0; i < count; i++) {
        if (i % 16 == 0) opaque = one_in(4);
        uint32_t pixel = random_pixel() | (opaque ? ALPHA_BITS : 0);
        memcpy((uint8_t *)pixels + 4 * i, &pixel, 4);
    }
    return pixels;
}

static inline int groups_in(int pixels) { return (pixels + GROUP - 1) / GROUP; }

/* Its arrays have exactly the margins that `Image` asks for. */
static inline Image random_image(int width, int height) {
    int pitch = width + (one_in(2) ? 0 : between(0, 9));
    int texels = GROUP + pitch * height + width + GROUP, margin = height + STRIP_HEIGHT;
    Image image = {.width = width, .height = height, .pitch = pitch};
    image.texels = (uint32_t *)fill_pixels(INPUT(uint32_t, texels), texels) + GROUP;
    image.visible = INPUT(uint8_t, groups_in(width) * height + 2 * margin) + margin;
    image.solid = INPUT(uint8_t, groups_in(width) * height + 2 * margin) + margin;
    return image;
}

typedef struct {
    Strip strip;
    Box box;
    Command command;
} Scene;

/* A strip that ends soon after a box of this size, or with it. */
static inline Scene random_scene(int width, int height, Blend blend) {
    int left = between(0, 20), top = between(0, STRIP_HEIGHT - height);
    int room = left + width + (one_in(2) ? 0 : between(0, 10)), pixels = room * (top + height);
    Scene scene = {.box = {left, top, left + width, top + height}};
    scene.strip = (Strip){.pitch = 4 * room, .room = room};
    scene.strip.pixels = fill_pixels(OUTPUT(uint8_t, 4 * pixels), pixels);
    scene.strip.cover = OUTPUT(uint8_t, groups_in(room) * STRIP_HEIGHT);
    for (int i = 0; i < groups_in(room) * STRIP_HEIGHT; i++)
        if (one_in(2)) scene.strip.cover[i] = one_in(2) ? 0 : 0xFF;
    scene.strip.left = STRIP_WIDTH * between(0, 3);
    scene.strip.top = STRIP_HEIGHT * between(0, 100);
    scene.strip.fixed_alpha = one_in(2) ? ALPHA_BITS : 0;
    scene.command = (Command){.blend = blend, .tint = one_in(2) ? WHITE : random_pixel()};
    return scene;
}
