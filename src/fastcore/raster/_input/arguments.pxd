from libc.stdint cimport uint32_t

from fastcore.raster._scene.scene cimport Style


cdef enum:
    # The numbers of one command.
    INDEX, X, Y, ANGLE, SCALE_X, SCALE_Y, RED, GREEN, BLUE, ALPHA, FIELDS


cdef struct Limits:
    double low, high


cdef Limits limits(int field) noexcept nogil
cdef int refuse(int field, object value, object command) except -1
cdef int read_number(int field, object value, object command, double* numbers) except -1
cdef int read_scale(object scale, object command, double* numbers) except -1
cdef int read_tint(object tint, object command, double* numbers) except -1
cdef int read_style(
    object anchor, object blend, object filter, object clip, Style* style
) except -1
cdef int read_color(str name, object color, uint32_t* pixel) except -1
