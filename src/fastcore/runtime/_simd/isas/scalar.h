/* The operations of simd.h with no intrinsics.
 *
 * Each is an expression for one lane. GCC and Clang can apply such an expression to a whole vector,
 * in the instructions that every processor of the architecture has. For any other compiler, or with
 * FC_PLAIN_C, it is the body of a loop.
 */

#include "fastcore/runtime/_native/bits.h"

/* RETURN_VECTOR is the body of a function that returns `value` in each lane of a width. There, U8,
 * U32 and U64 give a vector's lane, and ONES_IF turns a comparison of bytes into 255 or 0. */
#if (defined(__GNUC__) || defined(__clang__)) && !defined(FC_PLAIN_C)
typedef uint8_t Lanes8 __attribute__((vector_size(16)));
typedef uint32_t Lanes32 __attribute__((vector_size(16)));
typedef uint64_t Lanes64 __attribute__((vector_size(16)));

#define LANE(lanes) (lanes)
#define ONES_IF(comparison) ((Lanes8)(comparison))
#define RETURN_VECTOR(width, value) return (Vector){.u##width = (Lanes##width){0} + (value)}
#else
typedef uint8_t Lanes8[16];
typedef uint32_t Lanes32[4];
typedef uint64_t Lanes64[2];

#define LANE(lanes) (lanes)[i]
#define ONES_IF(comparison) (-(comparison))
#define RETURN_VECTOR(width, value)                                                       \
    Vector result;                                                                       \
    for (int i = 0; i < 128 / width; i++) result.u##width[i] = (uint##width##_t)(value); \
    return result
#endif

#define U8(a) LANE(a.u8)
#define U32(a) LANE(a.u32)
#define U64(a) LANE(a.u64)

typedef union {
    Lanes8 u8;
    Lanes32 u32;
    Lanes64 u64;
} Vector;

FC_INLINE Vector load(const void *from) {
    Vector result;
    memcpy(&result, from, sizeof result);
    return result;
}

FC_INLINE void store(void *to, Vector a) { memcpy(to, &a, sizeof a); }
FC_INLINE Vector load_part(const uint8_t *from) { return load(from); }
FC_INLINE void store_part(uint8_t *to, Vector a) { store(to, a); }

FC_INLINE void load_split4(const uint8_t *from, Vector parts[4]) {
    uint8_t bytes[4][16];
    FC_ROLLED for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++) bytes[k][i] = from[4 * i + k];
    for (int k = 0; k < 4; k++) parts[k] = load(bytes[k]);
}

FC_INLINE void store_joined4(uint8_t *to, const Vector parts[4]) {
    uint8_t bytes[4][16];
    for (int k = 0; k < 4; k++) store(bytes[k], parts[k]);
    FC_ROLLED for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++) to[4 * i + k] = bytes[k][i];
}

FC_INLINE Vector bit_and(Vector a, Vector b) { RETURN_VECTOR(64, U64(a) & U64(b)); }
FC_INLINE Vector bit_or(Vector a, Vector b) { RETURN_VECTOR(64, U64(a) | U64(b)); }
FC_INLINE Vector bit_xor(Vector a, Vector b) { RETURN_VECTOR(64, U64(a) ^ U64(b)); }
FC_INLINE Vector bit_and_not(Vector a, Vector b) { RETURN_VECTOR(64, U64(a) & ~U64(b)); }

FC_INLINE Vector tally_bits(Vector tally, const uint64_t words[8]) {
    uint64_t count = tally.u64[0];
    for (int i = 0; i < 8; i++) count += popcount64(words[i]);
    return (Vector){.u64 = {count}};
}

FC_INLINE int64_t tally_total(Vector tally) { return (int64_t)tally.u64[0]; }

FC_INLINE Vector splat8(uint8_t byte) { RETURN_VECTOR(8, byte); }
FC_INLINE Vector add8(Vector a, Vector b) { RETURN_VECTOR(8, U8(a) + U8(b)); }
FC_INLINE Vector sub8(Vector a, Vector b) { RETURN_VECTOR(8, U8(a) - U8(b)); }
FC_INLINE Vector shift_left8(Vector a, int n) { RETURN_VECTOR(8, U8(a) << n); }
FC_INLINE Vector shift_right8(Vector a, int n) { RETURN_VECTOR(8, U8(a) >> n); }
FC_INLINE Vector is_below8(Vector a, Vector b) { RETURN_VECTOR(8, ONES_IF(U8(a) < U8(b))); }

/* A sum that has wrapped is below either of its terms. */
FC_INLINE Vector add_saturated8(Vector a, Vector b) {
    return bit_or(add8(a, b), is_below8(add8(a, b), a));
}

FC_INLINE Vector select8(Vector mask, Vector a, Vector b) {
    return bit_xor(b, bit_and(mask, bit_xor(a, b)));
}

FC_INLINE Vector if_any8(Vector a, Vector b, Vector yes, Vector no) {
    RETURN_VECTOR(8, U8(yes) ^ ((U8(yes) ^ U8(no)) & ONES_IF((U8(a) & U8(b)) == 0)));
}

/* C has no operator for the next few, so they loop over the bytes x[i] of `a` and y[i] of `b`. */
#define RETURN_BYTES(a, b, value)                               \
    uint8_t x[16], y[16], result[16];                           \
    store(x, a), store(y, b);                                   \
    FC_ROLLED for (int i = 0; i < 16; i++) result[i] = (value); \
    return load(result)

FC_INLINE Vector min8(Vector a, Vector b) { RETURN_BYTES(a, b, x[i] < y[i] ? x[i] : y[i]); }
FC_INLINE Vector max8(Vector a, Vector b) { RETURN_BYTES(a, b, x[i] < y[i] ? y[i] : x[i]); }
FC_INLINE Vector load_table(const uint8_t entries[16]) { return load(entries); }
FC_INLINE Vector look_up8(Vector table, Vector indices) { RETURN_BYTES(table, indices, x[y[i]]); }

FC_INLINE int any_above8(Vector a, uint8_t limit) {
    Vector above = is_below8(splat8(limit), a);
    return (above.u64[0] | above.u64[1]) != 0;
}

FC_INLINE Vector splat32(uint32_t lane) { RETURN_VECTOR(32, lane); }
FC_INLINE Vector shift_left32(Vector a, int n) { RETURN_VECTOR(32, U32(a) << n); }
FC_INLINE Vector shift_right32(Vector a, int n) { RETURN_VECTOR(32, U32(a) >> n); }

FC_INLINE Vector lanes_after32(Vector a, Vector b) {
    return (Vector){.u32 = {a.u32[1], a.u32[2], a.u32[3], b.u32[0]}};
}

FC_INLINE Vector lanes_before32(Vector a, Vector b) {
    return (Vector){.u32 = {a.u32[3], b.u32[0], b.u32[1], b.u32[2]}};
}

FC_INLINE uint32_t first_lane32(Vector a) { return a.u32[0]; }
FC_INLINE uint32_t last_lane32(Vector a) { return a.u32[3]; }
FC_INLINE uint32_t or_of_lanes32(Vector a) { return a.u32[0] | a.u32[1] | a.u32[2] | a.u32[3]; }

FC_INLINE Vector shift64(Vector a, int n) {
    RETURN_VECTOR(64, n >= 0 ? U64(a) << n : U64(a) >> -n);
}
