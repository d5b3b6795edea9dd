"""The arguments of `draw_many` and `render_batch`, checked, as a table with a row a command."""

cimport cython
cimport numpy as cnp
from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.stdint cimport int64_t, uint32_t

from fastcore.raster._input.arguments cimport (
    ALPHA,
    ANGLE,
    BLUE,
    FIELDS,
    GREEN,
    INDEX,
    RED,
    SCALE_X,
    SCALE_Y,
    Limits,
    X,
    Y,
    limits,
    read_number,
    read_scale,
    read_style,
    read_tint,
    refuse,
)
from fastcore.raster._scene.scene cimport (
    Pose,
    Scene,
    Style,
    add_blit,
    add_sprite,
    is_unturned,
    pack_color,
)
from fastcore.raster._scene.types cimport SHAPE_BILINEAR, SHAPE_NEAREST, Image, pixel_cost
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena

from array import array as typed_array

import numpy as np

from fastcore.runtime.checks import brief

cnp.import_array()


cdef enum:
    CHUNK = 65536  # Commands that are added at a time. Fewer do not repay releasing the GIL.
    COMMAND_NANOSECONDS = 50
    COMMAND_COST = 1024  # The work of placing a command, in blitted pixels.


@cython.final
cdef class CommandTable:
    """With `batched`, arrays have a leading axis of frames, and an index of -1 draws nothing."""

    def __cinit__(
        self, bint batched, sprites, index, x, y, angle, scale, anchor, tint, alpha, blend, filter,
        clip,
    ):
        self.batched, self.arrays, self.arena = batched, [], Arena()
        _read_sprites(self, sprites)
        read_style(anchor, blend, filter, clip, &self.style)
        _read(self, "index", index, INDEX, 1)
        _read(self, "x", x, X, 1)
        _read(self, "y", y, Y, 1)
        _read(self, "angle", angle, ANGLE, 1)
        _read(self, "scale", scale, SCALE_X, 2)
        _read(self, "tint", tint, RED, 3)
        _read(self, "alpha", alpha, ALPHA, 1)
        if self.shape is not None:
            self.frames, self.count = self.shape if batched else (1, self.shape[0])
        elif batched:
            raise ValueError("one of index, x and y must be an array of shape (B, N)")
        else:
            self.frames = self.count = 1
        for field in range(FIELDS):
            _check(self, field)

    cdef bint has_quads(self) noexcept:
        """Whether any command may be more than a blit."""
        return self.style.bilinear or not (
            _is_always(self, ANGLE, 0)
            and _is_always(self, SCALE_X, 1)
            and _is_always(self, SCALE_Y, 1)
        )

    cdef double work(self, Py_ssize_t frame, double frame_area) noexcept nogil:
        """A bound on the work of drawing a frame."""
        cdef const Image* image
        cdef double side, total = 0
        cdef Py_ssize_t i
        for i in range(self.count):
            image = _image(self, _value(&self.fields[INDEX], frame, i))
            if image:
                side = image.width * fabs(_value(&self.fields[SCALE_X], frame, i))
                side += image.height * fabs(_value(&self.fields[SCALE_Y], frame, i))
                total += min(side * side / 2, frame_area)
        total *= pixel_cost(SHAPE_BILINEAR if self.style.bilinear else SHAPE_NEAREST)
        return frame_area + total + <double>self.count * COMMAND_COST

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        """Add some of a frame's commands to a scene that has room for them."""
        cdef bint turns = _varies(self, ANGLE, SCALE_Y), tints = _varies(self, RED, ALPHA)
        cdef const Field* fields = self.fields
        cdef const Image* image
        cdef Py_ssize_t i
        cdef Pose pose
        if first == last:
            return
        _read_turn(fields, frame, first, &pose)
        _read_tint(fields, frame, first, &pose)
        if not (turns or tints or self.style.bilinear) and is_unturned(&pose):
            _add_blits(self, scene, frame, first, last, pose.tint)
            return
        for i in range(first, last):
            if turns:
                _read_turn(fields, frame, i, &pose)
            if tints:
                _read_tint(fields, frame, i, &pose)
            pose.x, pose.y = _value(&fields[X], frame, i), _value(&fields[Y], frame, i)
            image = _image(self, _value(&fields[INDEX], frame, i))
            if image:
                add_sprite(scene, image, &pose, &self.style)

    cdef int add_frame_to(self, Scene* scene, Py_ssize_t frame) except -1:
        """Add all of a frame's commands or, after Ctrl-C, none."""
        cdef Scene growing = scene[0]
        cdef Budget budget
        cdef Py_ssize_t first = 0
        if self.count < CHUNK:
            self.add_to(scene, frame, 0, self.count)
            return 0
        with nogil:
            budget = start_budget()
            while first < self.count:
                self.add_to(&growing, frame, first, min(first + CHUNK, self.count))
                spend(&budget, CHUNK * COMMAND_NANOSECONDS)
                first += CHUNK
        scene[0] = growing
        return 0


