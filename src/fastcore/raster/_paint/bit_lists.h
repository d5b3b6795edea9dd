/* Turns a column's mask of rows into a list. */
#ifndef FASTCORE_RASTER_BIT_LISTS_H
#define FASTCORE_RASTER_BIT_LISTS_H

#include "fastcore/raster/_pixels/pixels.h"

/* For each byte: how many bits it has set, and their positions, packed a byte each. */
#define BIT(n, i) ((n) >> (i) & 1)
#define COUNT(n) \
    (BIT(n, 0) + BIT(n, 1) + BIT(n, 2) + BIT(n, 3) + BIT(n, 4) + BIT(n, 5) + BIT(n, 6) + BIT(n, 7))
#define PUSH(n, i, higher) ((higher) << 8 * BIT(n, i) | BIT(n, i) * (i))
#define PUSH4(n, i, higher) PUSH(n, i, PUSH(n, i + 1, PUSH(n, i + 2, PUSH(n, i + 3, higher))))
#define POSITIONS(n) PUSH4(n, 0, PUSH4(n, 4, 0ull))
#define EACH4(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define EACH16(f, n) EACH4(f, n), EACH4(f, n + 4), EACH4(f, n + 8), EACH4(f, n + 12)
#define EACH64(f, n) EACH16(f, n), EACH16(f, n + 16), EACH16(f, n + 32), EACH16(f, n + 48)
#define EACH_BYTE(f) EACH64(f, 0), EACH64(f, 64), EACH64(f, 128), EACH64(f, 192)
static const uint8_t bit_counts[256] = {EACH_BYTE(COUNT)};
static const uint64_t bit_positions[256] = {EACH_BYTE(POSITIONS)};

/* Appends `id + i` for each bit i of `rows`, without a branch. */
FC_INLINE uint16_t *append_ids(uint16_t *ids, int id, uint32_t rows) {
    for (int i = 0; i < STRIP_HEIGHT; i += 8) {
        store_sums(ids, (const uint8_t *)&bit_positions[rows >> i & 255], id + i);
        ids += bit_counts[rows >> i & 255];
    }
    return ids;
}

#endif
