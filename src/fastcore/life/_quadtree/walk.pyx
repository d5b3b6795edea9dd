"""Reads the blocks and cells of quadtrees. `tree.py` describes them."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.life._quadtree.build cimport FAR, PLACE_WORDS, block_at
from fastcore.life._quadtree.layers cimport state_at
from fastcore.runtime._native.bits cimport highest_bit, lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append, reserve
from fastcore.runtime._native.table cimport Table, close_table, find, hash_key, open_table, row_at

import numpy as np


cdef enum:
    MAX_HEIGHT = 58  # So that a cell's coordinates fit in 63 bits.
    DIGIT_BITS = 62  # So that four digits of a count and a carry add up within a word.
    # In nanoseconds.
    VISIT_COST = 200
    LOOKUP_COST = 30
    # For `shape_code`. A product of two numbers below this prime has 62 bits.
    PRIME = 2_147_483_647
    ACROSS = 950_706_376
    DOWN = 742_938_285
    DEEPER = 1_226_874_159

# The two sides that each quarter lies at. Bits 0 to 3 are the left, top, right and bottom.
cdef int[4] SIDES_OF = [0b0011, 0b0110, 0b1001, 0b1100]
cdef uint64_t[256] CELL_CODES
CELL_CODES = [power(ACROSS, n % 16) * power(DOWN, n // 16) % PRIME for n in range(256)]
cdef uint64_t BACK = power(ACROSS, -1), UP = power(DOWN, -1)


@cython.internal
cdef class Walk:
    """Visits the leaves under one node, from the top left."""

    cdef const uint32_t* levels[MAX_HEIGHT]
    cdef int64_t width_limit, height_limit
    cdef Py_ssize_t visited
    cdef Budget budget

    cdef int start(self, tuple nodes, uint32_t root, int64_t x, int64_t y) except -1:
        """Walk from `root`, of the last level, whose corner is at (x, y)."""
        cdef const uint32_t[:, ::1] level
        cdef int height = len(nodes)
        if height > MAX_HEIGHT:
            raise OverflowError("the tree is too tall for 64-bit coordinates")
        for index in range(height):
            level = nodes[index]
            self.levels[index] = &level[0, 0]
        self.budget = start_budget()
        with nogil:
            return self.descend(height, root, x, y)

    cdef int descend(self, int height, uint32_t node, int64_t x, int64_t y) except -1 nogil:
        cdef int64_t half = <int64_t>8 << height
        cdef int quarter
        if not node or x + 2 * half <= 0 or y + 2 * half <= 0:
            return 0
        if x >= self.width_limit or y >= self.height_limit:
            return 0
        if height == 0:
            self.visit(node, x, y)
            self.visited += 1
            return spend(&self.budget, VISIT_COST)
        for quarter in range(4):
            self.descend(
                height - 1,
                self.levels[height - 1][4 * <size_t>node + quarter],
                x + (quarter & 1) * half,
                y + (quarter >> 1) * half,
            )
        return 0

    cdef void visit(self, uint32_t leaf, int64_t x, int64_t y) noexcept nogil:
        pass


@cython.internal
cdef class Lister(Walk):
    cdef int64_t[:, ::1] blocks

    cdef void visit(self, uint32_t leaf, int64_t x, int64_t y) noexcept nogil:
        self.blocks[self.visited, 0] = x >> 4
        self.blocks[self.visited, 1] = y >> 4
        self.blocks[self.visited, 2] = leaf


@cython.internal
cdef class Painter(Walk):
    cdef const uint16_t[:, :, ::1] leaves
    cdef uint8_t[:, ::1] cells

    cdef void visit(self, uint32_t leaf, int64_t x, int64_t y) noexcept nogil:
        cdef int first = max(0, -x), stop = min(16, self.width_limit - x), layer, row
        cdef uint32_t inside = (1 << stop) - (1 << first), bits
        cdef uint8_t* line
        for row in range(max(0, -y), min(16, self.height_limit - y)):
            line = &self.cells[y + row, 0]
            for layer in range(self.leaves.shape[1]):
                bits = self.leaves[leaf, layer, row] & inside
                while bits:
                    line[x + lowest_bit(bits)] |= 1 << layer
                    bits &= bits - 1


def list_blocks(tuple nodes, Py_ssize_t count):
    """A row (x / 16, y / 16, leaf) for each of a tree's `count` blocks that hold cells."""
    cdef Lister lister = Lister()
    blocks = np.empty((count, 3), np.int64)
    lister.blocks = blocks
    lister.width_limit = lister.height_limit = <int64_t>16 << MAX_HEIGHT
    lister.start(nodes, count > 0, 0, 0)
    return blocks


