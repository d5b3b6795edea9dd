from fastcore.raster._pygame.rects cimport Rect
from fastcore.raster._pygame.snapshots cimport Snapshots
from fastcore.raster._render.queue cimport Queue


cdef class Screen(Queue):
    cdef Snapshots snapshots
    cdef Py_ssize_t aged_at  # The value of `renders` when the snapshots last aged.
    cdef object surface  # The wrapped Surface, if that is what is wrapped.
    cdef object owner  # The Surface that owns its pixels.
    cdef bint clipped
    cdef Rect clip  # For a target that has no clip of its own.

    cdef object _blit(self, object source, object dest, object area, long flags)
    cdef object _blits(self, object sequence, bint pairs, long flags, bint rects)
    cdef object _fill(self, object color, object rect, long flags)
    cdef object _get_clip(self)
    cdef int _set_clip(self, object rect) except -1
