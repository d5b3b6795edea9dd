cdef int isa_in_use() noexcept nogil
