from fastcore.raster._input.view cimport View
from fastcore.raster._scene.scene cimport Scene


cdef class Source:
    cdef Py_ssize_t count  # The most commands that it adds to a frame.

    cdef bint has_quads(self, const View* view) noexcept
    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil
    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame, const View* view) except -1
