/* The staggered grid that tiles.pyx explains, for the tiles and for those of soups.
 *
 * Going forward, a square reads those to its east and south. Going `backward`, it reads those to
 * its west and north.
 */
#ifndef FASTCORE_LIFE_STAGGER_H
#define FASTCORE_LIFE_STAGGER_H

#include "fastcore/life/_plane/rows.h"

FC_INLINE Line line_of(Vector own, Vector beside, int backward) {
    Line east = {{own, funnel32(own, beside, 1), funnel32(own, beside, 2)}};
    Line west = {{funnel32(beside, own, 30), funnel32(beside, own, 31), own}};
    return backward ? west : east;
}

FC_INLINE Group staggered_group(const uint32_t *even, const uint32_t *odd,
                                const uint32_t *even_beside, const uint32_t *odd_beside, int index,
                                int backward) {
    Group group = {line_of(load_group(even, index), load_group(even_beside, index), backward),
                   line_of(load_group(odd, index), load_group(odd_beside, index), backward)};
    return group;
}

/* The cells that differ from two generations ago: in any row, and in the vector at the border. */
typedef struct {
    Vector anywhere, border;
} Changes;

/* Overwrites `count` groups of the rows of two generations ago. */
FC_INLINE void store_rows(uint32_t *even_out, uint32_t *odd_out, const Vector *even,
                          const Vector *odd, int count, int backward, Changes *changes) {
    FC_UNROLLED for (int i = 0; i < count; i++) {
        Vector changed = bit_or(bit_xor(even[i], load_group(even_out, i)),
                                 bit_xor(odd[i], load_group(odd_out, i)));
        store_group(even_out, i, even[i]);
        store_group(odd_out, i, odd[i]);
        changes->anywhere = bit_or(changes->anywhere, changed);
        if (i == (backward ? 0 : count - 1)) changes->border = bit_or(changes->border, changed);
    }
}

/* Any set bit carries into bit 32. GCC would turn `!= 0` into a branch that is hard to predict. */
FC_INLINE unsigned any_bit(uint32_t bits) {
    return (unsigned)(((uint64_t)bits + UINT32_MAX) >> 32);
}

/* A bit for each square that will read a changed cell. From the lowest, they are the square itself,
 * the one beside it, the one beyond it and the one at its corner. */
FC_INLINE unsigned readers_of(Changes changes, int backward) {
    uint32_t columns = or_of_lanes32(changes.anywhere), side = backward ? 3u : 3u << 30;
    uint32_t border = backward ? first_lane32(changes.border) : last_lane32(changes.border);
    return any_bit(columns) | any_bit(columns & side) << 1 | any_bit(border) << 2 |
           any_bit(border & side) << 3;
}

#endif
