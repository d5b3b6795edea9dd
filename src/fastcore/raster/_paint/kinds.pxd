from fastcore.raster._paint.layers cimport Operations, Painter


cdef enum:
    SHAPE_PIXEL_COST = 3
    CORNER_COST = 16  # The work of a polygon's edge in one row.
    TEXEL_COST = 6  # The work of a texel under a smooth sprite.


cdef const Operations* all_kinds() noexcept nogil
cdef void choose_kernels(Painter* painter) noexcept nogil
