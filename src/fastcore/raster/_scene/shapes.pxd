"""Turns a circle, a polygon or a stroke, in the frame's pixels, into a command.

No numbers are unsafe.
"""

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
    KIND_STROKE,
    Box,
    Command,
    Corner,
    Disc,
    OrientedBox,
    Outline,
    Stroke,
    corner_of,
)


cdef extern from "fastcore/raster/_scene/oriented_box.h" nogil:
    bint find_oriented_box(const Outline* outline, OrientedBox* oriented, Box* bounds)


cdef inline Outline* next_outline(Scene* scene) noexcept nogil:
    """Where to put the points and the placing of a polygon or a path, before adding it."""
    return &scene.quads[scene.quad_count].outline


cdef inline void add_polygon(Scene* scene, uint32_t color, const Style* style) noexcept nogil:
    cdef Outline* outline = next_outline(scene)
    cdef bint smooth = style.filter == FILTER_SMOOTH
    cdef Box bounds
    if smooth and outline.count == 4 and outline.hole_u == 0:
        if find_oriented_box(outline, &scene.quads[scene.quad_count].oriented, &bounds):
            add_shape(scene, KIND_ORIENTED_BOX, bounds, color, style)
            return
    bounds = _bounds(outline, 0)
    outline.left, outline.smooth = bounds.left, smooth
    add_shape(scene, KIND_POLYGON, bounds, color, style)


cdef inline void add_stroke(
    Scene* scene, double radius, double hole, uint32_t color, const Style* style
) noexcept nogil:
    """The next outline is the stroke's path, as the two start at one address."""
    cdef Stroke* stroke = &scene.quads[scene.quad_count].stroke
    if radius > 0:
        stroke.radius, stroke.hole = min(radius, 1e19), hole  # Corners are snapped to within 1e18.
        stroke.path.smooth = style.filter == FILTER_SMOOTH
        add_shape(scene, KIND_STROKE, _bounds(&stroke.path, stroke.radius), color, style)


cdef inline Box _bounds(const Outline* outline, double margin) noexcept nogil:
    cdef double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY
    cdef Corner corner
    cdef int i
    for i in range(outline.count):
        corner = corner_of(outline, i)
        left, right = min(left, corner.x), max(right, corner.x)
        top, bottom = min(top, corner.y), max(bottom, corner.y)
    return pixels_touched(left - margin, top - margin, right + margin, bottom + margin)


cdef inline void add_circle(
    Scene* scene, double x, double y, double radius, double hole, uint32_t color,
    const Style* style,
) noexcept nogil:
    cdef Box bounds = pixels_touched(x - radius, y - radius, x + radius, y + radius)
    if radius > 1e30:  # Its square could overflow, so it is measured in a larger unit.
        x, y, hole, radius = x / radius * 1e30, y / radius * 1e30, hole / radius * 1e30, 1e30
    if radius > 0 and fabs(x) + fabs(y) < 1e31:
        scene.quads[scene.quad_count].disc = Disc(
            x, y, radius, hole, bounds.left, bounds.top, style.filter == FILTER_SMOOTH
        )
        add_shape(scene, KIND_CIRCLE, bounds, color, style)


cdef inline void add_shape(
    Scene* scene, int kind, Box bounds, uint32_t color, const Style* style
) noexcept nogil:
    cdef Command* command = &scene.commands[scene.count]
    cdef bint copies = style.blend == BLEND_OVER and color >= ALPHA_BITS
    cdef bint shows = _set_bounds(command, bounds, &style.clip)
    command.kind, command.quad, command.tint, command.hides = kind, scene.quad_count, color, False
    command.blend = BLEND_COPY if copies else style.blend
    scene.count += shows
    scene.quad_count += shows
