from libc.stdint cimport uint64_t


cdef extern from "fastcore/runtime/_native/bits.h" nogil:
    int popcount64(uint64_t word)
    int lowest_bit(uint64_t word)
    int highest_bit(uint64_t word)
