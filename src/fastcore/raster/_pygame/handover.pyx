"""Hands straight to pygame the blits that would not repay a snapshot of their source.

It does so only where the pixels come out as they would from the queue.
"""

cimport cython
from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from fastcore.raster._pygame.internals cimport (
    FAR,
    Rect,
    is_far,
    load_pygame,
    new_rect,
    read_item,
    read_position,
    read_rect,
    scattered,
)
from fastcore.raster._render.queue cimport Queue
from fastcore.runtime._native.budget cimport Budget, spend, start_budget

from threading import Lock
from weakref import WeakValueDictionary

from fastcore.raster._targets.surfaces import checked_owner


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* container)
    PyObject** PySequence_Fast_ITEMS(object sequence)


cdef enum:
    # Queuing costs about as much as this many blits gain by it: for a call, and for each source.
    BLITS_PER_CALL = 32
    BLITS_PER_SOURCE = 4
    MOST_SOURCES = 512  # Twice as many as the blitter remembers within a call.
    HASH_BITS = 12
    BLIT_NANOSECONDS = 50_000  # It may be a large one.

cdef object NO_FLAGS = 0
cdef object areas_by_owner = WeakValueDictionary(), areas_lock = Lock()


class _Areas(list):
    """A plain list cannot be referred to weakly."""


@cython.final
@cython.no_gc_clear
cdef class Handover:
    """Every canvas that wraps a Surface has one, whether or not it blits."""

    def __cinit__(self, Queue queue):
        pygame, surface = load_pygame(), queue.wrapped
        self.queue, self.surface, self.owner = queue, surface, surface.get_abs_parent()
        self.surface_blit = pygame.Surface.blit.__get__(surface)  # Never a subclass's own.
        self.refusals, self.pair = (pygame.error, TypeError), tuple([None, None])
        PyObject_GC_UnTrack(<void*>self.pair)
        self.surface_type, self.rect_type = pygame.Surface, pygame.Rect
        size = (FAR, FAR) if self.owner is surface else surface.get_size()  # A display may grow.
        self.area = pygame.Rect(surface.get_abs_offset(), size)
        with areas_lock:
            areas = areas_by_owner.setdefault(id(self.owner), _Areas())
        areas.append(self.area)
        self.areas = areas

    def __dealloc__(self):
        if self.areas is not None and self.area in self.areas:  # The collector may have emptied it.
            self.areas.remove(self.area)

    cdef bint is_alone(self) except -1:
        """Whether no other canvas has these pixels. Its queue may be meant to lie beneath ours."""
        return len(<list>self.areas) == 1 or _count_overlaps(self) == 1

    cdef int check_surface(self) except -1:
        """Raise for a part of a display that has since changed."""
        if self.owner is not self.surface:
            checked_owner(self.surface)
        return 0

    cdef object blit(self, object source, object dest, object area, object flags):
        """pygame's Rect, or None if the blit is left to the queue."""
        if _is_surface(self, source) and _make_way(self):
            return _draw(self, source, dest, area, flags)
        return None

    cdef Py_ssize_t blits(self, object sequence, bint pairs, object flags, list results) except -1:
        """Returns how many items of a list or tuple were drawn. The rest are left to the queue."""
        cdef Budget budget = start_budget()
        cdef Py_ssize_t count = 0
        cdef tuple item
        if not _suits_pygame(self, sequence, pairs):
            return 0
        _check_items(sequence, pairs)
        if not _make_way(self):
            return 0
        for entry in sequence:
            item = read_item(entry, pairs)
            drawn = _draw(
                self, item[0], item[1], item[2] if len(item) > 2 else None,
                item[3] if len(item) > 3 else flags,
            )
            if drawn is None:
                break
            if results is not None:
                results.append(drawn)
            count += 1
            spend(&budget, BLIT_NANOSECONDS)
        return count


cdef Py_ssize_t _count_overlaps(Handover self) except -1:
    return len(self.area.collidelistall(self.areas[:]))  # A copy, as other threads may change it.


cdef inline bint _is_surface(Handover self, source) noexcept:
    return PyObject_TypeCheck(source, <PyTypeObject*>self.surface_type)


cdef inline bint _make_way(Handover self) except -1:
    """Whether pygame may draw at once. Many queued blits, with nothing else, are drawn first.

    No other command is, since the clip that will limit it is not known until `render`.
    """
    if not self.is_alone():
        return False
    if self.queue.scene.count >= BLITS_PER_CALL and not self.queue.awaits_clip():
        self.queue.render(None, False)
    if self.owner is not self.surface and self.owner._pixels_address is None:
        checked_owner(self.surface)  # pygame would crash on a part of a closed display.
    return self.queue.scene.count == 0


cdef inline object _draw(Handover self, source, dest, area, flags):
    """pygame's Rect, or None if it cannot draw this. It refuses a locked Surface, for one."""
    cdef Rect place = Rect(0, 0, 0, 0), part
    read_position(dest, &place)
    if area is not None:
        read_rect("area", area, &part)
        if is_far(part):
            return None
    if is_far(place):
        return None
    if type(dest) is not self.rect_type:
        dest = new_rect(place)  # pygame reads this in half the time of a pair.
    # Lending the two to one tuple, which pygame never keeps, is quicker than making a new one.
    cdef PyObject** items = PySequence_Fast_ITEMS(self.pair)
    try:
        if area is not None or flags is not NO_FLAGS:
            return self.surface_blit(source, dest, area, flags)
        items[0], items[1] = <PyObject*>source, <PyObject*>dest
        return self.surface_blit(*self.pair)
    except self.refusals:
        return None
    finally:
        items[0] = items[1] = <PyObject*>None


cdef bint _suits_pygame(Handover self, sequence, bint pairs) except -1:
    """Whether these are blits of Surfaces that are too few, or too varied, to gain by the queue."""
    cdef uint8_t[1 << <int>HASH_BITS] seen
    cdef Py_ssize_t sources = 0
    cdef uint32_t place
    memset(seen, 0, sizeof(seen))
    for entry in sequence:
        source = read_item(entry, pairs)[0]
        if not _is_surface(self, source):
            return False
        place = scattered(<void*>source) >> 32 - HASH_BITS
        sources += not seen[place]
        seen[place] = True
    return len(sequence) < BLITS_PER_CALL + BLITS_PER_SOURCE * sources or sources > MOST_SOURCES


cdef int _check_items(sequence, bint pairs) except -1:
    """So that a call that is refused has drawn nothing."""
    cdef Rect checked
    cdef tuple item
    for entry in sequence:
        item = read_item(entry, pairs)
        read_position(item[1], &checked)
        if len(item) > 2 and item[2] is not None:
            read_rect("area", item[2], &checked)
        if len(item) > 3:
            checked.x = <long>item[3]
    return 0
