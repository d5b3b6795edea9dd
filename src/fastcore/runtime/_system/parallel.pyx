"""`parallel.pxd` describes this."""

from fastcore.runtime._native.budget cimport spend


cdef extern from "fastcore/runtime/_system/region.h" nogil:
    ctypedef struct Loop:
        TaskFunction function
        void* job
        Py_ssize_t tasks
        int64_t stage, end
        int team
        bint stopped

    void begin_stage(Loop* loop)
    int64_t run_region(Loop* loop, int64_t allowance)


cdef enum:
    ALLOWANCE = 15_000_000  # A worker's nanoseconds in one parallel region.


cdef int parallel_stages(
    TaskFunction function, void* job, Py_ssize_t tasks, int team, Budget* budget,
    int64_t* stage, int64_t end,
) except -1 nogil:
    cdef Loop loop
    loop.function, loop.job, loop.tasks, loop.stopped = function, job, tasks, False
    loop.team = team if tasks > 1 else 1
    loop.stage, loop.end = stage[0], end
    begin_stage(&loop)
    while loop.stage < end and not loop.stopped:
        spent = run_region(&loop, ALLOWANCE)
        stage[0] = loop.stage
        if budget:
            spend(budget, spent)
    return loop.stopped
