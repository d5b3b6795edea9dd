"""Reads arguments that are one value for all of a call's commands, or an array of values."""

cimport cython
cimport numpy as cnp
from libc.float cimport DBL_MAX
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastcore.raster._input.arguments cimport (
    as_number,
    color_channels,
    has_length,
    items_of,
    refuse_number,
)

from array import array as typed_array

import numpy as np

from fastcore.runtime.checks import brief

cnp.import_array()


cdef enum:
    BLOCK = 64  # Numbers that are checked with no branch between them.


@cython.final
cdef class Columns:
    """Owns the arrays that fields point into, and finds the shape of the call from them.

    For a canvas, arrays have shape (N,). For a batch they broadcast against (B, N), and `frames`
    is B. With `copies`, later changes to users' arrays do not show. Read every argument and
    call `finish` before checking any, and do not move a field once it is read.
    """

    def __cinit__(self, Py_ssize_t frames, bint copies):
        self.batched, self.copies, self.arrays = frames != ONE_CANVAS, copies, []
        self.frames, self.count = frames if frames >= 0 else 1, 1
        if frames >= 0:
            self.framed_by = ("the batch", None)

    cdef int numbers(self, str name, object value, Field* field) except -1:
        if _is_array(value, True):
            return self.spread(name, self.as_array(name, value, False), 0, field)
        return _set_single(field, as_number(name, value))

    cdef int integers(self, str name, object value, Field* field) except -1:
        if _is_array(value, True):
            return self.spread(name, self.as_array(name, value, True), 0, field)
        if not _is_integer(value):
            raise TypeError(f"{name} must be an integer or an array of them, not {brief(value)}")
        return _set_single(field, as_number(name, value))

    cdef int scales(self, str name, object value, Field* two) except -1:
        """Numbers or pairs. An array holds pairs only if it has an axis beyond the call's."""
        if not _is_array(value, False):
            if type(value) is int or type(value) is float or not has_length(value):
                value = value, value
            return _set_singles(two, name, items_of(name, value, "a number or (sx, sy)", 2, 2))
        array = self.as_array(name, value, False)
        if array.ndim <= 1 + self.batched:
            self.spread(name, array, 0, two)
            two[1] = two[0]
            if self.batched and array.shape[array.ndim - 1:] == (2,):
                self.two_scales = array
            return 0
        if self.batched and array.shape[array.ndim - 1] == 1:
            array = np.broadcast_to(array, (*array.shape[:array.ndim - 1], 2))
        return _spread_last_axis(self, name, array, two, 2, 2)

    cdef int pairs(self, str name, object value, Field* two) except -1:
        if _is_array(value, False) or _is_nested(value):
            return _spread_last_axis(self, name, self.as_array(name, value, False), two, 2, 2)
        return _set_singles(two, name, items_of(name, value, "(x, y)", 2, 2))

    cdef int colors(self, str name, object value, Field* four) except -1:
        """Straight RGBA, which is opaque if there are only three channels."""
        _set_single(&four[3], 255)
        if not (_is_array(value, False) or _is_nested(value)):
            return _set_singles(four, name, color_channels(name, value))
        array = self.as_array(name, _without_names(name, value, 1 + self.batched), False)
        return _spread_last_axis(self, name, array, four, 3, 4)

    cdef object as_array(self, str name, object value, bint integers):
        """`value` as an aligned array of native int64 or float64."""
        cdef int flags = cnp.NPY_ARRAY_ALIGNED | cnp.NPY_ARRAY_FORCECAST
        cdef cnp.ndarray array
        try:
            array = value if cnp.PyArray_CheckExact(value) else np.asarray(value)
        except ValueError:
            raise ValueError(f"{name} must have rows of equal length, not {brief(value)}") from None
        if array is not value and isinstance(value, np.ndarray) and np.ma.is_masked(value):
            raise ValueError(f"{name} has masked values; drop those commands, or fill them in")
        cdef Py_UCS4 kind = array.descr.kind
        if not (kind in "iu" or kind == "f" and not integers) and cnp.PyArray_SIZE(array):
            accepted = int if integers else (int, float)
            # Integers too large for NumPy, and an index of NaN: a check names those commands.
            if kind == "O" and all([isinstance(item, accepted) for item in array.flat]):
                return np.reshape([as_number(name, item) for item in array.flat], np.shape(array))
            if kind == "f" and not np.isfinite(array).all():
                return array.astype(np.float64)
            what = "integers" if integers else "real numbers"
            raise TypeError(f"{name} must hold {what}, not {array.dtype}")
        cdef int number = cnp.NPY_INT64 if kind == "i" else cnp.NPY_FLOAT64
        if self.copies:
            if cnp.PyArray_TYPE(array) == number and cnp.PyArray_ISCARRAY_RO(array):
                return _plain_copy(array)
            flags |= cnp.NPY_ARRAY_ENSURECOPY
        return cnp.PyArray_FROM_OTF(array, number, flags)

    cdef int spread(self, str name, object array, int trailing, Field* field) except -1:
        """Point at each command's first number, in a result of `as_array`.

        The array's last `trailing` axes belong to one command, and the caller steps along those.
        """
        cdef cnp.ndarray numbers = array
        cdef int axes = numbers.ndim - trailing
        if axes > 1 + self.batched:
            wanted = ("B", "N")[not self.batched:] + array.shape[axes:]
            wanted = str(wanted).replace("'", "")
            raise ValueError(f"{name} must be one value, or have shape {wanted}, not {array.shape}")
        field[0] = Field(numbers.data, 0, 0, cnp.PyArray_ISINTEGER(numbers), 0)
        if axes == 1 and self.batched and numbers.shape[0] != 1:
            field.step = numbers.strides[0]
            if self.unframed is None:
                self.unframed = []
            self.unframed.append((name, array))
        elif axes >= 1 and _match_count(self, name, array, numbers.shape[axes - 1]):
            field.step = numbers.strides[axes - 1]
        if axes == 2 and _match_frames(self, name, array, numbers.shape[0]):
            field.frame_step = numbers.strides[0]
        self.arrays.append(array)
        return 0

    cdef int finish(self) except -1:
        """Count the arrays of one axis, which had to wait until B was known.

        One of B entries may be meant for the frames. That would broadcast against any other
        argument, so none of those can show that it is meant for the commands.
        """
        doubtful = None
        for name, array in self.unframed or ():
            if len(array) != self.frames or self.frames == 0:
                _match_count(self, name, array, len(array))
            elif doubtful is None:
                doubtful = name, array
        if doubtful is not None:
            _refuse_doubtful(self, doubtful[0], doubtful[1])
        if self.two_scales is not None and self.counting_arrays == 1:
            pairs = "tuple(scale)" if self.two_scales.ndim == 1 else "scale[:, None]"
            raise ValueError(
                f"scale has shape {self.two_scales.shape}, which could be (sx, sy) or be for two "
                f"commands; pass {pairs} for (sx, sy), or give x two entries too"
            )
        return 0

    cdef int check(self, str name, const Field* field, double low, double high) except -1:
        """Refuse the first number that is out of range. Limits of ±DBL_MAX ask for finite ones."""
        cdef Py_ssize_t frame = 0, i = 0, place
        cdef double value
        if field.integers and low == -DBL_MAX and high == DBL_MAX:
            return 0
        if not is_single(field):
            place = self.find_outside(field, low, high)
            if place < 0:
                return 0
            frame, i = place // self.count, place % self.count
        value = value_at(field, frame, i)
        if not low <= value <= high:
            shown = int(value) if value.is_integer() and abs(value) < 1e15 else value
            refuse_number(name, shown, low, high, self.label(frame, i))
        return 0

    cdef Py_ssize_t find_outside(self, const Field* field, double low, double high) noexcept:
        """The first command whose number is out of range, as frame × count + i, or else -1."""
        cdef Field values = field[0]
        cdef Py_ssize_t frame, i
        cdef Py_ssize_t frames = self.frames if values.frame_step else min(self.frames, 1)
        cdef Py_ssize_t count = self.count if values.step else min(self.count, 1)
        if values.step == sizeof(double) and values.frame_step == count * values.step:
            frames, count = min(frames, 1), frames * count  # The frames follow on, as one.
        for frame in range(frames):
            for i in range(_blocks_inside(&values, frame, count, low, high), count):
                if not low <= value_at(&values, frame, i) <= high:
                    return frame * self.count + i
        return -1

    cdef object label(self, Py_ssize_t frame, Py_ssize_t i):
        """How an error names a command."""
        return f"{i} of frame {frame}" if self.batched else i


