"""An immutable set of cells, as a corner and a sorted array. Its methods are named as `Tree`'s."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy, memset

from fastcore.life._objects.cells cimport Box, box_around

import numpy as np


cdef enum:
    MAX_INSERTED = 12
    MAX_COUNTED_SIDE = 1024

MAX_SIDE = MAX_SPAN
MAX_PLACE = MAX_CORNER


class OutOfRange(ValueError):
    """A list cannot hold cells that are so far apart, or so far out. A tree can."""

    def __init__(self):
        super().__init__(f"the cells span more than the limit of {MAX_SIDE:,} a side")


@cython.final
@cython.no_gc
@cython.freelist(8)
cdef class CellList:
    @staticmethod
    def from_places(const int64_t[:, ::1] xy, int64_t x, int64_t y):
        """The cells at (x, y) plus each place. Those are in reading order, from 0 to `MAX_SIDE`."""
        cdef CellList cells = with_room(len(xy))
        cdef Py_ssize_t index
        for index in range(xy.shape[0]):
            cells.keys[index] = xy[index, 1] << 32 | xy[index, 0]
        return finished(cells, len(xy), x, y)

    def bounds(self):
        cdef Frame frame = self.frame
        return (frame.x, frame.y, frame.width, frame.height) if self.count else None

    def population(self):
        return self.count

    def first(self):
        """The (y, x) of the first cell in reading order."""
        return self.frame.y, self.frame.x + <uint32_t>self.keys[0]

    def shape(self):
        """Bytes that are equal for equal cells, wherever they lie."""
        return (<char*>self.keys)[:self.count * sizeof(uint64_t)]

    def places(self):
        """A read-only row of x and y for each cell, from the corner of the bounds."""
        return np.ndarray((self.count, 2), np.int32, self.memory)

    def shifted(self, dx, dy):
        if max(abs(self.frame.x + dx), abs(self.frame.y + dy)) > MAX_PLACE:
            raise OutOfRange
        return self.moved(dx, dy)

    def cropped(self, bounds):
        """The cells within an (x, y, width, height), which is not far outside their own bounds."""
        cdef int64_t left = bounds[0] - self.frame.x, top = bounds[1] - self.frame.y
        cdef int64_t width = bounds[2], height = bounds[3], x, y
        cdef CellList part = with_room(self.count)
        cdef Py_ssize_t index, count = 0
        cdef uint64_t key
        for index in range(self.count):
            key = part.keys[count] = self.keys[index]
            x, y = <uint32_t>key, key >> 32
            count += 0 <= x - left < width and 0 <= y - top < height
        return from_keys(part.keys, count, tighten(part.keys, count, self.frame.x, self.frame.y))

    def __or__(self, CellList other not None):
        return self.merged(other, EITHER)

    def __sub__(self, CellList other not None):
        return self.merged(other, WITHOUT)

    def __eq__(self, other):
        return isinstance(other, CellList) and same_cells(self, <CellList>other)

    def __bool__(self):
        return self.count != 0

    cdef CellList moved(self, int64_t dx, int64_t dy):
        if not self.count:
            return self
        cdef CellList cells = CellList.__new__(CellList)
        cells.frame = self.frame
        cells.frame.x += dx
        cells.frame.y += dy
        cells.count, cells.keys, cells.memory = self.count, self.keys, self.memory
        return cells

    cpdef CellList merged(self, CellList other, Merge merge):
        if not other.count:
            return other if merge == BOTH else self
        if not self.count:
            return other if merge & 4 else self
        cdef Frame a = self.frame, b = other.frame
        cdef int64_t x = min(a.x, b.x), y = min(a.y, b.y)
        cdef int64_t width = max(a.x + a.width, b.x + b.width) - x
        cdef int64_t height = max(a.y + a.height, b.y + b.height) - y
        if max(width, height) > MAX_SPAN:
            raise OutOfRange
        cdef Py_ssize_t count = min(self.count, other.count) if merge == BOTH else self.count
        cdef CellList cells = with_room(count + other.count if merge & 4 else count)
        count = merge_keys(
            self.keys, self.keys + self.count, (a.y - y) * ROW + (a.x - x),
            other.keys, other.keys + other.count, (b.y - y) * ROW + (b.x - x),
            merge, cells.keys,
        )
        if merge != EITHER:
            return finished(cells, count, x, y)
        cells.frame, cells.count, cells.keys[count] = Frame(x, y, width, height), count, END
        return cells

    cpdef CellList turned(self, bint transpose, bint flip_x, bint flip_y):
        """As a `Symmetry` moves them."""
        cdef CellList unsorted = with_room(self.count)
        cdef Cell* cells = <Cell*>unsorted.keys
        cdef int64_t across = -1 if flip_x else 1, down = -1 if flip_y else 1
        cdef int32_t x, y
        cdef Py_ssize_t index
        for index in range(self.count):
            x, y = <uint32_t>self.keys[index], self.keys[index] >> 32
            if transpose:
                x, y = y, x
            cells[index] = Cell(across * x, down * y)
        if transpose:
            return from_unsorted(cells, self.count, across * self.frame.y, down * self.frame.x)
        return from_unsorted(cells, self.count, across * self.frame.x, down * self.frame.y)

    cpdef bint same_shape(self, CellList other) noexcept:
        cdef size_t size = self.count * sizeof(uint64_t)
        return self.count == other.count and not memcmp(self.keys, other.keys, size)


cdef inline CellList with_room(Py_ssize_t count):
    """A list whose keys, count and frame are yet to be set."""
    cdef CellList cells = CellList.__new__(CellList)
    cells.memory = PyBytes_FromStringAndSize(NULL, (count + 1) * sizeof(uint64_t))
    cells.keys = <uint64_t*>PyBytes_AS_STRING(cells.memory)
    return cells


cdef inline CellList finished(CellList cells, Py_ssize_t count, int64_t x, int64_t y):
    cells.count, cells.frame = count, tighten(cells.keys, count, x, y)
    return cells


cdef CellList from_keys(const uint64_t* keys, Py_ssize_t count, Frame frame):
    """A copy of keys that `tighten` has seen to."""
    cdef CellList cells = with_room(count)
    memcpy(cells.keys, keys, (count + 1) * sizeof(uint64_t))
    cells.count, cells.frame = count, frame
    return cells


cdef CellList from_unsorted(const Cell* cells, Py_ssize_t count, int64_t x, int64_t y):
    """Distinct cells in any order, which count from (x, y)."""
    cdef CellList result = with_room(count), spare
    if not count:
        return finished(result, 0, 0, 0)
    cdef Box box = box_around(cells, count)
    cdef int32_t width = box.right - box.left + 1, height = box.bottom - box.top + 1
    cdef uint64_t* keys = result.keys
    cdef Py_ssize_t index
    if max(width, height) > MAX_SPAN:
        raise OutOfRange
    for index in range(count):
        keys[index] = (cells[index].y - box.top) * ROW + (cells[index].x - box.left)
    if count <= MAX_INSERTED:
        insertion_sort(keys, count)
    elif max(width, height) <= MAX_COUNTED_SIDE:
        spare = with_room(count)
        counting_sort(keys, count, 0, width, spare.keys)
        counting_sort(spare.keys, count, 32, height, keys)
    else:
        qsort(keys, count, sizeof(uint64_t), compare_keys)
    result.count, keys[count] = count, END
    result.frame = Frame(x + box.left, y + box.top, width, height)
    return result


cdef inline Py_ssize_t merge_keys(
    const uint64_t* a, const uint64_t* a_end, uint64_t a_offset,
    const uint64_t* b, const uint64_t* b_end, uint64_t b_offset,
    unsigned merge, uint64_t* out,
) noexcept nogil:
    """Returns the count. It may write one key more than that."""
    cdef Py_ssize_t count = 0
    cdef uint64_t ours, theirs
    # Where the rows overlap a branch would be hard to predict, so only the ends take any.
    while a[0] + a_offset < b[0] + b_offset:
        out[count] = a[0] + a_offset
        count, a = count + (merge >> 1 & 1), a + 1
    while b[0] + b_offset < a[0] + a_offset and b != b_end:
        out[count] = b[0] + b_offset
        count, b = count + (merge >> 2 & 1), b + 1
    while a != a_end and b != b_end:
        ours, theirs = a[0] + a_offset, b[0] + b_offset
        out[count] = min(ours, theirs)
        count += merge >> ((ours <= theirs) + 2 * (theirs <= ours)) & 1
        a += ours <= theirs
        b += theirs <= ours
    while merge & 2 and a != a_end:
        out[count] = a[0] + a_offset
        count, a = count + 1, a + 1
    while merge & 4 and b != b_end:
        out[count] = b[0] + b_offset
        count, b = count + 1, b + 1
    return count


cdef void insertion_sort(uint64_t* keys, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t done, place
    cdef uint64_t key
    for done in range(1, count):
        key, place = keys[done], done
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key


cdef void counting_sort(
    const uint64_t* keys, Py_ssize_t count, int shift, int32_t side, uint64_t* out
) noexcept nogil:
    """Sort by one half of the keys, and keep the order of ties."""
    cdef uint32_t starts[MAX_COUNTED_SIDE + 1]
    cdef uint32_t half
    cdef Py_ssize_t index
    memset(starts, 0, (side + 1) * sizeof(uint32_t))
    for index in range(count):
        starts[<uint32_t>(keys[index] >> shift) + 1] += 1
    for index in range(side):
        starts[index + 1] += starts[index]
    for index in range(count):
        half = <uint32_t>(keys[index] >> shift)
        out[starts[half]] = keys[index]
        starts[half] += 1


cdef int compare_keys(const void* first, const void* second) noexcept nogil:
    cdef uint64_t a = (<const uint64_t*>first)[0], b = (<const uint64_t*>second)[0]
    return (a > b) - (a < b)
