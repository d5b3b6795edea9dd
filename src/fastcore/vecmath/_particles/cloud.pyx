"""`cloud.pxd` describes this. The arrays are contiguous, and none is empty."""

cimport cython
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.math cimport INFINITY

from fastcore.runtime._native.budget cimport start_budget
from fastcore.runtime._system.parallel cimport parallel_for
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._particles.cells cimport (
    GROUP, Bounds, Candidates, find_candidates, plan_grid, rough_in_radii,
)
from fastcore.vecmath._particles.sorting cimport sort_points, take_in

from fastcore.vecmath._roots.reals import check_finite


cdef enum:
    LEAST_SHARED = 120_000  # The nanoseconds of work that repay waking a team,
    SHARE = 20_000  # and each member of it.
    POINT_TIME = 30  # The nanoseconds to sort a point and search from it, if it is alone.
    SAMPLES = 8  # The groups from which the search's time is judged.
    CHUNKS_A_THREAD = 32
    LEAST_CHUNK = 7_000  # Nanoseconds.


cdef void* address(array) except? NULL:
    view = memoryview(array)
    return PyMemoryView_GET_BUFFER(view).buf


cdef Table table_of(array) except *:
    """An array of one dimension is a column."""
    view = memoryview(array)
    cdef const Py_buffer* buffer = PyMemoryView_GET_BUFFER(view)
    return Table(
        buffer.buf, buffer.shape[0], buffer.shape[1] if buffer.ndim > 1 else 1, buffer.itemsize == 4
    )


cdef int refuse(str name, array) except -1 with gil:
    """For an array in which a pass has found a NaN or an infinity."""
    check_finite(name, array)
    raise RuntimeError(f"{name} changed during the call")


cdef int team_for(threads, double time) except -1:
    return team_size(threads, time / SHARE if time >= LEAST_SHARED else 0)


@cython.final
cdef class Cloud:
    cdef int sort(
        self, points, others, Values* values, double radius, box, threads, Rough rough
    ) except -1:
        """Also choose the team: by the points at first, and then by how crowded they are."""
        cdef Table own = table_of(points), other = own if others is None else table_of(others)
        cdef bint two_sets = others is not None
        cdef Py_ssize_t count = max(own.rows, other.rows), axis
        cdef double[3] sides
        cdef Bounds bounds
        for axis in range(own.columns):
            sides[axis] = INFINITY if box is None else box[axis]
            bounds.low[axis], bounds.high[axis] = INFINITY, -INFINITY
        cdef double time = <double>POINT_TIME * (own.rows + two_sets * other.rows // 2)
        self.scratch = Scratch()
        self.team.size, self.team.budget = team_for(threads, time), start_budget()
        self.search = Search(&self.grid.layout, &self.points, &self.points, 0, GROUP)
        with nogil:
            if not take_in(&own, &bounds, sides, &self.team, self.scratch):
                refuse("points", points)
            if two_sets and not take_in(&other, &bounds, sides, &self.team, self.scratch):
                refuse("others", others)
            self.grid = plan_grid(own.columns, &bounds, sides, radius, count)
            if rough == ROUGH_IN_RADII:
                rough_in_radii(&self.grid, radius)
            elif rough == ROUGH_AS_GIVEN:
                self.grid.rough_scale = 1
            sort_points(&self.points, own, values, &self.grid, &self.team, self.scratch)
            if two_sets:
                sort_points(&self.others, other, NULL, &self.grid, &self.team, self.scratch)
                self.search.others = &self.others
        time += self.search_time()
        self.team.size = team_for(threads, time)
        self.chunks = min((own.rows + GROUP - 1) // GROUP, self.team.size * CHUNKS_A_THREAD)
        self.chunks = <Py_ssize_t>min(<double>self.chunks, time / LEAST_CHUNK + 1)
        return 0

    cdef double search_time(self) noexcept nogil:
        """At a nanosecond for each candidate of a group, which is about the least."""
        cdef Py_ssize_t groups = (self.points.count + GROUP - 1) // GROUP, sample
        cdef Search search = self.search
        cdef Candidates near
        cdef double candidates = 0
        for sample in range(SAMPLES):
            search.first = groups * (2 * sample + 1) // (2 * SAMPLES) * GROUP
            find_candidates(&search, 0, &near)
            candidates += near.points
        return candidates / SAMPLES * groups

    cdef int for_each_chunk(self, TaskFunction function, void* job) except -1 nogil:
        return parallel_for(function, job, self.chunks, self.team.size, &self.team.budget)

    cdef Span span_of(self, Py_ssize_t chunk) noexcept nogil:
        cdef Py_ssize_t groups = (self.points.count + GROUP - 1) // GROUP
        return Span(
            groups * chunk // self.chunks * GROUP, groups * (chunk + 1) // self.chunks * GROUP
        )
