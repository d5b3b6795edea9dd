cdef int isa_in_use() noexcept nogil


cdef inline int cost_of_fused(int operations) noexcept nogil:
    """In nanoseconds. In the baseline, which is set 0, each may be a slow library call."""
    return 100 * operations if isa_in_use() == 0 else 0
