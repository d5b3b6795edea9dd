"""A position in its least room, for batches. The rules and the words are those of position.pxd.

A bitboard has a bit for each cell, in `words` words. A position is two of them, one after the
other: the mover's stones, and then the other side's. Boards of up to 64 cells need no loops.
"""

from libc.stdint cimport uint64_t

from fastcore.board._position.position cimport DRAWN, OPEN
from fastcore.runtime._native.bits cimport lowest_bit, popcount64


cdef enum:
    MAX_WORDS = 6  # 19 x 19 cells.

cdef struct Layout:
    int rows, cols, k
    bint gravity
    int size, actions, words
    # The rest is only for boards of one word.
    uint64_t first_column
    uint64_t starts[4]  # For each direction, the cells that begin a line.
    int steps[4]  # From one cell of such a line to the next, or 0 if there is no such line.


cdef inline bint has_bit(const uint64_t* bitboard, int cell) noexcept nogil:
    return bitboard[cell >> 6] >> (cell & 63) & 1


cdef inline bint is_taken(const Layout* layout, const uint64_t* stones, int cell) noexcept nogil:
    return has_bit(stones, cell) | has_bit(stones + layout.words, cell)


cdef inline bint has_room(const Layout* layout, const uint64_t* stones, int action) noexcept nogil:
    """A column's number is also that of its top cell, so this serves with gravity too."""
    return not is_taken(layout, stones, action)


cdef inline int count_stones(const Layout* layout, const uint64_t* stones) noexcept nogil:
    cdef int word, count = popcount64(stones[0] | stones[layout.words])
    for word in range(1, layout.words):
        count += popcount64(stones[word] | stones[layout.words + word])
    return count


cdef inline int landing_cell(
    const Layout* layout, const uint64_t* stones, int action
) noexcept nogil:
    """Where the stone lands, for an action that has room."""
    cdef int cell = action
    cdef uint64_t above
    if not layout.gravity:
        return action
    if layout.words == 1:
        # Moved up a row, the column's stones mark the cells that have support, as has the last row.
        above = (stones[0] | stones[1]) >> layout.cols | ~0ULL << layout.size - layout.cols
        return lowest_bit(above & layout.first_column << action)
    while cell + layout.cols < layout.size and not is_taken(layout, stones, cell + layout.cols):
        cell += layout.cols
    return cell


cdef inline void place(
    const Layout* layout, const uint64_t* before, int cell, uint64_t* after
) noexcept nogil:
    """Add the mover's stone, and pass the turn. `after` may be `before`."""
    cdef int word, words = layout.words
    if words == 1:
        after[0], after[1] = before[1], before[0] | 1ULL << cell
        return
    for word in range(words):
        after[word], after[words + word] = before[words + word], before[word]
    after[words + (cell >> 6)] |= 1ULL << (cell & 63)


cdef inline int outcome_after(
    const Layout* layout, const uint64_t* stones, int cell
) noexcept nogil:
    """Of a game that was open until the last move, which was to `cell`."""
    cdef int count = count_stones(layout, stones)
    cdef const uint64_t* moved = stones + layout.words
    if has_line(layout, moved[0]) if layout.words == 1 else has_line_at(layout, moved, cell):
        return 1 + (count & 1)
    return DRAWN if count == layout.size else OPEN


cdef inline bint has_line(const Layout* layout, uint64_t bitboard) noexcept nogil:
    cdef uint64_t runs[4]
    cdef uint64_t lines = 0
    cdef int way, run = 1
    for way in range(4):
        runs[way] = bitboard
    # A bit stays set while it begins a run of that many stones, and each step doubles the run.
    while 2 * run < layout.k:
        for way in range(4):
            runs[way] &= runs[way] >> run * layout.steps[way]
        run *= 2
    for way in range(4):
        lines |= runs[way] & runs[way] >> (layout.k - run) * layout.steps[way] & layout.starts[way]
    return lines != 0


cdef inline bint has_line_at(
    const Layout* layout, const uint64_t* bitboard, int cell
) noexcept nogil:
    cdef int way, down, across, run, row = cell // layout.cols, col = cell % layout.cols
    for way in range(4):
        down, across = (0, 1) if way == 3 else (1, way - 1)
        run = 1 + run_from(layout, bitboard, row, col, down, across)
        if run + run_from(layout, bitboard, row, col, -down, -across) >= layout.k:
            return True
    return False


cdef inline int run_from(
    const Layout* layout, const uint64_t* bitboard, int row, int col, int down, int across
) noexcept nogil:
    """How many stones follow a cell in one direction."""
    cdef int run = 0
    while True:
        row, col = row + down, col + across
        if not (0 <= row < layout.rows and 0 <= col < layout.cols):
            return run
        if not has_bit(bitboard, row * layout.cols + col):
            return run
        run += 1
