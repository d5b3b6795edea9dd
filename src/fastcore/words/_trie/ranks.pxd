"""Between words and their ranks."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastcore.words._trie.strings cimport Text, letter_at
from fastcore.words._trie.trie cimport (
    BASE_SHIFT, DIGITS, ROOT, Graph, code_of, ends_word, follow, rank_step
)


cdef struct Position:
    uint32_t node  # 0 if no word starts with the letters so far.
    uint32_t rank  # Of the first word that does.


cdef inline Position step(const Graph* graph, Position at, uint32_t code) noexcept nogil:
    cdef uint32_t child = follow(graph, at.node, code)
    return Position(child, at.rank + rank_step(graph, at.node, child) if child else 0)


cdef inline Position locate(const Graph* graph, Text prefix) noexcept nogil:
    cdef Position at = Position(ROOT, 0)
    cdef Py_ssize_t index
    for index in range(prefix.length):
        at = step(graph, at, code_of(&graph.alphabet, letter_at(prefix, index)))
        if not at.node:
            break
    return at


cdef inline int64_t rank_of(const Graph* graph, Text word) noexcept nogil:
    """The word's rank, or -1."""
    cdef Position at = locate(graph, word)
    return <int64_t>at.rank if at.node and ends_word(graph, at.node) else -1


cdef inline bint holds(const Graph* graph, Text word) noexcept nogil:
    """Like `rank_of(...) >= 0`, but reads only the links."""
    cdef const uint32_t* links = graph.links
    cdef const uint32_t* codes = graph.alphabet.codes
    cdef uint32_t node = ROOT, link = links[ROOT], digit
    cdef Py_ssize_t index = 0
    # A shorter loop serves while letters are one byte and one digit. It may step into a free unit,
    # which acts as a node with no word at or under it.
    if word.kind == 1:
        while index < word.length:
            digit = codes[(<const uint8_t*>word.data)[index]] ^ DIGITS
            if digit >= DIGITS:
                break
            node = (link >> BASE_SHIFT) + digit
            link = links[node]
            if (link ^ digit) % DIGITS:
                return False
            index += 1
    for index in range(index, word.length):
        node = follow(graph, node, code_of(&graph.alphabet, letter_at(word, index)))
        if not node:
            return False
    return ends_word(graph, node)


cdef list words_between(const Graph* graph, uint32_t start, uint32_t stop)
cdef list words_at(const Graph* graph, const uint32_t* ranks, size_t count)
cdef list completions(const Graph* graph, prefix, size_t limit, bint by_score, int64_t min_score)
cdef bint leads_to_score(const Graph* graph, Position at, int64_t min_score) except -1
cdef list scoring(const Graph* graph, list words, int64_t min_score)
