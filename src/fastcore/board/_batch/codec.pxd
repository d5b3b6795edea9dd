"""The codec on pointers. capi.pxd describes the arguments."""

from libc.stdint cimport uint8_t


cdef Py_ssize_t board_bytes(Py_ssize_t size) noexcept nogil
cdef Py_ssize_t pack_boards(
    const uint8_t* cells, uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil
cdef Py_ssize_t check_boards(
    const uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil
cdef Py_ssize_t unpack_boards(
    const uint8_t* packed, uint8_t* cells, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil
