from libc.math cimport fabs

from fastcore.raster._paint.state cimport Operations, Painter
from fastcore.raster._scene.types cimport Image


cdef enum:
    SHAPE_PIXEL_COST = 3
    CORNER_COST = 16  # The work of a polygon's edge in one row.
    TEXEL_COST = 6  # The work of a texel under a smooth sprite.


cdef const Operations* operations_table() noexcept nogil
cdef void choose_kernels(Painter* painter) noexcept nogil


cdef inline double texels_weighed(
    const Image* image, double scale_x, double scale_y, double extent, double most_pixels
) noexcept nogil:
    """For a smooth sprite, along whose axes a pixel extends by `extent`: from 1 to 1.42."""
    cdef double across = fabs(scale_x), down = fabs(scale_y)
    if across == 0 or down == 0:
        return 0
    return (
        min((image.width * across + extent) * (image.height * down + extent), most_pixels)
        * min(extent / across + 1, <double>image.width)
        * min(extent / down + 1, <double>image.height)
    )
