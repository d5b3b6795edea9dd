"""Growable memory that is freed with its owner, however a call ends."""

cimport cython
from cpython.mem cimport PyMem_RawFree, PyMem_RawRealloc
from libc.string cimport memset


@cython.final
cdef class Buffer:
    def __dealloc__(self):
        PyMem_RawFree(self.data)

    cdef int reallocate(self, size_t capacity) except -1 nogil:
        cdef void* moved = PyMem_RawRealloc(self.data, capacity)
        if moved == NULL:
            with gil:
                raise MemoryError(f"no memory for a block of {capacity:,} bytes")
        self.data = <char*>moved
        self.capacity = capacity
        return 0

    cdef void* zeros(self, size_t size) except NULL nogil:
        """Like `append`, but the new bytes are zero."""
        return memset(append(self, size), 0, size)
