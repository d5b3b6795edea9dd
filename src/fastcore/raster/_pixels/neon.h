/* The primitives of pixels.h for NEON. */

FC_INLINE Wide shuffle(Wide a, const uint8_t order[16]) {
    return wide_of(vqtbl1q_u8(a.low, vld1q_u8(order)), vqtbl1q_u8(a.high, vld1q_u8(order)));
}

FC_INLINE Wide alphas(Wide a) {
    static const uint8_t order[16] = {3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15};
    return shuffle(a, order);
}

FC_INLINE Wide swap_red_blue(Wide a) {
    static const uint8_t order[16] = {2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15};
    return shuffle(a, order);
}

/* Sixteen sums of products of bytes. */
typedef struct {
    uint16x8_t low, high;
} Products;

FC_INLINE Products multiply(uint8x16_t a, uint8x16_t b) {
    Products result = {vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b)};
    return result;
}

FC_INLINE Products multiply_add(Products sum, uint8x16_t a, uint8x16_t b) {
    sum.low = vmlal_u8(sum.low, vget_low_u8(a), vget_low_u8(b));
    sum.high = vmlal_high_u8(sum.high, a, b);
    return sum;
}

/* round(p / 255) is round((p + round(p / 256)) / 256). */
FC_INLINE uint8x16_t divide255(Products p) {
    uint8x8_t low = vraddhn_u16(p.low, vrshrq_n_u16(p.low, 8));
    return vraddhn_high_u16(low, p.high, vrshrq_n_u16(p.high, 8));
}

FC_INLINE Wide mul255(Wide a, Wide b) {
    return wide_of(divide255(multiply(a.low, b.low)), divide255(multiply(a.high, b.high)));
}

FC_INLINE Wide mix255(Wide a, Wide b, Wide c, Wide d) {
    return wide_of(divide255(multiply_add(multiply(a.low, b.low), c.low, d.low)),
                divide255(multiply_add(multiply(a.high, b.high), c.high, d.high)));
}

FC_INLINE Wide load24(const uint8_t *from) {
    static const uint8_t low[16] = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
    static const uint8_t high[16] = {4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 0, 13, 14, 15, 0};
    Wide spread = wide_of(vqtbl1q_u8(vld1q_u8(from), vld1q_u8(low)),
                         vqtbl1q_u8(vld1q_u8(from + 8), vld1q_u8(high)));
    return wide_or(spread, wide_splat32(ALPHA_BITS));
}

FC_INLINE void store24(uint8_t *to, Wide a, int swap) {
    static const uint8_t order[2][24] = {
        {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20, 5, 6, 8, 9, 10, 12, 13, 14},
        {2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 18, 17, 16, 22, 5, 4, 10, 9, 8, 14, 13, 12}};
    uint8x16x2_t table = {{a.low, a.high}};
    vst1q_u8(to, vqtbl2q_u8(table, vld1q_u8(order[swap])));
    vst1_u8(to + 16, vqtbl1_u8(a.high, vld1_u8(order[swap] + 16)));
}

FC_INLINE void store24_pair(uint8_t *to, Wide a, Wide b, int swap) {
    static const uint8_t order[2][3][16] = {
        {{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20},
         {5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20, 21, 22, 24, 25},
         {10, 12, 13, 14, 16, 17, 18, 20, 21, 22, 24, 25, 26, 28, 29, 30}},
        {{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 18, 17, 16, 22},
         {5, 4, 10, 9, 8, 14, 13, 12, 18, 17, 16, 22, 21, 20, 26, 25},
         {8, 14, 13, 12, 18, 17, 16, 22, 21, 20, 26, 25, 24, 30, 29, 28}}};
    const uint8x16x2_t tables[3] = {{{a.low, a.high}}, {{a.high, b.low}}, {{b.low, b.high}}};
    for (int i = 0; i < 3; i++)
        vst1q_u8(to + 16 * i, vqtbl2q_u8(tables[i], vld1q_u8(order[swap][i])));
}

FC_INLINE void store_lumas(uint8_t *to, const uint32_t *pixels) {
    const uint8x16x4_t channels = vld4q_u8((const uint8_t *)pixels);
    Products sums = multiply(channels.val[0], vdupq_n_u8(LUMA_BLUE));
    sums = multiply_add(sums, channels.val[1], vdupq_n_u8(LUMA_GREEN));
    sums = multiply_add(sums, channels.val[2], vdupq_n_u8(LUMA_RED));
    vst1q_u8(to, vrshrn_high_n_u16(vrshrn_n_u16(sums.low, 8), sums.high, 8));
}

