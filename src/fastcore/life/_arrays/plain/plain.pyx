"""The plain engine, which keeps a byte a cell and runs every rule.

A generation has two passes over the rows. The first makes a view of each row as its neighbours see
it, widened by the rule's radius. The second works out each new row from the views around it. For a
decision diagram a view holds states. For Larger than Life it holds running totals of live cells, so
that any run of equal weights takes one subtraction.
"""

import numpy as np

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t, uint8_t

from fastcore.life._rules.forms.totals import Totals

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._system.threads cimport team_size


cdef enum:
    OLDEST = 15
    PIECE = 256  # The cells of a row that are worked out together.
    LOOKS_A_THREAD = 1 << 19  # A look is a step down the diagram, or one run of weights.
    LOOKS_AT_A_TIME = 1 << 24


cdef class Plain:
    cdef Py_ssize_t height, width, rows, radius, view_bytes, pieces, looks
    cdef bint torus, by_totals
    cdef int threads
    cdef int32_t seen[256]  # What its neighbours take a cell for.
    cdef uint8_t following[256][256]  # The next cell, by the cell and the rule's outcome.
    cdef const int32_t[::1] diagram, places
    cdef int32_t root, empty_count
    cdef const int32_t[:, ::1] runs, birth, survival
    cdef Arena arena
    cdef uint8_t* cells
    cdef uint8_t* next_cells
    cdef char* views  # One for each row, and then an empty one for what lies past a dead edge.
    cdef readonly int64_t generation
    cdef readonly Py_ssize_t nbytes

    def __cinit__(self, const uint8_t[:, :, ::1] cells, rule, bint torus, bint ages, threads):
        self.height, self.width = cells.shape[1], cells.shape[2]
        self.rows, self.pieces = cells.shape[0] * self.height, (self.width + PIECE - 1) // PIECE
        self.torus, self.radius = torus, rule.radius
        self.by_totals = isinstance(rule.form, Totals)
        if self.by_totals:
            self.runs = rule.form.runs
            self.birth = np.array(rule.form.birth, np.int32).reshape(-1, 2)
            self.survival = np.array(rule.form.survival, np.int32).reshape(-1, 2)
            self.view_bytes = (self.width + 2 * self.radius + 1) * sizeof(int32_t)
            self.looks = 4 + len(self.runs) + len(self.birth) + len(self.survival)
        else:
            diagram = rule.diagram
            self.diagram, self.root = diagram.array, diagram.root
            self.places = np.array(diagram.cells, np.int32)
            self.view_bytes, self.looks = self.width + 2, 2 + len(self.places)
        self.fill_tables(rule.states, ages)
        if self.by_totals and (worth := rule.form.state_weights):
            # Weights count from that of an empty cell, so that an empty view adds nothing.
            self.empty_count = rule.form.empty_count
            for cell in range(OLDEST + 1 if ages else rule.states):
                self.seen[cell] = worth[min(cell, rule.states - 1)] - worth[0]
        self.threads = team_size(
            threads, <double>self.rows * self.width * self.looks / LOOKS_A_THREAD
        )
        self.arena = Arena()
        self.cells = <uint8_t*>self.arena.unset(self.rows, self.width)
        self.next_cells = <uint8_t*>self.arena.unset(self.rows, self.width)
        self.views = <char*>self.arena.zeros(self.rows + 1, self.view_bytes)
        self.nbytes = self.rows * (2 * self.width + self.view_bytes)
        self.copy(&cells[0, 0, 0], self.cells, OLDEST if ages else rule.states - 1)

    cdef void fill_tables(self, int states, bint ages) noexcept:
        cdef int cell, outcome
        for cell in range(OLDEST + 1 if ages else states):
            self.seen[cell] = cell > 0 if ages else cell == 1 if self.by_totals else cell
            if ages:
                self.following[cell][1] = min(cell + 1, OLDEST)
            elif self.by_totals:
                self.following[cell][0] = (cell + 1) % states if cell else 0
                self.following[cell][1] = (cell + 1) % states if cell > 1 else 1
            else:
                for outcome in range(states):
                    self.following[cell][outcome] = outcome

    def read(self, uint8_t[:, :, ::1] out):
        self.copy(self.cells, &out[0, 0, 0], 255)

    def population(self, int64_t[::1] each=None):
        cdef Budget budget = start_budget()
        cdef Py_ssize_t row, x, width = self.width
        cdef int64_t count, total = 0
        with nogil:
            for row in range(self.rows):
                count = 0
                for x in range(width):
                    count += self.cells[row * width + x] != 0
                total += count
                if each is not None:
                    each[row // self.height] += count
                spend(&budget, width)
        return total

    cdef int copy(self, const uint8_t* cells, uint8_t* out, uint8_t highest) except -1:
        cdef Budget budget = start_budget()
        cdef Py_ssize_t row, x, width = self.width
        with nogil:
            for row in range(self.rows):
                for x in range(row * width, (row + 1) * width):
                    out[x] = min(cells[x], highest)
                spend(&budget, width)
        return 0

    def step(self, int64_t generations):
        cdef Budget budget = start_budget()
        cdef int64_t _
        with nogil:
            for _ in range(generations):
                self.run_pass(True, self.rows, self.view_bytes, &budget)
                self.run_pass(
                    False, self.rows * self.pieces, min(self.width, PIECE) * self.looks, &budget
                )
                self.cells, self.next_cells = self.next_cells, self.cells
                self.generation += 1

    cdef int run_pass(
        self, bint viewing, Py_ssize_t tasks, Py_ssize_t cost, Budget* budget
    ) except -1 nogil:
        cdef Py_ssize_t task, start = 0, stop
        while start < tasks:
            stop = min(tasks, start + LOOKS_AT_A_TIME // cost + 1)
            if self.threads == 1:
                for task in range(start, stop):
                    self.run_task(viewing, task)
            else:
                for task in prange(start, stop, num_threads=self.threads, schedule="static"):
                    self.run_task(viewing, task)
            spend(budget, (stop - start) * cost)
            start = stop
        return 0

    cdef void run_task(self, bint viewing, Py_ssize_t task) noexcept nogil:
        if viewing:
            self.make_view(task)
            return
        cdef Py_ssize_t x, row = task // self.pieces, left = task % self.pieces * PIECE
        cdef Py_ssize_t count = min(self.width - left, PIECE), first = row * self.width + left
        cdef const uint8_t* cells = self.cells + first
        cdef uint8_t* out = self.next_cells + first
        cdef int32_t outcomes[PIECE]
        if self.by_totals:
            self.add_up(row, left, count, outcomes)
            self.judge(cells, count, outcomes)
        else:
            self.descend(row, left, count, outcomes)
        for x in range(count):
            out[x] = self.following[cells[x]][outcomes[x]]

    cdef void make_view(self, Py_ssize_t row) noexcept nogil:
        cdef const uint8_t* cells = self.cells + row * self.width
        cdef uint8_t* states = <uint8_t*>self.views + row * self.view_bytes
        cdef Py_ssize_t x, width = self.width, radius = self.radius
        cdef int32_t total = 0
        if not self.by_totals:
            for x in range(width):
                states[x + 1] = self.seen[cells[x]]
            if self.torus:
                states[0], states[width + 1] = states[width], states[1]
            return
        for x in range(-radius, width + radius):
            if 0 <= x < width:
                total += self.seen[cells[x]]
            elif self.torus:
                total += self.seen[cells[wrapped(x, width)]]
            (<int32_t*>states)[x + radius + 1] = total

    cdef inline const char* view(self, Py_ssize_t row, Py_ssize_t y, int dy) noexcept nogil:
        """That of the row which lies `dy` below this one, which is row `y` of its world."""
        if 0 <= y + dy < self.height:
            row += dy
        else:
            row = row - y + wrapped(y + dy, self.height) if self.torus else self.rows
        return self.views + row * self.view_bytes

    cdef void descend(
        self, Py_ssize_t row, Py_ssize_t left, Py_ssize_t count, int32_t* nodes
    ) noexcept nogil:
        """Take the cells down the diagram together, so that their look-ups overlap."""
        cdef const int32_t* diagram = &self.diagram[0]
        cdef const uint8_t* states
        cdef Py_ssize_t x, level, y = row % self.height
        cdef int place
        for x in range(count):
            nodes[x] = self.root
        for level in range(self.places.shape[0]):
            place = self.places[level]
            states = <const uint8_t*>self.view(row, y, place // 3 - 1) + left + place % 3
            for x in range(count):
                nodes[x] = diagram[nodes[x] + states[x]]

    cdef void add_up(
        self, Py_ssize_t row, Py_ssize_t left, Py_ssize_t count, int32_t* totals
    ) noexcept nogil:
        cdef const int32_t* view
        cdef Py_ssize_t x, run, y = row % self.height
        cdef int32_t start, stop, weight
        for x in range(count):
            totals[x] = self.empty_count
        for run in range(self.runs.shape[0]):
            view = <const int32_t*>self.view(row, y, self.runs[run, 0] - self.radius) + left
            start, stop, weight = self.runs[run, 1], self.runs[run, 2], self.runs[run, 3]
            for x in range(count):
                totals[x] += weight * (view[x + stop] - view[x + start])

    cdef void judge(self, const uint8_t* cells, Py_ssize_t count, int32_t* totals) noexcept nogil:
        """Turn each total into whether it gives birth to an empty cell, or keeps another alive."""
        cdef uint8_t lives[PIECE]
        cdef Py_ssize_t x, span
        cdef int32_t least, greatest
        for x in range(count):
            lives[x] = 0
        for span in range(self.birth.shape[0]):
            least, greatest = self.birth[span, 0], self.birth[span, 1]
            for x in range(count):
                lives[x] |= (cells[x] == 0) & (least <= totals[x]) & (totals[x] <= greatest)
        for span in range(self.survival.shape[0]):
            least, greatest = self.survival[span, 0], self.survival[span, 1]
            for x in range(count):
                lives[x] |= (cells[x] != 0) & (least <= totals[x]) & (totals[x] <= greatest)
        for x in range(count):
            totals[x] = lives[x]


cdef inline Py_ssize_t wrapped(Py_ssize_t place, Py_ssize_t length) noexcept nogil:
    return (place % length + length) % length
