"""What a drawing call becomes once its arguments are checked, for a canvas and for a batch."""

from fastcore.raster._input.view cimport View
from fastcore.raster._scene.scene cimport Scene
from fastcore.runtime._native.budget cimport Budget, spend, start_budget


cdef enum:
    CHUNK = 65536  # Commands that are added at a time. Fewer do not repay releasing the GIL.
    COMMAND_NANOSECONDS = 50


cdef class Source:
    """The commands of one call, for each frame. It must outlive those that it has added."""

    cdef bint has_quads(self, const View* view) noexcept:
        """Whether each command needs room for a quad."""
        return False

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        """Add some of a frame's commands to a scene that has room. Threads may call it at once."""

    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame, const View* view) except -1:
        """Add all of a frame's commands or, after Ctrl-C, none."""
        cdef Scene growing = scene[0]
        cdef Budget budget
        cdef Py_ssize_t first = 0
        if self.count < CHUNK:
            self.add_to(scene, frame, view, 0, self.count)
            return 0
        with nogil:
            budget = start_budget()
            while first < self.count:
                self.add_to(&growing, frame, view, first, min(first + CHUNK, self.count))
                spend(&budget, CHUNK * COMMAND_NANOSECONDS)
                first += CHUNK
        scene[0] = growing
        return 0
