from fastcore.runtime._native.buffer cimport Buffer
from fastcore.words._queries.filter cimport Filter
from fastcore.words._trie.trie cimport Graph


cdef Py_ssize_t walk_matches(const Graph* graph, Filter wanted, Buffer* found) except -1
