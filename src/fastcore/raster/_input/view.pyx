"""Reads a `Camera`."""

cimport cython

from fastcore.raster._scene.scene cimport _turn
from fastcore.runtime._native.buffer cimport Arena

import numpy as np

from fastcore.raster.camera import Camera
from fastcore.runtime.checks import brief


@cython.final
cdef class Views:
    """A camera, or None, as each frame of a batch sees it."""

    def __cinit__(self, camera, int width, int height, Py_ssize_t frames):
        self.step = isinstance(camera, Camera) and not _is_single(camera)
        self.arena = Arena()
        self.views = <View*>self.arena.unset(frames if self.step else 1, sizeof(View))
        read_views(camera, width, height, self.views, frames if self.step else 1)


cdef int read_views(
    object camera, int width, int height, View* views, Py_ssize_t frames
) except -1:
    """Fill in a view for each frame, or none after an error. `camera` may be None."""
    cdef const double[:] x, y, zoom, angle
    cdef View view = no_view()
    cdef Py_ssize_t i
    if camera is not None:
        if not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera or None, not {brief(camera)}")
        if not _is_single(camera):
            fields = camera.x, camera.y, camera.zoom, camera.angle
            x, y, zoom, angle = [_for_each_frame(field, frames) for field in fields]
            for i in range(frames):
                views[i] = _view(x[i], y[i], zoom[i], angle[i], width, height)
            return 0
        view = _view(camera.x, camera.y, camera.zoom, camera.angle, width, height)
    for i in range(frames):
        views[i] = view
    return 0


cdef bint _is_single(camera) except -1:
    return type(camera.x) is type(camera.y) is type(camera.zoom) is type(camera.angle) is float


cdef object _for_each_frame(field, Py_ssize_t frames):
    if type(field) is not float and len(field) not in (1, frames):
        raise ValueError(f"this camera is for {len(field):,} frames, not for {frames:,}")
    return np.full(frames, field, np.float64)


cdef inline View _view(
    double x, double y, double zoom, double angle, int width, int height
) noexcept:
    cdef View view = View(True, x, y, zoom, angle, 0, 1, width / 2.0, height / 2.0)
    if angle:
        _turn(angle, &view.sine, &view.cosine)
    return view
