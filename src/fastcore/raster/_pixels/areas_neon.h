/* The operations of areas.h for NEON. */

#define SIGNED vreinterpretq_s32_u8
#define FROM_SIGNED vreinterpretq_u8_s32

FC_INLINE Floats limited(Floats a, Floats limit) {
    return vmaxq_f32(vminq_f32(a, limit), vnegq_f32(limit));
}

FC_INLINE Floats magnitudes(Floats a) { return vabsq_f32(a); }
FC_INLINE Vector rounded(Floats a) { return FROM_SIGNED(vcvtnq_s32_f32(a)); }

FC_INLINE void add_change(int32_t *cells, Vector a, Vector before) {
    store(cells, FROM32(vaddq_u32(AS32(load(cells)), vsubq_u32(AS32(a), AS32(before)))));
}

/* Each lane takes in its neighbour, and then the pair before that. */
FC_INLINE Vector sums_of_four(Vector a, Vector earlier) {
    const uint32x4_t zero = vdupq_n_u32(0);
    uint32x4_t sums = vaddq_u32(AS32(a), vextq_u32(zero, AS32(a), 3));
    sums = vaddq_u32(sums, vextq_u32(zero, sums, 2));
    return FROM32(vaddq_u32(sums, vdupq_laneq_u32(AS32(earlier), 3)));
}

FC_INLINE Wide running_sums(Wide a, Wide earlier) {
    const Vector low = sums_of_four(a.low, earlier.high);
    return wide_of(low, sums_of_four(a.high, low));
}

FC_INLINE Wide unsigned_sums(Wide a) {
    return wide_of(FROM_SIGNED(vabsq_s32(SIGNED(a.low))), FROM_SIGNED(vabsq_s32(SIGNED(a.high))));
}

FC_INLINE uint64_t level_bytes(Wide a) {
    const uint16x8_t levels = vqmovun_high_s32(vqmovun_s32(SIGNED(a.low)), SIGNED(a.high));
    return vget_lane_u64(vreinterpret_u64_u8(vqrshrn_n_u16(levels, 8)), 0);
}

FC_INLINE void store_depths(int16_t *to, uint32_t start, uint32_t step) {
    static const uint32_t lanes[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    const uint32x4_t first = vdupq_n_u32(start);
    const uint16x4_t low = vaddhn_u32(first, vmulq_n_u32(vld1q_u32(lanes), step));
    vst1q_u16((uint16_t *)to, vaddhn_high_u32(low, first, vmulq_n_u32(vld1q_u32(lanes + 4), step)));
}

typedef int16x8x2_t Shares;

FC_INLINE int16x8_t group_shares(const int16_t *columns, const int16_t *row, int knee) {
    const int16x8_t t = vqshlq_n_s16(vaddq_s16(vld1q_s16(columns), vld1q_dup_s16(row)), 7);
    const int16x8_t bent = vmaxq_s16(vqabsq_s16(t), vdupq_n_s16((int16_t)knee));
    const uint16x8_t rate = vhsubq_u16(vdupq_n_u16(0xFFFF), vreinterpretq_u16_s16(bent));
    return vqrdmulhq_s16(t, vreinterpretq_s16_u16(rate));
}

FC_INLINE Shares side_shares(const int16_t *columns[2], const int16_t *rows[2], int side,
                             int knee) {
    return (Shares){{group_shares(columns[0], rows[0] + side, knee),
                     group_shares(columns[1], rows[1] + side, knee)}};
}

FC_INLINE void store_box_bytes(uint64_t to[2], const Shares four[4]) {
    for (int j = 0; j < 2; j++) {
        const int16x8_t one = vqaddq_s16(four[0].val[j], four[2].val[j]);
        const int16x8_t both = vqrdmulhq_s16(one, vqaddq_s16(four[1].val[j], four[3].val[j]));
        to[j] = vget_lane_u64(vreinterpret_u64_u8(vqrshrun_n_s16(both, 7)), 0);
    }
}

typedef float32x4_t Channels;

FC_INLINE Channels no_channels(void) { return vdupq_n_f32(0); }

FC_INLINE Channels channels_of(const uint32_t *texel) {
    /* A look-up past the table gives 0. */
    static const uint8_t order[16] = {0, 16, 16, 16, 1, 16, 16, 16, 2, 16, 16, 16, 3, 16, 16, 16};
    return vcvtq_f32_u32(AS32(vqtbl1q_u8(FROM32(vld1q_dup_u32(texel)), vld1q_u8(order))));
}

FC_INLINE Channels weighted(Channels a, float weight) { return vmulq_n_f32(a, weight); }

FC_INLINE Channels add_weighted(Channels sum, Channels a, float weight) {
    return vaddq_f32(sum, weighted(a, weight));
}

FC_INLINE uint32_t pixel_of(Channels a) {
    const uint16x4_t words = vqmovun_s32(vcvtnq_s32_f32(a));
    return vget_lane_u32(vreinterpret_u32_u8(vqmovn_u16(vcombine_u16(words, words))), 0);
}
