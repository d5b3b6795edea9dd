"""Checks single values."""

from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.float cimport DBL_MAX
from libc.math cimport isfinite
from libc.stdint cimport uint32_t

from fastcore.raster._scene.scene cimport Style, pack_color
from fastcore.raster._scene.types cimport (
    BLEND_ADD,
    BLEND_COPY,
    BLEND_MULTIPLY,
    BLEND_OVER,
    FILTER_BILINEAR,
    FILTER_NEAREST,
    FILTER_SMOOTH,
    MAX_FRAME_SIDE,
    Box,
)

from fastcore.runtime.checks import brief, choice, flag
from fastcore.runtime.colors import named_color


cdef enum:
    MAX_SCALE = 1_000_000_000  # Beyond this, doubles could not hold a sprite's snapped corners.

cdef tuple NAMES = ("index", "x", "y", "angle", "scale", "scale", "tint", "tint", "tint", "alpha")
cdef dict BLENDS = {
    "over": BLEND_OVER, "add": BLEND_ADD, "multiply": BLEND_MULTIPLY, "copy": BLEND_COPY
}
cdef dict FILTERS = {
    "nearest": FILTER_NEAREST, "bilinear": FILTER_BILINEAR, "smooth": FILTER_SMOOTH
}


cdef Limits limits(int field) noexcept nogil:
    if field == ALPHA:  # It is clamped, as by pygame's `set_alpha`, so that a fade may overshoot.
        return Limits(-DBL_MAX, DBL_MAX)
    if field >= RED:
        return Limits(0, 255)
    if field >= SCALE_X:
        return Limits(-MAX_SCALE, MAX_SCALE)
    return Limits(-DBL_MAX, DBL_MAX)


cdef str field_name(int field):
    return NAMES[field]


cdef int refuse_number(str name, object value, double low, double high, object command) except -1:
    rule = f"from {low:,.0f} to {high:,.0f}"
    if high == DBL_MAX:
        rule = "0 or more" if low == 0 and isfinite(value) else "finite"
    raise ValueError(f"command {command}: {name} must be {rule}, not {brief(value)}")


cdef inline bint _read_plain(object value, double* number) except -1:
    """Whether this is a float or an int of ordinary size, which need no name and no `try`."""
    cdef int overflow = 0
    if type(value) is int:
        number[0] = PyLong_AsLongAndOverflow(value, &overflow)
    elif type(value) is float:
        number[0] = <double>value
    else:
        return False
    return not overflow


cdef double as_number(object name, object value) except? -1:
    cdef double number = 0
    if _read_plain(value, &number):
        return number
    try:
        return <double>value
    except OverflowError:
        return max(min(value, DBL_MAX), -DBL_MAX)
    except TypeError:
        raise TypeError(f"{name} must be a number, not {brief(value)}") from None


cdef bint read_flag(str name, object value) except -1:
    """`flag`, without the cost of calling it for True and False."""
    return value is True or (value is not False and flag(name, value))


cdef tuple items_of(str name, object value, str form, int fewest, int most):
    if type(value) is tuple:
        items = <tuple>value
    elif has_length(value) and not isinstance(value, (str, bytes, dict, set)):
        items = tuple(value) if len(value) <= most else ()
    else:
        raise TypeError(f"{name} must be {form}, not {brief(value)}")
    if not fewest <= len(items) <= most:
        raise ValueError(f"{name} must be {form}, not {brief(value)}")
    return items


cdef int read_number(int field, object value, double* numbers) except -1:
    cdef Limits allowed = limits(field)
    if not _read_plain(value, &numbers[field]):
        numbers[field] = as_number(NAMES[field], value)
    if not allowed.low <= numbers[field] <= allowed.high:
        refuse_number(NAMES[field], value, allowed.low, allowed.high, 0)
    if field == ALPHA:
        numbers[field] = min(max(numbers[field], 0.0), 255.0)
    return 0