cdef object _plain_copy(cnp.ndarray array):
    """For an array in C order. NumPy's own copy first considers every cast and layout."""
    cdef cnp.ndarray copy = cnp.PyArray_SimpleNew(array.ndim, array.shape, cnp.PyArray_TYPE(array))
    memcpy(copy.data, array.data, cnp.PyArray_NBYTES(array))
    return copy


cdef inline Py_ssize_t _blocks_inside(
    const Field* field, Py_ssize_t frame, Py_ssize_t count, double low, double high
) noexcept nogil:
    """How many of a frame's first numbers are in range, as far as vectors can tell."""
    cdef const char* data = field.data + frame * field.frame_step
    cdef Py_ssize_t i, first = 0
    cdef int64_t outside = 0
    cdef double value
    while field.step == sizeof(double) and first + BLOCK <= count:
        if field.integers:
            for i in range(BLOCK):
                value = <double>(<const int64_t*>data)[first + i]
                outside |= 0 if (low <= value) & (value <= high) else -1
        else:
            for i in range(BLOCK):
                value = (<const double*>data)[first + i]
                outside |= 0 if (low <= value) & (value <= high) else -1
        if outside:
            break
        first += BLOCK
    return first


cdef bint _is_array(value, bint of_numbers) except -1:
    """Where one value is several numbers, a tuple, a pygame Color or a Vector2 is one value."""
    if type(value) is int or type(value) is float or isinstance(value, str):
        return False
    if isinstance(value, tuple):
        return of_numbers
    if cnp.PyArray_Check(value):
        return cnp.PyArray_NDIM(value) > 0
    if hasattr(value, "ndim"):
        return value.ndim > 0
    return isinstance(value, (list, range, typed_array)) or of_numbers and hasattr(value, "__len__")