def paint(leaves, tuple nodes, uint32_t root, int64_t x, int64_t y, cells):
    """Write into the zeroed array `cells` the part of a node at (x, y) that falls on it."""
    cdef Painter painter = Painter()
    painter.leaves = leaves
    painter.cells = cells
    painter.height_limit, painter.width_limit = cells.shape
    painter.start(nodes, root, x, y)


def count_cells(const uint16_t[:, :, ::1] leaves, tuple nodes):
    cdef Arena arena = Arena()
    cdef uint64_t* counts = <uint64_t*>arena.unset(leaves.shape[0], sizeof(uint64_t))
    cdef Py_ssize_t leaf
    for leaf in range(leaves.shape[0]):
        counts[leaf] = cells_in_leaf(&leaves[leaf, 0, 0], leaves.shape[1])
    return add_up(arena, counts, nodes, True) if leaves.shape[0] > 1 else 0


def count_squares(Py_ssize_t rows, tuple nodes):
    """The copies of all but row 0 of the array below `nodes`. Past 2**60 it may stop there."""
    cdef Arena arena = Arena()
    cdef uint64_t* counts = <uint64_t*>arena.unset(rows, sizeof(uint64_t))
    cdef Py_ssize_t row
    for row in range(rows):
        counts[row] = row > 0
    return add_up(arena, counts, nodes, False) if rows > 1 else 0


cdef object add_up(Arena arena, uint64_t* counts, tuple nodes, bint exact):
    """The root's count, from those of the squares below `nodes`.

    A count is a row of digits, the lowest first. A level has one digit more than the one below if
    four of that one's top digits might not fit in one.
    """
    cdef const uint32_t[:, ::1] level
    cdef Buffer* unused = arena.buffer()
    cdef Buffer* used = arena.buffer()
    cdef const uint64_t* below
    cdef const uint64_t* parts[4]
    cdef uint64_t total, tops = 0
    cdef Py_ssize_t node, quarter, digit, digits_below, digits = 1
    for level in nodes:
        digits_below, digits, tops = digits, digits + (tops >> DIGIT_BITS - 2 != 0), 0
        if digits > 1 and not exact:
            return <uint64_t>1 << DIGIT_BITS - 2
        below, counts = counts, <uint64_t*>reserve(unused, level.shape[0], 8 * digits)
        used, unused = unused, used
        for node in range(level.shape[0]):
            for quarter in range(4):
                parts[quarter] = below + level[node, quarter] * digits_below
            total = 0
            for digit in range(digits_below):
                total += parts[0][digit] + parts[1][digit] + parts[2][digit] + parts[3][digit]
                counts[node * digits + digit] = total & (<uint64_t>1 << DIGIT_BITS) - 1
                total >>= DIGIT_BITS
            if digits > digits_below:
                counts[node * digits + digits_below] = total
            tops |= counts[(node + 1) * digits - 1]
    count = 0
    for digit in reversed(range(digits)):
        count = count << DIGIT_BITS | counts[digits + digit]
    return count


cdef inline int cells_in_leaf(const uint16_t* leaf, int layers) noexcept:
    cdef uint64_t rows, occupied
    cdef int quarter, layer, total = 0
    for quarter in range(4):
        occupied = 0
        for layer in range(layers):
            memcpy(&rows, leaf + 16 * layer + 4 * quarter, sizeof(rows))
            occupied |= rows
        total += popcount64(occupied)
    return total


