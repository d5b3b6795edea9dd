"""One or two sets of points, sorted into one grid and cut into pieces, for a single search."""

cimport cython

from fastcore.runtime._native.buffer cimport Arena
from fastcore.vecmath._particles.cells cimport Grid, Search, Sorted
from fastcore.vecmath._particles.sorting cimport Table
from fastcore.vecmath._particles.stages cimport Crew


cdef enum:
    GROUP_COST = 100  # In nanoseconds, as is the next.
    CANDIDATE_COST = 5


# What the rough coordinates are to be.
cdef enum Rough:
    NO_ROUGH, ROUGH_IN_RADII, ROUGH_AS_GIVEN


# The sorted points that are still to search.
cdef struct Span:
    Py_ssize_t next, end


@cython.final
cdef class Cloud:
    cdef Arena arena
    cdef Crew crew
    cdef Grid grid
    cdef Sorted points, others
    cdef Search search
    cdef Py_ssize_t pieces

    cdef int sort(self, points, others, double radius, box, threads, Rough rough) except -1
    cdef Span span_of(self, Py_ssize_t piece) noexcept nogil


cdef void* address(array) except? NULL
cdef Table table_of(array) except *
