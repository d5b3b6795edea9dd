from fastcore.raster._paint.layers cimport Painter
from fastcore.raster._scene.types cimport Box, Command, Quad


cdef enum:
    SHAPE_PIXEL_COST = 3
    CORNER_COST = 16  # The work of a polygon's edge in one row.
    TEXEL_COST = 6  # The work of a texel under a smooth sprite.


cdef void draw_smooth(Painter* painter, const Command* command, const Box* box) noexcept nogil
cdef Py_ssize_t texel_work(
    const Command* command, const Quad* quad, const Box* box
) noexcept nogil
cdef void draw_circle(Painter* painter, const Command* command, const Box* box) noexcept nogil
cdef void draw_plank(Painter* painter, const Command* command, const Box* box) noexcept nogil
cdef void draw_polygon(Painter* painter, const Command* command, const Box* box) noexcept nogil
cdef Py_ssize_t edge_work(const Command* command, const Quad* quad, const Box* box) noexcept nogil
