"""The base of the exact solvers. `engine.pxd` describes it."""

from cpython.ref cimport PyObject
from cpython.time cimport monotonic
from libc.stdint cimport INT64_MAX, int16_t, uint8_t

from fastcore.board._position.position cimport DRAWN, legal_cells, makes_line, set_cells, set_rules
from fastcore.runtime._native.budget cimport budget_until
from fastcore.runtime._native.guard cimport claim, release

from fastcore.runtime._native.budget import OutOfTime


cdef int out_of_nodes() except -1 nogil:
    raise OutOfTime


cdef class Engine:
    def __init__(self, geometry, size_t max_memory):
        set_rules(&self.rules, geometry.rows, geometry.cols, geometry.k, geometry.gravity)
        self.max_memory = max_memory

    def solve(
        self, const uint8_t[::1] cells, double timeout, bint moves, nodes=None, listener=None
    ):
        """The value, plies and best moves of a position that a game reaches.

        Raises OutOfTime after `timeout` seconds, or soon after that many `nodes`. `budget.pxd`
        describes `listener`.
        """
        cdef double deadline = monotonic() + timeout
        claim(&self.guard, "Solver")
        try:
            self.nodes, self.most_nodes = 0, INT64_MAX if nodes is None else min(nodes, INT64_MAX)
            self.budget = budget_until(deadline)
            self.budget.left = 0  # The search looks at the clock first, so a timeout of 0 raises.
            if listener is not None:
                self.budget.listener = <PyObject*>listener
            set_cells(&self.rules, &self.position, &cells[0])
            return self.solve_position(moves)
        finally:
            release(&self.guard)

    cdef tuple solve_position(self, bint list_moves):
        cdef int16_t cells[MAX_CELLS]
        cdef int score, index, cell, count = 0, empties = self.position.empties
        cdef int legal = legal_cells(&self.rules, &self.position, cells)
        if not legal:
            return -(self.position.outcome != DRAWN), 0, []
        self.prepare()
        with nogil:
            score = self.exact_score()
            for index in range(legal if list_moves else 0):
                cell = cells[index]
                cells[count] = cell
                if score == empties:
                    count += makes_line(&self.rules, &self.position, self.position.player, cell)
                else:
                    count += self.achieves(cell, score) if empties > 1 else 1
        moves = sorted([divmod(<int>cells[index], self.rules.cols) for index in range(count)])
        return (score > 0) - (score < 0), empties + 1 - max(abs(score), 1), moves

    cdef int prepare(self) except -1:
        """Get ready to search `position`, which is unfinished."""
        raise NotImplementedError

    cdef int exact_score(self) except FAILED nogil:
        raise NotImplementedError

    cdef int achieves(self, int cell, int score) except -1 nogil:
        """Whether a move that does not end the game keeps the position's score."""
        raise NotImplementedError
