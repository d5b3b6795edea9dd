"""Plays one game's actions in turn."""

from libc.stdint cimport uint8_t

from fastcore.board._position.position cimport Position, Rules, landing_cell, play
from fastcore.board._position.position cimport set_empty, set_rules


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
