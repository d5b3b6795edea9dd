"""Lists pairs in two rounds: the first finds and counts them, and the second writes them out."""

from libc.stdint cimport int64_t, uint32_t

from fastcore.runtime._native.buffer cimport Buffer, try_reserve
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, STOPPED, UNFINISHED, Task, TaskStatus
from fastcore.vecmath._particles.cells cimport (
    GROUP, MOST_POINTS, Candidates, Search, find_candidates,
)
from fastcore.vecmath._particles.cloud cimport (
    CANDIDATE_COST, GROUP_COST, ROUGH_IN_RADII, Cloud, Span, address,
)

import numpy as np


cdef extern from "fastcore/vecmath/_particles/pairs.h" nogil:
    ctypedef struct PairKernels:
        Py_ssize_t (*find)(const Search*, const Candidates*, uint32_t*) noexcept nogil
        Py_ssize_t (*tally)(const uint32_t*, Py_ssize_t) noexcept nogil
        Py_ssize_t (*expand)(
            const Search*, const uint32_t*, Py_ssize_t, Py_ssize_t*, Py_ssize_t*
        ) noexcept nogil

    const PairKernels* pair_kernels(int isa)


cdef enum:
    KEPT_BYTES = 1 << 25  # The first round keeps this much. The second finds the other hits again.
    BATCH_BYTES = 1 << 14  # Groups are searched until their hits fill this much.
    PAIR_COST = 5  # The nanoseconds to write one to fresh memory.

LIMIT = MOST_POINTS


cdef struct Chunk:
    Span span
    Buffer* kept  # The hits of the points from `start` to `resume`.
    Py_ssize_t start, resume
    int64_t found
    int64_t place  # Where its next pair goes in the result.


cdef struct Worker:
    Buffer* hits
    int64_t found


cdef struct Job:
    Search search
    const PairKernels* kernels
    Chunk* chunks
    Worker* workers
    size_t kept_bytes  # For each chunk.
    int64_t most_pairs
    bint failed
    Py_ssize_t* i
    Py_ssize_t* j


def list_pairs(points, others, double radius, box, threads, int64_t most_pairs):
    """Raises MemoryError for more than `most_pairs`, before there is any array for them."""
    cdef Cloud cloud = Cloud()
    cloud.sort(points, others, NULL, radius, box, threads, ROUGH_IN_RADII)
    cdef Job job = start_job(cloud, most_pairs)
    cdef int64_t total = 0
    cdef Py_ssize_t n
    with nogil:
        cloud.for_each_chunk(count_chunk, &job)
    for n in range(cloud.chunks):
        job.chunks[n].place, job.chunks[n].span.next = total, job.chunks[n].resume
        total += job.chunks[n].found
    if total > most_pairs:
        raise MemoryError(
            f"there are more than {most_pairs:,} pairs, which would fill half of the memory; "
            "use a smaller radius, or neighbours(), which lists no pairs"
        )
    if not job.failed:
        i, j = np.empty((2, total), np.intp)
        job.i, job.j = <Py_ssize_t*>address(i), <Py_ssize_t*>address(j)
        with nogil:
            cloud.for_each_chunk(write_chunk, &job)
        if not job.failed:
            return i, j
    raise MemoryError("there is no memory to search for the pairs")


cdef Job start_job(Cloud cloud, int64_t most_pairs) except *:
    cdef Chunk* chunks = <Chunk*>cloud.scratch.arena.zeros(cloud.chunks, sizeof(Chunk))
    cdef Worker* workers = <Worker*>cloud.scratch.arena.unset(cloud.team.size, sizeof(Worker))
    cdef Py_ssize_t n
    for n in range(cloud.chunks):
        chunks[n].span, chunks[n].kept = cloud.span_of(n), cloud.scratch.arena.buffer()
        chunks[n].start = chunks[n].resume = chunks[n].span.next
    for n in range(cloud.team.size):
        workers[n] = Worker(cloud.scratch.arena.buffer(), 0)
    return Job(
        cloud.search, pair_kernels(isa_in_use()), chunks, workers, KEPT_BYTES // cloud.chunks,
        most_pairs, False, NULL, NULL,
    )


cdef bint find_batch(Job* job, Span* span, Buffer* out, Task* task) noexcept nogil:
    """Append the hits of the span's next groups. False if there is no memory."""
    cdef Search search = job.search
    cdef Buffer hits = out[0]  # A copy, as threads would slow each other by writing side by side.
    cdef Candidates near
    cdef size_t needed
    search.first = span.next
    while search.first < span.end and task.allowance > 0 and hits.size < out.size + BATCH_BYTES:
        find_candidates(&search, search.first + 1 if search.points == search.others else 0, &near)
        needed = hits.size + (near.points + 1) * sizeof(uint32_t)
        if needed > hits.capacity and not try_reserve(&hits, needed + BATCH_BYTES, 1):
            job.failed = True
            break
        hits.size += sizeof(uint32_t) * job.kernels.find(
            &search, &near, <uint32_t*>(hits.data + hits.size)
        )
        task.allowance -= GROUP_COST + near.points * CANDIDATE_COST
        search.first += GROUP
    span.next, out[0] = search.first, hits
    return not job.failed


cdef TaskStatus count_chunk(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Chunk* chunk = &job.chunks[task.index]
    cdef Worker* worker = &job.workers[task.worker]
    cdef Buffer* hits
    cdef size_t before
    cdef Py_ssize_t count
    while chunk.span.next < chunk.span.end and task.allowance > 0:
        worker.hits.size = 0
        hits = chunk.kept if chunk.kept.size < job.kept_bytes else worker.hits
        before = hits.size
        if not find_batch(job, &chunk.span, hits, task):
            return STOPPED
        if hits == chunk.kept:
            chunk.resume = chunk.span.next
        count = job.kernels.tally(
            <uint32_t*>(hits.data + before), (hits.size - before) // sizeof(uint32_t)
        )
        chunk.found += count
        worker.found += count
        if worker.found > job.most_pairs:
            return STOPPED
    return FINISHED if chunk.span.next == chunk.span.end else UNFINISHED


cdef TaskStatus write_chunk(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Chunk* chunk = &job.chunks[task.index]
    cdef Buffer* hits = job.workers[task.worker].hits
    cdef Py_ssize_t first
    write_pairs(job, chunk, chunk.start, chunk.kept, task)
    chunk.kept.size = 0
    while chunk.span.next < chunk.span.end and task.allowance > 0:
        first, hits.size = chunk.span.next, 0
        if not find_batch(job, &chunk.span, hits, task):
            return STOPPED
        write_pairs(job, chunk, first, hits, task)
    return FINISHED if chunk.span.next == chunk.span.end else UNFINISHED


cdef void write_pairs(
    const Job* job, Chunk* chunk, Py_ssize_t first, const Buffer* hits, Task* task
) noexcept nogil:
    """The hits begin with the group at `first`."""
    cdef Search search = job.search
    search.first = first
    cdef Py_ssize_t count = job.kernels.expand(
        &search, <uint32_t*>hits.data, hits.size // sizeof(uint32_t),
        job.i + chunk.place, job.j + chunk.place,
    )
    chunk.place += count
    task.allowance -= count * PAIR_COST
