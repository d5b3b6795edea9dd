from libc.stdint cimport int64_t, uint32_t, uintptr_t
from libc.stdlib cimport llabs


cdef enum:
    FAR = 1 << 28

# Wide enough that sums of pygame's 32-bit numbers cannot overflow.
cdef struct Rect:
    int64_t x, y, width, height


cdef object load_pygame()
cdef object new_rect(Rect rect)
cdef int read_rect(str name, object value, Rect* rect) except -1
cdef int read_position(object value, Rect* rect) except -1
cdef tuple read_item(object entry, bint pairs)
cpdef list group_blits(object blits)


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


cdef inline bint is_far(Rect rect) noexcept:
    """Whether SDL's 32-bit sums might overflow on it, which crashes a blit."""
    return llabs(rect.x) + llabs(rect.y) + llabs(rect.width) + llabs(rect.height) >= FAR


cdef inline uint32_t scattered(void* source) noexcept:
    """Objects lie at even distances, which the product with an odd number scatters."""
    return <uint32_t>(<uintptr_t>source >> 4) * 0x9E3779B1U
