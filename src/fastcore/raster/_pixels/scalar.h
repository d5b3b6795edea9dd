/* The primitives of pixels.h in portable C. */

#define RETURN_EACH(lane, count, value)                     \
    Wide result;                                          \
    for (int i = 0; i < count; i++) result.lane[i] = value; \
    return result
#define RETURN_CHANNELS(value) RETURN_EACH(u8, 32, (uint8_t)(value))
#define RETURN_PIXELS(value) RETURN_EACH(u32, GROUP, (uint32_t)(value))

FC_INLINE Wide alphas(Wide a) { RETURN_PIXELS((a.u32[i] >> 24) * 0x01010101u); }

/* 1/255 is 257/65536, closely enough to round every product of two bytes correctly. */
FC_INLINE int divide255(int product) {
    uint16_t rounded = (uint16_t)(product + 128);
    return (uint16_t)(rounded + (rounded >> 8)) >> 8;
}

FC_INLINE Wide mul255(Wide a, Wide b) { RETURN_CHANNELS(divide255(a.u8[i] * b.u8[i])); }

FC_INLINE Wide mix255(Wide a, Wide b, Wide c, Wide d) {
    RETURN_CHANNELS(divide255(a.u8[i] * b.u8[i] + c.u8[i] * d.u8[i]));
}

FC_INLINE Wide swap_red_blue(Wide a) {
    RETURN_PIXELS((a.u32[i] & 0xFF00FF00u) | (a.u32[i] & 255) << 16 | (a.u32[i] >> 16 & 255));
}

FC_INLINE Wide load24(const uint8_t *from) {
    RETURN_PIXELS(from[3 * i] | from[3 * i + 1] << 8 | from[3 * i + 2] << 16 | ALPHA_BITS);
}

FC_INLINE void store24(uint8_t *to, Wide a, int swap) {
    if (swap) a = swap_red_blue(a);
    for (int i = 0; i < GROUP; i++) memcpy(to + 3 * i, a.u8 + 4 * i, 3);
}

FC_INLINE void store24_pair(uint8_t *to, Wide a, Wide b, int swap) {
    store24(to, a, swap);
    store24(to + 3 * GROUP, b, swap);
}

FC_INLINE void store_lumas(uint8_t *to, const uint32_t *pixels) {
    for (int i = 0; i < 2 * GROUP; i++) to[i] = luma(pixels[i]);
}

FC_INLINE Wide pixel_mask(int bits) {
    static const uint8_t bit[GROUP] = {1, 2, 4, 8, 16, 32, 64, 128};
    RETURN_PIXELS(bits & bit[i] ? WHITE : 0);
}

FC_INLINE Wide spread_bytes(const uint8_t *bytes) { RETURN_PIXELS(bytes[i] * 0x01010101u); }

FC_INLINE int opaque_pixels(Wide a) {
    int bits = 0;
    for (int i = 0; i < GROUP; i++) bits |= (a.u32[i] >= ALPHA_BITS) << i;
    return bits;
}

FC_INLINE Wide alpha_bytes(const uint32_t *pixels) { RETURN_CHANNELS(pixels[i] >> 24); }

FC_INLINE uint32_t nonzero_bytes(Wide a) {
    uint32_t bits = 0;
    for (int i = 0; i < 32; i++) bits |= (uint32_t)(a.u8[i] != 0) << i;
    return bits;
}

FC_INLINE void store_sums(uint16_t *to, const uint8_t *bytes, int n) {
    for (int i = 0; i < 8; i++) to[i] = (uint16_t)(bytes[i] + n);
}

FC_INLINE Wide funnel(Wide high, Wide low, int n) {
    RETURN_CHANNELS(high.u8[i] << n | low.u8[i] >> (8 - n));
}

FC_INLINE int32_t clamp(int32_t value, int32_t high) {
    return value < 0 ? 0 : value > high ? high : value;
}

FC_INLINE Wide bits_from(const int16_t *starts, int x) {
    RETURN_CHANNELS(0xFF << clamp(starts[i] - x, 8));
}

FC_INLINE Wide floor_products(const double *values, double factor) {
    uint64_t bits[GROUP];
    for (int i = 0; i < GROUP; i++) {
        const double shifted = floor(values[i] * factor) + TO_LOW_BITS;
        memcpy(bits + i, &shifted, 8);
    }
    RETURN_PIXELS(bits[i]);
}

FC_INLINE void nearest_taps(const Image *image, Coordinates u, Coordinates v, Taps *taps) {
    for (int i = 0; i < GROUP; i++) {
        int32_t x = clamp((int32_t)(u.columns[i] + u.row) >> 16, image->width - 1);
        int32_t y = clamp((int32_t)(v.columns[i] + v.row) >> 16, image->height - 1);
        taps->indices[i] = (uint32_t)(y * image->pitch + x);
    }
}

FC_INLINE void bilinear_taps(const Image *image, Coordinates u, Coordinates v, Taps *taps) {
    uint32_t weights[GROUP];
    for (int i = 0; i < GROUP; i++) {
        int32_t x = clamp((int32_t)(u.columns[i] + u.row), (image->width - 1) << 16);
        int32_t y = clamp((int32_t)(v.columns[i] + v.row), (image->height - 1) << 16);
        uint32_t right = x >> 9 & 127, lower = y >> 9 & 127, corner = (right * lower + 64) >> 7;
        taps->indices[i] = (uint32_t)((y >> 16) * image->pitch + (x >> 16));
        weights[i] = (128 - right - lower + corner) | (right - corner) << 8 |
                     (lower - corner) << 16 | corner << 24;
    }
    memcpy(taps->weights, weights, sizeof weights);
}

/* A texel as four 16-bit fields: blue, red, green and alpha. */
FC_INLINE uint64_t widened(uint64_t texel) { return (texel | texel << 24) & 0x00FF00FF00FF00FFu; }

FC_INLINE Wide bilinear_mix(const Image *image, const Taps *taps) {
    Wide result;
    for (int i = 0; i < GROUP; i++) {
        const uint32_t *upper = image->texels + taps->indices[i], *lower = upper + image->pitch;
        const uint8_t *weight = taps->weights + 4 * i;
        uint64_t sums = widened(upper[0]) * weight[0] + widened(upper[1]) * weight[1] +
                        widened(lower[0]) * weight[2] + widened(lower[1]) * weight[3];
        sums = (sums + 0x0040004000400040u) >> 7 & 0x00FF00FF00FF00FFu;
        result.u32[i] = (uint32_t)(sums | sums >> 24);
    }
    return result;
}
