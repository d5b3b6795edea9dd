"""The kernel of grey.h, which describes it."""

from libc.stdint cimport uint8_t

from fastcore.raster._scene.types cimport Command, Image, Quad


cdef extern from "fastcore/raster/_paint/grey.h" nogil:
    ctypedef struct GreyFrame:
        const Image* background

    ctypedef struct GreyTarget:
        uint8_t* pixels
        Py_ssize_t pitch, step
        int width, height

    ctypedef struct GreyKernels:
        bint (*paint)(
            GreyFrame*, const GreyTarget*, const Command*, Py_ssize_t, const Quad*
        ) noexcept nogil

    const GreyKernels* grey_kernels(int isa)
