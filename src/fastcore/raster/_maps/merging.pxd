cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from fastcore.raster._maps.cache cimport CellCache, Extent, TileSet
from fastcore.raster._maps.compositing cimport Size
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena


# One of the merged layers.
cdef struct CellLayer:
    const int32_t* cells
    Py_ssize_t frame_step  # In cells. It is 0 if all frames have the same.
    int64_t columns, rows
    int64_t x, y  # Its offset from the first layer's origin, in pixels.
    uint32_t tint


# What came of filling a table.
cdef enum:
    TRANSLUCENT, OPAQUE, TOO_MANY_COMPOSITES


@cython.final
cdef class MergedLayers:
    cdef TileSet tileset
    cdef Arena arena
    cdef list arrays
    cdef CellLayer* layers
    cdef Py_ssize_t count
    cdef double x, y, parallax_x, parallax_y
    cdef bint repeats_x, repeats_y, leftwards, upwards, varies
    cdef bint simple  # Whether each cell shows just one tile, as it is.
    cdef Extent extent  # The cells that its tiles can reach.

    cdef int fill(
        self, CellCache cache, Extent window, Size size, Py_ssize_t frame, const uint32_t** table,
        double pixels, Budget* budget,
    ) except -1 nogil


cdef inline int64_t floor_divide(int64_t value, int64_t divisor) noexcept nogil:
    return (value - (divisor - 1 if value < 0 else 0)) // divisor


cdef inline Extent cells_under(Extent pixels, Size cell) noexcept nogil:
    return Extent(
        floor_divide(pixels.left, cell.width),
        floor_divide(pixels.top, cell.height),
        floor_divide(pixels.right - 1, cell.width) + 1,
        floor_divide(pixels.bottom - 1, cell.height) + 1,
    )


cdef inline Extent meet(Extent a, Extent b) noexcept nogil:
    return Extent(
        max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom)
    )


cdef inline Extent join(Extent a, Extent b) noexcept nogil:
    return Extent(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)
    )


cdef inline double area_of(Extent extent) noexcept nogil:
    return <double>max(extent.right - extent.left, 0) * max(extent.bottom - extent.top, 0)
