"""A position of any game: its legal moves, play, undo and winner, all without the GIL.

A cell's number is `row * cols + col`. An action is a column with gravity, and otherwise a cell.
Players are 0 (X) and 1 (O), which is one less than their stones' codes, and O moves first.

A track is a whole row, column or diagonal. A position holds a word for each track and player, with
a bit for each stone, so a move changes four words and only those can hold a new line.
"""

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.bits cimport lowest_bit


cdef enum:
    MAX_SIDE = 19
    MAX_CELLS = MAX_SIDE * MAX_SIDE
    MAX_TRACKS = 6 * MAX_SIDE - 2

cdef enum:  # Outcomes, as `Game.winner` gives them. A win is the winning player plus 1.
    OPEN = 0
    DRAWN = 3

cdef struct Tracks:  # The four that pass through one cell.
    uint8_t row, column, diagonal, antidiagonal  # Track numbers. Rows come first, then columns.
    uint32_t row_bit, column_bit  # A row's track uses the column's bit, and the others the row's.

cdef struct Rules:
    int rows, cols, k
    bint gravity
    int size, actions, track_count
    Tracks through[MAX_CELLS]

cdef struct Position:
    int player  # To move.
    int empties
    int outcome
    uint32_t tracks[MAX_TRACKS][2]


cdef inline void set_rules(Rules* rules, int rows, int cols, int k, bint gravity) noexcept nogil:
    cdef int row, col, diagonals = rows + cols - 1
    cdef Tracks* at = rules.through
    rules.rows, rules.cols, rules.k, rules.gravity = rows, cols, k, gravity
    rules.size, rules.actions = rows * cols, cols if gravity else rows * cols
    rules.track_count = rows + cols + 2 * diagonals
    for row in range(rows):
        for col in range(cols):
            at.row, at.column = row, rows + col
            at.diagonal = rows + cols + row + (cols - 1 - col)
            at.antidiagonal = rows + cols + diagonals + row + col
            at.row_bit, at.column_bit = 1 << row, 1 << col
            at += 1


cdef inline void set_empty(const Rules* rules, Position* position) noexcept nogil:
    position.player, position.empties, position.outcome = 1, rules.size, OPEN
    memset(position.tracks, 0, rules.track_count * sizeof(position.tracks[0]))


cdef inline void set_cells(
    const Rules* rules, Position* position, const uint8_t* cells
) noexcept nogil:
    """From valid unpacked cells. O is to move if the number of stones is even."""
    cdef int cell
    set_empty(rules, position)
    for cell in range(rules.size):
        if cells[cell]:
            toggle_stone(rules, position, cells[cell] - 1, cell)
            position.outcome |= cells[cell] * makes_line(rules, position, cells[cell] - 1, cell)
            position.player ^= 1
            position.empties -= 1
    if not position.empties and not position.outcome:
        position.outcome = DRAWN


cdef inline void copy_position(
    const Rules* rules, Position* target, const Position* source
) noexcept nogil:
    """Copies only the tracks that the game has."""
    target.player, target.empties, target.outcome = source.player, source.empties, source.outcome
    memcpy(target.tracks, source.tracks, rules.track_count * sizeof(source.tracks[0]))


cdef inline int stone_at(const Rules* rules, const Position* position, int cell) noexcept nogil:
    """0 (empty), 1 (X) or 2 (O)."""
    cdef const Tracks* at = &rules.through[cell]
    cdef const uint32_t* row = position.tracks[at.row]
    return (row[0] & at.column_bit != 0) + 2 * <int>(row[1] & at.column_bit != 0)


cdef inline int landing_cell(
    const Rules* rules, const Position* position, int action
) noexcept nogil:
    """Where an action's stone would land, or a negative number if there is no room for it."""
    if not rules.gravity:
        return -1 if stone_at(rules, position, action) else action
    cdef const uint32_t* column = position.tracks[rules.rows + action]
    # The lowest bit is the column's top stone, and the floor counts as one.
    return (lowest_bit(column[0] | column[1] | 1U << rules.rows) - 1) * rules.cols + action


cdef inline int action_of(const Rules* rules, int cell) noexcept nogil:
    return rules.through[cell].column - rules.rows if rules.gravity else cell


cdef inline int legal_cells(
    const Rules* rules, const Position* position, int16_t* cells
) noexcept nogil:
    """Lists where each legal action lands, in the actions' order. Returns how many there are."""
    cdef int action, cell, count = 0
    if position.outcome == OPEN:
        for action in range(rules.actions):
            cell = landing_cell(rules, position, action)
            if cell >= 0:
                cells[count] = cell
                count += 1
    return count


cdef inline bint makes_line(
    const Rules* rules, const Position* position, int player, int cell
) noexcept nogil:
    """Whether, with the player's stone on `cell`, one of the cell's tracks holds k in a row."""
    cdef const Tracks* at = &rules.through[cell]
    cdef uint64_t straight = position.tracks[at.row][player] | at.column_bit
    cdef uint64_t slanted = position.tracks[at.diagonal][player] | at.row_bit
    cdef int run = 1, k = rules.k
    straight = straight << 32 | position.tracks[at.column][player] | at.row_bit
    slanted = slanted << 32 | position.tracks[at.antidiagonal][player] | at.row_bit
    # A bit stays set while it begins a run of that many stones, and each step doubles the run.
    while 2 * run < k:
        straight &= straight >> run
        slanted &= slanted >> run
        run *= 2
    return (straight & straight >> k - run | slanted & slanted >> k - run) != 0


cdef inline int play(const Rules* rules, Position* position, int cell) noexcept nogil:
    """Put the mover's stone on one of the legal cells, and return the outcome."""
    cdef int player = position.player
    cdef bint won = makes_line(rules, position, player, cell)
    toggle_stone(rules, position, player, cell)
    position.player = player ^ 1
    position.empties -= 1
    position.outcome = player + 1 if won else OPEN if position.empties else DRAWN
    return position.outcome


cdef inline void play_on(const Rules* rules, Position* position, int cell) noexcept nogil:
    """Like `play`, for a move that is known to make no line."""
    toggle_stone(rules, position, position.player, cell)
    position.player ^= 1
    position.empties -= 1
    position.outcome = OPEN if position.empties else DRAWN


cdef inline void undo(const Rules* rules, Position* position, int cell) noexcept nogil:
    """Take back the last move, which was to `cell`."""
    position.player ^= 1
    position.empties += 1
    position.outcome = OPEN
    toggle_stone(rules, position, position.player, cell)


cdef inline void toggle_stone(
    const Rules* rules, Position* position, int player, int cell
) noexcept nogil:
    cdef Tracks at = rules.through[cell]
    position.tracks[at.row][player] ^= at.column_bit
    position.tracks[at.column][player] ^= at.row_bit
    position.tracks[at.diagonal][player] ^= at.row_bit
    position.tracks[at.antidiagonal][player] ^= at.row_bit
