cimport cython

from fastcore.raster._input.arguments cimport FIELDS
from fastcore.raster._scene.scene cimport Scene, Style
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.buffer cimport Arena


# One number of every command. A single value has steps of 0.
cdef struct Field:
    const char* data
    Py_ssize_t frame_step, step
    bint integers  # int64, or else float64


@cython.final
cdef class CommandTable:
    cdef tuple sprites
    cdef Py_ssize_t frames, count
    cdef Style style
    cdef Arena arena
    cdef const Image** images
    cdef Py_ssize_t image_count
    cdef Field[<int>FIELDS] fields
    cdef double[<int>FIELDS] singles
    cdef list arrays
    cdef object shape, shaped_by
    cdef bint batched

    cdef bint has_quads(self) noexcept
    cdef double work(self, Py_ssize_t frame, double frame_area) noexcept nogil
    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil
    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame) except -1
