"""Turns a sprite's position, angle, scale and tint into a command."""

from libc.math cimport ceil, fabs, floor, fmod
from libc.stdint cimport int32_t, uint32_t

from fastcore.raster._types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    BLEND_OVER,
    MAX_FRAME_SIDE,
    SHAPE_BILINEAR,
    SHAPE_BLIT,
    SHAPE_FILL,
    SHAPE_NEAREST,
    Box,
    Command,
    Image,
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
    int blend
    bint bilinear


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
    command.shape, command.blend, command.tint = SHAPE_FILL, BLEND_COPY, color
    scene.count += 1


cdef inline void add_sprite(
    Scene* scene, const Image* image, const Pose* pose, const Style* style
) noexcept nogil:
    """Append a command, unless it can draw nothing. No numbers make this unsafe, not even NaN."""
    cdef Command* command = &scene.commands[scene.count]
    cdef double left, top, x, y
    command.image, command.tint, command.blend = image, pose.tint, style.blend
    if style.blend == BLEND_OVER and image.opaque and pose.tint >= ALPHA_BITS:
        command.blend = BLEND_COPY

    if pose.angle == 0 and pose.scale_x == 1 and pose.scale_y == 1:
        left = _snap(pose.x - style.anchor_x * image.width)
        top = _snap(pose.y - style.anchor_y * image.height)
        x, y = ceil(left - 0.5), ceil(top - 0.5)
        if not style.bilinear or (x == left and y == top):
            if -MAX_FRAME_SIDE < x < MAX_FRAME_SIDE and -MAX_FRAME_SIDE < y < MAX_FRAME_SIDE:
                command.shape, command.x, command.y = SHAPE_BLIT, <int32_t>x, <int32_t>y
                scene.count += _set_bounds(
                    command,
                    Box(command.x, command.y, command.x + image.width, command.y + image.height),
                    &style.clip,
                )
            return
    _add_quad(scene, pose, style)


cdef inline void _add_quad(Scene* scene, const Pose* pose, const Style* style) noexcept nogil:
    cdef Command* command = &scene.commands[scene.count]
    cdef Quad* quad = &scene.quads[scene.quad_count]
    cdef double sine, cosine, across, down
    cdef double width = command.image.width, height = command.image.height
    cdef Box bounds = Box(MAX_FRAME_SIDE, MAX_FRAME_SIDE, 0, 0)
    cdef int corner, x, y
    if pose.scale_x == 0 or pose.scale_y == 0:
        return
    _turn(pose.angle, &sine, &cosine)
    for corner in range(4):
        across = ((corner == 1 or corner == 2) - style.anchor_x) * width * pose.scale_x
        down = ((corner >= 2) - style.anchor_y) * height * pose.scale_y
        quad.x[corner] = _snap(pose.x + (across * cosine + down * sine))
        quad.y[corner] = _snap(pose.y + (down * cosine - across * sine))
        # No sprite is large enough to reach the frame from this far.
        if not fabs(quad.x[corner]) + fabs(quad.y[corner]) < 1e15:
            return
        x, y = _first_pixel(quad.x[corner]), _first_pixel(quad.y[corner])
        bounds = Box(
            min(bounds.left, x), min(bounds.top, y), max(bounds.right, x), max(bounds.bottom, y)
        )
    if not _set_bounds(command, bounds, &style.clip):
        return
    across, down = _texels_per_pixel(pose.scale_x), _texels_per_pixel(pose.scale_y)
    quad.u_by_x, quad.u_by_y = across * cosine, across * -sine
    quad.v_by_x, quad.v_by_y = down * sine, down * cosine
    command.shape = SHAPE_BILINEAR if style.bilinear else SHAPE_NEAREST
    command.quad = scene.quad_count
    scene.quad_count += 1
    scene.count += 1


cdef inline double _snap(double position) noexcept nogil:
    # The tie is moved off one half, so that rounding error cannot part two tiles' common edge.
    return floor(position * 256 + 0.5001) / 256


cdef inline int _first_pixel(double edge) noexcept nogil:
    return <int>min(max(<long long>ceil(edge - 0.5), 0), <long long>MAX_FRAME_SIDE)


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