cdef bint _is_nested(value) except -1:
    """Whether this is a tuple of pairs or of colours."""
    if type(value) is not tuple or not value:
        return False
    return type(value[0]) is not int and type(value[0]) is not float and has_length(value[0])


cdef bint _is_integer(value) except -1:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iu"
    return hasattr(value, "__index__") and not isinstance(value, bool)


cdef object _without_names(str name, value, int depth):
    """Colours in lists, with four channels for each: names, RGB and RGBA may be mixed."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "UO":
        value = value.tolist()
    elif type(value) is np.ndarray and value.shape == (3,) and value.dtype.kind in "iuf":
        value = value.tolist()
    if isinstance(value, str):
        return color_channels(name, value)
    if not isinstance(value, (list, tuple)) or not value:
        return value
    if type(value[0]) is not int and has_length(value[0]):
        return [_without_names(name, item, depth - 1) for item in value] if depth else value
    return (*value, 255) if len(value) == 3 else value


cdef inline int _set_single(Field* field, double value) noexcept:
    field[0] = Field(<char*>&field.single, 0, 0, False, value)
    return 0


cdef int _set_singles(Field* fields, str name, tuple values) except -1:
    cdef Py_ssize_t i
    for i in range(len(values)):
        _set_single(&fields[i], as_number(name, values[i]))
    return 0


cdef int _spread_last_axis(
    Columns self, str name, cnp.ndarray array, Field* fields, int fewest, int most
) except -1:
    cdef int i, last = array.ndim - 1
    if last <= self.batched and array.shape[last] == 0:  # An empty list is no commands.
        array, last = np.empty((*np.shape(array), most)), last + 1
    if not fewest <= array.shape[last] <= most:
        wanted = f"({'B, N' if self.batched else 'N'}, {fewest})"
        raise ValueError(f"{name} must be one value, or have shape {wanted}, not {np.shape(array)}")
    self.spread(name, array, 1, fields)
    for i in range(1, array.shape[last]):
        fields[i] = fields[0]
        fields[i].data += i * array.strides[last]
    return 0


cdef bint _match_count(Columns self, str name, array, Py_ssize_t count) except -1:
    """Returns False if the array is broadcast along this axis."""
    if self.batched and count == 1:
        return False
    self.counting_arrays += 1
    if self.counted_by is None:
        self.count, self.counted_by = count, (name, array)
    elif count != self.count:
        _refuse_shape(self, self.label(0, min(count, self.count)), self.counted_by, name, array)
    return True


cdef bint _match_frames(Columns self, str name, array, Py_ssize_t frames) except -1:
    """Likewise. Frames that are known stay as they are, but one frame so far may become more."""
    if self.framed_by is None or (self.frames == 1 and self.framed_by[1] is not None):
        self.frames, self.framed_by = frames, (name, array)
    elif frames != self.frames and frames != 1:
        if self.framed_by[1] is None:
            raise ValueError(
                f"{name} has shape {array.shape}, but there are {self.frames} frames"
                + _about_pairs(self, name, array)
            )
        _refuse_shape(self, self.label(min(frames, self.frames), 0), self.framed_by, name, array)
    return frames != 1


cdef int _refuse_shape(Columns self, command, tuple earlier, str name, array) except -1:
    raise ValueError(
        f"command {command} is incomplete: {earlier[0]} has shape {earlier[1].shape} and "
        f"{name} has {array.shape}; give each one entry a command"
        + _about_pairs(self, name, array) + _about_pairs(self, earlier[0], earlier[1])
    )


cdef str _about_pairs(Columns self, str name, array):
    """A canvas takes scales of shape (N, 2), which a batch reads as (B, N)."""
    if self.batched and name == "scale" and array.shape[1:] == (2,):
        return "; scales in pairs need three axes, as (B, 1, 2) or (1, N, 2)"
    return ""


cdef int _refuse_doubtful(Columns self, str name, array) except -1:
    if self.counted_by is not None and self.count != self.frames:
        raise ValueError(
            f"{name} has {self.frames:,} entries, but {self.counted_by[0]} makes {self.count:,} "
            f"commands in each frame; pass {name}[:, None] for one value a frame "
            f"(with a list, [[v] for v in {name}])"
        )
    raise ValueError(
        f"{name} has {self.frames:,} entries, which could be for the frames or for the commands; "
        f"pass {name}[:, None] for one value a frame, or {name}[None] for {self.frames:,} commands "
        f"in every frame (with a list, [[v] for v in {name}] or [{name}])"
    )
