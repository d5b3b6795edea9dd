cimport cython

from fastcore.raster._scene.types cimport Box
from fastcore.raster.sprite cimport Sprite


@cython.final
cdef class Snapshots:
    cdef dict recent, older
    cdef Py_ssize_t recent_bytes
    cdef Py_ssize_t new_bytes  # Of the sprites made since the canvas last rendered.

    cdef Sprite take(self, object surface, object owner, tuple look, Box part, bint masks)
    cdef void age(self) noexcept
