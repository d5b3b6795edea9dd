from libc.stdint cimport uint32_t

from fastcore.raster._scene.scene cimport Style


cdef enum:
    # The numbers of one command.
    INDEX, X, Y, ANGLE, SCALE_X, SCALE_Y, RED, GREEN, BLUE, ALPHA, FIELDS


cdef struct Limits:
    double low, high


cdef Limits limits(int field) noexcept nogil
cdef str field_name(int field)
cdef int refuse_number(str name, object value, double low, double high, object command) except -1
cdef double as_number(object name, object value) except? -1
cdef bint read_flag(str name, object value) except -1
cdef bint has_length(object value) except -1
cdef tuple items_of(str name, object value, str form, int fewest, int most)
cdef tuple read_rectangle(str name, object rectangle)
cdef tuple color_channels(str name, object color)
cdef int read_number(int field, object value, double* numbers) except -1
cdef int read_scale(object scale, double* numbers) except -1
cdef int read_tint(object tint, double* numbers) except -1
cdef int read_style(
    object anchor, object blend, object filter, object clip, Style* style
) except -1
cdef int read_color(str name, object color, uint32_t* pixel) except -1
