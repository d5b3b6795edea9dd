cimport cython

from fastcore.raster._input.arguments cimport FIELDS
from fastcore.raster._input.columns cimport Columns, Field
from fastcore.raster._input.view cimport View
from fastcore.raster._scene.scene cimport Scene, Style
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class CommandTable:
    cdef tuple sprites
    cdef Columns columns
    cdef Py_ssize_t count
    cdef Style style
    cdef Arena arena
    cdef const Image** images
    cdef Py_ssize_t image_count
    cdef Field[<int>FIELDS] fields
    cdef Field[2] anchors

    cdef bint has_quads(self, const View* view) noexcept
    cdef double work(self, Py_ssize_t frame, const View* view, double frame_area) noexcept nogil
    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil
    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame, const View* view) except -1
