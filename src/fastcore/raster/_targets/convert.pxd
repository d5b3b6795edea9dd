"""The kernels of convert.h, which describes them."""

from libc.stdint cimport uint8_t, uint32_t

from fastcore.raster._scene.types cimport Image


cdef extern from "fastcore/raster/_targets/convert.h" nogil:
    ctypedef struct PixelFormat:
        Py_ssize_t step, red, green, blue, alpha
        bint has_alpha

    ctypedef struct Keying:
        bint keyed
        uint32_t key, fixed_alpha
        int opacity

    ctypedef struct ConvertKernels:
        void (*read)(const PixelFormat*, const uint8_t*, uint32_t*, int) noexcept nogil
        void (*write)(
            const PixelFormat*, uint8_t*, Py_ssize_t, const void*, Py_ssize_t, int, int
        ) noexcept nogil
        void (*premultiply)(uint32_t*, int) noexcept nogil
        bint (*apply_keying)(const Keying*, uint32_t*, int) noexcept nogil
        void (*unpremultiply)(uint32_t*, int) noexcept nogil
        void (*update)(uint32_t*, const uint32_t*, int) noexcept nogil
        void (*mask_row)(Image*, int) noexcept nogil

    const ConvertKernels* convert_kernels(int isa)
