"""Packs and unpacks boards from Cython, without the GIL.

    from fastcore.board cimport capi

A batch is `count` boards, one after another. Unpacked, a board is `size` bytes, each 0 (empty),
1 (X) or 2 (O). Packed, it is `packed_size(size)` bytes. `big` puts the first cell of each byte in
its high bits, as bitorder="big" does. Input and output must not overlap.

Each function returns -1 on success, or else the index of the first invalid board.
"""

from libc.stdint cimport uint8_t


cdef Py_ssize_t packed_size(Py_ssize_t size) noexcept nogil

# A cell above 2 is invalid, and leaves `packed` holding nothing of use.
cdef Py_ssize_t pack(
    const uint8_t* cells, uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil

# The unused code 3 is invalid, and so is padding that is not zero.
cdef Py_ssize_t check(
    const uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil

# Checks first, and writes nothing if any board is invalid.
cdef Py_ssize_t unpack(
    const uint8_t* packed, uint8_t* cells, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil
