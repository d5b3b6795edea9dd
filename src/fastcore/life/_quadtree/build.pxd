from libc.stdint cimport int64_t, uint16_t

from fastcore.runtime._native.table cimport Table


cdef extern from *:
    # Added to a block's coordinates, it keeps them clear of a table's all-zero key.
    const int64_t FAR "(INT64_C(1) << 62)"


cdef class Builder:
    cdef int layers
    cdef int64_t left, top
    cdef Table leaves, blocks

    cdef int add(self, int64_t x, int64_t y, const uint16_t* rows) except -1 nogil
    cdef tuple finish(self)
