"""The kernels of blit.h, which describes them."""

from libc.stdint cimport uint32_t

from fastcore.raster._scene.types cimport Box, Command, Quad, Strip


cdef extern from "fastcore/raster/_paint/blit.h" nogil:
    ctypedef struct BlitKernels:
        void (*fill)(const Strip*, const Box*, uint32_t) noexcept nogil
        uint32_t (*expose)(const Strip*, const Box*, const Command*, int) noexcept nogil
        void (*paint)(const Strip*, const Box*, const Command*, uint32_t) noexcept nogil
        void (*stretch)(const Strip*, const Box*, const Command*, const Quad*) noexcept nogil

    const BlitKernels* blit_kernels(int isa)
