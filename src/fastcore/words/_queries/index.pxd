cimport cython
from libc.stdint cimport uint32_t, uint64_t

from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.words._queries.filter cimport Filter
from fastcore.words._trie.strings cimport Text
from fastcore.words._trie.trie cimport Trie


@cython.final
cdef class LengthIndex:
    cdef Trie trie
    cdef Py_ssize_t length, count, limbs
    cdef object text  # The words, end to end.
    cdef Arena arena
    cdef Buffer* ranks
    cdef Buffer* bits

    cdef uint64_t* row(self, Py_ssize_t position, uint32_t digit) noexcept nogil
    cdef int set_bits(self) except -1
    cdef Py_ssize_t select(self, Filter wanted, uint64_t* chosen) except -1
    cdef Py_ssize_t sift(self, Filter wanted, Text text, uint64_t* chosen) except -1 nogil
    cdef void narrow(
        self, Filter wanted, uint64_t* strip, Py_ssize_t start, Py_ssize_t size
    ) noexcept nogil
    cdef bint passes(self, Filter wanted, Text text, Py_ssize_t word) noexcept nogil
    cdef Py_ssize_t tally(self, Filter wanted) except -1
    cdef list words(self, Filter wanted)
