"""The kernels of shape.h, which describes them."""

from fastcore.raster._scene.types cimport (
    Box,
    Command,
    Disc,
    Label,
    OrientedBox,
    Outline,
    Strip,
    Stroke,
)


cdef extern from "fastcore/raster/_paint/shape.h" nogil:
    ctypedef struct Mask:
        Box box

    ctypedef struct ShapeKernels:
        void (*cover_polygon)(const Strip*, const Box*, const Outline*, Mask*) noexcept nogil
        void (*cover_circle)(const Strip*, const Box*, const Disc*, Mask*) noexcept nogil
        void (*cover_stroke)(const Strip*, const Box*, const Stroke*, Mask*) noexcept nogil
        void (*paint)(const Strip*, const Command*, const Mask*) noexcept nogil
        void (*draw_oriented_box)(
            const Strip*, const Box*, const Command*, const OrientedBox*
        ) noexcept nogil
        bint (*draw_spans)(const Strip*, const Box*, const Command*, const Outline*) noexcept nogil
        void (*draw_label)(
            const Strip*, const Box*, const Command*, const Label*, Mask*
        ) noexcept nogil

    const ShapeKernels* shape_kernels(int isa)
