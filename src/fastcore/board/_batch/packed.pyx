"""Outcomes and canonical forms of packed boards in little bit order, one row a board.

The caller passes one chunk of a batch at a time, never empty. geometry.py makes the tables.
The 4x4 kernels check as they go, and return whether all was valid. The others need valid boards.
"""

# fastcore: hot loops

from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._native.bits cimport lowest_bit, popcount64


cdef extern from "fastcore/board/_batch/packed.h" nogil:
    ctypedef struct PackedKernels:
        void (*outcomes)(
            const uint8_t*, uint8_t*, size_t, size_t, const uint64_t*, const uint8_t*
        ) noexcept nogil
        bint (*outcomes_4x4)(const uint8_t*, uint8_t*, size_t, int) noexcept nogil
        bint (*canonical_4x4)(const uint8_t*, uint8_t*, uint8_t*, size_t) noexcept nogil

    const PackedKernels* packed_kernels(int isa)

cdef enum:
    MAX_WORDS = 12  # 19 x 19 cells.

cdef const uint64_t LOW_BITS = 0x5555555555555555ULL


def outcomes_4x4(const uint8_t[:, ::1] packed, uint8_t[::1] out, int k):
    with nogil:
        valid = packed_kernels(isa_in_use()).outcomes_4x4(
            &packed[0, 0], &out[0], packed.shape[0], k
        )
    return valid


def outcomes(
    const uint8_t[:, ::1] packed,
    uint8_t[::1] out,
    int size,
    const uint64_t[:, ::1] starts,
    const uint8_t[:, ::1] shifts,
):
    cdef Py_ssize_t index, count = packed.shape[0]
    cdef int word, words = starts.shape[0], steps = shifts.shape[0], stride = packed.shape[1]
    cdef uint64_t board[MAX_WORDS]
    if size <= 16 and steps == 2:  # A board in each 32-bit lane is 2.8× as fast on 3×3.
        with nogil:
            packed_kernels(isa_in_use()).outcomes(
                &packed[0, 0], &out[0], count, size, &starts[0, 0], &shifts[0, 0]
            )
        return
    with nogil:
        for index in range(count):
            for word in range(words):
                board[word] = load_word(&packed[index, 8 * word], stride - 8 * word)
            if words == 1:  # The constant drops the loops over words, for 2.2× on 5×5.
                out[index] = outcome(board, 1, size, &starts[0, 0], &shifts[0, 0], steps)
            else:
                out[index] = outcome(board, words, size, &starts[0, 0], &shifts[0, 0], steps)


cdef inline uint64_t load_word(const uint8_t* source, int available) noexcept nogil:
    cdef uint64_t word = 0
    cdef int byte
    if available >= 8:
        for byte in range(8):  # The compiler makes one load of this.
            word |= <uint64_t>source[byte] << 8 * byte
    else:
        for byte in range(available):
            word |= <uint64_t>source[byte] << 8 * byte
    return word


cdef inline uint8_t outcome(
    const uint64_t* board, int words, int size,
    const uint64_t* starts, const uint8_t* shifts, int steps,
) noexcept nogil:
    cdef uint64_t run[MAX_WORDS + 1][4]
    cdef uint64_t lines = 0
    cdef int word, step, direction, shift, stones = 0
    for direction in range(4):
        run[words][direction] = 0
        for word in range(words):
            run[word][direction] = board[word]
    # A bit survives if the next k - 1 cells have it too: low bits for X, high bits for O.
    for step in range(steps):
        for word in range(words):
            for direction in range(4):
                shift = shifts[4 * step + direction]
                run[word][direction] &= (
                    run[word][direction] >> shift | run[word + 1][direction] << 1 << 63 - shift
                )
    for word in range(words):
        stones += popcount64(board[word])
        for direction in range(4):
            lines |= run[word][direction] & starts[4 * word + direction]
    cdef int drawn = (lines == 0) & (stones == size)
    return <int>(lines & LOW_BITS != 0) | <int>(lines & ~LOW_BITS != 0) << 1 | 3 * drawn


def canonical_4x4(const uint8_t[:, ::1] packed, uint8_t[:, ::1] least, uint8_t[::1] symmetries):
    with nogil:
        valid = packed_kernels(isa_in_use()).canonical_4x4(
            &packed[0, 0], &least[0, 0], &symmetries[0], packed.shape[0]
        )
    return valid


def canonical_by_table(
    const uint8_t[:, ::1] packed,
    uint8_t[:, ::1] least,
    uint8_t[::1] symmetries,
    const uint64_t[:, :, ::1] table,
):
    """Adds up each byte's share of all eight images. The smallest sum ends in its symmetry."""
    cdef Py_ssize_t index
    cdef int byte, symmetry
    cdef uint64_t best
    cdef uint64_t images[8]
    cdef const uint64_t* shares
    with nogil:
        for index in range(packed.shape[0]):
            for symmetry in range(8):
                images[symmetry] = symmetry
            for byte in range(packed.shape[1]):
                shares = &table[byte, packed[index, byte], 0]
                for symmetry in range(8):
                    images[symmetry] += shares[symmetry]
            best = images[0]
            for symmetry in range(1, 8):
                best = min(best, images[symmetry])
            symmetries[index] = best & 7
            for byte in range(packed.shape[1]):
                least[index, byte] = <uint8_t>(best >> 3 + 8 * byte)


def canonical_by_cells(
    const uint8_t[:, ::1] packed,
    uint8_t[:, ::1] least,
    uint8_t[::1] symmetries,
    const int16_t[:, ::1] sources,
):
    """Compares the images from their last cell until one is left, and builds only that one."""
    cdef Py_ssize_t index
    cdef int cell, symmetry, size = sources.shape[1]
    cdef unsigned contenders, stones, noughts
    cdef const uint8_t* board
    cdef uint8_t value
    with nogil:
        memset(&least[0, 0], 0, least.shape[0] * least.shape[1])
        for index in range(packed.shape[0]):
            board, contenders, cell = &packed[index, 0], (1 << sources.shape[0]) - 1, size
            while cell and contenders & contenders - 1:
                cell, stones, noughts = cell - 1, 0, 0
                for symmetry in range(sources.shape[0]):
                    value = cell_at(board, sources[symmetry, cell])
                    stones |= (value != 0) << symmetry
                    noughts |= (value == 2) << symmetry
                contenders = contenders & ~stones or contenders & ~noughts or contenders
            symmetries[index] = symmetry = lowest_bit(contenders)
            for cell in range(size):
                least[index, cell >> 2] |= cell_at(board, sources[symmetry, cell]) << 2 * (cell & 3)


cdef inline uint8_t cell_at(const uint8_t* board, int cell) noexcept nogil:
    return board[cell >> 2] >> 2 * (cell & 3) & 3
