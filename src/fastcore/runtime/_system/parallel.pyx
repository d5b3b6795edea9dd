"""`parallel.pxd` describes this."""

import atexit
import os
from time import sleep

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
    void close_openmp()
    bint openmp_in_use()
    void forget_regions()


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


def leave_openmp():
    """Wait for other threads' parallel regions to end, and run every later loop on one thread.

    LLVM's runtime frees its memory as the process ends, even if a daemon thread is using it. This
    runs while Python is still whole, as a task may need the GIL before it can finish.
    """
    close_openmp()
    while openmp_in_use():
        sleep(0.001)


atexit.register(leave_openmp)
if hasattr(os, "register_at_fork"):  # A child has none of the threads whose regions were open.
    os.register_at_fork(after_in_child=lambda: forget_regions())
