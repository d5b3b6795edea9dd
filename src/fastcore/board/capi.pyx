# distutils: sources = src/fastcore/board/kernels.c
"""The functions that capi.pxd offers to other Cython modules."""

from fastcore.board.kernels cimport board_kernels
from fastcore.runtime._cpu cimport use_vector


cdef Py_ssize_t pack(
    const uint8_t* cells, uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    cdef Py_ssize_t board
    kernels = board_kernels(use_vector())
    if count > 0 and size > 0 and not kernels.pack(cells, packed, count, size, big):
        for board in range(count):
            if not kernels.pack(cells + board * size, packed, 1, size, big):
                return board
    return -1


cdef Py_ssize_t check(
    const uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    cdef Py_ssize_t board
    kernels = board_kernels(use_vector())
    if count > 0 and size > 0 and not kernels.check(packed, count, size, big):
        for board in range(count):
            if not kernels.check(packed + board * packed_size(size), 1, size, big):
                return board
    return -1


cdef Py_ssize_t unpack(
    const uint8_t* packed, uint8_t* cells, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    invalid = check(packed, count, size, big)
    if count > 0 and size > 0 and invalid < 0:
        board_kernels(use_vector()).unpack(packed, cells, count, size, big)
    return invalid
