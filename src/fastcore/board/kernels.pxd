from libc.stdint cimport uint8_t, uint64_t


cdef extern from "fastcore/board/kernels.h" nogil:
    ctypedef struct BoardKernels:
        bint (*pack)(const uint8_t*, uint8_t*, size_t, size_t, bint) noexcept nogil
        bint (*check)(const uint8_t*, size_t, size_t, bint) noexcept nogil
        void (*unpack)(const uint8_t*, uint8_t*, size_t, size_t, bint) noexcept nogil
        void (*outcomes)(
            const uint8_t*, uint8_t*, size_t, size_t, const uint64_t*, const uint8_t*
        ) noexcept nogil
        void (*canonical_4x4)(const uint8_t*, uint8_t*, uint8_t*, size_t) noexcept nogil

    const BoardKernels* board_kernels(bint vector)
