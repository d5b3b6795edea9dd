/* Finds the unused code 3 in packed cells. */
#ifndef FASTCORE_BOARD_THREES_H
#define FASTCORE_BOARD_THREES_H

#include "fastcore/runtime/_simd/simd.h"

/* A cell holds a 3 if its high bit is set both before and after a shift. */
FC_INLINE Vector note_threes(Vector notes, Vector cells) {
    return bit_or(notes, bit_and(cells, shift_left8(cells, 1)));
}

FC_INLINE int any_threes(Vector notes) { return any_above8(bit_and(notes, splat8(0xAA)), 0); }

#endif
