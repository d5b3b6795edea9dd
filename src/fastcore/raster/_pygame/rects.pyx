"""Reads and makes pygame's rectangles.

Through their attributes that would cost as much as drawing a sprite, so their four numbers are
reached in memory, once a sample has shown that they lie right after the object's header.
"""

from cpython.object cimport PyObject, PyTypeObject
from libc.math cimport fabs
from libc.string cimport memcmp

from importlib import import_module

from fastcore.runtime.checks import brief


cdef object pygame = None
cdef object open_rect = None, open_frect = None  # The types whose numbers can be reached.
cdef tuple NO_ARGUMENTS = ()


cdef object load_pygame():
    """The module. Call this before anything else here."""
    global pygame, open_rect, open_frect
    cdef int[4] integers = [1, 2, 3, 4]
    cdef float[4] floats = [1, 2, 3, 4]
    if pygame is None:
        module = import_module("pygame")
        open_rect = _if_laid_out(module.Rect, integers)
        open_frect = _if_laid_out(module.FRect, floats) if hasattr(module, "FRect") else None
        pygame = module
    return pygame


cdef object _if_laid_out(kind, const void* numbers):
    sample = kind(1, 2, 3, 4)
    if kind.__basicsize__ >= sizeof(PyObject) + 16 and not memcmp(_numbers(sample), numbers, 16):
        return kind
    return None


cdef inline void* _numbers(object rect) noexcept:
    return <PyObject*>rect + 1


cdef object new_rect(Rect rect):
    if open_rect is None:
        return pygame.Rect(<int>rect.x, <int>rect.y, <int>rect.width, <int>rect.height)
    made = (<PyTypeObject*>open_rect).tp_new(open_rect, <PyObject*>NO_ARGUMENTS, NULL)
    cdef int* numbers = <int*>_numbers(made)
    numbers[0], numbers[1] = <int>rect.x, <int>rect.y
    numbers[2], numbers[3] = <int>rect.width, <int>rect.height
    return made


cdef int read_rect(str name, object value, Rect* rect) except -1:
    """Anything that pygame takes as a rectangle. Fractions are cut off, as it does."""
    cdef const int* integers = <int*>_numbers(value)
    cdef const float* floats = <float*>_numbers(value)
    if type(value) is open_rect:
        rect[0] = Rect(integers[0], integers[1], integers[2], integers[3])
    elif type(value) is open_frect:
        rect.x, rect.y = _whole(name, floats[0]), _whole(name, floats[1])
        rect.width, rect.height = _whole(name, floats[2]), _whole(name, floats[3])
    else:
        try:
            rect.x, rect.y, rect.width, rect.height = pygame.Rect(value)
        except TypeError:
            raise TypeError(f"{name} must be a rectangle, not {brief(value)}") from None
    return 0


cdef int read_position(object value, Rect* rect) except -1:
    """A pair of numbers, or a rectangle's top left corner."""
    cdef double x, y
    if type(value) is open_rect or type(value) is open_frect:
        return read_rect("dest", value, rect)
    try:
        x, y = value
    except (TypeError, ValueError):
        try:
            return read_rect("dest", value, rect)
        except TypeError:
            raise TypeError(f"dest must be (x, y) or a rectangle, not {brief(value)}") from None
    rect.x, rect.y = _whole("dest", x), _whole("dest", y)
    return 0


cdef inline int _whole(str name, double number) except? -1:
    if fabs(number) < 2147483647:
        return <int>number
    if number - number != 0:
        raise ValueError(f"{name} must be finite, not {number}")
    return 2147483647 if number > 0 else -2147483647
