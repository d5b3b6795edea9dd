/* Plain C without branches in its inner loops, which the compiler vectorises across boards. */
#include "fastcore/board/kernels.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "packed boards are loaded as little-endian words"
#endif

#define LOW_BITS 0x55555555u /* Of each cell. */

FC_INLINE int cell_shift(size_t place, int big) { return (int)(big ? 6 - 2 * place : 2 * place); }

FC_INLINE uint8_t larger(uint8_t a, uint8_t b) { return a > b ? a : b; }

FC_INLINE int pack_boards(const uint8_t *restrict cells, uint8_t *restrict packed, size_t count,
                          size_t size, int big) {
    uint8_t largest = 0;
    for (; count; count--) {
        for (size_t i = 0; i < size / 4; i++, cells += 4) {
            uint8_t a = cells[0], b = cells[1], c = cells[2], d = cells[3];
            largest = larger(largest, larger(larger(a, b), larger(c, d)));
            *packed++ = (uint8_t)(big ? a << 6 | b << 4 | c << 2 | d : a | b << 2 | c << 4 | d << 6);
        }
        if (size % 4) {
            int last = 0;
            for (size_t place = 0; place < size % 4; place++, cells++) {
                largest = larger(largest, *cells);
                last |= *cells << cell_shift(place, big);
            }
            *packed++ = (uint8_t)last;
        }
    }
    return largest <= 2;
}

FC_INLINE void unpack_boards(const uint8_t *restrict packed, uint8_t *restrict cells, size_t count,
                             size_t size, int big) {
    for (; count; count--) {
        for (size_t i = 0; i < size / 4; i++, packed++)
            for (size_t place = 0; place < 4; place++)
                *cells++ = *packed >> cell_shift(place, big) & 3;
        for (size_t place = 0; place < size % 4; place++)
            *cells++ = *packed >> cell_shift(place, big) & 3;
        packed += size % 4 != 0;
    }
}

/* In both directions, boards that need no padding are taken as one long board. */
static int pack(const uint8_t *cells, uint8_t *packed, size_t count, size_t size, int big) {
    if (size % 4 == 0) size *= count, count = 1;
    return big ? pack_boards(cells, packed, count, size, 1)
               : pack_boards(cells, packed, count, size, 0);
}

static void unpack(const uint8_t *packed, uint8_t *cells, size_t count, size_t size, int big) {
    if (size % 4 == 0) size *= count, count = 1;
    if (big) unpack_boards(packed, cells, count, size, 1);
    else unpack_boards(packed, cells, count, size, 0);
}

static int check(const uint8_t *packed, size_t count, size_t size, int big) {
    size_t stride = (size + 3) / 4, used = 2 * (size % 4);
    uint8_t both_bits = 0, last_bytes = 0;
    for (size_t i = 0; i < count * stride; i++) both_bits |= packed[i] & packed[i] >> 1;
    if (used)
        for (size_t i = 1; i <= count; i++) last_bytes |= packed[i * stride - 1];
    uint8_t padding = (uint8_t)(big ? last_bytes << used : last_bytes >> used);
    return !(both_bits & LOW_BITS) && !padding;
}

FC_INLINE uint32_t load_board(const uint8_t *bytes, size_t stride) {
    uint32_t board = 0;
    if (stride == 4) memcpy(&board, bytes, 4);
    else for (size_t i = 0; i < stride; i++) board |= (uint32_t)bytes[i] << 8 * i;
    return board;
}

FC_INLINE void outcomes_of(const uint8_t *restrict packed, uint8_t *restrict outcomes, size_t count,
                           size_t size, const uint64_t starts[4], const uint8_t shifts[8],
                           size_t stride) {
    uint32_t full = LOW_BITS >> (32 - 2 * size);
    for (size_t i = 0; i < count; i++) {
        uint32_t board = load_board(packed + i * stride, stride), lines = 0;
        /* A bit survives if the next k - 1 cells have it too: low bits for X, high bits for O. */
        for (int direction = 0; direction < 4; direction++) {
            uint32_t run = board & board >> shifts[direction];
            lines |= run & run >> shifts[4 + direction] & (uint32_t)starts[direction];
        }
        uint32_t winner = (lines & LOW_BITS ? 1 : 0) | (lines & ~LOW_BITS ? 2 : 0);
        uint32_t drawn = (((board | board >> 1) & LOW_BITS) ^ full) | lines ? 0 : 3;
        outcomes[i] = (uint8_t)(winner | drawn);
    }
}

static void outcomes(const uint8_t *packed, uint8_t *out, size_t count, size_t size,
                     const uint64_t starts[4], const uint8_t shifts[8]) {
    if (size > 12) outcomes_of(packed, out, count, size, starts, shifts, 4);
    else if (size > 8) outcomes_of(packed, out, count, size, starts, shifts, 3);
    else outcomes_of(packed, out, count, size, starts, shifts, (size + 3) / 4);
}

/* A delta swap: exchanges the bits of `mask` with those `distance` above them. */
FC_INLINE uint32_t exchange(uint32_t word, uint32_t mask, int distance) {
    uint32_t differences = (word ^ word >> distance) & mask;
    return word ^ differences ^ differences << distance;
}

/* A 4x4 board is a word with a row in each byte. */
FC_INLINE uint32_t flip(uint32_t board) {
    return board << 24 | (board & 0xFF00) << 8 | (board >> 8 & 0xFF00) | board >> 24;
}

FC_INLINE uint32_t mirror(uint32_t board) {
    board = (board >> 2 & 0x33333333) | (board << 2 & 0xCCCCCCCC);
    return (board >> 4 & 0x0F0F0F0F) | (board << 4 & 0xF0F0F0F0);
}

/* Transposes each 2x2 block, and then the 2x2 arrangement of the blocks. */
FC_INLINE uint32_t transpose(uint32_t board) {
    return exchange(exchange(board, 0x00CC00CC, 6), 0x0000F0F0, 12);
}

static void canonical_4x4(const uint8_t *restrict packed, uint8_t *restrict least,
                          uint8_t *restrict symmetries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t a = load_board(packed + 4 * i, 4), b = mirror(a), c = transpose(a), d = mirror(c);
        uint32_t images[8] = {a, b, flip(a), flip(b), c, d, flip(c), flip(d)};
        uint32_t best = a, which = 0;
        for (uint32_t symmetry = 1; symmetry < 8; symmetry++) {
            which = images[symmetry] < best ? symmetry : which;
            best = images[symmetry] < best ? images[symmetry] : best;
        }
        memcpy(least + 4 * i, &best, 4);
        symmetries[i] = (uint8_t)which;
    }
}

const BoardKernels FC_PER_ISA(board_kernels) = {pack, check, unpack, outcomes, canonical_4x4};
