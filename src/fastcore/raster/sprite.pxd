cimport cython

from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class Sprite:
    cdef Image image
    cdef Arena arena
    cdef object __weakref__

    cdef object _pixels(self, int x, int y, int width, int height)
