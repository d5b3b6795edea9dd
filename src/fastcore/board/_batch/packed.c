/* X is the low bit of a cell and O the high one, so each AND of cells serves both players. */
#include "fastcore/board/_batch/packed.h"

#include <string.h>

#include "fastcore/board/_batch/threes.h"

#define LOW_BITS 0x55555555u

/* Any shape, with a board in each word. The compiler vectorises this across boards. */
FC_INLINE void word_outcomes(const uint8_t *restrict packed, uint8_t *restrict out, size_t count,
                             size_t size, const uint64_t starts[4], const uint8_t shifts[8],
                             size_t stride) {
    uint32_t full = LOW_BITS >> (32 - 2 * size);
    for (size_t i = 0; i < count; i++) {
        uint32_t board = 0, lines = 0;
        for (size_t byte = 0; byte < stride; byte++) board |= (uint32_t)*packed++ << 8 * byte;
        for (int direction = 0; direction < 4; direction++) {
            uint32_t run = board & board >> shifts[direction];
            lines |= run & run >> shifts[4 + direction] & (uint32_t)starts[direction];
        }
        uint32_t winner = (lines & LOW_BITS ? 1 : 0) | (lines & ~LOW_BITS ? 2 : 0);
        uint32_t drawn = (((board | board >> 1) & LOW_BITS) ^ full) | lines ? 0 : 3;
        out[i] = (uint8_t)(winner | drawn);
    }
}

static void outcomes(const uint8_t *packed, uint8_t *out, size_t count, size_t size,
                     const uint64_t starts[4], const uint8_t shifts[8]) {
    if (size > 12) word_outcomes(packed, out, count, size, starts, shifts, 4);
    else if (size > 8) word_outcomes(packed, out, count, size, starts, shifts, 3);
    else if (size > 4) word_outcomes(packed, out, count, size, starts, shifts, 2);
    else word_outcomes(packed, out, count, size, starts, shifts, 1);
}

/* A 4x4 board has a row in each byte, so four vectors hold the rows of VECTOR_BYTES boards. Loading
 * them notes any unused code. NEON's pipes are the bottleneck, so there the scalar ones do that. */
#ifdef FC_NEON
typedef uint64_t Threes;

FC_INLINE int none_noted(Threes threes) { return !(threes & 0xAAAAAAAAAAAAAAAA); }

FC_INLINE void load_rows(const uint8_t *packed, Vector rows[4], Threes *threes) {
    load_split4(packed, rows);
    for (size_t byte = 0; byte < 4 * VECTOR_BYTES; byte += 8) {
        uint64_t word;
        memcpy(&word, packed + byte, 8);
        *threes |= word & word << 1;
    }
}
#else
typedef Vector Threes;

FC_INLINE int none_noted(Threes threes) { return !any_threes(threes); }

FC_INLINE void load_rows(const uint8_t *packed, Vector rows[4], Threes *threes) {
    load_split4(packed, rows);
    for (int row = 0; row < 4; row++) *threes = note_threes(*threes, rows[row]);
}
#endif

FC_INLINE void lane_outcomes(const uint8_t *packed, uint8_t *out, int k, Threes *threes) {
    Vector rows[4], lines = splat8(0), filled = splat8(0xAA);
    load_rows(packed, rows, threes);
    for (int row = 0; row < 4; row++) {
        Vector pairs = bit_and(rows[row], shift_right8(rows[row], 2));
        lines = bit_or(lines, bit_and(pairs, shift_right8(pairs, 2 * (k - 2))));
        filled = bit_and(filled, bit_or(rows[row], shift_left8(rows[row], 1)));
    }
    for (int top = 0; top + k <= 4; top++) {
        Vector column = rows[top], falling = column, rising = column;
        for (int row = top + 1; row < top + k; row++) {
            column = bit_and(column, rows[row]);
            falling = bit_and(shift_left8(falling, 2), rows[row]);
            rising = bit_and(shift_right8(rising, 2), rows[row]);
        }
        lines = bit_or(bit_or(lines, column), bit_or(falling, rising));
    }
    Vector crosses = min8(bit_and(lines, splat8(0x55)), splat8(1));
    Vector noughts = min8(bit_and(lines, splat8(0xAA)), splat8(2));
    Vector drawn = bit_and(is_below8(splat8(0xA9), filled), is_below8(lines, splat8(1)));
    store_part(out, select8(drawn, splat8(3), bit_or(crosses, noughts)));
}

