cimport cython

from fastcore.raster._render.queue cimport Queue


@cython.final
@cython.no_gc_clear
cdef class Handover:
    cdef Queue queue
    cdef object surface, owner  # The wrapped Surface, and the one that owns its pixels.
    cdef object surface_blit  # Its bound method.
    cdef object surface_type, rect_type, refusals  # pygame's classes, and the errors of its `blit`.
    cdef tuple pair  # The arguments of a plain blit.
    cdef object area  # The Rect that the Surface takes up in its owner.
    cdef object areas  # Those of all the canvases on that owner.

    cdef bint is_alone(self) except -1
    cdef int check_surface(self) except -1
    cdef object blit(self, object source, object dest, object area, object flags)
    cdef Py_ssize_t blits(self, object sequence, bint pairs, object flags, list results) except -1
