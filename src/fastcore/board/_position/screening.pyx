"""Passes the usual board quickly, so that only an unusual one needs a closer look."""

from libc.stdint cimport uint8_t

from fastcore.board._position.position cimport OPEN, Position, Rules, set_cells, set_rules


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
