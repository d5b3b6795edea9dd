"""Memory for one call, which is kept for the next.

Fresh pages must be faulted in and given back, and threads cannot share that work. There is one kept
set of blocks. A call that finds it in use, as a forked child may for good, allocates its own.
"""

cimport cython

from fastcore.runtime._native.buffer cimport Arena, Buffer


@cython.final
cdef class Scratch:
    cdef Arena arena  # For what is not to be kept.
    cdef bint has_kept
    cdef int blocks_used

    cdef Buffer* buffer(self) except NULL nogil
    cdef void* unset(self, size_t count, size_t each) except NULL nogil