def shape_code(const uint16_t[:, :, ::1] leaves, tuple nodes, left, top):
    """The sum of a weight for each cell, by its place from the (left, top) of a tree with cells.

    A shift multiplies all weights alike, so a square's sum follows from those of its quarters.
    """
    cdef const uint32_t[:, ::1] level
    cdef Arena arena = Arena()
    cdef uint64_t* codes = <uint64_t*>arena.zeros(leaves.shape[0], sizeof(uint64_t))
    cdef uint64_t* below
    cdef uint64_t bits, code, across = CELL_CODES[15] * ACROSS % PRIME
    cdef uint64_t down = CELL_CODES[16 * 15] * DOWN % PRIME
    cdef Py_ssize_t node, layer, quarter
    for node in range(leaves.shape[0]):
        for layer in range(leaves.shape[1]):
            code = codes[node] * DEEPER
            for quarter in range(4):
                memcpy(&bits, &leaves[node, layer, 4 * quarter], sizeof(bits))
                while bits:
                    code += CELL_CODES[64 * quarter + lowest_bit(bits)]
                    bits &= bits - 1
            codes[node] = code % PRIME
    for level in nodes:
        below, codes = codes, <uint64_t*>arena.unset(level.shape[0], sizeof(uint64_t))
        for node in range(level.shape[0]):
            code = (below[level[node, 2]] + across * below[level[node, 3]]) % PRIME * down
            codes[node] = (below[level[node, 0]] + across * below[level[node, 1]] + code) % PRIME
        across, down = across * across % PRIME, down * down % PRIME
    return codes[1] * power(BACK, left) % PRIME * power(UP, top) % PRIME


cdef uint64_t power(base, exponent) except 0:
    return pow(base, exponent, PRIME)


def margins(const uint16_t[:, :, ::1] leaves, tuple nodes):
    """The empty columns or rows at the left, top, right and bottom of a tree that holds cells.

    Only the nodes that are nearest to a side are followed. A node has a mark for each such side.
    """
    cdef const uint32_t[:, ::1] level
    cdef int side, layer, row, reached
    cdef Py_ssize_t node, height
    cdef uint32_t[2] own
    cdef uint32_t[4] lines = [0, 0, 0, 0]
    cdef bytearray nearest = bytearray(b"\0\x0f"), below
    gaps = [0, 0, 0, 0]
    for height in reversed(range(len(nodes))):
        level = nodes[height]
        below = bytearray(len(nodes[height - 1]) if height else leaves.shape[0])
        reached, nearest = mark_children(level, nearest, below), below
        for side in range(4):
            gaps[side] = 2 * gaps[side] + (~reached >> side & 1)
    cdef const char* marks = nearest
    for node in range(leaves.shape[0]):
        if marks[node]:
            own[0] = own[1] = 0  # The columns that hold cells, and the rows.
            for layer in range(leaves.shape[1]):
                for row in range(16):
                    own[0] |= leaves[node, layer, row]
                    own[1] |= (leaves[node, layer, row] != 0) << row
            for side in range(4):
                if marks[node] >> side & 1:
                    lines[side] |= own[side & 1]
    return [
        16 * gaps[side] + (lowest_bit(lines[side]) if side < 2 else 15 - highest_bit(lines[side]))
        for side in range(4)
    ]


cdef int mark_children(const uint32_t[:, ::1] level, const char* marks, char* below) noexcept:
    """Returns the sides whose own half holds cells. The other sides' marks go to the far half."""
    cdef Py_ssize_t node
    cdef int quarter, reached = 0
    for node in range(level.shape[0]):
        if marks[node]:
            for quarter in range(4):
                if level[node, quarter]:
                    reached |= marks[node] & SIDES_OF[quarter]
    for node in range(level.shape[0]):
        if marks[node]:
            for quarter in range(4):
                below[level[node, quarter]] |= marks[node] & ~(SIDES_OF[quarter] ^ reached)
    return reached


def list_cells(const uint16_t[:, :, ::1] leaves, const int64_t[:, ::1] blocks, Py_ssize_t count):
    """The places and states of the `count` cells of blocks that are in reading order, likewise."""
    places, values = np.empty((count, 2), np.int64), np.empty(count, np.uint8)
    cdef int64_t[:, ::1] xy = places
    cdef uint8_t[::1] states = values
    cdef Budget budget = start_budget()
    cdef Py_ssize_t index, first, stop = 0, done = 0
    cdef int row, column, layers = leaves.shape[1]
    cdef const uint16_t* leaf
    cdef uint32_t cells
    with nogil:
        while stop < blocks.shape[0]:
            first = stop
            while stop < blocks.shape[0] and blocks[stop, 1] == blocks[first, 1]:
                stop += 1
            for row in range(16):
                for index in range(first, stop):
                    leaf = &leaves[blocks[index, 2], 0, 0]
                    cells = occupied_in(leaf, layers, row)
                    while cells:
                        column = lowest_bit(cells)
                        xy[done, 0] = 16 * blocks[index, 0] + column
                        xy[done, 1] = 16 * blocks[index, 1] + row
                        states[done] = state_at(leaf, layers, column, row)
                        done += 1
                        cells &= cells - 1
                    spend(&budget, LOOKUP_COST)
    return places, values


