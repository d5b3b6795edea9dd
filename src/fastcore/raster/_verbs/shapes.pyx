"""The arguments of the verbs that draw shapes, checked, for a canvas or a batch."""
# fastcore: hot loops

cimport cython
cimport numpy as cnp
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport uint32_t, uint64_t

from fastcore.raster._input.arguments cimport read_flag, read_style
from fastcore.raster._input.columns cimport Columns, color_at, value_at
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View, no_camera, view_point, view_reach
from fastcore.raster._scene.scene cimport Scene, _turn
from fastcore.raster._scene.shapes cimport add_circle, add_polygon, add_stroke, next_outline
from fastcore.raster._scene.types cimport FILTER_SMOOTH, Outline

import numpy as np

cnp.import_array()


cdef enum:
    MAX_CORNERS = 65535  # Every strip visits all of them, so this bounds the wait for Ctrl-C.
    SMALL_RADIUS = 2  # A smooth circle below this curves too much for its kernel, and is a polygon.
    ROUND_CORNERS = 16

cdef double[8] SQUARE = [0, 0, 1, 0, 1, 1, 0, 1]
cdef double[8] CENTRED = [-0.5, -0.5, 0.5, -0.5, 0.5, 0.5, -0.5, 0.5]
cdef double[4] DOT = [0, 0, 0, 0]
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
    if view.moves:
        view_point(view, &at.x, &at.y)
        _view_axis(view, &at.x_by_u, &at.y_by_u)
        _view_axis(view, &at.x_by_v, &at.y_by_v)
    outline.points, outline.count, outline.x, outline.y = points, count, at.x, at.y
    outline.x_by_u, outline.y_by_u = at.x_by_u, at.y_by_u
    outline.x_by_v, outline.y_by_v = at.x_by_v, at.y_by_v
    outline.hole_u = outline.hole_v = 0


cdef inline void _view_axis(const View* view, double* x, double* y) noexcept nogil:
    x[0], y[0] = (
        (x[0] * view.cosine - y[0] * view.sine) * view.zoom,
        (x[0] * view.sine + y[0] * view.cosine) * view.zoom,
    )


@cython.final
cdef class Rects(Shapes):
    def __cinit__(
        self, Columns columns, x, y, width, height, color, angle, anchor, outline, blend, clip,
        smooth,
    ):
        columns.numbers("x", x, &self.x)
        columns.numbers("y", y, &self.y)
        columns.numbers("width", width, &self.width)
        columns.numbers("height", height, &self.height)
        columns.numbers("angle", angle, &self.angle)
        columns.pairs("anchor", anchor, self.anchor)
        columns.numbers("outline", outline, &self.outline)
        _finish(self, columns, color, blend, clip, smooth)
        columns.check("x", &self.x, -DBL_MAX, DBL_MAX)
        columns.check("y", &self.y, -DBL_MAX, DBL_MAX)
        columns.check("width", &self.width, -DBL_MAX, DBL_MAX)
        columns.check("height", &self.height, -DBL_MAX, DBL_MAX)
        columns.check("angle", &self.angle, -DBL_MAX, DBL_MAX)
        columns.check("anchor", &self.anchor[0], -DBL_MAX, DBL_MAX)
        columns.check("anchor", &self.anchor[1], -DBL_MAX, DBL_MAX)
        columns.check("outline", &self.outline, 0, DBL_MAX)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef double sine = 0, cosine = 1, width, height, u, v, band
        cdef Placing at
        cdef Py_ssize_t i
        for i in range(first, last):
            if i == first or self.angle.step:
                _turn(value_at(&self.angle, frame, i), &sine, &cosine)
            width, height = value_at(&self.width, frame, i), value_at(&self.height, frame, i)
            u, v = value_at(&self.anchor[0], frame, i), value_at(&self.anchor[1], frame, i)
            height, band = height * view.y_sign, 2 * value_at(&self.outline, frame, i)
            if not band < min(fabs(width), fabs(height)):
                band = 0
            if band:
                u, v = u - 0.5, v - 0.5
            at = Placing(0, 0, width * cosine, -width * sine, height * sine, height * cosine)
            at.x = value_at(&self.x, frame, i) - (u * at.x_by_u + v * at.x_by_v)
            at.y = value_at(&self.y, frame, i) * view.y_sign - (u * at.y_by_u + v * at.y_by_v)
            _place(scene, &CENTRED[0] if band else &SQUARE[0], 4, at, view)
            if band:
                next_outline(scene).hole_u = 1 - band / fabs(width)
                next_outline(scene).hole_v = 1 - band / fabs(height)
            add_polygon(scene, color_at(self.color, frame, i), &self.style)


