cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint32_t

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._maps.sprite_layers cimport Search, SpriteLayer
from fastcore.raster._scene.scene cimport Pose, Style, _subpixels, _turn
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.buffer cimport Arena


# What one frame sees of a layer.
cdef struct Sight:
    double x, y  # Where the layer's origin is in the frame.
    Py_ssize_t first, count  # Among the tiles that were found.
    uint32_t tint


@cython.final
cdef class VisibleSprites(Source):
    cdef SpriteLayer layer
    cdef Arena arena
    cdef Sight* sights
    cdef Search search
    cdef Style style

    cdef int look(
        self, Py_ssize_t frame, const View* camera, double x, double y, uint32_t tint, bint alike
    ) except -1 nogil
    cdef double lowest(self, Py_ssize_t frame, const View* view, Py_ssize_t i) noexcept nogil


cdef inline double lowest_corner(
    const Image* image, const Pose* pose, double anchor_x, double anchor_y
) noexcept nogil:
    """How far down the frame a sprite reaches, in subpixels, so that rounding parts no tie."""
    cdef double width = image.width * pose.scale_x, height = image.height * pose.scale_y
    cdef double sine = 0, cosine = 1
    if pose.angle:
        _turn(pose.angle, &sine, &cosine)
    cdef double centre = (0.5 - anchor_y) * height * cosine - (0.5 - anchor_x) * width * sine
    return _subpixels(pose.y + centre + (fabs(width * sine) + fabs(height * cosine)) / 2)
