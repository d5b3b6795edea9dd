"""Runs spread.c over batches of any size, in pieces, so that it can answer Ctrl-C."""

from libc.stdint cimport uint8_t, uint64_t

from fastcore.runtime._native.budget cimport spend, start_budget
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef extern from "fastcore/board/_batch/spread.h" nogil:
    ctypedef struct SpreadKernels:
        void (*spread)(
            const uint64_t*, uint8_t*, size_t, size_t, const uint8_t*, size_t
        ) noexcept nogil

    const SpreadKernels* spread_kernels(int isa)


cdef enum:
    PIECE = 1 << 12  # Bitboards.


def spread(const uint64_t[:, ::1] bitboards, const uint8_t[:, ::1] table, uint8_t[:, ::1] out):
    """`out` has a row a bitboard and `table` a row a byte. Both are arrays seen as bytes."""
    cdef Py_ssize_t first = 0, count, item = table.shape[1] // 8, bits = out.shape[1] // item
    with nogil:
        budget = start_budget()
        while first < out.shape[0]:
            count = min(out.shape[0] - first, <Py_ssize_t>PIECE)
            spread_kernels(isa_in_use()).spread(
                &bitboards[first, 0], &out[first, 0], count, bits, &table[0, 0], item
            )
            first += count
            spend(&budget, count * out.shape[1] // 8)
