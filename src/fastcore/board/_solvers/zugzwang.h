/* Bounds a score by a strategy that needs no search: the opponent only ever answers.
 *
 * The opponent claims every second empty cell of each column, and answers the cell under a claimed
 * one by taking it. The playable cells that are not under a claimed one are singles. They are even
 * in number, so the opponent answers a single with another. In Victor Allis's terms, the rules here
 * are Claimeven, Baseinverse and Aftereven.
 */
#ifndef FASTCORE_ZUGZWANG_H
#define FASTCORE_ZUGZWANG_H

#include "fastcore/board/_solvers/evaluation.h"
#include "fastcore/board/_solvers/table.h"

/* Whether the opponent stops every line in `own`, which is all that the player to move may get. */
FC_INLINE int stops_all(const Shape *shape, const Bitboard *at, Cells own, Cells claimed,
                        int stride) {
    Cells singles = playable(shape, at->empty) & ~(claimed >> 1), pair = 0;
    FC_UNROLLED
    for (int direction = 0; direction < 4; direction++) {
        int step = step_of(direction, stride);
        for (Cells starts = line_starts(own, step); starts; starts &= starts - 1) {
            Cells line = line_cells(lowest_cell(starts), step), spare = line & singles;
            /* The claimed cells under the line are filled first, and may win for the opponent. */
            Cells under = claimed & down_from(line, at->empty, stride);
            if (has_line(other_stones(shape, at) | under, stride)) continue;
            /* Two singles of the line can answer each other. */
            if (pair && (line & pair) == pair) continue;
            if (!several(spare)) return 0;
            pair = lowest_cell(spare) | lowest_cell(spare & (spare - 1));
            singles ^= pair;
        }
    }
    return 1;
}

/* An upper bound on the score if the opponent claims these cells, or UNBOUNDED. */
FC_INLINE int follow_up(const Shape *shape, const Bitboard *at, Cells claimed, int stride) {
    claimed &= at->empty & at->empty << 1; /* A playable cell has no empty one under it. */
    /* A column fills only as far as its lowest claimed threat. */
    Cells reached = under_lowest(shape, claimed & at->other_threats);
    Cells own = at->own | (at->empty & ~claimed & reached);
    if (has_line(own, stride) && !stops_all(shape, at, own, claimed, stride)) return UNBOUNDED;
    if (reached != shape->board) return -win_at(popcount64(shape->board ^ reached));
    return -has_line(other_stones(shape, at) | claimed, stride);
}

/* An upper bound on the score, which may be UNBOUNDED if it is not below beta.
 *
 * With an even number of empty cells, the opponent can claim all the even ones. In a column where
 * the opponent threatens an odd cell, it can claim the odd ones instead, which leaves an odd number
 * of cells unplayed. So an odd number of empty cells needs one such column, and an even number
 * allows two.
 */
FC_INLINE int zugzwang_bound(const Shape *shape, const Bitboard *at, int beta, int stride) {
    Cells odd_threats = at->other_threats & ~shape->even & at->empty << 1;
    if (odd_threats) {
        Cells first = column_of(shape, odd_threats, stride), rest = odd_threats & ~first;
        if (at->empties & 1) return follow_up(shape, at, shape->even ^ first, stride);
        if (rest) {
            Cells claimed = shape->even ^ first ^ column_of(shape, rest, stride);
            int upper = follow_up(shape, at, claimed, stride);
            if (upper < beta) return upper;
        }
    }
    return at->empties & 1 ? UNBOUNDED : follow_up(shape, at, shape->even, stride);
}

#endif
