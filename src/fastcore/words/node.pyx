"""`Node`: a place in a dictionary's trie, for searches that go letter by letter."""

from fastcore.runtime.checks import brief
from fastcore.words._text.folding import fold_text

cimport cython
from cpython.object cimport PyTypeObject
from libc.stdint cimport int64_t, uint32_t

from fastcore.words._trie.ranks cimport Position, leads_to_score, step
from fastcore.words._trie.strings cimport Text, letter_at, view
from fastcore.words._trie.trie cimport (
    Cursor, Graph, Trie, advance, children, code_of, ends_word, follow, rank_step, score_at
)


@cython.final
cdef class Node:
    """A prefix of at least one word, as `Dictionary.node` gives it.

    >>> from fastcore.words import Dictionary
    >>> node = Dictionary(["car", "cart", "cat"]).node("ca")
    >>> node.letters, node.is_word, node.child("r").is_word, node.child("x")
    ('rt', False, True, None)
    """

    def __cinit__(self, Trie trie not None, /):
        self.trie = trie

    def __repr__(self):
        return f"<Node with is_word={self.is_word}, letters={brief(self.letters)}>"

    @property
    def is_word(self):
        """Whether the prefix is itself a word."""
        cdef const Graph* graph = &self.trie.graph
        return ends_word(graph, self.at.node) and (
            keeps_all(graph, self.min_score) or score_at(graph, self.at.rank) >= self.min_score
        )

    @property
    def letters(self):
        """The letters that can come next, in code-point order."""
        cdef const Graph* graph = &self.trie.graph
        cdef Cursor cursor = children(graph, self.at.node)
        cdef list letters = []
        cdef uint32_t rank
        while advance(graph, &cursor):
            if not keeps_all(graph, self.min_score):
                rank = self.at.rank + rank_step(graph, self.at.node, cursor.child)
                if not leads_to_score(graph, Position(cursor.child, rank), self.min_score):
                    continue
            letters.append(chr(cursor.letter))
        return "".join(letters)

    def child(self, letter):
        """The node one letter on, or None if no word goes that way. The letter is folded."""
        if not isinstance(letter, str):
            raise TypeError(f"letter must be a str, not {brief(letter)}")
        cdef Text text = view(letter)
        if text.length != 1:
            raise ValueError(f"letter must be one character, not {brief(letter)}")
        if self.fold is not None and not code_of(&self.trie.graph.alphabet, letter_at(text, 0)):
            letter = fold_text(letter, self.fold)
        return node_at(self.trie, self.fold, self.at, letter, self.min_score) if letter else None


# `help` names the class by its public path, which an extension type keeps in its name.
(<PyTypeObject*>Node).tp_name = "fastcore.words.Node"


cdef Node node_at(Trie trie, object fold, Position at, letters, int64_t min_score):
    """The node that these folded letters lead to from `at`, or None."""
    cdef const Graph* graph = &trie.graph
    cdef bint is_whole = keeps_all(graph, min_score)
    cdef Text text = view(letters)
    cdef Py_ssize_t index
    cdef uint32_t code
    if not graph.words:
        return None
    for index in range(text.length):
        code = code_of(&graph.alphabet, letter_at(text, index))
        at = Position(follow(graph, at.node, code), 0) if is_whole else step(graph, at, code)
        if not at.node:
            return None
    if not (is_whole or leads_to_score(graph, at, min_score)):
        return None
    cdef Node node = Node.__new__(Node, trie)
    node.fold, node.at, node.min_score = fold, at, min_score
    return node


cdef inline bint keeps_all(const Graph* graph, int64_t min_score) noexcept:
    return min_score <= graph.lowest_score
