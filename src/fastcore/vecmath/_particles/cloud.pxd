"""One or two sets of points, sorted into one grid and cut into chunks, for a single search."""

cimport cython

from fastcore.runtime._system.parallel cimport TaskFunction
from fastcore.vecmath._particles.cells cimport Grid, Search, Sorted
from fastcore.vecmath._particles.scratch cimport Scratch
from fastcore.vecmath._particles.sorting cimport Table, Team, Values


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
    cdef Scratch scratch
    cdef Team team
    cdef Grid grid
    cdef Sorted points, others
    cdef Search search
    cdef Py_ssize_t chunks

    cdef int sort(
        self, points, others, Values* values, double radius, box, threads, Rough rough
    ) except -1
    cdef double search_time(self) noexcept nogil
    cdef int for_each_chunk(self, TaskFunction function, void* job) except -1 nogil
    cdef Span span_of(self, Py_ssize_t chunk) noexcept nogil


cdef int refuse(str name, array) except -1 with gil
cdef void* address(array) except? NULL
cdef Table table_of(array) except *
