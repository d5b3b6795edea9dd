cdef bint use_vector() noexcept nogil
