"""A camera as one frame sees it, which carries places in the world to that frame's pixels."""

from fastcore.raster._scene.scene cimport Pose


cdef struct View:
    bint active  # Without a camera this is False, and the rest changes nothing.
    double x, y, zoom, angle, sine, cosine
    double centre_x, centre_y  # Where (x, y) appears.


cdef inline View no_view() noexcept nogil:
    return View(False, 0, 0, 1, 0, 0, 1, 0, 0)


cdef inline bint only_shifts(const View* view) noexcept nogil:
    return view.zoom == 1 and view.angle == 0


cdef inline void view_point(const View* view, double* x, double* y) noexcept nogil:
    cdef double across = x[0] - view.x, down = y[0] - view.y
    x[0] = (across * view.cosine - down * view.sine) * view.zoom + view.centre_x
    y[0] = (across * view.sine + down * view.cosine) * view.zoom + view.centre_y


cdef inline Pose view_pose(const View* view, Pose pose) noexcept nogil:
    if view.active:
        view_point(view, &pose.x, &pose.y)
        pose.angle -= view.angle
        pose.scale_x *= view.zoom
        pose.scale_y *= view.zoom
    return pose
