"""What `Game` asks of a single position. `position.pxd` holds the rules."""

from libc.stdint cimport uint8_t


def replay(uint8_t[:, ::1] board, int k, bint gravity, list actions):
    """Fill an empty board until an action is illegal. Returns the moves made, and the outcome."""
    cdef Rules rules
    cdef Position position
    cdef int cell
    set_rules(&rules, board.shape[0], board.shape[1], k, gravity)
    set_empty(&rules, &position)
    for action in actions:
        if position.outcome or not 0 <= action < rules.actions:
            break
        cell = landing_cell(&rules, &position, action)
        if cell < 0:
            break
        board[cell // rules.cols, cell % rules.cols] = position.player + 1
        play(&rules, &position, cell)
    return rules.size - position.empties, position.outcome


def is_in_play(const uint8_t[:, ::1] board, int k, bint gravity):
    """Whether the turns have alternated, no stone floats, and the game is not over."""
    cdef Rules rules
    cdef Position position
    cdef const uint8_t* cells = &board[0, 0]
    cdef int cell, lead = 0
    set_rules(&rules, board.shape[0], board.shape[1], k, gravity)
    for cell in range(rules.size):
        lead += (cells[cell] == 2) - (cells[cell] == 1)
    for cell in range(rules.size - rules.cols if gravity else 0):
        if cells[cell] and not cells[cell + rules.cols]:
            return False
    set_cells(&rules, &position, cells)
    return 0 <= lead <= 1 and position.outcome == OPEN
