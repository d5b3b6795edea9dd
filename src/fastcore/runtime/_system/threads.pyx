"""Decides how many threads a call gets."""

from fastcore.runtime._system.cgroups import cpu_quota
from fastcore.runtime.checks import thread_count


cdef extern from "fastcore/runtime/_system/threads.h" nogil:
    const bint FC_OPENMP
    const int MAX_THREADS
    int openmp_threads()
    void start_openmp()
    void survive_fork()


cdef int thread_cap = min(cpu_quota() or MAX_THREADS, MAX_THREADS)

OPENMP = FC_OPENMP
survive_fork()


def start():
    """Have OpenMP read its settings from the environment, if it has yet to."""
    start_openmp()


cpdef int usable_threads() noexcept:
    """The cores left by affinity, the cgroup quota, OMP_NUM_THREADS and threadpoolctl."""
    return min(openmp_threads(), thread_cap)


cpdef int team_size(object threads, double shares) except -1:
    """The thread count for a `threads=` argument.

    `shares` is the size of the job, in units of the least work that repays waking a thread. It
    limits the default only: a count that the caller names is used.
    """
    if threads is None:
        return 1 if shares < 2 else <int>min(shares, usable_threads())
    count = thread_count(threads)
    return min(count, MAX_THREADS) if FC_OPENMP else 1
