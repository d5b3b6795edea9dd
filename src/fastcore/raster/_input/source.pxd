cimport cython

from fastcore.raster._input.view cimport View
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport Command
from fastcore.runtime._native.buffer cimport Arena


cdef class Source:
    cdef Py_ssize_t count  # The most commands that it adds to a frame.

    cdef bint has_quads(self, const View* view) noexcept
    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil
    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame, const View* view) except -1
    cdef int keep_alive(self, list held, const Command* commands, Py_ssize_t count) except -1


@cython.final
cdef class Views:
    cdef Arena arena
    cdef View* views
    cdef Py_ssize_t step  # 0 if the frames share one view, and otherwise 1.
