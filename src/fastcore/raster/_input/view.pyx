"""Reads a `Camera`."""

from fastcore.raster._scene.scene cimport _turn

import numpy as np

from fastcore.raster.camera import Camera
from fastcore.runtime.checks import brief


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
        fields = camera.x, camera.y, camera.zoom, camera.angle
        if not all([type(field) is float for field in fields]):
            x, y, zoom, angle = [_for_each_frame(field, frames) for field in fields]
            for i in range(frames):
                views[i] = _view(x[i], y[i], zoom[i], angle[i], width, height)
            return 0
        view = _view(camera.x, camera.y, camera.zoom, camera.angle, width, height)
    for i in range(frames):
        views[i] = view
    return 0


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
