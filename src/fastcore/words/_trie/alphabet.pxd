from fastcore.words._trie.trie cimport Trie


cdef int assign_codes(Trie trie, letters, uses) except -1
