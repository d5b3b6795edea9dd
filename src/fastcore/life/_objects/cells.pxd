"""Lists of live cells, the boxes around them, and hash tables that are reused for each soup."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from fastcore.runtime._native.buffer cimport Buffer, append
from fastcore.runtime._native.table cimport Table, resize


cdef struct Cell:
    int32_t x, y


# Its edges are inside it.
cdef struct Box:
    int32_t left, top, right, bottom


cdef enum:
    BIAS = 1 << 30  # Added to a place, it keeps it clear of a table's all-zero key.
    SCRATCH_ROOM = 340  # The most rows that an index of 512 slots takes.


cdef inline Cell* cells_in(const Buffer* cells) noexcept nogil:
    return <Cell*>cells.data


cdef inline size_t count_of(const Buffer* cells) noexcept nogil:
    return cells.size // sizeof(Cell)


cdef inline int add_cell(Buffer* cells, int32_t x, int32_t y) except -1 nogil:
    (<Cell*>append(cells, sizeof(Cell)))[0] = Cell(x, y)
    return 0


cdef inline Box empty_box() noexcept nogil:
    """A box that overlaps nothing, and adds nothing to a `hull`."""
    return Box(BIAS, BIAS, -BIAS, -BIAS)


cdef inline Box hull(Box a, Box b) noexcept nogil:
    return Box(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)
    )


cdef inline Box overlap(Box a, Box b) noexcept nogil:
    """If they have none, its left is past its right, or its top past its bottom."""
    return Box(
        max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom)
    )


cdef inline Box widened(Box box, int32_t margin) noexcept nogil:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


cdef inline Box box_around(const Cell* cells, size_t count) noexcept nogil:
    cdef Box box = empty_box()
    cdef size_t index
    for index in range(count):
        box = hull(box, Box(cells[index].x, cells[index].y, cells[index].x, cells[index].y))
    return box


cdef inline int empty_table(Table* table) except -1 nogil:
    """Drop all rows but row 0, for the next soup. A grown table shrinks, to be quick to empty."""
    table.count = 1
    if table.room > SCRATCH_ROOM:
        resize(table, SCRATCH_ROOM)
    memset(table.slots, 0, (<size_t>table.mask + 1) * sizeof(uint32_t))
    return 0
