"""The kernel of smooth.h, which describes it."""

from fastcore.raster._scene.types cimport Box, Command, Affine, Strip


cdef extern from "fastcore/raster/_paint/smooth.h" nogil:
    enum:
        SMOOTH_SCRATCH

    ctypedef struct SmoothKernels:
        void (*draw)(const Strip*, const Box*, const Command*, const Affine*, void*) noexcept nogil

    const SmoothKernels* smooth_kernels(int isa)
