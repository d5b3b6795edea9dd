from libc.stdint cimport int64_t


# Wide enough that sums of pygame's 32-bit numbers cannot overflow.
cdef struct Rect:
    int64_t x, y, width, height


cdef object load_pygame()
cdef object new_rect(Rect rect)
cdef int read_rect(str name, object value, Rect* rect) except -1
cdef int read_position(object value, Rect* rect) except -1
cdef object as_rect(object dest)
cpdef list group_blits(object blits, Py_ssize_t least)


cdef inline Rect intersection(Rect one, Rect other) noexcept:
    """Where there is none, the width or the height is 0 or less."""
    cdef int64_t x = max(one.x, other.x), y = max(one.y, other.y)
    return Rect(
        x,
        y,
        min(one.x + one.width, other.x + other.width) - x,
        min(one.y + one.height, other.y + other.height) - y,
    )


cdef inline bint is_void(Rect rect) noexcept:
    return rect.width <= 0 or rect.height <= 0
