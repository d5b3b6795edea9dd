# distutils: sources = src/fastcore/board/_batch/codec_loops.c
"""The functions that capi.pxd offers to other Cython modules."""

from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/board/_batch/codec.h" nogil:
    ctypedef struct CodecKernels:
        bint (*pack)(const uint8_t*, uint8_t*, size_t, size_t, bint) noexcept nogil
        bint (*check)(const uint8_t*, size_t, size_t, bint) noexcept nogil
        void (*unpack)(const uint8_t*, uint8_t*, size_t, size_t, bint) noexcept nogil

    const CodecKernels* codec_kernels(int isa)


cdef Py_ssize_t packed_size(Py_ssize_t size) noexcept nogil:
    return (size + 3) >> 2


cdef Py_ssize_t pack(
    const uint8_t* cells, uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    cdef Py_ssize_t board
    kernels = codec_kernels(isa_in_use())
    if count > 0 and size > 0 and not kernels.pack(cells, packed, count, size, big):
        for board in range(count):
            if not kernels.pack(cells + board * size, packed, 1, size, big):
                return board
    return -1


cdef Py_ssize_t check(
    const uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    cdef Py_ssize_t board
    kernels = codec_kernels(isa_in_use())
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
        codec_kernels(isa_in_use()).unpack(packed, cells, count, size, big)
    return invalid
