"""Declares bands.h."""

from libc.stdint cimport int64_t, uint8_t


cdef extern from "fastcore/life/bands.h" nogil:
    enum:
        BANDS, BLOCK_ROWS, WIDEST_VECTOR, AGE_PLANES

    ctypedef struct BandRule:
        unsigned birth, survival
        const uint8_t* gates
        int gate_count

    ctypedef struct Link:
        Py_ssize_t row
        int shift
        uint8_t mask

    ctypedef struct Border:
        Link links[BANDS]
        int count

    ctypedef struct BandKernels:
        void (*step)(const BandRule* rule, const uint8_t* above, uint8_t* rows,
                     const uint8_t* below, Py_ssize_t count, Py_ssize_t stride,
                     Py_ssize_t width) noexcept nogil
        void (*border)(const Border* border, const uint8_t* rows, Py_ssize_t stride,
                       Py_ssize_t width, uint8_t* out) noexcept nogil
        void (*age)(uint8_t* alive, Py_ssize_t plane, Py_ssize_t width) noexcept nogil
        void (*decay)(uint8_t* alive, Py_ssize_t plane, Py_ssize_t width, int planes,
                      int states) noexcept nogil
        void (*pack_cells)(const uint8_t** cells, Py_ssize_t width, uint8_t* alive) noexcept nogil
        void (*pack_states)(const uint8_t** cells, Py_ssize_t width, int planes, bint ages,
                            Py_ssize_t plane, uint8_t* alive) noexcept nogil
        void (*unpack)(const uint8_t* row, Py_ssize_t plane, int planes, Py_ssize_t width,
                       uint8_t** out, Py_ssize_t left) noexcept nogil
        int64_t (*count)(const uint8_t* row, Py_ssize_t plane, int planes, uint8_t mask,
                         Py_ssize_t width) noexcept nogil

    const BandKernels* band_kernels(int isa)