cdef void _add_blits(
    CommandTable self, Scene* scene, Py_ssize_t frame, Py_ssize_t first, Py_ssize_t last,
    uint32_t tint,
) noexcept nogil:
    """The commonest call, on copies that the compiler can keep in registers."""
    cdef Field index = self.fields[INDEX], x = self.fields[X], y = self.fields[Y]
    cdef Style style = self.style
    cdef Scene growing = scene[0]
    cdef Pose pose = Pose(0, 0, 0, 1, 1, tint)
    cdef const Image* image
    cdef Py_ssize_t i
    style.bilinear = False
    for i in range(first, last):
        pose.x, pose.y = _value(&x, frame, i), _value(&y, frame, i)
        image = _image(self, _value(&index, frame, i))
        if image:
            add_blit(&growing, image, &pose, &style)
    scene[0] = growing


cdef inline void _read_turn(
    const Field* fields, Py_ssize_t frame, Py_ssize_t i, Pose* pose
) noexcept nogil:
    pose.angle = _value(&fields[ANGLE], frame, i)
    pose.scale_x = _value(&fields[SCALE_X], frame, i)
    pose.scale_y = _value(&fields[SCALE_Y], frame, i)


cdef inline void _read_tint(
    const Field* fields, Py_ssize_t frame, Py_ssize_t i, Pose* pose
) noexcept nogil:
    pose.tint = pack_color(
        _value(&fields[RED], frame, i),
        _value(&fields[GREEN], frame, i),
        _value(&fields[BLUE], frame, i),
        _value(&fields[ALPHA], frame, i),
    )


cdef inline double _value(const Field* values, Py_ssize_t frame, Py_ssize_t i) noexcept nogil:
    cdef const char* at = values.data + frame * values.frame_step + i * values.step
    return <double>(<const int64_t*>at)[0] if values.integers else (<const double*>at)[0]


cdef inline const Image* _image(CommandTable self, double index) noexcept nogil:
    # The upper bound was checked before, but another thread may have written to the array since.
    if 0 <= index < self.image_count:
        return self.images[<Py_ssize_t>index]
    return NULL


cdef inline bint _varies(CommandTable self, int first, int last) noexcept nogil:
    cdef int field
    for field in range(first, last + 1):
        if self.fields[field].step:
            return True
    return False


cdef inline bint _is_always(CommandTable self, int field, double value) noexcept:
    return self.fields[field].data == <char*>&self.singles[field] and self.singles[field] == value


cdef int _read_sprites(CommandTable self, sprites) except -1:
    cdef Py_ssize_t i
    if isinstance(sprites, (str, dict, set)) or not hasattr(sprites, "__len__"):
        raise TypeError(f"sprites must be a list of Sprite, not {brief(sprites)}")
    self.sprites = tuple(sprites)
    self.image_count = len(self.sprites)
    self.images = <const Image**>self.arena.unset(self.image_count, sizeof(void*))
    for i, sprite in enumerate(self.sprites):
        if type(sprite) is not Sprite:
            raise TypeError(
                f"sprites[{i}] must be a Sprite, not {type(sprite).__name__}; use Sprite(...)"
            )
        self.images[i] = &(<Sprite>sprite).image
    return 0


cdef bint _is_per_command(value, int width) except -1:
    """Where one value is several numbers, a tuple, a pygame Color or a Vector2 is one value."""
    if type(value) is int or type(value) is float or isinstance(value, str):
        return False
    if isinstance(value, tuple):
        return width == 1
    if hasattr(value, "ndim"):
        return value.ndim > 0
    return isinstance(value, (list, range, typed_array)) or width == 1 and hasattr(value, "__len__")


cdef bint _is_integer(value) except -1:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iu"
    return hasattr(value, "__index__") and not isinstance(value, bool)


cdef int _read(CommandTable self, str name, value, int field, int width) except -1:
    """Read an argument that gives `width` numbers to each command."""
    cdef int i
    if _is_per_command(value, width):
        return _read_array(self, name, value, field, width)
    first = _label(self, 0, 0)
    if field == SCALE_X:
        read_scale(value, first, self.singles)
    elif field == RED:
        read_tint(value, first, self.singles)
    elif field == INDEX and not _is_integer(value):
        raise TypeError(f"index must be an integer or an array of them, not {brief(value)}")
    else:
        read_number(field, value, first, self.singles)
    for i in range(field, field + width):
        self.fields[i] = Field(<char*>&self.singles[i], 0, 0, False)
    return 0


