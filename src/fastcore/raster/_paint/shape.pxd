"""The kernels of shape.h, which describes them."""

from fastcore.raster._scene.types cimport Box, Command, Disc, Outline, Strip


cdef extern from "fastcore/raster/_paint/shape.h" nogil:
    ctypedef struct Spots:
        int count

    ctypedef struct ShapeKernels:
        void (*cover_polygon)(const Strip*, const Box*, const Outline*, Spots*) noexcept nogil
        void (*cover_circle)(const Strip*, const Box*, const Disc*, Spots*) noexcept nogil
        void (*paint)(const Strip*, const Command*, const Spots*) noexcept nogil

    const ShapeKernels* shape_kernels(int isa)
