"""Shares the pieces of a job among threads, and answers Ctrl-C however uneven they are."""

from libc.stdint cimport int64_t

from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._simd.dispatch cimport isa_in_use


cdef enum Progress:
    UNFINISHED, FINISHED, STOPPED  # STOPPED ends the stage, for a reason that the job records.

# Works on a piece, and takes the rough cost in nanoseconds from `allowance`. Once that is spent it
# may return UNFINISHED, to be called again. `worker` is below the size of the team.
ctypedef Progress (*Step)(
    void* job, Py_ssize_t piece, int worker, int64_t* allowance
) noexcept nogil


cdef struct Crew:
    int team
    Budget budget


cdef int run_stage(Crew* crew, Step step, void* job, Py_ssize_t pieces) except -1 nogil


cdef inline int cost_of_fused(int operations) noexcept nogil:
    """What they add to a cost. In the baseline, which is set 0, each may be a slow library call."""
    return 100 * operations if isa_in_use() == 0 else 0
