"""A camera as one frame sees it, which carries places in the world to that frame's pixels.

The functions here take a y that points down, so multiply a user's by `y_sign` first. In a
supersampled frame they give samples.
"""

from libc.math cimport fabs

from fastcore.raster._scene.scene cimport Pose


cdef struct View:
    bint active  # Whether there is a camera.
    bint moves  # Whether there is a camera, or supersampling. If not, the rest changes nothing.
    double x, y, zoom, angle, sine, cosine
    double centre_x, centre_y  # Where (x, y) appears.
    double y_sign
    int samples  # Along a pixel's side. The zoom and the centre allow for it.
    bint may_grow  # Whether the frame can be larger when it is rendered, as a display can.


cdef inline View no_camera(int samples) noexcept nogil:
    return View(False, samples > 1, 0, 0, samples, 0, 0, 1, 0, 0, 1, samples, False)


cdef inline bint only_shifts(const View* view) noexcept nogil:
    return view.zoom == 1 and view.angle == 0


cdef inline void view_point(const View* view, double* x, double* y) noexcept nogil:
    cdef double across = x[0] - view.x, down = y[0] - view.y
    x[0] = (across * view.cosine - down * view.sine) * view.zoom + view.centre_x
    y[0] = (across * view.sine + down * view.cosine) * view.zoom + view.centre_y


cdef inline Pose view_pose(const View* view, Pose pose) noexcept nogil:
    if view.moves:
        view_point(view, &pose.x, &pose.y)
        pose.angle -= view.angle
        pose.scale_x *= view.zoom
        pose.scale_y *= view.zoom
    return pose


cdef inline (double, double) view_reach(const View* view) noexcept nogil:
    """How far a camera sees from its x and from its y, in the world, with a pixel to spare."""
    cdef double across = (view.centre_x + 1) / view.zoom, down = (view.centre_y + 1) / view.zoom
    cdef double sine = fabs(view.sine), cosine = fabs(view.cosine)
    return across * cosine + down * sine, across * sine + down * cosine
