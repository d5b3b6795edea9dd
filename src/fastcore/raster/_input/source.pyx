"""What the renderers take from a drawing call: the source of its commands, and its cameras."""

cimport cython

from fastcore.raster._input.view cimport View, no_camera
from fastcore.raster._scene.scene cimport Scene, _turn
from fastcore.raster._scene.types cimport Command
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena

import numpy as np

from fastcore.raster.camera import Camera
from fastcore.runtime.checks import brief


cdef enum:
    CHUNK = 65536  # Commands that are added at a time. Fewer do not repay releasing the GIL.
    COMMAND_NANOSECONDS = 50


cdef class Source:
    """The commands of one call, for each frame."""

    cdef bint has_quads(self, const View* view) noexcept:
        """Whether each command needs room for a quad."""
        return False

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        """Add some of a frame's commands to a scene that has room. Threads may call it at once."""

    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame, const View* view) except -1:
        """Add all of a frame's commands. After Ctrl-C, the scene has only some of them."""
        cdef Budget budget
        cdef Py_ssize_t first = 0
        if self.count < CHUNK:
            self.add_to(scene, frame, view, 0, self.count)
            return 0
        with nogil:
            budget = start_budget()
            while first < self.count:
                self.add_to(scene, frame, view, first, min(first + CHUNK, self.count))
                spend(&budget, CHUNK * COMMAND_NANOSECONDS)
                first += CHUNK
        return 0

    cdef int keep_alive(self, list held, const Command* commands, Py_ssize_t count) except -1:
        """Add to `held` whatever these commands, which it made, point into."""
        held.append(self)
        return 0


@cython.final
cdef class Views:
    """A camera, or None, as each frame sees it."""

    def __cinit__(self, camera, int width, int height, Py_ssize_t frames, int samples=1):
        cdef const double[:] x, y, zoom, angle
        cdef Py_ssize_t i
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera or None, not {brief(camera)}")
        self.arena, self.step = Arena(), camera is not None and not _is_single(camera)
        self.views = <View*>self.arena.unset(frames if self.step else 1, sizeof(View))
        cdef View plain = no_camera(samples)
        if camera is not None:
            plain.active = plain.moves = True
            plain.centre_x, plain.centre_y = width * samples / 2.0, height * samples / 2.0
            plain.y_sign = -1 if camera.y_up else 1
        if self.step:
            fields = camera.x, camera.y, camera.zoom, camera.angle
            x, y, zoom, angle = [_for_each_frame(field, frames) for field in fields]
            for i in range(frames):
                self.views[i] = _view(x[i], y[i], zoom[i], angle[i], &plain)
        elif camera is None:
            self.views[0] = plain
        else:
            self.views[0] = _view(camera.x, camera.y, camera.zoom, camera.angle, &plain)


cdef bint _is_single(camera) except -1:
    return type(camera.x) is type(camera.y) is type(camera.zoom) is type(camera.angle) is float


cdef object _for_each_frame(field, Py_ssize_t frames):
    if type(field) is not float and len(field) not in (1, frames):
        raise ValueError(f"this camera is for {len(field):,} frames, not for {frames:,}")
    return np.full(frames, field, np.float64)


cdef inline View _view(double x, double y, double zoom, double angle, const View* plain) noexcept:
    cdef View view = plain[0]
    view.x, view.y, view.zoom, view.angle = x, y * view.y_sign, zoom * view.samples, angle
    if angle:
        _turn(angle, &view.sine, &view.cosine)
    return view
