"""Sums over the neighbours of every point."""

from libc.math cimport fabsf
from libc.stdint cimport int64_t

from fastcore.runtime._simd.dispatch cimport cost_of_fused, isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus
from fastcore.vecmath._particles.cells cimport GROUP, Candidates, Search, find_candidates
from fastcore.vecmath._particles.cloud cimport (
    CANDIDATE_COST, GROUP_COST, NO_ROUGH, ROUGH_AS_GIVEN, Cloud, Span, address, table_of,
)
from fastcore.vecmath._particles.sorting cimport Table, sort_values


cdef extern from "fastcore/vecmath/_particles/sums.h" nogil:
    ctypedef struct Sums:
        const void* values
        Py_ssize_t columns
        bint single, narrow
        Py_ssize_t* count
        void* offset
        void* push
        void* totals

    ctypedef struct SumKernels:
        void (*sum)(const Search*, const Candidates*, const Sums*) noexcept nogil

    const SumKernels* sum_kernels(int isa)


# The sizes that `narrow` allows.
cdef float LEAST = 2.0**-39, MOST = 2.0**60


cdef struct Job:
    Search search
    Sums sums
    Span* spans


def sum_into(points, double radius, box, threads, values, count, offset, push, totals):
    """Fill the last four arrays. All but `count` have the points' type."""
    cdef Table table = table_of(values)
    cdef Cloud cloud = Cloud()
    cdef Job job
    cdef Py_ssize_t chunk
    job.sums = Sums(
        NULL, table.columns, table.single, table.single and LEAST <= radius <= MOST,
        <Py_ssize_t*>address(count), address(offset), address(push), address(totals),
    )
    cloud.sort(points, None, radius, box, threads, ROUGH_AS_GIVEN if job.sums.narrow else NO_ROUGH)
    with nogil:
        job.search, job.spans = cloud.search, <Span*>cloud.arena.unset(cloud.chunks, sizeof(Span))
        for chunk in range(cloud.chunks):
            job.spans[chunk] = cloud.span_of(chunk)
        job.sums.values = sort_values(table, &cloud.points, &cloud.team, cloud.arena)
        if job.sums.narrow:
            cloud.for_each_chunk(check_narrow, &job)
        cloud.for_each_chunk(sum_chunk, &job)


cdef TaskStatus check_narrow(void* data, Task* task) noexcept nogil:
    """Clear `narrow` if a coordinate is too large or small, or gained digits as it wrapped."""
    cdef Job* job = <Job*>data
    cdef Span span = job.spans[task.index]
    cdef const float* rough
    cdef const double* exact
    cdef Py_ssize_t end = min(span.end, job.search.points.count), axis, i
    cdef int unfit = 0
    cdef float size
    for axis in range(job.search.layout.dimensions):
        rough, exact = job.search.points.rough[axis], job.search.points.axes[axis]
        for i in range(span.next, end):
            size = fabsf(rough[i])
            unfit |= (rough[i] != exact[i]) | (size > MOST) | (size < LEAST) & (size != 0)
    if unfit:
        job.sums.narrow = False
    task.allowance -= end - span.next
    return FINISHED


cdef TaskStatus sum_chunk(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Span span = job.spans[task.index]
    cdef Search search = job.search
    cdef Candidates near
    cdef int64_t cost = CANDIDATE_COST + job.sums.columns + cost_of_fused(3 * GROUP)
    kernels = sum_kernels(isa_in_use())
    search.first = span.next
    while search.first < span.end and task.allowance > 0:
        find_candidates(&search, 0, &near)
        kernels.sum(&search, &near, &job.sums)
        task.allowance -= GROUP_COST + near.points * cost
        search.first += GROUP
    job.spans[task.index].next = search.first
    return FINISHED if search.first == span.end else UNFINISHED
