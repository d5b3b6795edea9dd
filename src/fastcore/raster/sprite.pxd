cimport cython

from fastcore.raster._scene.types cimport Image
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class Sprite:
    cdef Image image
    cdef Arena arena
    cdef Sprite sheet  # The sprite that owns the texels, if this is a region of it.
    cdef object __weakref__

    cdef Sprite view(self, int x, int y, int width, int height)


cdef Sprite as_sprite(str name, object value)
cdef Sprite blank_sprite(int width, int height)
cdef Sprite sprite_of(const Target* source)
