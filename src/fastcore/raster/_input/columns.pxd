cimport cython
from libc.stdint cimport int64_t, uint32_t

from fastcore.raster._scene.scene cimport pack_color


# One number of every command. Along an axis that it is shared over, its step is 0.
cdef struct Field:
    const char* data
    Py_ssize_t frame_step, step
    bint integers  # int64, or else float64
    double single  # What `data` points to, if the argument was not an array.


cdef enum:
    UNKNOWN_FRAMES = -1  # A batch whose arguments say how many frames it has.
    ONE_CANVAS = -2


@cython.final
cdef class Columns:
    cdef Py_ssize_t frames, count
    cdef bint batched, copies
    cdef list arrays
    cdef list unframed  # The names and arrays of a batch's arguments that have one axis, or None.
    cdef tuple counted_by, framed_by
    cdef int counting_arrays  # How many arguments have an entry for each of N commands.
    cdef object two_scales  # A batch's scales, if they are for two commands but could be pairs.

    cdef int numbers(self, str name, object value, Field* field) except -1
    cdef int integers(self, str name, object value, Field* field) except -1
    cdef int scales(self, str name, object value, Field* two) except -1
    cdef int pairs(self, str name, object value, Field* two) except -1
    cdef int colors(self, str name, object value, Field* four) except -1
    cdef object as_array(self, str name, object value, bint integers)
    cdef int spread(self, str name, object array, int trailing, Field* field) except -1
    cdef int finish(self) except -1
    cdef int check(self, str name, const Field* field, double low, double high) except -1
    cdef Py_ssize_t find_outside(self, const Field* field, double low, double high) noexcept
    cdef object label(self, Py_ssize_t frame, Py_ssize_t i)


cdef inline double value_at(const Field* field, Py_ssize_t frame, Py_ssize_t i) noexcept nogil:
    cdef const char* at = field.data + frame * field.frame_step + i * field.step
    return <double>(<const int64_t*>at)[0] if field.integers else (<const double*>at)[0]


cdef inline uint32_t color_at(const Field* four, Py_ssize_t frame, Py_ssize_t i) noexcept nogil:
    """A premultiplied pixel."""
    return pack_color(
        value_at(&four[0], frame, i),
        value_at(&four[1], frame, i),
        value_at(&four[2], frame, i),
        value_at(&four[3], frame, i),
    )


cdef inline bint is_single(const Field* field) noexcept nogil:
    return field.data == <const char*>&field.single


cdef inline bint is_always(const Field* field, double value) noexcept nogil:
    return is_single(field) and field.single == value


cdef inline bint any_varies(const Field* fields, int count) noexcept nogil:
    """Whether any of these fields may differ between the commands of a frame."""
    cdef int i
    for i in range(count):
        if fields[i].step:
            return True
    return False
