cdef extern from "fastcore/runtime/_native/hints.h" nogil:
    enum:
        CACHE_LINE

    void prefetch(const void* address)
    void prefetch_to_write_later(const void* address)
