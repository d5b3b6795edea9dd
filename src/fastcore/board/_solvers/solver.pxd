"""What the exact solvers share: a position, the limits on a call, and the list of best moves.

A score is for the player to move. A win that leaves n cells empty scores n + 1, a loss the
negative of that, and a draw 0.
"""

from libc.stdint cimport int64_t

from fastcore.board._position.position cimport MAX_CELLS, Position, Rules
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.guard cimport Guard


cdef enum:
    FAILED = -MAX_CELLS - 2  # An exception, in place of a score.


cdef class Engine:
    cdef Rules rules
    cdef Position position
    cdef size_t max_memory
    cdef readonly int64_t nodes  # Searched by the latest call.
    cdef int64_t most_nodes
    cdef Budget budget
    cdef Guard guard

    cdef int prepare(self) except -1
    cdef int exact_score(self) except FAILED nogil
    cdef int achieves(self, int cell, int score) except -1 nogil
    cdef tuple solve_position(self, bint list_moves)


cdef int out_of_nodes() except -1 nogil


cdef inline int check_limits(Engine engine, int64_t nanoseconds) except -1 nogil:
    """Raise OutOfTime when the time or the nodes have run out, and answer Ctrl-C."""
    if engine.nodes > engine.most_nodes:
        return out_of_nodes()
    return spend(&engine.budget, nanoseconds)
