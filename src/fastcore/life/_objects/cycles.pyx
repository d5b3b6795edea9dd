"""Periodic shapes: finds a shape's cycle, remembers it, and spells its phases for an apgcode.

A shape is known by a fingerprint of 128 bits. No answer depends on what was asked before, so every
thread gets the same from a cache of its own. The cache makes a census of B3/S23 twice as fast.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy

from fastcore.life._objects.cells cimport SCRATCH_ROOM, box_around, cells_in, count_of, empty_table
from fastcore.runtime._native.buffer cimport append
from fastcore.runtime._native.table cimport close_table, intern, open_table

import numpy as np


cdef const char* DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"


@cython.final
cdef class Cycles:
    def __cinit__(self, rule):
        self.arena, self.tiles = Arena(), SoupTiles(rule)
        self.cells, self.starts = self.arena.buffer(), self.arena.buffer()
        self.listed = self.arena.buffer()
        open_table(&self.table, 2, sizeof(Cycle) - 2 * sizeof(uint64_t), SCRATCH_ROOM)
        self.clear()

    def __dealloc__(self):
        close_table(&self.table)

    cdef int clear(self) except -1 nogil:
        self.cells.size = self.starts.size = 0
        (<size_t*>append(self.starts, sizeof(size_t)))[0] = 0
        return empty_table(&self.table)

    cdef int64_t find(
        self, const Cell* cells, size_t count, int max_period, Cell* corner
    ) except -1 nogil:
        """The number of the cells' cycle, or 0 if they do not come back within `max_period`."""
        cdef uint64_t key[2]
        corner[0] = take_fingerprint(cells, count, key)
        cdef uint32_t number = intern(&self.table, key)
        cdef Cycle* cycle = cycle_at(self, number)
        if not cycle.period and cycle.tried < max_period:
            start_at_corner(self, cells, count, corner[0])
            if self.look_for_period(cycle, count, max_period):
                start_at_corner(self, cells, count, corner[0])
                self.keep_phases(cycle)
            cycle.tried = max_period
        return number if 0 < cycle.period <= max_period else 0

    cdef int look_for_period(self, Cycle* cycle, size_t count, int max_period) except -1 nogil:
        cdef uint64_t key[2]
        cdef size_t total = 0, population
        cdef int generation
        for generation in range(1, max_period + 1):
            self.tiles.run(1)
            population = self.tiles.population(False)
            total += population
            if total > MAX_CYCLE_CELLS or not population:
                break
            if population == count:
                self.tiles.list_cells(self.listed, False)
                cycle.shift = take_fingerprint(cells_in(self.listed), count, key)
                if not memcmp(key, cycle.fingerprint, sizeof(key)):
                    cycle.period = generation
                    return True
        return False

    cdef int keep_phases(self, Cycle* cycle) except -1 nogil:
        cdef Buffer* listed = self.listed
        cdef Box box
        cdef int phase
        cycle.first_phase = self.starts.size // sizeof(size_t) - 1
        cycle.velocity[0] = <double>cycle.shift.x / cycle.period
        cycle.velocity[1] = <double>cycle.shift.y / cycle.period
        cycle.low[0] = cycle.low[1] = INFINITY
        cycle.high[0] = cycle.high[1] = -INFINITY
        for phase in range(cycle.period):
            self.tiles.list_cells(listed, False)
            qsort(listed.data, count_of(listed), sizeof(Cell), reading_order)
            memcpy(append(self.cells, listed.size), listed.data, listed.size)
            (<size_t*>append(self.starts, sizeof(size_t)))[0] = count_of(self.cells)
            box = box_around(cells_in(listed), count_of(listed))
            stretch(cycle, 0, phase, box.left, box.right)
            stretch(cycle, 1, phase, box.top, box.bottom)
            self.tiles.run(1)
        return 0

    cdef list phases(self, uint32_t number):
        """For each generation of a cycle, an array with the (x, y) of its cells."""
        cdef Cycle* cycle = cycle_at(self, number)
        cdef const char* cells
        cdef size_t count = 0
        arrays = []
        for phase in range(cycle.period):
            cells = <const char*>phase_of(self, cycle, phase, &count)
            arrays.append(np.frombuffer(cells[:count * sizeof(Cell)], np.int32).reshape(-1, 2))
        return arrays


