cimport cython
from libc.stdint cimport int64_t

from fastcore.runtime._native.budget cimport Budget, spend


@cython.final
cdef class Pace:
    cdef Budget budget
    cdef object listener


cdef inline int tick(Pace pace, int64_t nanoseconds) except -1 nogil:
    return spend(&pace.budget, nanoseconds)
