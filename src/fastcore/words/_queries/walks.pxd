from fastcore.runtime._native.buffer cimport Buffer
from fastcore.words._queries.filter cimport Filter
from fastcore.words._trie.trie cimport Graph


cdef Py_ssize_t walk_matches(const Graph* graph, Filter wanted, Buffer* found) except -1
cdef list words_from_rack(const Graph* graph, Filter tiles, Py_ssize_t blanks)
cdef list words_on_board(const Graph* graph, list tiles, Py_ssize_t width, Py_ssize_t min_length)
