/* The two commonest float32 jobs, where compilers choose slow NEON instructions. Each function does
 * the leading elements that need no special care, and returns their number. */

/* Folding neighbouring bytes together brings the whole mask into one scalar. */
FC_INLINE int any_set(uint8x16_t mask) {
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpmaxq_u8(mask, mask)), 0) != 0;
}

/* Whether all 32 floats lie in [2^-125, 2^127), which their top bytes alone tell. */
FC_INLINE int all_mid_range(const uint32x4_t bits[8]) {
    uint8x16_t halves[4], tops[2];
    for (int i = 0; i < 4; i++)
        halves[i] = vuzp2q_u8(vreinterpretq_u8_u32(bits[2 * i]),
                              vreinterpretq_u8_u32(bits[2 * i + 1]));
    /* Subtracting 1 wraps a top byte of 0 round, past those that are too large. */
    for (int i = 0; i < 2; i++)
        tops[i] = vsubq_u8(vuzp2q_u8(halves[2 * i], halves[2 * i + 1]), vdupq_n_u8(1));
    return !any_set(vcgeq_u8(vmaxq_u8(tops[0], tops[1]), vdupq_n_u8(0x7E)));
}

/* The classic trick takes five instructions here, where a compiler needs seven. */
FC_INLINE float32x4_t approximate_four(uint32x4_t bits, Method method, int steps, uint32_t magic) {
    float32x4_t x = vreinterpretq_f32_u32(bits);
    /* A halving subtraction: (2 magic + 1 - bits) >> 1 is magic - (bits >> 1). */
    uint32x4_t estimate = vhsubq_u32(vdupq_n_u32(2 * magic + 1), bits);
    float32x4_t y = method == HARDWARE ? vrsqrteq_f32(x) : vreinterpretq_f32_u32(estimate);
    for (int step = 0; step < steps; step++) {
        float32x4_t xyy = vmulq_f32(vmulq_f32(x, y), y);
        if (method == TUNED && step == 0)
            y = vmulq_f32(vmulq_n_f32(y, (float)TUNED_GAIN),
                          vsubq_f32(vdupq_n_f32((float)TUNED_OFFSET), xyy));
        else /* Halving is exact in mid-range, so (3 - xyy) / 2 rounds as the Newton step does. */
            y = vmulq_f32(y, vrsqrtsq_f32(xyy, vdupq_n_f32(1)));
    }
    return y;
}

FC_INLINE size_t approximate_run(const float *in, float *out, size_t count, Method method,
                                 int steps, uint32_t magic) {
    size_t done = 0;
    for (; done + 32 <= count; done += 32) {
        uint32x4_t bits[8];
        for (int i = 0; i < 8; i++) bits[i] = vreinterpretq_u32_f32(vld1q_f32(in + done + 4 * i));
        if (!all_mid_range(bits)) break;
        for (int i = 0; i < 8; i++)
            vst1q_f32(out + done + 4 * i, approximate_four(bits[i], method, steps, magic));
    }
    return done;
}

/* The squared lengths of four vectors of 2, 3 or 4 components. */
FC_INLINE float32x4_t squared_lengths(const float *in, int width) {
    float32x4_t axes[4];
    if (width == 2) {
        float32x4x2_t split = vld2q_f32(in);
        for (int k = 0; k < 2; k++) axes[k] = split.val[k];
    } else if (width == 3) {
        float32x4x3_t split = vld3q_f32(in);
        for (int k = 0; k < 3; k++) axes[k] = split.val[k];
    } else {
        float32x4x4_t split = vld4q_f32(in);
        for (int k = 0; k < 4; k++) axes[k] = split.val[k];
    }
    float32x4_t sums = vmulq_f32(axes[0], axes[0]);
    for (int k = 1; k < width; k++) sums = vaddq_f32(sums, vmulq_f32(axes[k], axes[k]));
    return sums;
}

FC_INLINE size_t unit_run_with(const float *in, float *out, size_t count, int width) {
    /* Each byte of four vectors picks the matching byte of its vector's length. */
    uint8_t picks[4 * 16];
    for (int byte = 0; byte < 16 * width; byte++) picks[byte] = byte / 4 / width * 4 + byte % 4;
    const uint32x4_t smallest = vreinterpretq_u32_f32(vdupq_n_f32(SMALLEST_SAFE_SUM));
    const uint32x4_t range = vsubq_u32(vdupq_n_u32(INFINITE), smallest);
    size_t done = 0;
    /* Sixteen vectors at a time keep the divider busy. */
    for (; done + 16 <= count; done += 16) {
        uint8x16_t lengths[4];
        uint32x4_t highest = vdupq_n_u32(0);
        for (int four = 0; four < 4; four++) {
            float32x4_t sums = squared_lengths(in + 4 * width * four, width);
            highest = vmaxq_u32(highest, vsubq_u32(vreinterpretq_u32_f32(sums), smallest));
            lengths[four] = vreinterpretq_u8_f32(vsqrtq_f32(sums));
        }
        if (any_set(vreinterpretq_u8_u32(vcgeq_u32(highest, range)))) break;
        for (int four = 0; four < 4; four++) {
            for (int k = 0; k < width; k++, in += 4, out += 4) {
                uint8x16_t spread = vqtbl1q_u8(lengths[four], vld1q_u8(picks + 16 * k));
                vst1q_f32(out, vdivq_f32(vld1q_f32(in), vreinterpretq_f32_u8(spread)));
            }
        }
    }
    return done;
}

/* Exact unit vectors. Spreading the lengths is faster than interleaving the results again. */
static size_t unit_run(const float *in, float *out, size_t count, size_t width) {
    switch (width) {
    case 2: return unit_run_with(in, out, count, 2);
    case 3: return unit_run_with(in, out, count, 3);
    case 4: return unit_run_with(in, out, count, 4);
    default: return 0;
    }
}
