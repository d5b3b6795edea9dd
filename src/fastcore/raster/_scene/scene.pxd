"""Turns a sprite's position, angle, scale and tint into a command."""

from libc.math cimport ceil, fabs, floor, fmod
from libc.stdint cimport uint32_t

from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    BLEND_OVER,
    FILTER_NEAREST,
    FILTER_SMOOTH,
    KIND_BILINEAR,
    KIND_BLIT,
    KIND_FILL,
    KIND_NEAREST,
    KIND_SMOOTH,
    MAX_FRAME_SIDE,
    Box,
    Command,
    Edge,
    Image,
    Affine,
    Quad,
)


# What may differ between the commands of one call.
cdef struct Pose:
    double x, y, angle, scale_x, scale_y
    uint32_t tint


# What they share.
cdef struct Style:
    double anchor_x, anchor_y
    Box clip
    int blend, filter


# Commands in the order that they are drawn in. Whoever adds to them has made the room.
cdef struct Scene:
    Command* commands
    Quad* quads
    Py_ssize_t count, quad_count


cdef inline uint32_t pack_color(double red, double green, double blue, double alpha) noexcept nogil:
    """Channels from 0 to 255, rounded, as a premultiplied pixel."""
    cdef uint32_t opacity = <int>(alpha + 0.5)
    return (
        opacity << 24
        | (<int>(red + 0.5) * opacity + 127) // 255 << 16
        | (<int>(green + 0.5) * opacity + 127) // 255 << 8
        | (<int>(blue + 0.5) * opacity + 127) // 255
    )


cdef inline void add_fill(Scene* scene, uint32_t color) noexcept nogil:
    cdef Command* command = &scene.commands[scene.count]
    command.left = command.top = 0
    command.right = command.bottom = MAX_FRAME_SIDE
    command.kind, command.blend, command.tint = KIND_FILL, BLEND_COPY, color
    command.hides = True
    scene.count += 1


cdef inline void add_sprite(
    Scene* scene, const Image* image, const Pose* pose, const Style* style
) noexcept nogil:
    """Append a command, unless it can draw nothing. No numbers make this unsafe, not even NaN."""
    if is_unturned(pose) and add_blit(scene, image, pose, style):
        return
    if style.filter == FILTER_SMOOTH:
        _add_smooth(scene, image, pose, style)
    else:
        _add_quad(scene, image, pose, style)


cdef inline bint is_unturned(const Pose* pose) noexcept nogil:
    return pose.angle == 0 and pose.scale_x == 1 and pose.scale_y == 1


cdef inline bint add_blit(
    Scene* scene, const Image* image, const Pose* pose, const Style* style
) noexcept nogil:
    """`add_sprite` for an unturned pose. If it needs filtering, this only returns False."""
    cdef double x = pose.x - style.anchor_x * image.width
    cdef double y = pose.y - style.anchor_y * image.height
    if not fabs(x) + fabs(y) < 2 * MAX_FRAME_SIDE:
        return True
    cdef int left = <int>_subpixels(x), top = <int>_subpixels(y)
    if style.filter != FILTER_NEAREST and (left | top) & 255:
        return False
    cdef Command* command = _begin(scene, image, pose, style)
    # From 256ths to the first pixel whose centre is on or past the edge.
    left, top = (left + 127) >> 8, (top + 127) >> 8
    command.kind, command.x, command.y = KIND_BLIT, left, top
    scene.count += _set_bounds(
        command, Box(left, top, left + image.width, top + image.height), &style.clip
    )
    return True


cdef inline Command* _begin(
    Scene* scene, const Image* image, const Pose* pose, const Style* style
) noexcept nogil:
    cdef Command* command = &scene.commands[scene.count]
    cdef int blend = style.blend, hides = blend == BLEND_COPY
    if blend == BLEND_OVER and pose.tint >= ALPHA_BITS:
        blend, hides = BLEND_COPY if image.opaque else BLEND_OVER, image.has_solid
    command.image, command.tint, command.blend, command.hides = image, pose.tint, blend, hides
    return command


cdef inline void _add_quad(
    Scene* scene, const Image* image, const Pose* pose, const Style* style
) noexcept nogil:
    cdef Command* command = _begin(scene, image, pose, style)
    cdef Quad* quad = &scene.quads[scene.quad_count]
    cdef double sine, cosine, across, down
    cdef double width = image.width, height = image.height
    cdef Box bounds = Box(MAX_FRAME_SIDE, MAX_FRAME_SIDE, 0, 0)
    cdef double[4] x, y
    cdef int[4] rows
    cdef int corner, column
    if pose.scale_x == 0 or pose.scale_y == 0 or image.width == 0 or image.height == 0:
        return
    _turn(pose.angle, &sine, &cosine)
    for corner in range(4):
        across = ((corner == 1 or corner == 2) - style.anchor_x) * width * pose.scale_x
        down = ((corner >= 2) - style.anchor_y) * height * pose.scale_y
        x[corner] = _subpixels(pose.x + (across * cosine + down * sine)) / 256
        y[corner] = _subpixels(pose.y + (down * cosine - across * sine)) / 256
        # No sprite is large enough to reach the frame from this far.
        if not fabs(x[corner]) + fabs(y[corner]) < 1e15:
            return
        column, rows[corner] = _first_pixel(x[corner]), _first_pixel(y[corner])
        bounds.left, bounds.right = min(bounds.left, column), max(bounds.right, column)
        bounds.top, bounds.bottom = min(bounds.top, rows[corner]), max(bounds.bottom, rows[corner])
    if not _set_bounds(command, bounds, &style.clip):
        return
    for corner in range(4):
        _set_edge(&quad.edges[corner], x, y, rows, corner, (corner + 1) & 3)
    quad.x, quad.y = x[0], y[0]
    across, down = _texels_per_pixel(pose.scale_x), _texels_per_pixel(pose.scale_y)
    quad.u_by_x, quad.u_by_y = across * cosine, across * -sine
    quad.v_by_x, quad.v_by_y = down * sine, down * cosine
    command.kind = KIND_NEAREST if style.filter == FILTER_NEAREST else KIND_BILINEAR
    command.quad = scene.quad_count
    scene.quad_count += 1
    scene.count += 1


