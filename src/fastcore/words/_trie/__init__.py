"""The minimised trie: how it is built, stored and walked."""
