"""SplitMix64, which gives the same numbers on every machine."""

from libc.stdint cimport uint64_t


cdef inline uint64_t mix64(uint64_t word) noexcept nogil:
    """Scramble a word so that each bit in affects every bit out."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline uint64_t next_random(uint64_t* state) noexcept nogil:
    """The next number. Any state is a good seed."""
    state[0] += 0x9E3779B97F4A7C15ULL
    return mix64(state[0])
