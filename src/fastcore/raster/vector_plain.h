/* The primitives of vector.h in portable C. They define what the other versions must compute. */

typedef union {
    uint8_t byte[32];
    uint32_t pixel[GROUP];
} Vector;

#define RETURN_EACH(lane, count, value)                     \
    Vector result;                                          \
    for (int i = 0; i < count; i++) result.lane[i] = value; \
    return result
#define RETURN_BYTES(value) RETURN_EACH(byte, 32, (uint8_t)(value))
#define RETURN_PIXELS(value) RETURN_EACH(pixel, GROUP, (uint32_t)(value))

FC_INLINE Vector load(const void *from) {
    Vector result;
    memcpy(&result, from, sizeof result);
    return result;
}

FC_INLINE void store(void *to, Vector a) { memcpy(to, &a, sizeof a); }
FC_INLINE Vector splat8(uint8_t value) { RETURN_PIXELS(value * 0x01010101u); }
FC_INLINE Vector splat32(uint32_t value) { RETURN_PIXELS(value); }
FC_INLINE Vector both(Vector a, Vector b) { RETURN_PIXELS(a.pixel[i] & b.pixel[i]); }
FC_INLINE Vector either(Vector a, Vector b) { RETURN_PIXELS(a.pixel[i] | b.pixel[i]); }
FC_INLINE Vector without(Vector a, Vector b) { RETURN_PIXELS(a.pixel[i] & ~b.pixel[i]); }
FC_INLINE Vector add8(Vector a, Vector b) { RETURN_BYTES(a.byte[i] + b.byte[i]); }
FC_INLINE Vector alphas(Vector a) { RETURN_PIXELS((a.pixel[i] >> 24) * 0x01010101u); }

FC_INLINE Vector add_saturated(Vector a, Vector b) {
    RETURN_BYTES(a.byte[i] + b.byte[i] > 255 ? 255 : a.byte[i] + b.byte[i]);
}

/* 1/255 is 257/65536, closely enough to round every product of two bytes correctly. */
FC_INLINE int divide255(int product) {
    uint16_t rounded = (uint16_t)(product + 128);
    return (uint16_t)(rounded + (rounded >> 8)) >> 8;
}

FC_INLINE Vector mul255(Vector a, Vector b) { RETURN_BYTES(divide255(a.byte[i] * b.byte[i])); }

FC_INLINE Vector mix255(Vector a, Vector b, Vector c, Vector d) {
    RETURN_BYTES(divide255(a.byte[i] * b.byte[i] + c.byte[i] * d.byte[i]));
}

FC_INLINE Vector swap_red_blue(Vector a) {
    RETURN_PIXELS((a.pixel[i] & 0xFF00FF00u) | (a.pixel[i] & 255) << 16 | (a.pixel[i] >> 16 & 255));
}

FC_INLINE Vector load24(const uint8_t *from) {
    RETURN_PIXELS(from[3 * i] | from[3 * i + 1] << 8 | from[3 * i + 2] << 16 | ALPHA_BITS);
}

FC_INLINE void store24(uint8_t *to, Vector a, int swap) {
    if (swap) a = swap_red_blue(a);
    for (int i = 0; i < GROUP; i++) memcpy(to + 3 * i, a.byte + 4 * i, 3);
}

FC_INLINE Vector pixel_mask(int bits) {
    static const uint8_t bit[GROUP] = {1, 2, 4, 8, 16, 32, 64, 128};
    RETURN_PIXELS(bits & bit[i] ? WHITE : 0);
}

FC_INLINE int opaque_pixels(Vector a) {
    int bits = 0;
    for (int i = 0; i < GROUP; i++) bits |= (a.pixel[i] >= ALPHA_BITS) << i;
    return bits;
}

FC_INLINE Vector alpha_bytes(const uint32_t *pixels) { RETURN_BYTES(pixels[i] >> 24); }

FC_INLINE uint32_t nonzero_bytes(Vector a) {
    uint32_t bits = 0;
    for (int i = 0; i < 32; i++) bits |= (uint32_t)(a.byte[i] != 0) << i;
    return bits;
}

FC_INLINE void store_sums(uint16_t *to, const uint8_t *bytes, int n) {
    for (int i = 0; i < 8; i++) to[i] = (uint16_t)(bytes[i] + n);
}

FC_INLINE Vector funnel(Vector high, Vector low, int n) {
    RETURN_BYTES(high.byte[i] << n | low.byte[i] >> (8 - n));
}

FC_INLINE int32_t clamp(int32_t value, int32_t high) {
    return value < 0 ? 0 : value > high ? high : value;
}

FC_INLINE Vector bits_from(const int16_t *starts, int x) {
    RETURN_BYTES(0xFF << clamp(starts[i] - x, 8));
}

FC_INLINE Vector floor_products(const double *values, double factor) {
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
        taps->indices[i] = (uint32_t)(y * image->width + x);
    }
}

FC_INLINE void bilinear_taps(const Image *image, Coordinates u, Coordinates v, Taps *taps) {
    uint32_t weights[GROUP];
    for (int i = 0; i < GROUP; i++) {
        int32_t x = clamp((int32_t)(u.columns[i] + u.row), (image->width - 1) << 16);
        int32_t y = clamp((int32_t)(v.columns[i] + v.row), (image->height - 1) << 16);
        uint32_t right = x >> 9 & 127, lower = y >> 9 & 127, corner = (right * lower + 64) >> 7;
        taps->indices[i] = (uint32_t)((y >> 16) * image->width + (x >> 16));
        weights[i] = (128 - right - lower + corner) | (right - corner) << 8 |
                     (lower - corner) << 16 | corner << 24;
    }
    memcpy(taps->weights, weights, sizeof weights);
}

/* A texel as four 16-bit fields: blue, red, green and alpha. */
FC_INLINE uint64_t widened(uint64_t texel) { return (texel | texel << 24) & 0x00FF00FF00FF00FFu; }

FC_INLINE Vector bilinear_mix(const Image *image, const Taps *taps) {
    Vector result;
    for (int i = 0; i < GROUP; i++) {
        const uint32_t *upper = image->texels + taps->indices[i], *lower = upper + image->width;
        const uint8_t *weight = taps->weights + 4 * i;
        uint64_t sums = widened(upper[0]) * weight[0] + widened(upper[1]) * weight[1] +
                        widened(lower[0]) * weight[2] + widened(lower[1]) * weight[3];
        sums = (sums + 0x0040004000400040u) >> 7 & 0x00FF00FF00FF00FFu;
        result.pixel[i] = (uint32_t)(sums | sums >> 24);
    }
    return result;
}
