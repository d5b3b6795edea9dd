"""Checks and copies NumPy's usual integers in one pass, where NumPy itself would take three."""

from libc.stdint cimport int32_t, int64_t, uint64_t


def narrow_cells(const int64_t[::1] cells, int32_t[::1] copy, uint64_t tile_count):
    """Returns whether every cell is empty, or a tile with no flips."""
    cdef uint64_t outside = 0, shifted
    cdef Py_ssize_t i
    with nogil:
        for i in range(cells.shape[0]):
            # The top bit of one term or the other is set unless 0 <= shifted <= tile_count.
            shifted = <uint64_t>cells[i] + 1
            outside |= shifted | (tile_count - shifted)
            copy[i] = <int32_t>cells[i]
    return outside >> 63 == 0
