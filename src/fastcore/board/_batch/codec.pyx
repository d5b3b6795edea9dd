"""Runs the codec over batches of any size, in chunks, so that it can answer Ctrl-C.

Arrays have one row a board. Each function returns the first invalid row, or -1.
"""

from libc.stdint cimport uint8_t

from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/board/_batch/codec.h" nogil:
    ctypedef struct CodecKernels:
        bint (*pack)(const uint8_t*, uint8_t*, size_t, size_t, bint) noexcept nogil
        bint (*check)(const uint8_t*, size_t, size_t, bint) noexcept nogil
        void (*unpack)(const uint8_t*, uint8_t*, size_t, size_t, bint) noexcept nogil

    const CodecKernels* codec_kernels(int isa)


cdef enum:
    CHUNK = 1 << 18  # Cells: a whole number of bytes.

cdef enum Job:
    PACK, CHECK, UNPACK


def pack(const uint8_t[:, ::1] cells, uint8_t[:, ::1] packed, bint big):
    if not len(cells):
        return -1
    return in_chunks(PACK, &cells[0, 0], &packed[0, 0], len(cells), cells.shape[1], big)


def check(const uint8_t[:, ::1] packed, Py_ssize_t size, bint big):
    if not len(packed):
        return -1
    return in_chunks(CHECK, &packed[0, 0], NULL, len(packed), size, big)


def unpack(const uint8_t[:, ::1] packed, uint8_t[:, ::1] cells, bint big):
    if not len(packed):
        return -1
    return in_chunks(UNPACK, &packed[0, 0], &cells[0, 0], len(cells), cells.shape[1], big)


cdef Py_ssize_t in_chunks(
    Job job, const uint8_t* source, uint8_t* target, Py_ssize_t count, Py_ssize_t size, bint big
) except -2:
    """A chunk is several small boards, or a part of one large board."""
    cdef Py_ssize_t first = 0, offset = 0, boards, length, cell, byte, invalid
    with nogil:
        budget = start_budget()
        while first < count:
            boards = min(max(CHUNK // size, 1), count - first)
            length = min(<Py_ssize_t>CHUNK, size - offset)
            cell, byte = first * size + offset, first * board_bytes(size) + offset // 4
            if job == PACK:
                invalid = pack_boards(source + cell, target + byte, boards, length, big)
            elif job == CHECK:
                invalid = check_boards(source + byte, boards, length, big)
            else:
                invalid = unpack_boards(source + byte, target + cell, boards, length, big)
            if invalid >= 0:
                return first + invalid
            offset += length
            if offset == size:
                first, offset = first + boards, 0
            spend(&budget, boards * length // 4)
    return -1


cdef Py_ssize_t board_bytes(Py_ssize_t size) noexcept nogil:
    return (size + 3) >> 2


cdef Py_ssize_t pack_boards(
    const uint8_t* cells, uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    cdef Py_ssize_t board
    kernels = codec_kernels(isa_in_use())
    if count > 0 and size > 0 and not kernels.pack(cells, packed, count, size, big):
        for board in range(count):
            if not kernels.pack(cells + board * size, packed, 1, size, big):
                return board
    return -1


cdef Py_ssize_t check_boards(
    const uint8_t* packed, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    cdef Py_ssize_t board
    kernels = codec_kernels(isa_in_use())
    if count > 0 and size > 0 and not kernels.check(packed, count, size, big):
        for board in range(count):
            if not kernels.check(packed + board * board_bytes(size), 1, size, big):
                return board
    return -1


cdef Py_ssize_t unpack_boards(
    const uint8_t* packed, uint8_t* cells, Py_ssize_t count, Py_ssize_t size, bint big
) noexcept nogil:
    invalid = check_boards(packed, count, size, big)
    if count > 0 and size > 0 and invalid < 0:
        codec_kernels(isa_in_use()).unpack(packed, cells, count, size, big)
    return invalid
