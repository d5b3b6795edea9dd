"""Sums over the neighbours of every point."""

from libc.stdint cimport int64_t

from fastcore.runtime._simd.dispatch cimport cost_of_fused, isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus
from fastcore.vecmath._particles.cells cimport GROUP, Candidates, Search, find_candidates
from fastcore.vecmath._particles.cloud cimport (
    CANDIDATE_COST, GROUP_COST, NO_ROUGH, ROUGH_AS_GIVEN, Cloud, Span, address, refuse,
    table_of,
)
from fastcore.vecmath._particles.sorting cimport Values, fits_narrow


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
        bint (*sum_two)(const Search*, const Candidates*, const Sums*) noexcept nogil

    const SumKernels* sum_kernels(int isa)
    bint holds_two_groups(int isa)


cdef struct Job:
    Search search
    Sums sums
    Span* spans


def sum_into(points, double radius, box, threads, values, count, offset, push, totals):
    """Fill the last four arrays. All but `count` have the points' type."""
    cdef Values rows = Values(table_of(values), NULL, True, False)
    cdef Cloud cloud = Cloud()
    cdef Py_ssize_t chunk
    rows.narrow = rows.table.single and fits_narrow(radius)
    cloud.sort(
        points, None, &rows, radius, box, threads, ROUGH_AS_GIVEN if rows.narrow else NO_ROUGH
    )
    if not rows.finite:
        refuse("values", values)
    cdef Sums sums = Sums(
        rows.rows, rows.table.columns, rows.table.single, rows.narrow,
        <Py_ssize_t*>address(count), address(offset), address(push), address(totals),
    )
    cdef Job job = Job(cloud.search, sums, <Span*>cloud.scratch.unset(cloud.chunks, sizeof(Span)))
    with nogil:
        for chunk in range(cloud.chunks):
            job.spans[chunk] = cloud.span_of(chunk)
        cloud.for_each_chunk(sum_chunk, &job)


cdef TaskStatus sum_chunk(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Span span = job.spans[task.index]
    cdef Search search = job.search
    cdef Candidates near
    cdef int64_t cost = CANDIDATE_COST + job.sums.columns + cost_of_fused(3 * GROUP)
    kernels = sum_kernels(isa_in_use())
    cdef bint in_twos = job.sums.narrow and holds_two_groups(isa_in_use()), done
    search.first = span.next
    while search.first < span.end and task.allowance > 0:
        search.size = 2 * GROUP
        done = False
        if in_twos and search.first + search.size <= span.end:
            find_candidates(&search, 0, &near)
            done = kernels.sum_two(&search, &near, &job.sums)
        if not done:
            search.size = GROUP
            find_candidates(&search, 0, &near)
            kernels.sum(&search, &near, &job.sums)
        task.allowance -= GROUP_COST + near.points * cost
        search.first += search.size
    job.spans[task.index].next = search.first
    return FINISHED if search.first == span.end else UNFINISHED
