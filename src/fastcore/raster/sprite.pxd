cimport cython

from fastcore.raster._scene.types cimport Image


@cython.final
cdef class Sprite:
    cdef Image image
    cdef object __weakref__

    cdef object _pixels(self, int x, int y, int width, int height)
