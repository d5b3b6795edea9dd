"""Turns a circle or a polygon, in the frame's pixels, into a command. No numbers are unsafe."""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint32_t

from fastcore.raster._scene.scene cimport Scene, Style, _set_bounds, pixels_touched
from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    BLEND_OVER,
    FILTER_SMOOTH,
    KIND_CIRCLE,
    KIND_ORIENTED_BOX,
    KIND_POLYGON,
    Box,
    Command,
    Corner,
    Disc,
    OrientedBox,
    Outline,
    corner_of,
)


cdef extern from "fastcore/raster/_scene/oriented_box.h" nogil:
    bint find_oriented_box(const Outline* outline, OrientedBox* oriented, Box* bounds)


cdef inline Outline* next_outline(Scene* scene) noexcept nogil:
    """Where to put the points and the placing of a polygon, before `add_polygon`."""
    return &scene.quads[scene.quad_count].outline


cdef inline void add_polygon(Scene* scene, uint32_t color, const Style* style) noexcept nogil:
    cdef Outline* outline = next_outline(scene)
    cdef double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY
    cdef bint smooth = style.filter == FILTER_SMOOTH
    cdef Corner corner
    cdef Box bounds
    cdef int i
    if smooth and outline.count == 4:
        if find_oriented_box(outline, &scene.quads[scene.quad_count].oriented, &bounds):
            _add_shape(scene, KIND_ORIENTED_BOX, bounds, color, style)
            return
    for i in range(outline.count):
        corner = corner_of(outline, i)
        left, right = min(left, corner.x), max(right, corner.x)
        top, bottom = min(top, corner.y), max(bottom, corner.y)
    bounds = pixels_touched(left, top, right, bottom)
    outline.left, outline.smooth = bounds.left, smooth
    _add_shape(scene, KIND_POLYGON, bounds, color, style)


cdef inline void add_circle(
    Scene* scene, double x, double y, double radius, uint32_t color, const Style* style
) noexcept nogil:
    cdef Box bounds = pixels_touched(x - radius, y - radius, x + radius, y + radius)
    if radius > 1e30:  # Its square could overflow, so it is measured in a larger unit.
        x, y, radius = x / radius * 1e30, y / radius * 1e30, 1e30
    if radius > 0 and fabs(x) + fabs(y) < 1e31:
        scene.quads[scene.quad_count].disc = Disc(
            x, y, radius, bounds.left, bounds.top, style.filter == FILTER_SMOOTH
        )
        _add_shape(scene, KIND_CIRCLE, bounds, color, style)


cdef inline void _add_shape(
    Scene* scene, int kind, Box bounds, uint32_t color, const Style* style
) noexcept nogil:
    cdef Command* command = &scene.commands[scene.count]
    cdef bint copies = style.blend == BLEND_OVER and color >= ALPHA_BITS
    cdef bint shows = _set_bounds(command, bounds, &style.clip)
    command.kind, command.quad, command.tint, command.hides = kind, scene.quad_count, color, False
    command.blend = BLEND_COPY if copies else style.blend
    scene.count += shows
    scene.quad_count += shows
