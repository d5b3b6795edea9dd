"""The package's one parallel loop. It answers Ctrl-C, however uneven its tasks are.

A loop calls a function for each task. The function takes the task's rough cost, in nanoseconds,
from `task.allowance`. When a thread has used up its allowance the team stops, the budget is
charged, and the loop goes on where it was. A task that may take over 50 ms should return UNFINISHED
once the allowance is gone; the same worker then calls it again.

Worker w takes task w first, and then the next that is free. So with one task for each worker, each
keeps its own data in its cache. A team of one opens no parallel region.
"""

from libc.stdint cimport int64_t

from fastcore.runtime._native.budget cimport Budget


cdef extern from "fastcore/runtime/_system/tasks.h" nogil:
    ctypedef enum TaskStatus:
        UNFINISHED, FINISHED, STOPPED  # STOPPED ends the loop, for a reason that the job records.

    ctypedef struct Task:
        Py_ssize_t index
        int64_t stage
        int worker  # Below the size of the team: an index for scratch memory.
        int64_t allowance

    ctypedef TaskStatus (*TaskFunction)(void* job, Task* task) noexcept nogil


# Runs all the tasks once for each stage from `stage[0]` up to `end`, with a barrier after each and
# many stages to a parallel region. `stage[0]` counts the finished stages, after an exception too.
# If there is at most one task for each worker and none returns UNFINISHED, no stage is left half
# done. Returns whether a task stopped the loop. With a NULL budget nothing can interrupt it.
cdef int parallel_stages(
    TaskFunction function, void* job, Py_ssize_t tasks, int team, Budget* budget,
    int64_t* stage, int64_t end,
) except -1 nogil


cdef inline int parallel_for(
    TaskFunction function, void* job, Py_ssize_t tasks, int team, Budget* budget
) except -1 nogil:
    """Run each task once. Returns whether one stopped the loop."""
    cdef int64_t stage = 0
    return parallel_stages(function, job, tasks, team, budget, &stage, 1)
