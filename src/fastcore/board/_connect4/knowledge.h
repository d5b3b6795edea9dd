/* What can be said of a position without a search.
 *
 * A score is for the player to move. A win scores 1 if it takes the winner's last stone, and 1 more
 * for each stone to spare. A loss is the negative of that, and a draw is 0.
 */
#ifndef FASTCORE_KNOWLEDGE_H
#define FASTCORE_KNOWLEDGE_H

#include "fastcore/board/_connect4/bitboards.h"
#include "fastcore/board/_connect4/table.h"

typedef struct {
    Cells own, empty; /* `own` is the stones of the player to move. */
    Cells own_threats, other_threats;
    int empties;
} Bitboard;

/* The score of a win by a stone that is played while this many cells are empty. */
FC_INLINE int win_at(int empties) { return (empties + 1) >> 1; }

FC_INLINE Cells other_stones(const Shape *shape, const Bitboard *at) {
    return shape->board ^ at->empty ^ at->own;
}

static inline Bitboard bitboard_of(const Shape *shape, Cells own, Cells other) {
    Cells empty = shape->board ^ own ^ other;
    return (Bitboard){own, empty, threats_of(own, empty, shape->stride),
                      threats_of(other, empty, shape->stride), popcount64(empty)};
}

FC_INLINE Bitboard after_move(const Shape *shape, const Bitboard *at, Cells move, int stride) {
    Cells empty = at->empty ^ move;
    return (Bitboard){other_stones(shape, at), empty, at->other_threats & empty,
                      threats_of(at->own | move, empty, stride), at->empties - 1};
}

/* The moves after which the opponent cannot win at once. */
FC_INLINE Cells safe_moves(const Shape *shape, const Bitboard *at) {
    Cells moves = playable(shape, at->empty), blocks = moves & at->other_threats;
    moves = blocks ? blocks : moves;
    return several(blocks) ? 0 : moves & ~(at->other_threats >> 1);
}

/* An upper bound on the score, if the opponent follows up. It may be UNBOUNDED unless below beta.
 *
 * Each empty cell of `claimed` is paired with the cell under it, and the opponent answers the lower
 * with the upper. The playable cells that this leaves over must be even in number, and the opponent
 * answers one of those with another. The player to move then never gets a claimed cell, nor any
 * cell above a claimed threat.
 */
FC_INLINE int follow_up(const Shape *shape, const Bitboard *at, Cells claimed, int beta, int stride) {
    Cells next = playable(shape, at->empty);
    claimed &= at->empty & ~next;
    Cells reached = under_lowest(shape, claimed & at->other_threats);
    Cells gains = at->empty & ~claimed & reached, own = at->own | gains;
    if (!has_line(own, stride)) {
        if (reached != shape->board) return -win_at(popcount64(shape->board ^ reached));
        return -has_line(other_stones(shape, at) | claimed, stride);
    }
    if (beta < 2) return UNBOUNDED;

    /* A line takes a move for each of its empty cells, and for each pair under those. */
    int fewest = UNBOUNDED, allowed = win_at(at->empties) + 1 - beta;
    FC_UNROLLED
    for (int direction = 0; direction < 4; direction++) {
        int step = step_of(direction, stride);
        for (Cells starts = line_starts(own, step); starts; starts &= starts - 1) {
            Cells line = line_cells(lowest_cell(starts), step);
            int moves = popcount64(gains & (line | (down_from(line, at->empty, stride) & claimed >> 1)));
            if (moves <= allowed) return UNBOUNDED;
            fewest = moves < fewest ? moves : fewest;
        }
    }
    return win_at(at->empties) + 1 - fewest;
}

/* The column of `cell`, and no other. */
FC_INLINE Cells column_of(const Shape *shape, Cells cell, int stride) {
    return (((Cells)1 << shape->rows) - 1) << (unsigned)lowest_bit(cell) / stride * stride;
}

/* An upper bound by zugzwang. With an even number of empty cells, the opponent can claim all the
 * even ones. With an odd number, the opponent needs a threat on an odd cell, and claims the odd
 * cells of that column instead. */
FC_INLINE int zugzwang_bound(const Shape *shape, const Bitboard *at, int beta, int stride) {
    Cells claimed = shape->even;
    if (at->empties & 1) {
        Cells odd_threats = at->other_threats & ~shape->even & at->empty << 1;
        if (!odd_threats) return UNBOUNDED;
        claimed ^= column_of(shape, odd_threats, stride);
    }
    return follow_up(shape, at, claimed, beta, stride);
}

/* A number that only positions with the same future share.
 *
 * A stone of the player to move counts as the opponent's if it is in no line that its owner can
 * still make, and blocks none. Adding the taken cells then marks each column's height. Of a
 * position and its mirror image, the lesser key serves both.
 */
FC_INLINE uint64_t key_of(const Shape *shape, const Bitboard *at, int stride) {
    Cells taken = shape->board ^ at->empty, useful = 0, blocking = 0;
    FC_UNROLLED
    for (int direction = 0; direction < 4; direction++) {
        int step = step_of(direction, stride);
        useful |= line_cells(line_starts(at->own | at->empty, step), step);
    }
    useful &= at->own;
    FC_UNROLLED
    for (int direction = 0; direction < 4; direction++) {
        int step = step_of(direction, stride);
        Cells starts = line_starts(shape->board ^ useful, step) & ~line_starts(taken, step);
        blocking |= line_cells(starts, step);
    }
    uint64_t key = (useful | (blocking & at->own)) + taken, image = mirrored(shape, key, stride);
    return key < image ? key : image;
}

/* How promising `move` is, which led to `after`. */
FC_INLINE int promise_of(const Shape *shape, const Bitboard *before, const Bitboard *after, Cells move, int stride) {
    Cells threats = after->other_threats, next = playable(shape, after->empty);
    Cells good = after->empties & 1 ? ~shape->even : shape->even;
    Cells useful = threats & ~(after->own_threats << 1);
    return 10 * (2 * popcount64(useful) + popcount64(useful & good) + ((threats & next) != 0) +
                 popcount64(useful & next << 1) - 2 * ((before->own_threats >> 1 & move) != 0)) +
           2 * shape->lines_through[lowest_bit(move)];
}

#endif
