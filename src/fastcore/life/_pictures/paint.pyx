"""The loop of `draw`, which is 6 to 10 times as fast as NumPy's `take` and `repeat`."""

# fastcore: hot loops

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.budget cimport Budget, spend, start_budget


cdef enum:
    BYTES_A_NANOSECOND = 8


def paint(
    const uint8_t[:, ::1] cells, const uint8_t[:, ::1] colors, Py_ssize_t zoom, uint8_t[:, ::1] out
):
    """`colors` is (256, 4), the last byte being 0. A row of `out` holds RGB triples."""
    cdef Budget budget = start_budget()
    cdef Py_ssize_t y, copy
    with nogil:
        for y in range(cells.shape[0]):
            paint_row(&cells[y, 0], cells.shape[1], &colors[0, 0], zoom, &out[y * zoom, 0])
            for copy in range(1, zoom):
                memcpy(&out[y * zoom + copy, 0], &out[y * zoom, 0], out.shape[1])
            spend(&budget, 1 + zoom * out.shape[1] // BYTES_A_NANOSECOND)


cdef inline void paint_row(
    const uint8_t* cells, Py_ssize_t width, const uint8_t* colors, Py_ssize_t zoom, uint8_t* out
) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint8_t* end
    cdef uint32_t color = 0
    cdef uint64_t two_pixels
    # A store has spare bytes, which the next cell covers. The last cell has no next.
    if zoom == 1:
        for x in range(width - 1):
            memcpy(out, colors + 4 * cells[x], 4)
            out += 3
    else:
        for x in range(width - 1):
            memcpy(&color, colors + 4 * cells[x], 4)
            two_pixels = color | <uint64_t>color << 24
            end = out + 3 * zoom
            while out < end:
                memcpy(out, &two_pixels, 8)
                out += 6
            out = end
    for x in range(zoom):
        memcpy(out + 3 * x, colors + 4 * cells[width - 1], 3)
