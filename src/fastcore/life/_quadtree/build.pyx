"""Builds quadtrees from the bottom up. `tree.py` describes them."""

from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.life._quadtree.layers cimport pack_row, state_at
from fastcore.life._rules.native cimport MAX_STATE_BITS
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.table cimport (
    Table, close_table, copy_rows, intern, open_table, row_at
)

import numpy as np


cdef enum:
    # In nanoseconds.
    LOOKUP_COST = 30
    BLOCK_COST = 200


cdef struct Square:
    # The position counts from 1, because the all-zero key is taken.
    int64_t x
    int64_t y
    uint32_t quarters[4]


cdef class Builder:
    """Collects the 16×16 blocks of a pattern, in any order and each once."""

    def __cinit__(self, int layers):
        self.layers = layers
        self.left = self.top = INT64_MAX
        open_table(&self.leaves, 4 * layers, 0, 64)
        open_table(&self.blocks, 2, sizeof(uint32_t) * 4, 64)

    def __dealloc__(self):
        close_table(&self.leaves)
        close_table(&self.blocks)

    cdef int add(self, int64_t x, int64_t y, const uint16_t* rows) except -1 nogil:
        """Add the block whose corner is at (16x, 16y). Its rows come layer by layer."""
        cdef int64_t[2] place = [x + FAR, y + FAR]
        cdef uint32_t leaf = intern(&self.leaves, rows), number
        if leaf:
            number = intern(&self.blocks, place)
            (<Square*>row_at(&self.blocks, number)).quarters[0] = leaf
            self.left = min(self.left, place[0])
            self.top = min(self.top, place[1])
        return 0

    cdef tuple finish(self):
        """The fields of a `Tree`."""
        cdef Table parents, nodes
        cdef int64_t left = self.left, top = self.top
        leaves = copy_rows(&self.leaves, np.uint16, (self.layers, 16))
        if self.blocks.count == 1:
            return 0, 0, leaves, ()
        levels = []
        while self.blocks.count > 2:
            memset(&nodes, 0, sizeof(Table))
            try:
                with nogil:
                    open_table(&parents, 2, sizeof(uint32_t) * 4, self.blocks.count // 4 + 8)
                    open_table(&nodes, 2, 0, 16)
                    gather(&self.blocks, left, top, &parents, &nodes)
                levels.append(copy_rows(&nodes, np.uint32, (4,)))
            finally:
                self.blocks, parents = parents, self.blocks
                close_table(&parents)
                close_table(&nodes)
            left = top = 1
        return 16 * (self.left - FAR), 16 * (self.top - FAR), leaves, tuple(levels)


cdef int gather(
    const Table* squares, int64_t left, int64_t top, Table* parents, Table* nodes
) except -1 nogil:
    """Join squares in fours. Before and after, a square's first quarter holds its own number."""
    cdef Budget budget = start_budget()
    cdef int64_t x, y
    cdef int64_t place[2]
    cdef Square* square
    cdef uint32_t index, parent
    for index in range(1, squares.count):
        square = <Square*>row_at(squares, index)
        x, y = square.x - left, square.y - top
        place[0], place[1] = (x >> 1) + 1, (y >> 1) + 1
        parent = intern(parents, place)
        (<Square*>row_at(parents, parent)).quarters[2 * (y & 1) + (x & 1)] = square.quarters[0]
        spend(&budget, LOOKUP_COST)
    for index in range(1, parents.count):
        square = <Square*>row_at(parents, index)
        square.quarters[0] = intern(nodes, square.quarters)
        spend(&budget, LOOKUP_COST)
    return 0


def from_cells(const uint8_t[:, ::1] cells, int layers):
    """The fields of the `Tree` that holds these states, with the first at (0, 0).

    With one layer, any cell but 0 is alive.
    """
    cdef Builder builder = Builder(layers)
    cdef Py_ssize_t height = cells.shape[0], width = cells.shape[1], x, y, row
    cdef uint16_t rows[MAX_STATE_BITS * 16]
    cdef Budget budget = start_budget()
    with nogil:
        for y in range(0, height, 16):
            for x in range(0, width, 16):
                memset(rows, 0, 32 * layers)
                for row in range(min(16, height - y)):
                    pack(&cells[y + row, x], width - x, layers, rows + row)
                builder.add(x >> 4, y >> 4, rows)
                spend(&budget, BLOCK_COST)
    return builder.finish()


cdef inline void pack(
    const uint8_t* cells, Py_ssize_t count, int layers, uint16_t* rows
) noexcept nogil:
    """Pack the next 16 cells, or all `count` if they are fewer, into one row of each layer."""
    cdef uint64_t[2] halves = [0, 0]
    cdef uint64_t low_bits = 0x7F7F7F7F7F7F7F7FULL
    cdef int half
    if count >= 16:
        memcpy(halves, cells, 16)
    else:
        memcpy(halves, cells, count)
    if layers == 1:
        for half in range(2):  # The sum carries into a byte's top bit if any other is set.
            halves[half] = ((halves[half] & low_bits) + low_bits | halves[half]) >> 7
    pack_row(halves, layers, rows)


def distinct(rows):
    """The distinct rows in order of arrival, after an all-zero one, and where each row went.

    A row is a whole number of 64-bit words.
    """
    cdef const uint8_t[:, ::1] keys = np.ascontiguousarray(rows).reshape(len(rows), -1).view("u1")
    numbers = np.empty(len(rows), np.uint32)
    cdef uint32_t[::1] found = numbers
    cdef Budget budget = start_budget()
    cdef Py_ssize_t index
    cdef Table table
    try:
        with nogil:
            open_table(&table, keys.shape[1] // 8, 0, 64)
            for index in range(keys.shape[0]):
                found[index] = intern(&table, &keys[index, 0])
                spend(&budget, LOOKUP_COST)
        return copy_rows(&table, rows.dtype, rows.shape[1:]), numbers
    finally:
        close_table(&table)


def gather_cells(const int64_t[:, ::1] xy, const uint8_t[::1] states, int layers):
    """The fields of the `Tree` of these cells; or the index of one that has two states."""
    cdef Builder builder = Builder(layers)
    cdef Budget budget = start_budget()
    cdef Py_ssize_t index, clash = -1
    cdef const int64_t* place
    cdef uint16_t* leaf
    cdef int column, row, layer
    cdef Table table
    try:
        with nogil:
            open_table(&table, PLACE_WORDS, 32 * layers, 64)
            for index in range(xy.shape[0]):
                spend(&budget, LOOKUP_COST)
                if not states[index]:
                    continue
                leaf = <uint16_t*>block_at(&table, xy[index, 0] >> 4, xy[index, 1] >> 4)
                column, row = xy[index, 0] & 15, xy[index, 1] & 15
                if state_at(leaf, layers, column, row) not in (0, states[index]):
                    clash = index
                    break
                for layer in range(layers):
                    leaf[16 * layer + row] |= (states[index] >> layer & 1) << column
            for index in range(1, table.count):
                place = <int64_t*>row_at(&table, index)
                builder.add(place[0] - FAR, place[1] - FAR, <uint16_t*>(place + PLACE_WORDS))
                spend(&budget, 2 * LOOKUP_COST)
    finally:
        close_table(&table)
    return builder.finish() if clash < 0 else clash
