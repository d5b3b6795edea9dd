"""HashLife's leaves under a rule table, which are small and have a byte a cell.

A look-up for each cell is far dearer than a circuit over bits, so it pays to remember smaller
squares. A tree gains levels at the bottom on its way in, and loses them on its way out.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from fastcore.life._plane.hashlife.store cimport BIT_LEAF_LEVEL, BYTE_LEAF_LEVEL
from fastcore.life._quadtree.layers cimport pack_row, unpack_row
from fastcore.life._tables.lookups cimport LOOKUP_SLACK, Lookups
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.table cimport Table, close_table, copy_rows, intern, open_table


cdef enum:
    SIDE = 1 << BYTE_LEAF_LEVEL
    BYTE_LEAF_WORDS = SIDE * SIDE // 8
    MORE_LEVELS = BIT_LEAF_LEVEL - BYTE_LEAF_LEVEL
    BLOCK_COST = 500  # Nanoseconds.


cdef inline tuple to_byte_leaves(const uint16_t[:, :, ::1] leaves, tuple nodes):
    """A tree's leaves and nodes, as the store takes them. Its blocks keep their numbers."""
    cdef Budget budget = start_budget()
    cdef Table tables[MORE_LEVELS + 1]
    cdef uint8_t block[256]
    cdef Py_ssize_t leaf
    cdef int height, row
    memset(tables, 0, sizeof(tables))
    try:
        with nogil:
            for height in range(MORE_LEVELS + 1):
                open_table(tables + height, 2 if height else BYTE_LEAF_WORDS, 0, 64)
            for leaf in range(1, leaves.shape[0]):
                for row in range(16):
                    unpack_row(&leaves[leaf, 0, row], leaves.shape[1], block + 16 * row)
                split(tables, MORE_LEVELS, block)
                spend(&budget, BLOCK_COST)
        for height in range(MORE_LEVELS, 0, -1):
            nodes = (copy_rows(tables + height, "uint32", (4,)), *nodes)
        return copy_rows(tables, "uint16", (1, 4 * BYTE_LEAF_WORDS)), nodes
    finally:
        for height in range(MORE_LEVELS + 1):
            close_table(tables + height)


cdef inline int64_t split(Table* tables, int height, const uint8_t* corner) except -1 nogil:
    """The number of a square within a block of 16×16 bytes."""
    cdef uint8_t leaf[SIDE * SIDE]
    cdef uint32_t quarters[4]
    cdef int index
    if not height:
        for index in range(SIDE):
            memcpy(leaf + index * SIDE, corner + 16 * index, SIDE)
        return intern(tables, leaf)
    for index in range(4):
        quarters[index] = split(tables, height - 1, corner + quarter_at(height, index))
    return intern(tables + height, quarters)


cdef inline tuple from_byte_leaves(leaves, tuple nodes, int layers):
    """The inverse of `to_byte_leaves`."""
    import numpy as np  # A .pxd file cannot import at its top.

    if not nodes:
        return np.zeros((1, layers, 16), np.uint16), ()
    cdef Budget budget = start_budget()
    cdef const void* rows[MORE_LEVELS + 1]
    cdef const uint8_t[::1] level
    cdef uint8_t block[256]
    cdef Py_ssize_t leaf
    cdef int row
    for height, array in enumerate((leaves, *nodes[:MORE_LEVELS])):
        level = array.reshape(-1).view(np.uint8)
        rows[height] = &level[0]
    blocks = np.empty((len(nodes[MORE_LEVELS - 1]), layers, 16), np.uint16)
    cdef uint16_t[:, :, ::1] packed = blocks
    with nogil:
        for leaf in range(packed.shape[0]):
            paint(rows, MORE_LEVELS, leaf, block)
            for row in range(16):
                pack_row(block + 16 * row, layers, &packed[leaf, 0, row])
            spend(&budget, BLOCK_COST)
    return blocks, nodes[MORE_LEVELS:]


cdef inline void paint(
    const void** rows, int height, size_t number, uint8_t* corner
) noexcept nogil:
    """The inverse of `split`."""
    cdef const uint32_t* quarters
    cdef int index
    if not height:
        for index in range(SIDE):
            memcpy(corner + 16 * index, <const char*>rows[0] + (number * SIDE + index) * SIDE, SIDE)
        return
    quarters = <const uint32_t*>rows[height] + 4 * number
    for index in range(4):
        paint(rows, height - 1, quarters[index], corner + quarter_at(height, index))


cdef inline int quarter_at(int height, int quarter) noexcept nogil:
    """How far into a square of this height a quarter starts, in rows of 16 bytes."""
    return (16 * (quarter >> 1) + (quarter & 1)) * SIDE << height - 1


cdef inline void advance_bytes(
    Lookups lookups, const uint8_t** quarters, int generations, uint8_t* middle
) noexcept nogil:
    """The middle of four leaves, up to half of a leaf's side of generations on."""
    cdef uint8_t squares[2][4 * SIDE * SIDE + LOOKUP_SLACK]
    cdef int quarter, row, done, first, width = 2 * SIDE
    memset(squares, 0, sizeof(squares))
    for quarter in range(4):
        first = (quarter >> 1) * SIDE * width + (quarter & 1) * SIDE
        for row in range(SIDE):
            memcpy(squares[0] + first + row * width, quarters[quarter] + row * SIDE, SIDE)
    for done in range(generations):
        # Each generation needs a ring of cells fewer than the one before.
        first = (SIDE // 2 - generations + done + 1) * (width + 1)
        lookups.step(
            squares[done & 1] + first, width, width * width - 2 * first, squares[~done & 1] + first
        )
    first = SIDE // 2 * (width + 1)
    for row in range(SIDE):
        memcpy(middle + row * SIDE, squares[generations & 1] + first + row * width, SIDE)
