/* The operations of simd.h in portable C. Compilers turn most of these loops into the vector
 * instructions that every processor of the architecture has. */

#include "fastcore/runtime/_native/bits.h"

typedef union {
    uint8_t u8[16];
    uint64_t u64[2];
} Vector;

/* The body of a function that returns `value` in each byte i, or in each 64-bit word i. */
#define RETURN_BYTES(value)                                                  \
    Vector result;                                                           \
    FC_ROLLED for (int i = 0; i < 16; i++) result.u8[i] = (uint8_t)(value);  \
    return result
#define RETURN_WORDS(value)                              \
    Vector result;                                       \
    for (int i = 0; i < 2; i++) result.u64[i] = (value); \
    return result

FC_INLINE Vector load(const void *from) {
    Vector result;
    memcpy(&result, from, sizeof result);
    return result;
}

FC_INLINE void store(void *to, Vector a) { memcpy(to, &a, sizeof a); }
FC_INLINE Vector load_part(const uint8_t *from) { return load(from); }
FC_INLINE void store_part(uint8_t *to, Vector a) { store(to, a); }

FC_INLINE void load_split4(const uint8_t *from, Vector parts[4]) {
    FC_ROLLED for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++) parts[k].u8[i] = from[4 * i + k];
}

FC_INLINE void store_joined4(uint8_t *to, const Vector parts[4]) {
    FC_ROLLED for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++) to[4 * i + k] = parts[k].u8[i];
}

FC_INLINE Vector bit_and(Vector a, Vector b) { RETURN_WORDS(a.u64[i] & b.u64[i]); }
FC_INLINE Vector bit_or(Vector a, Vector b) { RETURN_WORDS(a.u64[i] | b.u64[i]); }
FC_INLINE Vector bit_xor(Vector a, Vector b) { RETURN_WORDS(a.u64[i] ^ b.u64[i]); }
FC_INLINE Vector bit_and_not(Vector a, Vector b) { RETURN_WORDS(a.u64[i] & ~b.u64[i]); }

FC_INLINE Vector tally_bits(Vector tally, const uint64_t words[8]) {
    for (int i = 0; i < 8; i++) tally.u64[i % 2] += popcount64(words[i]);
    return tally;
}

FC_INLINE int64_t tally_total(Vector tally) { return (int64_t)(tally.u64[0] + tally.u64[1]); }

FC_INLINE Vector splat8(uint8_t byte) { RETURN_WORDS(byte * UINT64_C(0x0101010101010101)); }
FC_INLINE Vector add8(Vector a, Vector b) { RETURN_BYTES(a.u8[i] + b.u8[i]); }
FC_INLINE Vector sub8(Vector a, Vector b) { RETURN_BYTES(a.u8[i] - b.u8[i]); }
FC_INLINE Vector shift_left8(Vector a, int n) { RETURN_BYTES(a.u8[i] << n); }
FC_INLINE Vector shift_right8(Vector a, int n) { RETURN_BYTES(a.u8[i] >> n); }
FC_INLINE Vector is_below8(Vector a, Vector b) { RETURN_BYTES(a.u8[i] < b.u8[i] ? 255 : 0); }

FC_INLINE Vector min8(Vector a, Vector b) {
    RETURN_BYTES(a.u8[i] < b.u8[i] ? a.u8[i] : b.u8[i]);
}

FC_INLINE Vector max8(Vector a, Vector b) {
    RETURN_BYTES(a.u8[i] < b.u8[i] ? b.u8[i] : a.u8[i]);
}

FC_INLINE Vector add_saturated8(Vector a, Vector b) {
    RETURN_BYTES(a.u8[i] + b.u8[i] > 255 ? 255 : a.u8[i] + b.u8[i]);
}

/* A mask chooses, since a branch would be mispredicted. */
FC_INLINE Vector if_any8(Vector a, Vector b, Vector yes, Vector no) {
    RETURN_BYTES(no.u8[i] ^ ((yes.u8[i] ^ no.u8[i]) & -((a.u8[i] & b.u8[i]) != 0)));
}

FC_INLINE int any_above8(Vector a, uint8_t limit) {
    int any = 0;
    FC_ROLLED for (int i = 0; i < 16; i++) any |= a.u8[i] > limit;
    return any;
}

FC_INLINE Vector load_table(const uint8_t entries[16]) { return load(entries); }

FC_INLINE Vector look_up8(Vector table, Vector indices) {
    RETURN_BYTES(table.u8[indices.u8[i]]);
}

FC_INLINE uint64_t both_lanes(uint32_t lane) { return lane * UINT64_C(0x100000001); }
FC_INLINE Vector splat32(uint32_t lane) { RETURN_WORDS(both_lanes(lane)); }

/* A word holds two lanes, so a mask drops what crosses between them. */
FC_INLINE Vector shift_left32(Vector a, int n) {
    RETURN_WORDS(a.u64[i] << n & both_lanes(UINT32_MAX << n));
}

FC_INLINE Vector shift_right32(Vector a, int n) {
    RETURN_WORDS(a.u64[i] >> n & both_lanes(UINT32_MAX >> n));
}

FC_INLINE Vector lanes_after32(Vector a, Vector b) {
    RETURN_WORDS(a.u64[i] >> 32 | (i ? b.u64[0] : a.u64[1]) << 32);
}

FC_INLINE Vector lanes_before32(Vector a, Vector b) {
    RETURN_WORDS((i ? b.u64[0] : a.u64[1]) >> 32 | b.u64[i] << 32);
}

FC_INLINE uint32_t first_lane32(Vector a) { return (uint32_t)a.u64[0]; }
FC_INLINE uint32_t last_lane32(Vector a) { return (uint32_t)(a.u64[1] >> 32); }

FC_INLINE uint32_t or_of_lanes32(Vector a) {
    uint64_t two = a.u64[0] | a.u64[1];
    return (uint32_t)(two | two >> 32);
}

FC_INLINE Vector shift64(Vector a, int n) {
    RETURN_WORDS(n >= 0 ? a.u64[i] << n : a.u64[i] >> -n);
}
