cpdef int usable_threads() noexcept
cpdef int team_size(object threads, double shares) except -1
