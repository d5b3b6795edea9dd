"""The functions that capi.pxd offers to other Cython modules."""

from fastcore.board._batch cimport codec


cdef Py_ssize_t packed_size(Py_ssize_t size) noexcept nogil:
    return codec.board_bytes(size)


cdef Py_ssize_t pack(
    const uint8_t* cells, uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    return codec.pack_boards(cells, packed, count, size, big)


cdef Py_ssize_t check(
    const uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    return codec.check_boards(packed, count, size, big)


cdef Py_ssize_t unpack(
    const uint8_t* packed, uint8_t* cells, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    return codec.unpack_boards(packed, cells, count, size, big)
