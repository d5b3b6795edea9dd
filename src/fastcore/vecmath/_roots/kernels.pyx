"""Shares rsqrt and normalize among threads, for contiguous arrays."""

from cython cimport floating

from fastcore.runtime._native.budget cimport start_budget
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size


cdef enum:
    SHARE = 1 << 17  # The elements that repay waking a thread.
    # The most elements in a task. Long runs stream from memory 1.2× as fast as runs of 2¹⁵.
    CHUNK = 1 << 20


cdef const VecmathKernels* kernels() noexcept nogil:
    return vecmath_kernels(isa_in_use())


def rsqrt(const floating[::1] values, floating[::1] out, int method, int steps, threads):
    if values.shape[0]:
        share_out(&values[0], &out[0], values.shape[0], 0, Recipe(<Method>method, steps), threads)


def normalize(
    const floating[:, ::1] vectors, floating[:, ::1] out, int method, int steps, threads
):
    cdef Py_ssize_t count = vectors.shape[0], width = vectors.shape[1]
    if count and width:
        share_out(&vectors[0, 0], &out[0, 0], count, width, Recipe(<Method>method, steps), threads)


cdef struct Job:
    const void* source
    void* out
    Py_ssize_t count, width
    Py_ssize_t chunk  # The rows of one task.
    bint single
    Recipe recipe


cdef int share_out(
    const floating* source, floating* out, Py_ssize_t count, Py_ssize_t width,
    Recipe recipe, threads,
) except -1:
    """Normalize `count` vectors of this width or, with width 0, take `count` inverse roots."""
    cdef Py_ssize_t stride = max(width, 1)
    cdef int team = team_size(threads, <double>count * stride / SHARE)
    cdef Py_ssize_t tasks = 1 if team == 1 else 4 * team
    cdef Py_ssize_t chunk = max(1, min(CHUNK // stride, (count + tasks - 1) // tasks))
    cdef Job job
    job.source, job.out, job.single, job.recipe = source, out, floating is float, recipe
    job.count, job.width, job.chunk = count, width, chunk
    budget = start_budget()
    with nogil:
        parallel_for(run_task, &job, (count + chunk - 1) // chunk, team, &budget)
    return 0


cdef TaskStatus run_task(void* data, Task* task) noexcept nogil:
    cdef const Job* job = <Job*>data
    cdef Py_ssize_t first = task.index * job.chunk, count = min(job.chunk, job.count - first)
    cdef Py_ssize_t at = first * max(job.width, 1)
    if job.single:
        do_chunk(<const float*>job.source + at, <float*>job.out + at, count, job.width, job.recipe)
    else:
        do_chunk(
            <const double*>job.source + at, <double*>job.out + at, count, job.width, job.recipe
        )
    task.allowance -= count * max(job.width, 1)
    return FINISHED


cdef inline void do_chunk(
    const floating* source, floating* out, Py_ssize_t count, Py_ssize_t width, Recipe recipe
) noexcept nogil:
    if not width:
        take_roots(source, out, count, recipe)
    elif floating is float:
        kernels().normalize32(source, out, count, width, recipe)
    else:
        kernels().normalize64(source, out, count, width, recipe)
