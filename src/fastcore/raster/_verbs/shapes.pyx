"""The arguments of `rects`, `circles`, `lines` and `polygons`, checked, for a canvas or a batch."""
# fastcore: hot loops

cimport cython
cimport numpy as cnp
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs, sqrt

from fastcore.raster._input.arguments cimport read_flag, read_style
from fastcore.raster._input.columns cimport Columns, Field, color_at, value_at
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View, view_point
from fastcore.raster._scene.scene cimport Scene, _turn
from fastcore.raster._scene.shapes cimport add_circle, add_polygon, next_outline
from fastcore.raster._scene.types cimport FILTER_SMOOTH, Outline

import numpy as np

cnp.import_array()


cdef enum:
    MAX_CORNERS = 65535  # Every strip visits all of them, so this bounds the wait for Ctrl-C.
    SMALL_RADIUS = 2  # A smooth circle below this curves too much for its kernel, and is a polygon.
    ROUND_CORNERS = 16

cdef double[8] SQUARE = [0, 0, 1, 0, 1, 1, 0, 1]
cdef double[8] STROKE = [0, -0.5, 1, -0.5, 1, 0.5, 0, 0.5]
cdef double[2 * ROUND_CORNERS] ROUND  # It has the area of a circle of radius 1.


cdef void _fill_round() noexcept:
    cdef double sine, cosine
    _turn(360.0 / ROUND_CORNERS, &sine, &cosine)
    cdef double radius = sqrt(2 * 3.141592653589793 / (ROUND_CORNERS * sine))
    for i in range(ROUND_CORNERS):
        _turn(360.0 * i / ROUND_CORNERS, &sine, &cosine)
        ROUND[2 * i], ROUND[2 * i + 1] = radius * cosine, radius * sine


_fill_round()


cdef class Shapes(Source):
    cdef bint has_quads(self, const View* view) noexcept:
        return True


cdef int _finish(Shapes self, Columns columns, color, blend, clip, smooth) except -1:
    """Read what all shapes share. It comes after the other arguments, and before their checks."""
    cdef int channel
    filter = "smooth" if read_flag("smooth", smooth) else "nearest"
    read_style((0, 0), blend, filter, clip, &self.style)
    columns.colors("color", color, self.color)
    columns.finish()
    for channel in range(4):
        columns.check("color", &self.color[channel], 0, 255)
    self.columns, self.count = columns, columns.count
    return 0


# Where a shape's own origin and axes lie in the world.
cdef struct Placing:
    double x, y, x_by_u, y_by_u, x_by_v, y_by_v


cdef inline void _place(
    Scene* scene, const double* points, int count, Placing at, const View* view
) noexcept nogil:
    cdef Outline* outline = next_outline(scene)
    if view.active:
        view_point(view, &at.x, &at.y)
        _view_axis(view, &at.x_by_u, &at.y_by_u)
        _view_axis(view, &at.x_by_v, &at.y_by_v)
    outline.points, outline.count, outline.x, outline.y = points, count, at.x, at.y
    outline.x_by_u, outline.y_by_u = at.x_by_u, at.y_by_u
    outline.x_by_v, outline.y_by_v = at.x_by_v, at.y_by_v


cdef inline void _view_axis(const View* view, double* x, double* y) noexcept nogil:
    x[0], y[0] = (
        (x[0] * view.cosine - y[0] * view.sine) * view.zoom,
        (x[0] * view.sine + y[0] * view.cosine) * view.zoom,
    )


@cython.final
cdef class Rects(Shapes):
    def __cinit__(
        self, Columns columns, x, y, width, height, color, angle, anchor, blend, clip, smooth
    ):
        columns.numbers("x", x, &self.x)
        columns.numbers("y", y, &self.y)
        columns.numbers("width", width, &self.width)
        columns.numbers("height", height, &self.height)
        columns.numbers("angle", angle, &self.angle)
        columns.pairs("anchor", anchor, self.anchor)
        _finish(self, columns, color, blend, clip, smooth)
        columns.check("x", &self.x, -DBL_MAX, DBL_MAX)
        columns.check("y", &self.y, -DBL_MAX, DBL_MAX)
        columns.check("width", &self.width, -DBL_MAX, DBL_MAX)
        columns.check("height", &self.height, -DBL_MAX, DBL_MAX)
        columns.check("angle", &self.angle, -DBL_MAX, DBL_MAX)
        columns.check("anchor", &self.anchor[0], -DBL_MAX, DBL_MAX)
        columns.check("anchor", &self.anchor[1], -DBL_MAX, DBL_MAX)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef double sine = 0, cosine = 1, width, height, u, v
        cdef Placing at
        cdef Py_ssize_t i
        for i in range(first, last):
            if i == first or self.angle.step:
                _turn(value_at(&self.angle, frame, i), &sine, &cosine)
            width, height = value_at(&self.width, frame, i), value_at(&self.height, frame, i)
            u, v = value_at(&self.anchor[0], frame, i), value_at(&self.anchor[1], frame, i)
            at = Placing(0, 0, width * cosine, -width * sine, height * sine, height * cosine)
            at.x = value_at(&self.x, frame, i) - (u * at.x_by_u + v * at.x_by_v)
            at.y = value_at(&self.y, frame, i) - (u * at.y_by_u + v * at.y_by_v)
            _place(scene, SQUARE, 4, at, view)
            add_polygon(scene, color_at(self.color, frame, i), &self.style)


