/* Each byte of a bitboard picks eight items from a table. With the item's size a constant, such a
 * copy is a load and a store of the widest vectors that the instruction set has. */
#include "fastcore/board/_batch/spread.h"

#include <string.h>

#include "fastcore/runtime/_native/hints.h"

FC_INLINE void spread_items(const uint64_t *restrict bitboards, uint8_t *restrict out, size_t count,
                            size_t bits, const uint8_t *restrict table, size_t item) {
    const size_t group = 8 * item, length = bits * item, groups = (bits + 7) / 8;
    size_t left = count * length;
    /* A bitboard's last group may overrun it, since the next bitboard is written over that. */
    for (; left >= groups * group; left -= length, out += length) {
        for (size_t first = 0; first < groups; first += 8) {
            uint64_t word = *bitboards++;
            FC_UNROLLED
            for (size_t byte = 0; byte < 8; byte++) {
                if (first + byte == groups) break;
                const uint8_t *items = table + (word >> 8 * byte & 255) * group;
                memcpy(out + (first + byte) * group, items, group);
            }
        }
    }
    for (; left; left -= length, bitboards += (bits + 63) / 64)
        for (size_t bit = 0; bit < bits; bit++, out += item)
            memcpy(out, table + (bitboards[bit / 64] >> bit % 64 & 1) * group, item);
}

static void spread(const uint64_t *bitboards, uint8_t *out, size_t count, size_t bits,
                   const uint8_t *table, size_t item) {
    if (item == 1) spread_items(bitboards, out, count, bits, table, 1);
    else if (item == 2) spread_items(bitboards, out, count, bits, table, 2);
    else if (item == 4) spread_items(bitboards, out, count, bits, table, 4);
    else spread_items(bitboards, out, count, bits, table, 8);
}

const SpreadKernels FC_PER_ISA(spread_kernels) = {spread};