/* Looked up, since the vector units are the bottleneck and the load units are not. */
FC_INLINE Wide pixel_mask(int bits) {
#define MASK(n) {-(n & 1), -(n >> 1 & 1), -(n >> 2 & 1), -(n >> 3)}
    static const int32_t masks[16][4] = {MASK(0),  MASK(1),  MASK(2),  MASK(3), MASK(4),  MASK(5),
                                         MASK(6),  MASK(7),  MASK(8),  MASK(9), MASK(10), MASK(11),
                                         MASK(12), MASK(13), MASK(14), MASK(15)};
    return wide_of(vld1q_u8((const uint8_t *)masks[bits & 15]),
                vld1q_u8((const uint8_t *)masks[bits >> 4]));
}

/* The upper 16 bits of each 32. */
FC_INLINE uint16x8_t upper_halves(Wide a) { return vuzp2q_u16(AS16(a.low), AS16(a.high)); }

FC_INLINE Wide spread_bytes(const uint8_t *bytes) {
    static const uint8_t order[32] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3,
                                      4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7};
    uint8x16_t eight = vcombine_u8(vld1_u8(bytes), vdup_n_u8(0));
    return wide_of(vqtbl1q_u8(eight, vld1q_u8(order)), vqtbl1q_u8(eight, vld1q_u8(order + 16)));
}

FC_INLINE int opaque_pixels(Wide a) {
    static const uint16_t bit[GROUP] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vcgeq_u16(upper_halves(a), vdupq_n_u16(0xFF00)), vld1q_u16(bit)));
}

FC_INLINE uint8x16_t alpha_half(const uint32_t *pixels) {
    uint16x8_t first = upper_halves(wide_load(pixels)),
               second = upper_halves(wide_load(pixels + GROUP));
    return vuzp2q_u8(FROM16(first), FROM16(second));
}

FC_INLINE Wide alpha_bytes(const uint32_t *pixels) {
    return wide_of(alpha_half(pixels), alpha_half(pixels + 2 * GROUP));
}

FC_INLINE void store_sums(uint16_t *to, const uint8_t *bytes, int n) {
    vst1q_u16(to, vaddw_u8(vdupq_n_u16((uint16_t)n), vld1_u8(bytes)));
}

FC_INLINE uint32_t nonzero_bytes(Wide a) {
    Wide bit = wide_twice(vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)));
    Wide bits = wide_and(HALVES(vtstq_u8, a, a), bit);
    uint8x16_t sums = vpaddq_u8(bits.low, bits.high);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(AS32(vpaddq_u8(sums, sums)), 0);
}

FC_INLINE Wide shift(Wide a, int left) {
    int8x16_t by = vdupq_n_s8((int8_t)left);
    return wide_of(vshlq_u8(a.low, by), vshlq_u8(a.high, by));
}

FC_INLINE Wide funnel(Wide high, Wide low, int n) {
    return wide_or(shift(high, n), shift(low, n - 8));
}

FC_INLINE uint8x16_t bits_from_half(const int16_t *starts, int16x8_t x) {
    /* A look-up past the table gives 0, as a start past the group must. */
    static const uint8_t from[16] = {0xFF, 0xFE, 0xFC, 0xF8, 0xF0, 0xE0, 0xC0, 0x80};
    uint8x8_t low = vqmovun_s16(vsubq_s16(vld1q_s16(starts), x));
    return vqtbl1q_u8(vld1q_u8(from), vqmovun_high_s16(low, vsubq_s16(vld1q_s16(starts + 8), x)));
}

FC_INLINE Wide bits_from(const int16_t *starts, int x) {
    int16x8_t all = vdupq_n_s16((int16_t)x);
    return wide_of(bits_from_half(starts, all), bits_from_half(starts + 16, all));
}

FC_INLINE uint32x4_t floor_two(const double *values, double factor) {
    float64x2_t floors = vrndmq_f64(vmulq_n_f64(vld1q_f64(values), factor));
    return vreinterpretq_u32_f64(vaddq_f64(floors, vdupq_n_f64(TO_LOW_BITS)));
}

FC_INLINE uint8x16_t floor_four(const double *values, double factor) {
    return FROM32(vuzp1q_u32(floor_two(values, factor), floor_two(values + 2, factor)));
}

FC_INLINE Wide floor_products(const double *values, double factor) {
    return wide_of(floor_four(values, factor), floor_four(values + 4, factor));
}

FC_INLINE uint16x8_t clamped_whole(Coordinates at, int size) {
    uint32x4_t row = vdupq_n_u32(at.row);
    uint16x4_t low = vaddhn_u32(vld1q_u32(at.columns), row);
    uint16x8_t sums = vaddhn_high_u32(low, vld1q_u32(at.columns + 4), row);
    int16x8_t whole = vmaxq_s16(vreinterpretq_s16_u16(sums), vdupq_n_s16(0));
    return vminq_u16(vreinterpretq_u16_s16(whole), vdupq_n_u16((uint16_t)(size - 1)));
}

