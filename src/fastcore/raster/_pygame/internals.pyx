"""The two places where we look inside pygame's objects. Each has a slower way, should they change.

A Rect's attributes cost as much as drawing a sprite, so its four numbers are reached in memory,
once a sample has shown that they lie right after the object's header. That earns 1.6x on
`Group.draw`. Knowing that call's generator from a game's own earns another 1.7x or more.
"""

from cpython.object cimport PyObject, PyTypeObject
from libc.math cimport fabs
from libc.string cimport memcmp

from importlib import import_module
from types import GeneratorType

from fastcore.runtime.checks import brief


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* container)


cdef object pygame = None
cdef object open_rect = None, open_frect = None  # The types whose numbers can be reached.
cdef tuple NO_ARGUMENTS = (), ATTRIBUTES = ("image", "rect")
cdef object LIST_ITERATOR = type(iter([]))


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


cdef tuple read_item(object entry, bint pairs):
    """An item of `blits`, or with `pairs` of `fblits`."""
    cdef tuple item
    if type(entry) is tuple:
        item = <tuple>entry
    else:
        item = tuple(entry) if hasattr(entry, "__len__") else ()
    if not 2 <= len(item) <= (2 if pairs else 4):
        form = "(source, dest)" if pairs else "(source, dest[, area[, special_flags]])"
        raise ValueError(f"each item must be {form}, not {brief(entry)}")
    return item


cdef inline int _whole(str name, double number) except? -1:
    if fabs(number) < 2147483647:
        return <int>number
    if number - number != 0:
        raise ValueError(f"{name} must be finite, not {number}")
    return 2147483647 if number > 0 else -2147483647


cpdef list group_blits(object blits):
    """The items of the generator of pygame's `Group.draw`, if it runs none of a game's own code.

    It reads each sprite's `image` and `rect`, so it does run some if a class computes those. For
    that, or for any other iterable, this returns None.
    """
    frame = blits.gi_frame if type(blits) is GeneratorType else None
    module = load_pygame().sprite
    if frame is None or frame.f_globals is not vars(module):
        return None
    iterator = frame.f_locals.get(".0")  # What a generator expression loops over.
    if type(iterator) is not LIST_ITERATOR or frame.f_code.co_names != ATTRIBUTES:
        return None
    cdef list sprites = iterator.__reduce__()[1][0], items = []
    cdef dict names = {}
    last = None
    for sprite in sprites:
        if type(sprite) is not last:
            last = type(sprite)
            if last not in names:
                names[last] = _stored_names(last, module.Sprite)
            if names[last] is None:
                return None
    if not sprites:
        return items
    first = next(blits)
    area, flags = first[2:] if len(first) == 4 else (None, 0)  # All the items share these.
    last = image = rect = None
    for sprite in sprites:
        if type(sprite) is not last:
            last = type(sprite)
            image, rect = <tuple>names[last]
        item = getattr(sprite, image), getattr(sprite, rect), area, flags
        PyObject_GC_UnTrack(<void*>item)  # Collecting these would cost as much as making them.
        items.append(item)
    return items


cdef tuple _stored_names(kind, base):
    """The attributes in which a class keeps `image` and `rect`, or None if it may compute them."""
    for name in ("image", "rect", "__getattribute__", "__getattr__"):
        attribute = getattr(kind, name, None)
        if attribute is not None and attribute is not getattr(base, name, None):
            if hasattr(attribute, "__get__"):
                return None
    return _stored_name(kind, "image"), _stored_name(kind, "rect")


cdef object _stored_name(kind, name):
    """pygame-ce's own properties only return an attribute, which is quicker to read ourselves."""
    attribute = getattr(kind, name, None)
    names = attribute.fget.__code__.co_names if type(attribute) is property else ()
    return names[0] if names == ("_Sprite__" + name,) else name
