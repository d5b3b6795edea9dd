cimport cython
from libc.stdint cimport int64_t

from fastcore.words._trie.ranks cimport Position
from fastcore.words._trie.trie cimport Trie


@cython.final
cdef class Node:
    cdef Trie trie
    cdef object fold
    cdef Position at  # Its rank is kept up only if `min_score` leaves some word out.
    cdef int64_t min_score


cdef Node node_at(Trie trie, object fold, Position at, letters, int64_t min_score)
