from fastcore.words._queries.filter cimport Filter
from fastcore.words._trie.trie cimport Graph


cdef list words_from_rack(const Graph* graph, Filter tiles, Py_ssize_t blanks)