FC_INLINE int all_outcomes(const uint8_t *restrict packed, uint8_t *restrict out, size_t count,
                           int k) {
    size_t whole = count - count % VECTOR_BYTES;
    Threes threes = {0};
    for (size_t i = 0; i < whole; i += VECTOR_BYTES)
        lane_outcomes(packed + 4 * i, out + i, k, &threes);
    uint8_t boards[4 * VECTOR_BYTES] = {0}, results[VECTOR_BYTES];
    memcpy(boards, packed + 4 * whole, 4 * (count - whole));
    lane_outcomes(boards, results, k, &threes);
    memcpy(out + whole, results, count - whole);
    return none_noted(threes);
}

static int outcomes_4x4(const uint8_t *packed, uint8_t *out, size_t count, int k) {
    return k == 3 ? all_outcomes(packed, out, count, 3) : all_outcomes(packed, out, count, 4);
}

typedef struct {
    Vector rows[4], symmetry;
} Image;

/* Moves the cells within each 2x2 block, and then the blocks by nibbles. NEON's blends overwrite
 * an operand, and in this order they overwrite shifted copies. */
FC_INLINE void transpose(Vector r0, Vector r1, Vector r2, Vector r3, Vector columns[4]) {
    Vector even = splat8(0x33);
    Vector top[2] = {bit_select(even, r0, shift_left8(r1, 2)),
                     bit_select(even, shift_right8(r0, 2), r1)};
    Vector bottom[2] = {bit_select(even, r2, shift_left8(r3, 2)),
                        bit_select(even, shift_right8(r2, 2), r3)};
    for (int odd = 0; odd < 2; odd++) {
        columns[odd] = low_nibbles(top[odd], bottom[odd]);
        columns[2 + odd] = high_nibbles(top[odd], bottom[odd]);
    }
}

/* Comparisons run up from the first row, as a subtraction does: a mask of -1 is the borrow, and
 * no valid row is 255, so adding it cannot overflow. */
FC_INLINE Vector borrow(Vector a, Vector b, Vector so_far) { return is_below8(a, sub8(b, so_far)); }

/* The lesser of a board and its upside-down image, which two of the rows decide. */
FC_INLINE Image upright(const Vector r[4], uint8_t symmetry) {
    Vector flip = borrow(r[0], r[3], is_below8(r[1], r[2]));
    Image image = {
        {max8(r[0], r[3]), select8(flip, r[2], r[1]), select8(flip, r[1], r[2]),
         min8(r[0], r[3])},
        sub8(splat8(symmetry), flip),
    };
    return image;
}

FC_INLINE Image lesser(Image a, Image b) {
    Vector take = is_below8(b.rows[0], a.rows[0]);
    for (int row = 1; row < 4; row++) take = borrow(b.rows[row], a.rows[row], take);
    for (int row = 0; row < 3; row++) a.rows[row] = select8(take, b.rows[row], a.rows[row]);
    a.rows[3] = min8(a.rows[3], b.rows[3]);
    a.symmetry = select8(take, b.symmetry, a.symmetry);
    return a;
}

FC_INLINE void lane_canonical(const uint8_t *packed, uint8_t *least, uint8_t *symmetries,
                              Threes *threes) {
    Vector rows[4], columns[4], mirrored_rows[4], mirrored_columns[4];
    load_rows(packed, rows, threes);
    /* Reordering vectors is free, and the transpose of a flip is the mirror of the transpose. */
    transpose(rows[0], rows[1], rows[2], rows[3], columns);
    transpose(rows[3], rows[2], rows[1], rows[0], mirrored_columns);
    transpose(columns[3], columns[2], columns[1], columns[0], mirrored_rows);
    Image best = lesser(lesser(upright(rows, 0), upright(mirrored_rows, 2)),
                        lesser(upright(columns, 4), upright(mirrored_columns, 6)));
    store_joined4(least, best.rows);
    store_part(symmetries, best.symmetry);
}

static int canonical_4x4(const uint8_t *restrict packed, uint8_t *restrict least,
                         uint8_t *restrict symmetries, size_t count) {
    size_t whole = count - count % VECTOR_BYTES;
    Threes threes = {0};
    for (size_t i = 0; i < whole; i += VECTOR_BYTES)
        lane_canonical(packed + 4 * i, least + 4 * i, symmetries + i, &threes);
    uint8_t boards[4 * VECTOR_BYTES] = {0}, forms[4 * VECTOR_BYTES], used[VECTOR_BYTES];
    memcpy(boards, packed + 4 * whole, 4 * (count - whole));
    lane_canonical(boards, forms, used, &threes);
    memcpy(least + 4 * whole, forms, 4 * (count - whole));
    memcpy(symmetries + whole, used, count - whole);
    return none_noted(threes);
}

const PackedKernels FC_PER_ISA(packed_kernels) = {outcomes, outcomes_4x4, canonical_4x4};
