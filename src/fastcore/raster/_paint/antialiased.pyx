# distutils: sources = src/fastcore/raster/_paint/shape.c src/fastcore/raster/_paint/smooth.c
"""The operations of shapes and of smooth sprites, for the table in kinds.pyx."""

from libc.math cimport fabs

from fastcore.raster._paint.layers cimport COMMAND_BYTES, Painter, aligned, free_scratch
from fastcore.raster._paint.shape cimport Mask, ShapeKernels, shape_kernels
from fastcore.raster._paint.smooth cimport SMOOTH_SCRATCH, smooth_kernels
from fastcore.raster._scene.types cimport GROUP, Box, Command, Quad, area
from fastcore.runtime._native.hints cimport CACHE_LINE
from fastcore.runtime._simd.dispatch cimport isa_in_use

assert max(sizeof(Mask), <size_t>SMOOTH_SCRATCH) + CACHE_LINE <= COMMAND_BYTES


cdef void draw_smooth(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    smooth_kernels(isa_in_use()).draw(
        &painter.strip, box, command, &painter.quads[command.quad].patch,
        aligned(free_scratch(painter)),
    )


cdef Py_ssize_t texel_work(
    const Command* command, const Quad* quad, const Box* box
) noexcept nogil:
    cdef double extent = fabs(quad.patch.cosine) + fabs(quad.patch.sine)
    return TEXEL_COST * <Py_ssize_t>texels_weighed(
        command.image, quad.patch.scale_x, quad.patch.scale_y, extent, area(box)
    )


cdef void draw_circle(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    cdef const ShapeKernels* kernels = shape_kernels(isa_in_use())
    cdef Mask* mask = <Mask*>aligned(free_scratch(painter))
    kernels.cover_circle(&painter.strip, box, &painter.quads[command.quad].disc, mask)
    kernels.paint(&painter.strip, command, mask)


cdef void draw_plank(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    shape_kernels(isa_in_use()).draw_plank(
        &painter.strip, box, command, &painter.quads[command.quad].plank
    )


cdef void draw_polygon(Painter* painter, const Command* command, const Box* box) noexcept nogil:
    cdef const ShapeKernels* kernels = shape_kernels(isa_in_use())
    cdef Mask* mask = <Mask*>aligned(free_scratch(painter))
    kernels.cover_polygon(&painter.strip, box, &painter.quads[command.quad].outline, mask)
    kernels.paint(&painter.strip, command, mask)


cdef Py_ssize_t edge_work(const Command* command, const Quad* quad, const Box* box) noexcept nogil:
    cdef Py_ssize_t longest = box.bottom - box.top + (box.right - box.left) // GROUP
    return quad.outline.count * longest * CORNER_COST