FC_INLINE void store_indices(uint16x8_t x, uint16x8_t y, int row_length, Taps *taps) {
    uint16x8_t pitch = vdupq_n_u16((uint16_t)row_length);
    uint32x4_t low = vmull_u16(vget_low_u16(y), vget_low_u16(pitch));
    vst1q_u32(taps->indices, vaddw_u16(low, vget_low_u16(x)));
    vst1q_u32(taps->indices + 4, vaddw_high_u16(vmull_high_u16(y, pitch), x));
}

FC_INLINE void nearest_taps(const Image *image, Coordinates u, Coordinates v, Taps *taps) {
    const int width = image->width;
    store_indices(clamped_whole(u, width), clamped_whole(v, image->height), image->pitch, taps);
}

FC_INLINE Wide clamped(Coordinates at, int size) {
    uint32x4_t row = vdupq_n_u32(at.row);
    int32x4_t zero = vdupq_n_s32(0), last = vdupq_n_s32((size - 1) << 16);
    int32x4_t low = vreinterpretq_s32_u32(vaddq_u32(vld1q_u32(at.columns), row));
    int32x4_t high = vreinterpretq_s32_u32(vaddq_u32(vld1q_u32(at.columns + 4), row));
    return wide_of(vreinterpretq_u8_s32(vminq_s32(vmaxq_s32(low, zero), last)),
                vreinterpretq_u8_s32(vminq_s32(vmaxq_s32(high, zero), last)));
}

/* The weights are eight for each of: top right, bottom left, top left and bottom right. */
FC_INLINE void bilinear_taps(const Image *image, Coordinates us, Coordinates vs, Taps *taps) {
    Wide u = clamped(us, image->width), v = clamped(vs, image->height);
    store_indices(upper_halves(u), upper_halves(v), image->pitch, taps);
    uint8x16_t u_fractions = FROM16(vuzp1q_u16(AS16(u.low), AS16(u.high)));
    uint8x16_t v_fractions = FROM16(vuzp1q_u16(AS16(v.low), AS16(v.high)));
    uint8x16_t fractions = vshrq_n_u8(vuzp2q_u8(u_fractions, v_fractions), 1);
    uint8x8_t right = vget_low_u8(fractions), lower = vget_high_u8(fractions);
    uint8x8_t corner = vrshrn_n_u16(vmull_u8(right, lower), 7);
    uint8x8_t bottom_left = vsub_u8(lower, corner);
    vst1_u8(taps->weights, vsub_u8(right, corner));
    vst1_u8(taps->weights + 8, bottom_left);
    vst1_u8(taps->weights + 16, vsub_u8(vsub_u8(vdup_n_u8(128), right), bottom_left));
    vst1_u8(taps->weights + 24, corner);
}

/* Pixel i's sum over its left two texels, and then over its right two. */
FC_INLINE uint64x2_t mix_one(const Image *image, const Taps *taps, uint8x16x2_t weights, int i) {
    static const uint8_t spread[16] = {16, 16, 16, 16, 0, 0, 0, 0, 8, 8, 8, 8, 24, 24, 24, 24};
    const uint32_t *upper = image->texels + taps->indices[i];
    uint8x16_t weight = vqtbl2q_u8(weights, vaddq_u8(vld1q_u8(spread), vdupq_n_u8((uint8_t)i)));
    /* Loading from two texels earlier puts the lower pair in the vector's high half. */
    uint8x16_t lower = vld1q_u8((const uint8_t *)(upper + image->pitch - 2));
    uint16x8_t sums = vmull_u8(vld1_u8((const uint8_t *)upper), vget_low_u8(weight));
    sums = vmlal_high_u8(sums, lower, weight);
    return vreinterpretq_u64_u16(sums);
}

FC_INLINE uint16x8_t mix_two(const Image *image, const Taps *taps, uint8x16x2_t weights, int i) {
    uint64x2_t first = mix_one(image, taps, weights, i);
    uint64x2_t second = mix_one(image, taps, weights, i + 1);
    return vaddq_u16(vreinterpretq_u16_u64(vuzp1q_u64(first, second)),
                     vreinterpretq_u16_u64(vuzp2q_u64(first, second)));
}

FC_INLINE uint8x16_t mix_four(const Image *image, const Taps *taps, uint8x16x2_t weights, int i) {
    uint8x8_t low = vrshrn_n_u16(mix_two(image, taps, weights, i), 7);
    return vrshrn_high_n_u16(low, mix_two(image, taps, weights, i + 2), 7);
}

FC_INLINE Wide bilinear_mix(const Image *image, const Taps *taps) {
    const uint8x16x2_t weights = vld1q_u8_x2(taps->weights);
    return wide_of(mix_four(image, taps, weights, 0), mix_four(image, taps, weights, 4));
}
