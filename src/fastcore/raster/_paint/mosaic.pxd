"""The kernels of mosaic.h, which describes them."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from fastcore.raster._scene.types cimport Box, Command, Strip


cdef extern from "fastcore/raster/_paint/mosaic.h" nogil:
    enum:
        MOSAIC_MAX_SIDE, MOSAIC_MAX_TEXELS, MOSAIC_MAX_SPAN, MOSAIC_SCRATCH

    ctypedef struct Mosaic:
        const uint32_t** cells
        const uint32_t* blank
        const uint8_t* rgb
        int columns, rows, width, height

    ctypedef struct MosaicAxis:
        double by_x, by_y
        int64_t first
        int32_t span

    ctypedef struct MosaicView:
        Mosaic mosaic
        double x, y
        MosaicAxis u, v

    ctypedef struct MosaicKernels:
        void (*copy)(const Mosaic*, const Box*, uint8_t*, Py_ssize_t) noexcept nogil
        void (*copy24)(const Mosaic*, const Box*, uint8_t*, Py_ssize_t, int) noexcept nogil
        void (*blit)(const Strip*, const Box*, const Command*) noexcept nogil
        void (*nearest)(const Strip*, const Box*, const Command*, void*) noexcept nogil
        void (*average)(const Strip*, const Box*, const Command*, void*) noexcept nogil

    const MosaicKernels* mosaic_kernels(int isa)
