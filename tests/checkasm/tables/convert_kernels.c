#include "checkasm.h"
#include "fastcore/raster/_targets/convert.h"
#include "scenes.h"

static PixelFormat next_format(void) {
    static const PixelFormat formats[] = {
        {3, 0, 1, 2, 0, 0}, {3, 2, 1, 0, 0, 0}, {4, 0, 1, 2, 3, 1},
        {4, 2, 1, 0, 3, 1}, {4, 1, 2, 3, 0, 1}, {4, 2, 1, 0, 0, 0}, {1, 0, 0, 0, 0, 0},
    };
    return formats[VARIANT("RGB", "BGR", "RGBA", "BGRA", "ARGB", "BGRX", "grey")];
}

CHECK(convert_kernels, read) {
    PixelFormat format = next_format();
    int count = awkward(1, 1000);
    const uint8_t *from = INPUT(uint8_t, count * format.step);
    uint32_t *row = OUTPUT(uint32_t, round_up(count, GROUP));
    CALL(&format, from, row, count);
}

CHECK(convert_kernels, write) {
    PixelFormat format = next_format();
    int count = awkward(1, 500), rows = between(1, 3), gap = between(0, 5);
    int pitch = count * format.step + gap;
    const uint32_t *from = INPUT(uint32_t, rows * count);
    uint8_t *to = OUTPUT(uint8_t, rows * pitch - gap);
    CALL(&format, to, pitch, from, 4 * count, count, rows);
}

CHECK(convert_kernels, premultiply) {
    int count = awkward(1, 1000);
    uint32_t *row = OUTPUT(uint32_t, round_up(count, GROUP));
    CALL(row, count);
}

CHECK(convert_kernels, apply_keying) {
    int count = awkward(1, 1000), look = VARIANT("alpha", "opaque", "keyed");
    uint32_t *row = OUTPUT(uint32_t, round_up(count, GROUP));
    Keying keying = {look == 2, row[between(0, count - 1)], look ? ALPHA_BITS : 0, 255};
    if (between(0, 1)) keying.opacity = between(0, 254);
    CALL_FOR_RESULT(&keying, row, count);
}

CHECK(convert_kernels, unpremultiply) {
    int count = awkward(1, 1000), room = round_up(count, GROUP);
    uint32_t *row = fill_pixels(OUTPUT(uint32_t, room), room);
    CALL(row, count);
}

CHECK(convert_kernels, update) {
    int count = awkward(1, 1000), room = round_up(count, GROUP);
    uint32_t *straight = OUTPUT(uint32_t, room), *drawn = INPUT(uint32_t, room);
    /* Some pixels have been drawn on, and the rest are as they were. */
    convert_kernels(0)->premultiply(memcpy(drawn, straight, 4 * room), count);
    int start = between(0, room - 1);
    fill_pixels(drawn + start, between(0, room - start));
    CALL(straight, drawn, count);
}

CHECK(convert_kernels, mask_row) {
    int width = awkward(1, 500), height = between(1, 3), y = between(0, height - 1);
    Image image = random_image(width, height);
    image.visible = OUTPUT(uint8_t, groups_in(width) * height);
    image.solid = OUTPUT(uint8_t, groups_in(width) * height);
    image.opaque = image.cutout = 1;
    if (one_in(2)) { /* An opaque row, but perhaps for one texel. */
        for (int x = 0; x < width; x++) image.texels[y * image.pitch + x] |= ALPHA_BITS;
        if (one_in(2)) image.texels[y * image.pitch + between(0, width - 1)] = 0;
    }
    int *flags = OUTPUT(int, 3);
    CALL(&image, y);
    flags[0] = image.opaque, flags[1] = image.has_solid, flags[2] = image.cutout;
}