@cython.final
cdef class Circles(Shapes):
    def __cinit__(self, Columns columns, x, y, radius, color, outline, blend, clip, smooth):
        columns.numbers("x", x, &self.x)
        columns.numbers("y", y, &self.y)
        columns.numbers("radius", radius, &self.radius)
        columns.numbers("outline", outline, &self.outline)
        _finish(self, columns, color, blend, clip, smooth)
        columns.check("x", &self.x, -DBL_MAX, DBL_MAX)
        columns.check("y", &self.y, -DBL_MAX, DBL_MAX)
        columns.check("radius", &self.radius, 0, DBL_MAX)
        columns.check("outline", &self.outline, 0, DBL_MAX)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef bint smooth = self.style.filter == FILTER_SMOOTH
        cdef double x, y, radius, band, hole
        cdef View upright = no_camera(1)
        cdef uint32_t color
        cdef Py_ssize_t i
        for i in range(first, last):
            x, y = value_at(&self.x, frame, i), value_at(&self.y, frame, i) * view.y_sign
            radius = value_at(&self.radius, frame, i) * view.zoom
            band = value_at(&self.outline, frame, i) * view.zoom
            hole, color = radius - band if 0 < band < radius else 0, color_at(self.color, frame, i)
            if view.moves:
                view_point(view, &x, &y)
            if smooth and 0 < hole < SMALL_RADIUS:  # The hole too curves too much.
                _place(scene, DOT, 2, Placing(x, y, 0, 0, 0, 0), &upright)
                add_stroke(scene, radius, hole, color, &self.style)
            elif smooth and radius < SMALL_RADIUS:
                _place(scene, ROUND, ROUND_CORNERS, Placing(x, y, radius, 0, 0, radius), &upright)
                add_polygon(scene, color, &self.style)
            else:
                add_circle(scene, x, y, radius, hole, color, &self.style)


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
        columns.check("width", &self.width, 0, DBL_MAX)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef double x, y, dx, dy, length, across
        cdef Py_ssize_t i
        for i in range(first, last):
            x, y = value_at(&self.x0, frame, i), value_at(&self.y0, frame, i)
            dx, dy = value_at(&self.x1, frame, i) - x, value_at(&self.y1, frame, i) - y
            y, dy = y * view.y_sign, dy * view.y_sign
            length = sqrt(dx * dx + dy * dy)
            if length == INFINITY:  # The square overflowed. This way is slower.
                length = max(fabs(dx), fabs(dy))
                length *= sqrt((dx / length) * (dx / length) + (dy / length) * (dy / length))
            if length > 0:
                across = value_at(&self.width, frame, i) / length
                _place(scene, STROKE, 4, Placing(x, y, dx, dy, -dy * across, dx * across), view)
                add_polygon(scene, color_at(self.color, frame, i), &self.style)


cdef class Paths(Shapes):
    """Shapes that are given as arrays of points."""


@cython.final
cdef class Polygons(Paths):
    def __cinit__(self, Columns columns, points, color, blend, clip, smooth):
        array = _read_points(self, columns, points, "polygon", 3)
        _finish(self, columns, color, blend, clip, smooth)
        _check_points(columns, array)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef Placing at = Placing(0, 0, 1, 0, 0, view.y_sign)
        cdef Sight seen = _seen(view, 0)
        cdef Py_ssize_t i
        for i in range(first, last):
            if not _is_beyond(_points(self, frame, i), self.corners, &seen):
                _place(scene, _points(self, frame, i), self.corners, at, view)
                add_polygon(scene, color_at(self.color, frame, i), &self.style)


