"""`cloud.pxd` describes this. The arrays are checked and contiguous, and none is empty."""

cimport cython
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.math cimport INFINITY

from fastcore.runtime._native.budget cimport start_budget
from fastcore.runtime._system.parallel cimport parallel_for
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._particles.cells cimport GROUP, Bounds, plan_grid, rough_in_radii
from fastcore.vecmath._particles.sorting cimport sort_points, take_in


cdef enum:
    SHARE = 4096  # The points that repay waking a thread.
    CHUNKS_A_THREAD = 32
    LEAST_GROUPS = 16  # In a chunk.


cdef void* address(array) except? NULL:
    view = memoryview(array)
    return PyMemoryView_GET_BUFFER(view).buf


cdef Table table_of(array) except *:
    return Table(address(array), array.shape[0], array.shape[1], array.itemsize == 4)


@cython.final
cdef class Cloud:
    cdef int sort(self, points, others, double radius, box, threads, Rough rough) except -1:
        cdef Table own = table_of(points), other = own if others is None else table_of(others)
        cdef bint two_sets = others is not None
        cdef Py_ssize_t count = max(own.rows, other.rows), axis
        cdef double[3] sides
        cdef Bounds bounds
        for axis in range(own.columns):
            sides[axis] = INFINITY if box is None else box[axis]
            bounds.low[axis], bounds.high[axis] = INFINITY, -INFINITY
        self.arena = Arena()
        self.team.size, self.team.budget = team_size(threads, <double>count / SHARE), start_budget()
        self.chunks = min(own.rows // (GROUP * LEAST_GROUPS) + 1, self.team.size * CHUNKS_A_THREAD)
        self.search = Search(&self.grid.layout, &self.points, &self.points, 0)
        with nogil:
            take_in(&own, &bounds, sides, &self.team, self.arena)
            if two_sets:
                take_in(&other, &bounds, sides, &self.team, self.arena)
            self.grid = plan_grid(own.columns, &bounds, sides, radius, count)
            if rough == ROUGH_IN_RADII:
                rough_in_radii(&self.grid, radius)
            elif rough == ROUGH_AS_GIVEN:
                self.grid.rough_scale = 1
            sort_points(&self.points, own, &self.grid, &self.team, self.arena)
            if two_sets:
                sort_points(&self.others, other, &self.grid, &self.team, self.arena)
                self.search.others = &self.others
        return 0

    cdef int for_each_chunk(self, TaskFunction function, void* job) except -1 nogil:
        return parallel_for(function, job, self.chunks, self.team.size, &self.team.budget)

    cdef Span span_of(self, Py_ssize_t chunk) noexcept nogil:
        cdef Py_ssize_t groups = (self.points.count + GROUP - 1) // GROUP
        return Span(
            groups * chunk // self.chunks * GROUP, groups * (chunk + 1) // self.chunks * GROUP
        )
