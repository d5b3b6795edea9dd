cimport cython
from libc.stdint cimport int64_t, uint32_t

from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.words._trie.trie cimport Trie


@cython.final
cdef class Builder:
    cdef Arena arena
    cdef Buffer* letters
    cdef Buffer* starts
    cdef Buffer* scores
    cdef Budget budget
    cdef uint32_t count, longest, highest_letter

    cdef int add(self, word, int64_t score) except -1
    cdef Trie finish(self)
    cdef number_letters(self)
