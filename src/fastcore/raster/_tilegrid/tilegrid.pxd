"""The kernels of tilegrid.h, which describes them."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from fastcore.raster._scene.types cimport Box, Command, Strip


cdef extern from "fastcore/raster/_tilegrid/tilegrid.h" nogil:
    enum:
        GRID_MAX_SIDE, GRID_MAX_TEXELS, GRID_MAX_SPAN, GRID_SCRATCH

    ctypedef struct TileGrid:
        const uint32_t** cells
        const uint32_t* blank
        int columns, rows, width, height
        const uint8_t* rgb

    ctypedef struct GridAxis:
        double by_x, by_y
        int64_t first
        int32_t span

    ctypedef struct GridView:
        TileGrid grid
        double x, y
        GridAxis u, v

    ctypedef struct TileGridKernels:
        void (*copy)(const TileGrid*, const Box*, uint8_t*, Py_ssize_t) noexcept nogil
        void (*copy24)(const TileGrid*, const Box*, uint8_t*, Py_ssize_t, int) noexcept nogil
        void (*blit)(const Strip*, const Box*, const Command*) noexcept nogil
        void (*nearest)(const Strip*, const Box*, const Command*, void*) noexcept nogil
        void (*average)(const Strip*, const Box*, const Command*, void*) noexcept nogil

    const TileGridKernels* tilegrid_kernels(int isa)
