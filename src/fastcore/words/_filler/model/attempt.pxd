from libc.stdint cimport int64_t


cdef class Attempt:
    cdef void search(self, int64_t work) noexcept nogil
