cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from fastcore.life._objects.cells cimport Cell


cdef extern from *:
    const uint64_t ROW "(UINT64_C(1) << 32)"  # What a step down adds to a key.
    const uint64_t END "(UINT64_C(1) << 62)"  # It follows the last key, and is above them all.
    const int64_t MAX_CORNER "(INT64_C(1) << 60)"


cdef enum:
    MAX_SPAN = 1 << 29


# Bit 1 keeps the cells that only the first side has, bit 2 those of the second, and bit 3 the rest.
cpdef enum Merge:
    WITHOUT = 2
    ONLY_ONE = 6
    BOTH = 8
    EITHER = 14


# The smallest box around some cells. Without any, it is all zeros.
cdef struct Frame:
    int64_t x, y
    int32_t width, height


@cython.final
@cython.no_gc
cdef class CellList:
    cdef Frame frame
    cdef Py_ssize_t count
    cdef uint64_t* keys  # `y << 32 | x` from the frame's corner, in rising order, and then END.
    cdef bytes memory  # It holds the keys, and shifted lists share it.

    cdef CellList moved(self, int64_t dx, int64_t dy)
    cpdef CellList merged(self, CellList other, Merge merge)
    cpdef CellList turned(self, bint transpose, bint flip_x, bint flip_y)
    cpdef bint same_shape(self, CellList other) noexcept


cdef CellList from_keys(const uint64_t* keys, Py_ssize_t count, Frame frame)
cdef CellList from_unsorted(const Cell* cells, Py_ssize_t count, int64_t x, int64_t y)


cdef inline const Cell* as_cells(CellList cells) noexcept nogil:
    """A key has the bytes of a `Cell`, as every supported machine is little-endian."""
    return <const Cell*>cells.keys


cdef inline bint same_cells(CellList a, CellList b) noexcept:
    return a.frame.x == b.frame.x and a.frame.y == b.frame.y and a.same_shape(b)


cdef inline Frame tighten(uint64_t* keys, Py_ssize_t count, int64_t x, int64_t y) noexcept nogil:
    """Make sorted keys that count from (x, y) count from their own corner, and end them."""
    cdef uint32_t left = 0xFFFFFFFFU, right = 0
    cdef Py_ssize_t index
    keys[count] = END
    if not count:
        return Frame(0, 0, 0, 0)
    for index in range(count):
        left, right = min(left, <uint32_t>keys[index]), max(right, <uint32_t>keys[index])
    cdef uint64_t top = keys[0] >> 32
    for index in range(count):
        keys[index] -= top << 32 | left
    return Frame(x + left, y + top, right - left + 1, (keys[count - 1] >> 32) + 1)


cdef inline uint64_t mixed(uint64_t code, uint64_t word) noexcept nogil:
    """A product carries each bit upwards, and the rotation brings the best bits back down."""
    code = (code ^ word) * 0x9E3779B97F4A7C15ULL
    return code << 29 | code >> 35


cdef inline uint64_t shape_hash(const uint64_t* keys, Py_ssize_t count) noexcept nogil:
    """Two keys go into a word, where they do not overlap unless the box is over 65,536 a side."""
    cdef uint64_t code = count
    cdef Py_ssize_t index
    for index in range(0, count, 2):
        code = mixed(code, keys[index] ^ keys[index + 1] << 16)
    return code
