from fastcore.words._buffer cimport Buffer
from fastcore.words._filter cimport Filter
from fastcore.words._trie cimport Graph


cdef Py_ssize_t walk_matches(const Graph* graph, Filter wanted, Buffer found) except -1
