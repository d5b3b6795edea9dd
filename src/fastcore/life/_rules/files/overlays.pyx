"""Builds a decision diagram from transitions, of which the first that matches wins.

A diagram here may match only some configurations. Each level stores every distinct node once, as
a child for each state, and node 0 matches nothing. Below the last level, n stands for state n - 1.
"""

import numpy as np

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.table cimport (
    Table,
    close_table,
    copy_rows,
    intern,
    open_table,
    row_at,
)


cdef enum:
    MOST_LEVELS = 9
    MOST_STATES = 256
    FIRST_ROOM = 64
    # Finding a node, and storing a new one or a new result, take as long as so many children.
    FINDING = 8
    STORING = 32


cdef class Overlays:
    """Raises OverflowError when it has worked for longer than `most_work` children take."""

    cdef Table nodes[MOST_LEVELS]
    cdef Table results[MOST_LEVELS]  # Of `overlaid`, by its two nodes.
    cdef int levels, states
    cdef int64_t work_left
    cdef Budget budget

    def __cinit__(self, int levels, int states, int64_t most_work):
        if not (0 < levels <= MOST_LEVELS and 0 < states <= MOST_STATES):
            raise ValueError("too many levels or states")
        self.levels, self.states, self.work_left = levels, states, most_work
        self.budget = start_budget()
        cdef int level
        for level in range(levels):
            open_table(&self.nodes[level], (states + 1) // 2, 0, FIRST_ROOM)
            open_table(&self.results[level], 1, sizeof(uint64_t), FIRST_ROOM)

    def __dealloc__(self):
        cdef int level
        for level in range(MOST_LEVELS):
            close_table(&self.nodes[level])
            close_table(&self.results[level])

    def chain(self, int level, tuple inputs, uint32_t child):
        """The node that leads to `child` if each cell from `level` on is in one of its states."""
        cdef uint32_t children[MOST_STATES]
        cdef bytes states
        cdef unsigned char state
        cdef int index
        for index in reversed(range(len(inputs))):
            memset(children, 0, self.nodes[level + index].stride)
            states = inputs[index]
            for state in states:
                children[state] = child
            child = self.node(level + index, children)
        return child

    def overlay(self, int level, uint32_t first, uint32_t second):
        """The node that does as `first` where that matches, and elsewhere as `second`."""
        with nogil:
            first = self.overlaid(level, first, second)
        return first

    def children(self, int level):
        """Every node of a level, as a row of its children."""
        rows = copy_rows(&self.nodes[level], np.uint32, (2 * self.nodes[level].words,))
        return rows[:, :self.states]

    cdef int64_t overlaid(self, int level, uint32_t first, uint32_t second) except -1 nogil:
        if not first:
            return second
        if not second or first == second or level == self.levels:
            return first
        cdef uint64_t pair = <uint64_t>first << 32 | second
        cdef int64_t memo = intern(&self.results[level], &pair)
        # Deeper calls add only to deeper levels, so these rows stay where they are.
        cdef uint64_t* result = <uint64_t*>row_at(&self.results[level], memo) + 1
        if result[0]:
            return result[0]
        self.charge(STORING)
        cdef const uint32_t* fallbacks = <uint32_t*>row_at(&self.nodes[level], second)
        cdef uint32_t children[MOST_STATES]
        memcpy(children, row_at(&self.nodes[level], first), self.nodes[level].stride)
        cdef uint32_t over = 0, under = 0, child = 0
        cdef int state
        for state in range(self.states):
            if not fallbacks[state]:
                continue
            if children[state] != over or fallbacks[state] != under:  # Most states are alike.
                over, under = children[state], fallbacks[state]
                child = self.overlaid(level + 1, over, under)
            children[state] = child
        result[0] = self.node(level, children)
        return result[0]

    cdef int64_t node(self, int level, const uint32_t* children) except -1 nogil:
        cdef uint32_t count = self.nodes[level].count
        cdef int64_t node = intern(&self.nodes[level], children)
        self.charge(self.states + FINDING + STORING * (node == count))
        return node

    cdef int charge(self, int work) except -1 nogil:
        self.work_left -= work
        if self.work_left < 0:
            with gil:
                raise OverflowError
        spend(&self.budget, 4 * work)
        return 0