def find_matches(
    const uint16_t[:, :, ::1] leaves,
    const int64_t[:, ::1] blocks,
    const int64_t[:, ::1] strips,
    const uint16_t[:, ::1] wanted,
    bint bordered,
):
    """The places of the cells around which every strip is as wanted.

    A strip is up to 16 cells of a row, as (dx, dy, mask), and `wanted` has its bits in each layer.
    If `bordered`, only cells that have none to their west or north are tried.
    """
    cdef Arena arena = Arena()
    cdef Buffer* found = arena.buffer()
    cdef Budget budget = start_budget()
    cdef Py_ssize_t index, strip
    cdef int row, layers = leaves.shape[1]
    cdef uint32_t cells, above
    cdef int64_t x, y
    cdef int64_t* place
    cdef Table table
    try:
        with nogil:
            open_table(&table, PLACE_WORDS, 8, blocks.shape[0] + 1)
            for index in range(blocks.shape[0]):
                x, y = blocks[index, 0], blocks[index, 1]
                (<uint32_t*>block_at(&table, x, y))[0] = blocks[index, 2]
                spend(&budget, LOOKUP_COST)
            for index in range(blocks.shape[0]):
                above = 0
                for row in range(16):
                    cells = occupied_in(&leaves[blocks[index, 2], 0, 0], layers, row)
                    if bordered:
                        cells, above = cells & ~((cells | above) << 1 | above | above >> 1), cells
                    while cells:
                        x = 16 * blocks[index, 0] + lowest_bit(cells)
                        y = 16 * blocks[index, 1] + row
                        cells &= cells - 1
                        for strip in range(strips.shape[0]):
                            spend(&budget, LOOKUP_COST)
                            if not is_as_wanted(
                                &table, &leaves[0, 0, 0], layers, x + strips[strip, 0],
                                y + strips[strip, 1], strips[strip, 2], &wanted[strip, 0],
                            ):
                                break
                        else:
                            place = <int64_t*>append(found, 2 * sizeof(int64_t))
                            place[0], place[1] = x, y
                spend(&budget, LOOKUP_COST)
    finally:
        close_table(&table)
    return np.frombuffer(found.data[:found.size] if found.size else b"", np.int64).reshape(-1, 2)


cdef inline bint is_as_wanted(
    const Table* table, const uint16_t* leaves, int layers, int64_t x, int64_t y, uint32_t mask,
    const uint16_t* wanted
) noexcept nogil:
    cdef int layer, column = x & 15
    cdef size_t west = leaf_at(table, x >> 4, y >> 4), east = 0
    cdef uint32_t cells
    if mask << column >> 16:
        east = leaf_at(table, (x >> 4) + 1, y >> 4)
    for layer in range(layers):
        cells = leaves[16 * (layers * west + layer) + (y & 15)]
        cells |= <uint32_t>leaves[16 * (layers * east + layer) + (y & 15)] << 16
        if (cells >> column & mask) != wanted[layer]:
            return False
    return True


cdef inline uint32_t leaf_at(const Table* table, int64_t column, int64_t row) noexcept nogil:
    """In a table of leaf numbers. A missing block has the empty leaf, as row 0 does."""
    cdef int64_t[2] place = [column + FAR, row + FAR]
    cdef uint32_t number = find(table, place, PLACE_WORDS, hash_key(place, PLACE_WORDS))
    return (<uint32_t*>(row_at(table, number) + 8 * PLACE_WORDS))[0]


cdef inline uint32_t occupied_in(const uint16_t* leaf, int layers, int row) noexcept nogil:
    cdef uint32_t cells = 0
    cdef int layer
    for layer in range(layers):
        cells |= leaf[16 * layer + row]
    return cells
