#include "fastcore/board/codec.h"

#include "fastcore/board/planes.h"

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
    Plane largest = splat(0);
    uint32_t seen = 0;
    for (; count; count--) {
        for (size_t i = 0; i < size / (4 * LANES); i++, cells += 4 * LANES, packed += LANES) {
            Plane p[4];
            prefetch_after(cells);
            load_groups(cells, p);
            largest = larger(largest, larger(larger(p[0], p[1]), larger(p[2], p[3])));
            Plane low = big ? either(p[3], up(p[2], 2)) : either(p[0], up(p[1], 2));
            Plane high = big ? either(p[1], up(p[0], 2)) : either(p[2], up(p[3], 2));
            store_plane(packed, low_nibbles(low, high));
        }
        for (size_t i = 0; i < size / 4 % LANES; i++, cells += 4)
            *packed++ = pack_byte(cells, 4, big, &seen);
        if (size % 4) *packed++ = pack_byte(cells, size % 4, big, &seen);
        cells += size % 4;
    }
    return !(seen & 0xFCFCFCFC) && !any_above(largest, 2);
}

FC_INLINE void unpack_boards(const uint8_t *restrict packed, uint8_t *restrict cells, size_t count,
                             size_t size, int big) {
    for (; count; count--) {
        for (size_t i = 0; i < size / (4 * LANES); i++, cells += 4 * LANES, packed += LANES) {
            Plane bytes = load_plane(packed), planes[4];
            for (size_t place = 0; place < 4; place++)
                planes[place] = both(down(bytes, cell_shift(place, big)), splat(3));
            store_groups(cells, planes);
        }
        for (size_t i = 0; i < size / 4 % LANES; i++, cells += 4)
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
    Plane threes = splat(0);
    uint8_t last_bytes = 0;
    for (; i + LANES <= bytes; i += LANES) threes = note_threes(threes, load_plane(packed + i));
    for (; i < bytes; i++) threes = note_threes(threes, splat(packed[i]));
    if (used)
        for (i = stride - 1; i < bytes; i += stride) last_bytes |= packed[i];
    uint8_t padding = (uint8_t)(big ? last_bytes << used : last_bytes >> used);
    return !any_threes(threes) && !padding;
}

const CodecKernels FC_PER_ISA(codec_kernels) = {pack, check, unpack};
