/* What can be said of a position without a search.
 *
 * A score is for the player to move. A win scores 1 if it takes the winner's last stone, and 1 more
 * for each stone to spare. A loss is the negative of that, and a draw is 0.
 */
#ifndef FASTCORE_CONNECT4_EVALUATION_H
#define FASTCORE_CONNECT4_EVALUATION_H

#include "fastcore/board/_solvers/bitboards.h"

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

/* How promising a move to `cell` is, after which its player has `all_threats`. The weights were
 * tuned by counts of nodes. */
FC_INLINE int promise_of(const Shape *shape, const Bitboard *at, int cell, Cells all_threats,
                         int stride) {
    Cells move = (Cells)1 << cell, next = playable(shape, at->empty ^ move);
    /* The cells that fall to the player, if every column is followed up. */
    Cells favoured = at->empties & 1 ? shape->even : ~shape->even;
    /* A threat just above one of the opponent's seldom comes into play. */
    Cells threats = all_threats & ~(at->other_threats << 1);
    int lines = 0;
    FC_UNROLLED
    for (int direction = 0; direction < 4; direction++) {
        int step = step_of(direction, stride);
        Cells pair = move | move >> step, through = pair | pair >> 2 * step;
        lines += popcount64(line_starts(at->own | at->empty, step) & through);
    }
    int forces = (all_threats & next) != 0, spoils_a_threat = (move << 1 & at->own_threats) != 0;
    return 30 * popcount64(threats) + 35 * popcount64(threats & next << 1) +
           5 * popcount64(threats & favoured) + 10 * forces - 50 * spoils_a_threat + 4 * lines +
           2 * ((move & favoured) != 0) + shape->placing[cell];
}

#endif