cdef int start_at_corner(
    Cycles cycles, const Cell* cells, size_t count, Cell corner
) except -1 nogil:
    cycles.tiles.start(NULL, 0)
    return cycles.tiles.put(cells, count, Cell(-corner.x, -corner.y), True)


cdef inline void stretch(Cycle* cycle, int axis, int phase, int low, int high) noexcept nogil:
    cycle.low[axis] = min(cycle.low[axis], low - phase * cycle.velocity[axis])
    cycle.high[axis] = max(cycle.high[axis], high - phase * cycle.velocity[axis])


cdef inline Cell take_fingerprint(const Cell* cells, size_t count, uint64_t* key) noexcept nogil:
    """Add up two hashes of each cell's place, so that order does not count. Returns the corner."""
    cdef Box box = box_around(cells, count)
    cdef uint64_t x, y, code, first = 0, second = 0
    cdef size_t index
    for index in range(count):
        x, y = cells[index].x - box.left, cells[index].y - box.top + 1
        code = scrambled(y << 32 | x)
        first += code
        second += scrambled(code)
    key[0], key[1] = first, second
    return Cell(box.left, box.top)


cdef inline uint64_t scrambled(uint64_t code) noexcept nogil:
    """The finisher of SplitMix64, in which every bit of the input sways every bit of the result."""
    code = (code ^ code >> 30) * 0xBF58476D1CE4E5B9ULL
    code = (code ^ code >> 27) * 0x94D049BB133111EBULL
    return code ^ code >> 31


cdef int reading_order(const void* first, const void* second) noexcept nogil:
    cdef Cell a = (<const Cell*>first)[0], b = (<const Cell*>second)[0]
    return a.y - b.y if a.y != b.y else a.x - b.x


def wechsler_codes(const int32_t[:, ::1] xy, orientations, double max_area):
    """The extended Wechsler format of some cells, or None if their box is over `max_area`.

    There is a code for each (transposed, x reversed, y reversed), which apply in that order.
    """
    cdef const Cell* cells = <const Cell*>&xy[0, 0]
    cdef Box box = box_around(cells, len(xy))
    if (box.right - box.left + 1.0) * (box.bottom - box.top + 1.0) > max_area:
        return None
    return [code(cells, len(xy), box, swap, x, y) for swap, x, y in orientations]


cdef str code(const Cell* cells, size_t count, Box box, bint swap, bint flip_x, bint flip_y):
    cdef size_t width = box.right - box.left + 1, height = box.bottom - box.top + 1
    cdef size_t index, x, y, strip, blanks, length = 0
    if swap:
        width, height = height, width
    cdef size_t strips = (height + 4) // 5
    cdef Arena arena = Arena()
    cdef uint8_t* columns = <uint8_t*>arena.zeros(strips, width)
    cdef char* text = <char*>arena.unset(strips, width + 1)
    for index in range(count):
        x, y = cells[index].x - box.left, cells[index].y - box.top
        if swap:
            x, y = y, x
        x, y = width - 1 - x if flip_x else x, height - 1 - y if flip_y else y
        columns[y // 5 * width + x] |= 1 << y % 5
    for strip in range(strips):
        blanks = 0
        for index in range(strip * width, (strip + 1) * width):
            if columns[index]:
                length += write_blanks(text + length, blanks)
                text[length] = DIGITS[columns[index]]
                length, blanks = length + 1, 0
            else:
                blanks += 1
        text[length] = c"z"
        length += 1
    return text[:length - 1].decode("ascii")


cdef size_t write_blanks(char* text, size_t blanks) noexcept:
    """Returns the length, which is never more than `blanks`."""
    cdef size_t length = 0, run
    while blanks >= 4:
        run = min(blanks, <size_t>39)
        text[length], text[length + 1] = c"y", DIGITS[run - 4]
        length, blanks = length + 2, blanks - run
    if blanks:
        text[length] = (<const char*>b" 0wx")[blanks]
    return length + (blanks != 0)
