"""The kernels of quad.h, which describes them."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from fastcore.raster._scene.types cimport Box, Command, Quad, Strip


cdef extern from "fastcore/raster/_paint/quad.h" nogil:
    ctypedef struct Groups:
        int count
        uint16_t* ids
        uint8_t* masks
        uint32_t* samples

    ctypedef struct QuadKernels:
        void (*expose)(
            const Strip*, const Box*, const Command*, const Quad*, Groups*
        ) noexcept nogil
        void (*sample)(
            const Strip*, const Box*, const Command*, const Quad*, const Groups*
        ) noexcept nogil
        void (*hide)(const Strip*, const Command*, const Groups*) noexcept nogil
        void (*paint)(const Strip*, const Command*, const Groups*) noexcept nogil

    const QuadKernels* quad_kernels(int isa)