cdef int read_scale(object scale, double* numbers) except -1:
    if type(scale) is int or type(scale) is float or not has_length(scale):
        read_number(SCALE_X, scale, numbers)
        numbers[SCALE_Y] = numbers[SCALE_X]
    else:
        across, down = items_of("scale", scale, "a number or (sx, sy)", 2, 2)
        read_number(SCALE_X, across, numbers)
        read_number(SCALE_Y, down, numbers)
    return 0


cdef bint has_length(object value) except -1:
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) != 0


cdef int read_tint(object tint, double* numbers) except -1:
    cdef tuple channels = color_channels("tint", tint)
    cdef int channel
    if len(channels) == 4 and channels[3] != 255:  # A pygame Color has four.
        raise ValueError(f"tint must be opaque, not {brief(tint)}; fade a sprite with alpha=")
    for channel in range(3):
        read_number(RED + channel, channels[channel], numbers)
    return 0


cdef int read_style(
    object anchor, object blend, object filter, object clip, Style* style
) except -1:
    across, down = items_of("anchor", anchor, "(x, y), in fractions of the sprite's size", 2, 2)
    style.anchor_x, style.anchor_y = as_number("anchor", across), as_number("anchor", down)
    if not (isfinite(style.anchor_x) and isfinite(style.anchor_y)):
        raise ValueError(f"anchor must be finite, not {brief(anchor)}")

    style.blend, style.filter = _option("blend", blend, BLENDS), _option("filter", filter, FILTERS)

    style.clip = Box(0, 0, MAX_FRAME_SIDE, MAX_FRAME_SIDE)
    if clip is not None:
        _read_clip(clip, &style.clip)
    return 0


cdef inline int _option(str name, object value, dict options) except -1:
    """A call of `choice` would cost as much as a whole `draw`, so it is left for the odd cases."""
    number = options.get(value) if type(value) is str else None
    return options[choice(name, value, options)] if number is None else number


cdef tuple read_rectangle(str name, object rectangle):
    """(x, y, width, height) as integers. pygame's FRect is cut to whole numbers, as pygame does."""
    cdef str form = "(x, y, width, height)"
    if type(rectangle) is not tuple and not has_length(rectangle):
        rectangle = getattr(rectangle, "rect", rectangle)  # As pygame takes one of its sprites.
    cdef tuple items = items_of(name, rectangle, form, 2, 4)
    if len(items) == 2 and has_length(items[0]):
        items = items_of(name, items[0], form, 2, 2) + items_of(name, items[1], form, 2, 2)
    if len(items) != 4:
        raise ValueError(f"{name} must be {form}, not {brief(rectangle)}")
    if hasattr(rectangle, "topleft"):
        return tuple([int(item) for item in items])
    try:
        return tuple([PyNumber_Index(item) for item in items])
    except TypeError:
        raise TypeError(f"{name} must hold integers, four in all, not {brief(rectangle)}") from None


cdef int _read_clip(object clip, Box* box) except -1:
    x, y, width, height = read_rectangle("clip", clip)
    if width < 0 or height < 0:
        raise ValueError(f"clip's width and height must be 0 or more, not {brief(clip)}")
    box[0] = Box(_in_frame(x), _in_frame(y), _in_frame(x + width), _in_frame(y + height))
    return 0


cdef int _in_frame(object position) except -1:
    return 0 if position < 0 else MAX_FRAME_SIDE if position > MAX_FRAME_SIDE else position


cdef tuple color_channels(str name, object color):
    """Three or four values, which are not yet checked."""
    if isinstance(color, str):
        return named_color(name, color)
    return items_of(name, color, "a colour's name or (red, green, blue[, alpha])", 3, 4)


cdef int read_color(str name, object color, uint32_t* pixel) except -1:
    cdef double[4] channels = [0, 0, 0, 255]
    cdef int channel
    for channel, value in enumerate(color_channels(name, color)):
        channels[channel] = as_number(name, value)
        if not 0 <= channels[channel] <= 255:
            raise ValueError(f"{name} must have channels from 0 to 255, not {brief(color)}")
    pixel[0] = pack_color(channels[0], channels[1], channels[2], channels[3])
    return 0
