cimport cython

from fastcore.raster._pygame.handover cimport Handover
from fastcore.raster._pygame.internals cimport Rect
from fastcore.raster._pygame.snapshots cimport Snapshots
from fastcore.raster._render.queue cimport Queue


@cython.final
cdef class Blitter:
    cdef Queue queue
    cdef Snapshots snapshots
    cdef Py_ssize_t aged_at  # The value of `queue.renders` when the snapshots last aged.
    cdef object surface  # The wrapped Surface, if that is what is wrapped.
    cdef object owner  # The Surface that owns its pixels.
    cdef object surface_type
    cdef Handover handover  # None unless a Surface is wrapped.
    cdef public bint hands_over  # Whether blits may go straight to pygame. Tests turn it off.
    cdef bint clipped
    cdef Rect clip  # For a target that has no clip of its own.

    cdef object blit(self, object source, object dest, object area, object flags)
    cdef object blits(self, object sequence, bint pairs, long flags, bint rects)
    cdef object fill(self, object color, object rect, long flags)
    cdef object get_clip(self)
    cdef int set_clip(self, object rect) except -1
