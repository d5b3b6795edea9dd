from fastcore.words._trie.trie cimport Graph


cdef list words_near(const Graph* graph, word, int distance, bint swaps)
