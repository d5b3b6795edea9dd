"""`stages.pxd` describes this."""

from cython.parallel cimport prange, threadid
from libc.string cimport memchr

from fastcore.runtime._native.budget cimport spend
from fastcore.runtime._native.buffer cimport Buffer, append_zeros, discard


cdef enum:
    ALLOWANCE = 15_000_000  # A thread's nanoseconds in one parallel region.


cdef struct Account:
    int64_t allowance
    char[120] apart  # Keeps each thread's allowance in a cache line of its own.


cdef int run_stage(Crew* crew, Step step, void* job, Py_ssize_t pieces) except -1 nogil:
    """Call `step` until every piece is finished, or one has stopped."""
    cdef Buffer memory = Buffer(NULL, 0, 0)
    cdef Account* accounts = <Account*>append_zeros(&memory, crew.team * sizeof(Account) + pieces)
    cdef char* progress = <char*>(accounts + crew.team)
    cdef Py_ssize_t piece
    cdef int worker
    try:
        while memchr(progress, UNFINISHED, pieces) and not memchr(progress, STOPPED, pieces):
            for worker in range(crew.team):
                accounts[worker].allowance = ALLOWANCE
            for piece in prange(pieces, num_threads=crew.team, schedule="dynamic"):
                worker = threadid()
                if progress[piece] == UNFINISHED and accounts[worker].allowance > 0:
                    progress[piece] = step(job, piece, worker, &accounts[worker].allowance)
            for worker in range(crew.team):
                spend(&crew.budget, ALLOWANCE - accounts[worker].allowance)
    finally:
        discard(&memory)
    return 0
