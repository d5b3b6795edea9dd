cimport cython

from fastcore.raster._scene.types cimport Box
from fastcore.raster._targets.target cimport Memory
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.buffer cimport Buffer


@cython.final
cdef class Snapshot:
    cdef Sprite sprite
    cdef tuple settings  # None if the bytes were not kept.
    cdef Buffer source
    cdef Memory memory  # Where the bytes were last found.


@cython.final
cdef class Watch:
    cdef Snapshot snapshot
    cdef Memory memory
    cdef object owner, address, size, get_size, get_alpha, get_colorkey

    cdef bint is_unchanged(self, bint pixels) except -1


@cython.final
cdef class Snapshots:
    cdef dict recent, older
    cdef Py_ssize_t recent_bytes
    cdef Py_ssize_t new_bytes  # Of the sprites made since the canvas last rendered.

    cdef Snapshot take(self, object surface, object owner, tuple settings, Box part, bint masks)
    cdef void age(self) noexcept
