"""The plain engine, which keeps a byte a cell and runs every rule.

A generation has two stages over the rows. The first makes a view of each row as its neighbours see
it, widened by the rule's radius. The second works out each new row from the views around it. For a
decision diagram a view holds states. For Larger than Life it holds running totals of live cells, so
that any run of equal weights takes one subtraction.
"""

# fastcore: hot loops

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint8_t

from fastcore.life._arrays.driver.driver cimport OLDEST, STATE, ByteDriver, Pass
from fastcore.runtime._native.sizes cimport divide_up

from fastcore.life._rules.forms.totals import Totals


cdef enum:
    SEGMENT = 256  # The cells of a row that are worked out together.
    TIME_A_THREAD = 1 << 13  # The nanoseconds of a generation that repay another thread.


@cython.final
cdef class Plain(ByteDriver):
    """A unit is a segment of a row."""

    cdef Py_ssize_t radius, view_bytes, segments
    cdef bint by_totals
    cdef int32_t seen[256]  # What its neighbours take a cell for.
    cdef uint8_t following[256][256]  # The next cell, by the cell and the rule's outcome.
    cdef const int32_t[::1] diagram, places
    cdef int32_t root, empty_count
    cdef const int32_t[:, ::1] runs, birth, survival
    cdef uint8_t* frames[2]  # For even and odd generations.
    cdef char* views  # One for each row, and then an empty one for what lies past a dead edge.

    def __cinit__(
        self, const uint8_t[:, :, ::1] cells, rule, bint torus, bint ages, threads, generations
    ):
        self.begin(cells.shape, torus)
        cdef Py_ssize_t cell_time, rows = self.worlds * self.height
        self.radius, self.segments = rule.radius, divide_up(self.width, SEGMENT)
        self.by_totals = isinstance(rule.form, Totals)
        if self.by_totals:
            self.runs = rule.form.runs
            self.birth = np.array(rule.form.birth, np.int32).reshape(-1, 2)
            self.survival = np.array(rule.form.survival, np.int32).reshape(-1, 2)
            self.view_bytes = (self.width + 2 * self.radius + 1) * sizeof(int32_t)
            cell_time = 4 + len(self.runs) + len(self.birth) + len(self.survival)
        else:
            diagram = rule.diagram
            self.diagram, self.root = diagram.array, diagram.root
            self.places = np.array(diagram.cells, np.int32)
            self.view_bytes, cell_time = self.width + 2, 2 + len(self.places)
        self.fill_tables(rule.states, ages)
        if self.by_totals and (worth := rule.form.state_weights):
            # Weights count from that of an empty cell, so that an empty view adds nothing.
            self.empty_count = rule.form.empty_count
            for cell in range(OLDEST + 1 if ages else rule.states):
                self.seen[cell] = worth[min(cell, rule.states - 1)] - worth[0]
        self.units = rows * self.segments
        self.generation_time = rows * (<double>self.width * cell_time + self.view_bytes)
        self.encode(STATE, rule.states, ages)
        self.choose_threads(threads, generations, TIME_A_THREAD)
        self.longest_pass, self.stages, self.keeps_old_cells = 1, 2, True
        self.frames[0] = <uint8_t*>self.arena.unset(rows, self.width)
        self.frames[1] = <uint8_t*>self.arena.unset(rows, self.width)
        self.views = <char*>self.arena.zeros(rows + 1, self.view_bytes)
        self.nbytes = rows * (2 * self.width + self.view_bytes)
        self.load(&cells[0, 0, 0])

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

    cdef uint8_t* cells_at(self, Py_ssize_t world, Py_ssize_t y) noexcept nogil:
        return self.frames[self.start & 1] + (world * self.height + y) * self.width

    cdef void step_unit(self, Py_ssize_t unit, Py_ssize_t cut, const Pass* now) noexcept nogil:
        cdef Py_ssize_t x, row = unit // self.segments, left = unit % self.segments * SEGMENT
        cdef Py_ssize_t count = min(self.width - left, SEGMENT), first = row * self.width + left
        cdef const uint8_t* cells = self.frames[now.generation & 1] + first
        cdef uint8_t* out = self.frames[~now.generation & 1] + first
        cdef int32_t outcomes[SEGMENT]
        if now.stage == 0:
            if left == 0:
                self.make_view(row, cells)
            return
        if self.by_totals:
            self.add_up(row, left, count, outcomes)
            self.judge(cells, count, outcomes)
        else:
            self.descend(row, left, count, outcomes)
        for x in range(count):
            out[x] = self.following[cells[x]][outcomes[x]]

    cdef void make_view(self, Py_ssize_t row, const uint8_t* cells) noexcept nogil:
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
        cdef int32_t place, root = self.root
        for x in range(count):
            nodes[x] = root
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
        cdef uint8_t lives[SEGMENT]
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