@cython.final
cdef class Polylines(Paths):
    def __cinit__(self, Columns columns, points, color, width, blend, clip, smooth):
        array = _read_points(self, columns, points, "polyline", 2)
        columns.numbers("width", width, &self.width)
        _finish(self, columns, color, blend, clip, smooth)
        _check_points(columns, array)
        columns.check("width", &self.width, 0, DBL_MAX)

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef Placing at = Placing(0, 0, 1, 0, 0, view.y_sign)
        cdef Sight seen
        cdef double radius
        cdef Py_ssize_t i
        for i in range(first, last):
            radius = value_at(&self.width, frame, i) / 2
            seen = _seen(view, radius)
            if not _is_beyond(_points(self, frame, i), self.corners, &seen):
                _place(scene, _points(self, frame, i), self.corners, at, view)
                add_stroke(
                    scene, radius * view.zoom, 0, color_at(self.color, frame, i), &self.style
                )


# A box about all that a camera sees, in users' coordinates.
cdef struct Sight:
    double left, top, right, bottom


cdef inline Sight _seen(const View* view, double margin) noexcept nogil:
    cdef double across = INFINITY, down = INFINITY, y = view.y * view.y_sign
    if view.active and not view.may_grow:
        across, down = view_reach(view)
        across, down = across + margin, down + margin
    return Sight(view.x - across, y - down, view.x + across, y + down)


cdef inline bint _is_beyond(const double* points, int count, const Sight* seen) noexcept nogil:
    """Whether all the points are past one side. Most of a world is, and needs no commands."""
    cdef const double* end = points + 2 * count
    return (
        _all_below(points, end, 1, seen.left) or _all_below(points, end, -1, -seen.right)
        or _all_below(points + 1, end, 1, seen.top) or _all_below(points + 1, end, -1, -seen.bottom)
    )


cdef inline bint _all_below(
    const double* first, const double* end, double sign, double limit
) noexcept nogil:
    """Whether every other number, times `sign`, is below the limit."""
    while sign * first[0] < limit:
        if end - first <= 2:
            return True
        first += 2
    return False


cdef inline const double* _points(Paths self, Py_ssize_t frame, Py_ssize_t i) noexcept nogil:
    return <const double*>(self.points.data + frame * self.points.frame_step + i * self.points.step)


cdef object _read_points(Paths self, Columns columns, points, str kind, int fewest):
    """Returns a copy in C order, since commands point into it until they are drawn."""
    array = columns.as_array("points", points, False)
    if array.shape == (0,):
        array = np.empty((0, fewest, 2))
    if not 2 <= array.ndim <= 3 + columns.batched or array.shape[array.ndim - 1] != 2:
        many = "(B, N, V, 2)" if columns.batched else "(N, V, 2)"
        raise ValueError(f"points must have shape (V, 2) or {many}, not {array.shape}")
    corners = array.shape[array.ndim - 2]
    if not fewest <= corners <= MAX_CORNERS:
        raise ValueError(
            f"a {kind} must have {fewest} to {<int>MAX_CORNERS:,} points, not {corners:,}"
        )
    array, self.corners = np.array(array, np.float64, order="C"), corners
    columns.spread("points", array, 2, &self.points)
    return array


cdef int _check_points(Columns columns, cnp.ndarray points) except -1:
    cdef const uint64_t* bits = <const uint64_t*>points.data
    cdef uint64_t one = 1, carries = 0
    cdef Py_ssize_t i
    for i in range(cnp.PyArray_SIZE(points)):
        # Only infinities and NaNs have an exponent of all ones, so that adding 1 carries out of it.
        carries |= (bits[i] & ~(one << 63)) + (one << 52)
    if carries >> 63:
        array = np.array(points, ndmin=4)
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(
            f"command {columns.label(place[0], place[1])}: points must be finite, "
            f"not {array[tuple(place)]}"
        )
    return 0