@cython.final
cdef class Circles(Shapes):
    def __cinit__(self, Columns columns, x, y, radius, color, blend, clip, smooth):
        columns.numbers("x", x, &self.x)
        columns.numbers("y", y, &self.y)
        columns.numbers("radius", radius, &self.radius)
        _finish(self, columns, color, blend, clip, smooth)
        columns.check("x", &self.x, -DBL_MAX, DBL_MAX)
        columns.check("y", &self.y, -DBL_MAX, DBL_MAX)
        _check_size(columns, "radius", &self.radius)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef double x, y, radius
        cdef View upright = view[0]
        cdef Py_ssize_t i
        upright.active = False
        for i in range(first, last):
            x, y = value_at(&self.x, frame, i), value_at(&self.y, frame, i)
            radius = value_at(&self.radius, frame, i) * view.zoom
            if view.active:
                view_point(view, &x, &y)
            if radius < SMALL_RADIUS and self.style.filter == FILTER_SMOOTH:
                _place(scene, ROUND, ROUND_CORNERS, Placing(x, y, radius, 0, 0, radius), &upright)
                add_polygon(scene, color_at(self.color, frame, i), &self.style)
            else:
                add_circle(scene, x, y, radius, color_at(self.color, frame, i), &self.style)


@cython.final
cdef class Lines(Shapes):
    def __cinit__(self, Columns columns, x0, y0, x1, y1, color, width, blend, clip, smooth):
        columns.numbers("x0", x0, &self.x0)
        columns.numbers("y0", y0, &self.y0)
        columns.numbers("x1", x1, &self.x1)
        columns.numbers("y1", y1, &self.y1)
        columns.numbers("width", width, &self.width)
        _finish(self, columns, color, blend, clip, smooth)
        columns.check("x0", &self.x0, -DBL_MAX, DBL_MAX)
        columns.check("y0", &self.y0, -DBL_MAX, DBL_MAX)
        columns.check("x1", &self.x1, -DBL_MAX, DBL_MAX)
        columns.check("y1", &self.y1, -DBL_MAX, DBL_MAX)
        _check_size(columns, "width", &self.width)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef double x, y, dx, dy, length, across
        cdef Py_ssize_t i
        for i in range(first, last):
            x, y = value_at(&self.x0, frame, i), value_at(&self.y0, frame, i)
            dx, dy = value_at(&self.x1, frame, i) - x, value_at(&self.y1, frame, i) - y
            length = sqrt(dx * dx + dy * dy)
            if length == INFINITY:  # The square overflowed. This way is slower.
                length = max(fabs(dx), fabs(dy))
                length *= sqrt((dx / length) * (dx / length) + (dy / length) * (dy / length))
            if length > 0:
                across = value_at(&self.width, frame, i) / length
                _place(scene, STROKE, 4, Placing(x, y, dx, dy, -dy * across, dx * across), view)
                add_polygon(scene, color_at(self.color, frame, i), &self.style)


@cython.final
cdef class Polygons(Shapes):
    def __cinit__(self, Columns columns, points, color, blend, clip, smooth):
        array = _as_polygons(columns, points)
        self.corners = array.shape[array.ndim - 2]
        columns.spread("points", array, 2, &self.points)
        _finish(self, columns, color, blend, clip, smooth)
        if not np.isfinite(array).all():
            array = np.array(array, ndmin=4)
            place = np.argwhere(~np.isfinite(array))[0].tolist()
            raise ValueError(
                f"command {columns.label(place[0], place[1])}: points must be finite, "
                f"not {array[tuple(place)]}"
            )

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(first, last):
            _place(scene, _points(self, frame, i), self.corners, Placing(0, 0, 1, 0, 0, 1), view)
            add_polygon(scene, color_at(self.color, frame, i), &self.style)


cdef inline const double* _points(Polygons self, Py_ssize_t frame, Py_ssize_t i) noexcept nogil:
    return <const double*>(self.points.data + frame * self.points.frame_step + i * self.points.step)


cdef object _as_polygons(Columns columns, points):
    """A copy in C order, since commands point into it until they are drawn."""
    array = columns.as_array("points", points, False)
    if array.shape == (0,):
        return np.empty((0, 3, 2))
    if not 2 <= array.ndim <= 3 + columns.batched or array.shape[array.ndim - 1] != 2:
        many = "(B, N, V, 2)" if columns.batched else "(N, V, 2)"
        raise ValueError(f"points must have shape (V, 2) or {many}, not {array.shape}")
    corners = array.shape[array.ndim - 2]
    if not 3 <= corners <= MAX_CORNERS:
        raise ValueError(f"a polygon must have 3 to {<int>MAX_CORNERS:,} points, not {corners:,}")
    return np.array(array, np.float64, order="C")


cdef int _check_size(Columns columns, str name, const Field* field) except -1:
    columns.check(name, field, -DBL_MAX, DBL_MAX)
    cdef Py_ssize_t place = columns.find_outside(field, 0, DBL_MAX)
    if place >= 0:
        frame, i = divmod(place, columns.count)
        raise ValueError(
            f"command {columns.label(frame, i)}: {name} must be 0 or more, "
            f"not {value_at(field, frame, i):g}"
        )
    return 0