cdef int _read_array(CommandTable self, str name, value, int field, int width) except -1:
    cdef cnp.ndarray array = _as_numbers(name, value, field == INDEX)
    cdef int i, axes = 1 + self.batched
    if field == RED and array.ndim == axes + 1 and array.shape[axes] == 4:  # pygame's Colors.
        if (array[..., 3] != 255).any():
            raise ValueError(f"tint must be opaque, not {brief(value)}; fade sprites with alpha=")
        array = array[..., :3]
    cdef bint wide = width > 1 and array.ndim == axes + 1 and array.shape[axes] == width
    shape = (<object>array).shape
    if not (wide or (array.ndim == axes and (width < 3 or shape[axes - 1] == 0))):
        lead = "B, N" if self.batched else "N"
        plain = "(B, N)" if self.batched else "(N,)"
        wanted = (plain, f"{plain} or ({lead}, 2)", f"({lead}, 3)")[width - 1]
        one = ("a number", "a number or a tuple", "a tuple")[width - 1]
        raise ValueError(f"{name} must be {one}, or have shape {wanted}, not {shape}")
    _match_shape(self, name, shape[:axes])
    self.arrays.append(array)
    for i in range(width):
        self.fields[field + i] = Field(
            array.data + (i * array.strides[axes] if wide else 0),
            array.strides[0] if self.batched else 0,
            array.strides[axes - 1],
            cnp.PyArray_ISINTEGER(array),
        )
    return 0


cdef cnp.ndarray _as_numbers(str name, value, bint integers):
    """`value` as an aligned array of native int64 or float64. It is copied only if need be."""
    cdef cnp.ndarray array
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length, not {brief(value)}") from None
    if array is not value and isinstance(value, np.ndarray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values; drop those commands, or fill the values in")
    kind = array.dtype.kind
    if kind not in ("iu" if integers else "iuf") and cnp.PyArray_SIZE(array):
        accepted = int if integers else (int, float)
        # Integers too large for NumPy, and an index of NaN: `_check` names those commands.
        if kind == "O" and all([isinstance(item, accepted) for item in array.flat]):
            return np.reshape([_as_float(item) for item in array.flat], np.shape(array))
        if kind == "f" and not np.isfinite(array).all():
            return array.astype(np.float64)
        what = "integers" if integers else "real numbers"
        raise TypeError(f"{name} must hold {what}, not {array.dtype}")
    number = cnp.NPY_INT64 if kind == "i" else cnp.NPY_FLOAT64
    return cnp.PyArray_FROM_OTF(array, number, cnp.NPY_ARRAY_ALIGNED | cnp.NPY_ARRAY_FORCECAST)


cdef double _as_float(number) except? -1:
    return number if isinstance(number, float) else max(min(number, DBL_MAX), -DBL_MAX)


cdef int _match_shape(CommandTable self, str name, tuple shape) except -1:
    if self.shape is None:
        self.shape, self.shaped_by = shape, name
    elif shape != self.shape:
        if not self.batched:
            command = min(shape[0], self.shape[0])
        elif shape[1] != self.shape[1]:
            command = _label(self, 0, min(shape[1], self.shape[1]))
        else:
            command = _label(self, min(shape[0], self.shape[0]), 0)
        raise ValueError(
            f"command {command} is incomplete: {self.shaped_by} has shape {self.shape} and "
            f"{name} has {shape}; give each one entry a command"
        )
    return 0


cdef int _check(CommandTable self, int field) except -1:
    cdef Field values = self.fields[field]
    cdef Limits allowed = limits(field)
    cdef Py_ssize_t frame, i
    cdef Py_ssize_t frames = self.frames if values.frame_step else min(self.frames, 1)
    cdef Py_ssize_t count = self.count if values.step else min(self.count, 1)
    if field == INDEX:
        allowed = Limits(-1 if self.batched else 0, self.image_count - 1)
    elif values.integers and field < SCALE_X:
        return 0
    for frame in range(frames):
        for i in range(count):
            if not allowed.low <= _value(&values, frame, i) <= allowed.high:
                _refuse(self, field, frame, i)
    return 0


cdef object _label(CommandTable self, frame, i):
    """How an error names a command."""
    return f"{i} of frame {frame}" if self.batched else i


cdef int _refuse(CommandTable self, int field, Py_ssize_t frame, Py_ssize_t i) except -1:
    cdef double value = _value(&self.fields[field], frame, i)
    command = _label(self, frame, i)
    if field != INDEX:
        refuse(field, int(value) if self.fields[field].integers else value, command)
    raise ValueError(
        f"command {command}: index {value:.0f} is out of range for {self.image_count} sprites"
    )
