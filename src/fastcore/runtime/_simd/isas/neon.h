/* The operations of simd.h for NEON. */

#include <arm_neon.h>

#define FC_NATIVE_SELECT 1

typedef uint8x16_t Vector;

#define AS16 vreinterpretq_u16_u8
#define AS32 vreinterpretq_u32_u8
#define AS64 vreinterpretq_u64_u8
#define FROM16 vreinterpretq_u8_u16
#define FROM32 vreinterpretq_u8_u32
#define FROM64 vreinterpretq_u8_u64

FC_INLINE Vector load(const void *from) { return vld1q_u8((const uint8_t *)from); }
FC_INLINE void store(void *to, Vector a) { vst1q_u8((uint8_t *)to, a); }
FC_INLINE Vector load_part(const uint8_t *from) { return load(from); }
FC_INLINE void store_part(uint8_t *to, Vector a) { store(to, a); }

FC_INLINE void load_split4(const uint8_t *from, Vector parts[4]) {
    uint8x16x4_t loaded = vld4q_u8(from);
    for (int i = 0; i < 4; i++) parts[i] = loaded.val[i];
}

FC_INLINE void store_joined4(uint8_t *to, const Vector parts[4]) {
    uint8x16x4_t stored = {{parts[0], parts[1], parts[2], parts[3]}};
    vst4q_u8(to, stored);
}

FC_INLINE Vector bit_and(Vector a, Vector b) { return vandq_u8(a, b); }
FC_INLINE Vector bit_or(Vector a, Vector b) { return vorrq_u8(a, b); }
FC_INLINE Vector bit_xor(Vector a, Vector b) { return veorq_u8(a, b); }
FC_INLINE Vector bit_and_not(Vector a, Vector b) { return vbicq_u8(a, b); }
FC_INLINE Vector bit_or_not(Vector a, Vector b) { return vornq_u8(a, b); }
FC_INLINE Vector bit_select(Vector mask, Vector a, Vector b) { return vbslq_u8(mask, a, b); }

/* A tally is eight sums of 16 bits, and each grows by 64 at most. */
FC_INLINE Vector tally_bits(Vector tally, const uint64_t words[8]) {
    Vector counts = vdupq_n_u8(0);
    for (int i = 0; i < 8; i += 2) counts = vaddq_u8(counts, vcntq_u8(load(words + i)));
    return FROM16(vpadalq_u8(AS16(tally), counts));
}

FC_INLINE int64_t tally_total(Vector tally) { return vaddlvq_u16(AS16(tally)); }

FC_INLINE Vector splat8(uint8_t byte) { return vdupq_n_u8(byte); }
FC_INLINE Vector add8(Vector a, Vector b) { return vaddq_u8(a, b); }
FC_INLINE Vector sub8(Vector a, Vector b) { return vsubq_u8(a, b); }
FC_INLINE Vector add_saturated8(Vector a, Vector b) { return vqaddq_u8(a, b); }
FC_INLINE Vector min8(Vector a, Vector b) { return vminq_u8(a, b); }
FC_INLINE Vector max8(Vector a, Vector b) { return vmaxq_u8(a, b); }
FC_INLINE Vector shift_left8(Vector a, int n) { return vshlq_u8(a, vdupq_n_s8((int8_t)n)); }
FC_INLINE Vector shift_right8(Vector a, int n) { return shift_left8(a, -n); }
FC_INLINE Vector is_below8(Vector a, Vector b) { return vcltq_u8(a, b); }
FC_INLINE Vector select8(Vector mask, Vector a, Vector b) { return vbslq_u8(mask, a, b); }
FC_INLINE int any_above8(Vector a, uint8_t limit) { return vmaxvq_u8(a) > limit; }
FC_INLINE Vector low_nibbles(Vector a, Vector b) { return vsliq_n_u8(a, b, 4); }
FC_INLINE Vector high_nibbles(Vector a, Vector b) { return vsriq_n_u8(b, a, 4); }
FC_INLINE Vector load_table(const uint8_t entries[16]) { return load(entries); }
FC_INLINE Vector look_up8(Vector table, Vector indices) { return vqtbl1q_u8(table, indices); }

FC_INLINE Vector if_any8(Vector a, Vector b, Vector yes, Vector no) {
    return vbslq_u8(vtstq_u8(a, b), yes, no);
}

#define shift_left32(a, n) FROM32(vshlq_n_u32(AS32(a), n))
#define shift_right32(a, n) FROM32(vshrq_n_u32(AS32(a), n))
#define funnel32(low, high, n) FROM32(vsriq_n_u32(vshlq_n_u32(AS32(high), 32 - (n)), AS32(low), n))

FC_INLINE Vector splat32(uint32_t lane) { return FROM32(vdupq_n_u32(lane)); }
FC_INLINE Vector lanes_after32(Vector a, Vector b) { return vextq_u8(a, b, 4); }
FC_INLINE Vector lanes_before32(Vector a, Vector b) { return vextq_u8(a, b, 12); }
FC_INLINE uint32_t first_lane32(Vector a) { return vgetq_lane_u32(AS32(a), 0); }
FC_INLINE uint32_t last_lane32(Vector a) { return vgetq_lane_u32(AS32(a), 3); }

FC_INLINE uint32_t or_of_lanes32(Vector a) {
    uint64_t two = vgetq_lane_u64(AS64(vorrq_u8(a, vextq_u8(a, a, 8))), 0);
    return (uint32_t)(two | two >> 32);
}

FC_INLINE Vector shift64(Vector a, int n) { return FROM64(vshlq_u64(AS64(a), vdupq_n_s64(n))); }
