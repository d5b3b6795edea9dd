"""A position that knows what a stone on each cell would do for each player.

The names are gomoku's, whatever k is. A line is live for a player while it holds none of the
other's stones. A four is a move after which its player could win at once. A fork is a four that
leaves two such wins, so that one block does not stop it.

A live line has a worth, which is a word with three fields: its weight, a 1 if it lacks two stones,
and a 1 if it lacks one. So one addition keeps all three sums, for a cell or for the whole board.
"""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t

from fastcore.board._position.position cimport MAX_CELLS, MAX_SIDE, Position, Rules


cdef enum:
    MAX_LINES = 4 * MAX_CELLS
    LACKS_TWO_SHIFT = 32
    LACKS_ONE_SHIFT = 48

cdef enum:  # In place of the one cell that a four threatens:
    QUIET = -1
    FORK = -2


cdef inline int weight(uint64_t worth) noexcept nogil:
    return <int>(worth & (1ULL << LACKS_TWO_SHIFT) - 1)


cdef inline int lacking_two(uint64_t worth) noexcept nogil:
    return worth >> LACKS_TWO_SHIFT & (1 << LACKS_ONE_SHIFT - LACKS_TWO_SHIFT) - 1


cdef inline int lacking_one(uint64_t worth) noexcept nogil:
    return worth >> LACKS_ONE_SHIFT


@cython.final
cdef class Threats:
    cdef Rules rules
    cdef Position position
    cdef uint64_t key  # A hash of the stones.
    cdef uint64_t totals[2]  # [player]: the worth of all live lines.
    cdef uint64_t through[2][MAX_CELLS]  # [player][cell]: the worth of those through the cell.

    cdef const int16_t[:, ::1] lines
    cdef int16_t lines_at[MAX_CELLS][4 * MAX_SIDE]
    cdef uint8_t line_count[MAX_CELLS]
    cdef uint8_t stones[MAX_LINES][2]
    cdef uint64_t worths[MAX_SIDE + 1]  # Of a live line, by its stones.

    cdef void make_move(self, int cell) noexcept nogil
    cdef void take_back(self, int cell) noexcept nogil
    cdef void count_stone(self, int player, int cell, int change) noexcept nogil
    cdef void add_worth(self, int player, int line, uint64_t worth) noexcept nogil
    cdef bint is_legal(self, int cell) noexcept nogil
    cdef int threat_made(self, int player, int cell) noexcept nogil
    cdef bint gives_away(self, int player, int cell) noexcept nogil
    cdef bint is_fork(self, int player, int cell) noexcept nogil
    cdef int list_fours(self, int player, int least, int16_t* cells) noexcept nogil
    cdef int count_forks(self, int player) noexcept nogil
    cdef int danger(self, int cell) noexcept nogil
