#include "fastcore/board/_batch/codec.h"

#include "fastcore/board/_batch/threes.h"

enum { PREFETCH_BYTES = 8192 }; /* Packing outruns the processor's own prefetcher. */

FC_INLINE int cell_shift(size_t place, int big) { return (int)(big ? 6 - 2 * place : 2 * place); }

FC_INLINE uint32_t load_cells(const uint8_t *cells, size_t count) {
    uint32_t word = cells[0];
    if (count > 1) word |= (uint32_t)cells[1] << 8;
    if (count > 2) word |= (uint32_t)cells[2] << 16;
    if (count > 3) word |= (uint32_t)cells[3] << 24;
    return word;
}

/* One multiplication gathers up to four cells into the top byte. Adding 1 to a cell of 3 or more
 * sets one of its six high bits, if none was set. */
FC_INLINE uint8_t pack_byte(const uint8_t *cells, size_t count, int big, uint32_t *seen) {
    uint32_t word = load_cells(cells, count);
    *seen |= word | (word + 0x01010101);
    return (uint8_t)(word * (big ? 0x40100401 : 0x01041040) >> 24);
}

FC_INLINE void unpack_byte(uint8_t byte, uint8_t *cells, size_t count, int big) {
    for (size_t place = 0; place < 4; place++)
        if (place < count) cells[place] = byte >> cell_shift(place, big) & 3;
}

FC_INLINE int pack_boards(const uint8_t *restrict cells, uint8_t *restrict packed, size_t count,
                          size_t size, int big) {
    Vector largest = splat8(0);
    uint32_t seen = 0;
    for (; count; count--) {
        for (size_t i = 0; i < size / (4 * VECTOR_BYTES);
             i++, cells += 4 * VECTOR_BYTES, packed += VECTOR_BYTES) {
            Vector p[4];
            prefetch((const void *)((uintptr_t)cells + PREFETCH_BYTES));
            load_split4(cells, p);
            largest = max8(largest, max8(max8(p[0], p[1]), max8(p[2], p[3])));
            Vector low =
                big ? bit_or(p[3], shift_left8(p[2], 2)) : bit_or(p[0], shift_left8(p[1], 2));
            Vector high =
                big ? bit_or(p[1], shift_left8(p[0], 2)) : bit_or(p[2], shift_left8(p[3], 2));
            store_part(packed, low_nibbles(low, high));
        }
        for (size_t i = 0; i < size / 4 % VECTOR_BYTES; i++, cells += 4)
            *packed++ = pack_byte(cells, 4, big, &seen);
        if (size % 4) *packed++ = pack_byte(cells, size % 4, big, &seen);
        cells += size % 4;
    }
    return !(seen & 0xFCFCFCFC) && !any_above8(largest, 2);
}

FC_INLINE void unpack_boards(const uint8_t *restrict packed, uint8_t *restrict cells, size_t count,
                             size_t size, int big) {
    for (; count; count--) {
        for (size_t i = 0; i < size / (4 * VECTOR_BYTES);
             i++, cells += 4 * VECTOR_BYTES, packed += VECTOR_BYTES) {
            Vector bytes = load_part(packed), parts[4];
            for (size_t place = 0; place < 4; place++)
                parts[place] = bit_and(shift_right8(bytes, cell_shift(place, big)), splat8(3));
            store_joined4(cells, parts);
        }
        for (size_t i = 0; i < size / 4 % VECTOR_BYTES; i++, cells += 4)
            unpack_byte(*packed++, cells, 4, big);
        if (size % 4) unpack_byte(*packed++, cells, size % 4, big);
        cells += size % 4;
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
    size_t stride = (size + 3) / 4, bytes = count * stride, used = 2 * (size % 4), i = 0;
    Vector threes = splat8(0);
    uint8_t last_bytes = 0;
    for (; i + VECTOR_BYTES <= bytes; i += VECTOR_BYTES)
        threes = note_threes(threes, load_part(packed + i));
    for (; i < bytes; i++) threes = note_threes(threes, splat8(packed[i]));
    if (used)
        for (i = stride - 1; i < bytes; i += stride) last_bytes |= packed[i];
    uint8_t padding = (uint8_t)(big ? last_bytes << used : last_bytes >> used);
    return !any_threes(threes) && !padding;
}

const CodecKernels FC_PER_ISA(codec_kernels) = {pack, check, unpack};
