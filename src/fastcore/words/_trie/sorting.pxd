from libc.stdint cimport uint32_t


cdef struct Words:
    # Word i is letters[starts[i]:starts[i + 1]]. A letter is its index in the alphabet.
    const uint32_t* letters
    const uint32_t* starts
    uint32_t count
    uint32_t alphabet_size


cdef int sort_words(const Words* words, uint32_t* order) except -1
