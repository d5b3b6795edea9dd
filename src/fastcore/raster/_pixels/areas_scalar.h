/* The operations of areas.h in portable C. */

#include <stdlib.h>

FC_INLINE float limited_lane(float a, float limit) {
    a = a < limit ? a : limit;
    return a > -limit ? a : -limit;
}

FC_INLINE Floats limited(Floats a, Floats limit) {
    RETURN_LANES(Floats, number, limited_lane(a.number[i], limit.number[i]));
}

FC_INLINE Floats magnitudes(Floats a) { RETURN_LANES(Floats, number, fabsf(a.number[i])); }

/* Adding 1.5 * 2^23 rounds a float to a whole number, and leaves that in its low bits. */
FC_INLINE Vector rounded(Floats a) {
    Floats shifted = add_floats(a, splat_float(0x1.8p23f));
    for (int i = 0; i < 4; i++) shifted.bits[i] -= 0x4B400000;
    return load(&shifted);
}

FC_INLINE void add_change(int32_t *cells, Vector a, Vector before) {
    Vector sums = load(cells);
    for (int i = 0; i < 4; i++) sums.u32[i] += a.u32[i] - before.u32[i];
    store(cells, sums);
}

FC_INLINE Wide running_sums(Wide a, Wide earlier) {
    uint32_t sum = earlier.u32[GROUP - 1];
    RETURN_PIXELS(sum += a.u32[i]);
}

FC_INLINE Wide unsigned_sums(Wide a) { RETURN_PIXELS(a.u32[i] >> 31 ? 0 - a.u32[i] : a.u32[i]); }

FC_INLINE uint64_t level_bytes(Wide a) {
    uint8_t levels[GROUP];
    uint64_t bytes;
    for (int i = 0; i < GROUP; i++)
        levels[i] = (uint8_t)((clamp((int32_t)a.u32[i], 255 * 256) + 128) >> 8);
    memcpy(&bytes, levels, GROUP);
    return bytes;
}

FC_INLINE void store_depths(int16_t *to, uint32_t start, uint32_t step) {
    FC_ROLLED for (uint32_t i = 0; i < GROUP; i++) to[i] = (int16_t)((start + step * i) >> 16);
}

typedef struct {
    int16_t lanes[2 * GROUP];
} Shares;

FC_INLINE int16_t saturated(int32_t a) { return (int16_t)(clamp(a + 32768, 65535) - 32768); }
FC_INLINE int16_t times(int a, int b) { return (int16_t)((a * b + 0x4000) >> 15); }

FC_INLINE Shares side_shares(const int16_t *columns[2], const int16_t *rows[2], int side,
                             int knee) {
    Shares shares;
    for (int j = 0; j < 2; j++) {
        for (int i = 0; i < GROUP; i++) {
            const int16_t t = saturated((int16_t)(columns[j][i] + rows[j][side]) * 128);
            const int bent = saturated(abs(t) > knee ? abs(t) : knee);
            shares.lanes[j * GROUP + i] = times(t, 0x7FFF - bent / 2);
        }
    }
    return shares;
}

FC_INLINE void store_box_bytes(uint64_t to[2], const Shares four[4]) {
    uint8_t levels[2 * GROUP];
    for (int i = 0; i < 2 * GROUP; i++) {
        const int16_t one = saturated(four[0].lanes[i] + four[2].lanes[i]);
        const int16_t other = saturated(four[1].lanes[i] + four[3].lanes[i]);
        levels[i] = (uint8_t)clamp((times(one, other) + 64) >> 7, 255);
    }
    memcpy(to, levels, sizeof levels);
}

typedef Floats Channels;

FC_INLINE Channels no_channels(void) { return splat_float(0); }

FC_INLINE Channels channels_of(const uint32_t *texel) {
    RETURN_LANES(Floats, number, (float)(int32_t)(*texel >> 8 * i & 255));
}

FC_INLINE Channels weighted(Channels a, float weight) { return mul_floats(a, splat_float(weight)); }

FC_INLINE Channels add_weighted(Channels sum, Channels a, float weight) {
    return add_floats(sum, weighted(a, weight));
}

FC_INLINE uint32_t pixel_of(Channels a) {
    const Vector whole = rounded(a);
    uint32_t pixel = 0;
    for (int i = 0; i < 4; i++) pixel |= (uint32_t)clamp((int32_t)whole.u32[i], 255) << 8 * i;
    return pixel;
}