cdef inline void _add_smooth(
    Scene* scene, const Image* image, const Pose* pose, const Style* style
) noexcept nogil:
    cdef Command* command = &scene.commands[scene.count]
    cdef double width = image.width * pose.scale_x, height = image.height * pose.scale_y
    cdef double sine, cosine
    _turn(pose.angle, &sine, &cosine)
    cdef double across = -style.anchor_x * width, down = -style.anchor_y * height
    cdef double x = pose.x + (across * cosine + down * sine)
    cdef double y = pose.y + (down * cosine - across * sine)
    # A sprite so thin cannot show, and none that is accepted reaches the frame from so far.
    if min(fabs(width), fabs(height)) < 1e-6 or not fabs(x) + fabs(y) + fabs(width * height) < 1e30:
        return
    cdef Box bounds = pixels_touched(
        x + min(width * cosine, 0) + min(height * sine, 0),
        y + min(height * cosine, 0) - max(width * sine, 0),
        x + max(width * cosine, 0) + max(height * sine, 0),
        y + max(height * cosine, 0) - min(width * sine, 0),
    )
    if _set_bounds(command, bounds, &style.clip):
        scene.quads[scene.quad_count].affine = Affine(
            x, y, cosine, sine, pose.scale_x, pose.scale_y
        )
        command.kind, command.image, command.quad = KIND_SMOOTH, image, scene.quad_count
        command.tint, command.blend, command.hides = pose.tint, style.blend, False
        scene.quad_count += 1
        scene.count += 1


cdef inline Box pixels_touched(double left, double top, double right, double bottom) noexcept nogil:
    return Box(
        _in_frame(floor(left)), _in_frame(floor(top)),
        _in_frame(ceil(right)), _in_frame(ceil(bottom)),
    )


cdef inline int _in_frame(double pixel) noexcept nogil:
    return <int>min(pixel, <double>MAX_FRAME_SIDE) if pixel > 0 else 0


cdef inline void _set_edge(
    Edge* edge, const double* x, const double* y, const int* rows, int one, int other
) noexcept nogil:
    # From its upper end, so that two sprites that share an edge compute it alike. The mask swaps
    # the ends without a branch.
    cdef int swap = (one ^ other) & -(rows[one] > rows[other])
    cdef int upper = one ^ swap, lower = other ^ swap
    edge.first, edge.last = rows[upper], rows[lower]
    edge.slope = (x[other] - x[one]) / (y[other] - y[one] + (y[other] == y[one]))
    edge.x = x[upper] - 0.5 + (edge.first + 0.5 - y[upper]) * edge.slope


cdef inline double _subpixels(double position) noexcept nogil:
    # The tie is moved off one half, so that rounding error cannot part two tiles' common edge.
    return floor(position * 256 + 0.5001)


cdef inline int _first_pixel(double edge) noexcept nogil:
    cdef long long pixel = <long long>ceil(edge - 0.5)
    # The mask zeroes a negative number without a branch.
    return <int>min(pixel & ~(pixel >> 63), <long long>MAX_FRAME_SIDE)


cdef inline bint _set_bounds(Command* command, Box bounds, const Box* clip) noexcept nogil:
    """Returns whether the clip leaves anything."""
    cdef int left = max(bounds.left, clip.left), right = min(bounds.right, clip.right)
    cdef int top = max(bounds.top, clip.top), bottom = min(bounds.bottom, clip.bottom)
    command.left, command.top, command.right, command.bottom = left, top, right, bottom
    return (left < right) & (top < bottom)


cdef inline double _texels_per_pixel(double scale) noexcept nogil:
    """In 16.16. The cap keeps a speck's coordinates from overflowing."""
    return max(min(65536 / scale, 65536.0 * 65536), -65536.0 * 65536)


cdef inline void _turn(double degrees, double* sine, double* cosine) noexcept nogil:
    """Taylor series about the nearest quarter turn: exact there, and alike on every platform."""
    if not fabs(degrees) < 360:
        degrees = fmod(degrees, 360) if degrees - degrees == 0 else 0
    cdef double quarters = floor(degrees / 90 + 0.5)
    cdef double radians = (degrees - 90 * quarters) * 0.017453292519943295
    cdef double square = radians * radians, odd = 1, even = 1
    cdef int power
    for power in range(14, 0, -2):
        odd = 1 - odd * (square * (1.0 / (power * (power + 1))))
        even = 1 - even * (square * (1.0 / (power * (power - 1))))
    odd *= radians
    cdef double[4] sines = [odd, even, -odd, -even]
    sine[0], cosine[0] = sines[<int>quarters & 3], sines[(<int>quarters + 1) & 3]
