"""A minimised trie in a double array, and the steps by which every query walks it.

The trie branches on *digits*, 0 to 31, so that a node's children fit one mask. In an alphabet of
up to 32 letters, each letter is one digit. In a larger one the commonest letters still are, and
each run of letters between them is a *group*: it shares a first digit, and a *tail* of further
digits tells its letters apart. Digits keep code-point order.

A node is the index of a unit, and 0 is no node. Its child for digit d is unit `base + d`. Different
sets of children have different bases, so the digit in that unit's link proves whose child it is,
and a lookup reads the links alone. A word's *rank* is its place in code-point order.
"""

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t

from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.buffer cimport Arena, Buffer


cdef enum:
    DIGITS = 32
    DIGIT_BITS = 5
    ROOT = 1
    # From its lowest bit up, a link holds the node's own digit, WORD_END, and its base.
    WORD_END = 1 << DIGIT_BITS
    BASE_SHIFT = DIGIT_BITS + 1
    FAR = 15  # In a mask of lengths, this bit stands for every length from here on.


cdef struct Alphabet:
    uint32_t size
    const uint32_t* letters  # Code points, ascending.
    uint32_t firsts[DIGITS + 1]  # Digit d starts the codes of letters[firsts[d]:firsts[d + 1]].
    uint32_t initials[DIGITS]  # letters[firsts[d]]
    uint8_t tails[DIGITS]  # How many digits follow d: none, unless it is a group.
    uint32_t groups  # The mask of digits that are groups.
    # A letter's code holds its digits, the first one lowest, under a 1 that marks their end.
    # `pages` says where in `codes` each run of 256 code points is. Latin-1 comes first.
    const uint32_t* codes
    const uint32_t* pages
    uint32_t page_count


cdef struct Graph:
    # By unit:
    uint32_t* links  # 0 in a free unit.
    uint32_t* digits  # Bit d is set if there is a child for digit d.
    uint16_t* lengths  # Bit n is set if a word ends n letters below.
    uint32_t* ranks  # How many words are under the siblings that come before it.

    uint32_t size  # In units.
    uint32_t words
    uint32_t longest
    Alphabet alphabet
    const void* scores  # By rank.
    int score_bytes  # 0 if all words have the lowest score.
    int64_t lowest_score


@cython.final
cdef class Trie:
    cdef Graph graph
    cdef readonly str alphabet
    cdef readonly object scores
    cdef Arena arena
    cdef Buffer* links
    cdef Buffer* digits
    cdef Buffer* lengths
    cdef Buffer* ranks
    cdef Buffer* tables


cdef struct Cursor:
    # Visits a node's children in order. Clear bits of `pending` to skip those digits.
    uint32_t pending
    uint32_t base
    uint32_t resume  # How many letters of the current group are behind.
    # What `advance` found:
    uint32_t child
    uint32_t letter
    uint32_t digit  # The letter's first.


cdef inline uint32_t code_of(const Alphabet* alphabet, uint32_t letter) noexcept nogil:
    """The letter's digits, or 0 if no word holds it."""
    if letter < 256:
        return alphabet.codes[letter]
    if letter >> 8 >= alphabet.page_count:
        return 0
    return alphabet.codes[alphabet.pages[letter >> 8] + (letter & 255)]


cdef inline uint32_t digit_bit(const Alphabet* alphabet, uint32_t letter) noexcept nogil:
    """The mask of the letter's first digit, which is empty if no word holds it."""
    cdef uint32_t code = code_of(alphabet, letter)
    return <uint32_t>(code != 0) << (code % DIGITS)


cdef inline uint32_t base_of(const Graph* graph, uint32_t node) noexcept nogil:
    return graph.links[node] >> BASE_SHIFT


cdef inline uint32_t follow(const Graph* graph, uint32_t node, uint32_t code) noexcept nogil:
    """The child for the letter with this code, or 0."""
    if code == 0:
        return 0
    while True:
        node = base_of(graph, node) + code % DIGITS
        if (graph.links[node] ^ code) % DIGITS or not graph.links[node]:
            return 0
        code >>= DIGIT_BITS
        if code == 1:
            return node


cdef inline bint ends_word(const Graph* graph, uint32_t node) noexcept nogil:
    return graph.links[node] & WORD_END != 0


cdef inline uint32_t rank_step(const Graph* graph, uint32_t node, uint32_t child) noexcept nogil:
    """The rank of the first word at or under `child`, less that of the first at or under `node`."""
    return ends_word(graph, node) + graph.ranks[child]


cdef inline bint may_end_at(const Graph* graph, uint32_t node, Py_ssize_t length) noexcept nogil:
    """False if no word ends exactly `length` letters below the node."""
    return graph.lengths[node] >> min(length, <Py_ssize_t>FAR) & 1


cdef inline bint may_reach(const Graph* graph, uint32_t node, Py_ssize_t length) noexcept nogil:
    """False if no word ends `length` or more letters below the node."""
    return graph.lengths[node] >> min(length, <Py_ssize_t>FAR) != 0


cdef inline int64_t score_at(const Graph* graph, uint32_t rank) noexcept nogil:
    if graph.score_bytes == 0:
        return graph.lowest_score
    if graph.score_bytes == 1:
        return (<const int8_t*>graph.scores)[rank]
    if graph.score_bytes == 2:
        return (<const int16_t*>graph.scores)[rank]
    if graph.score_bytes == 4:
        return (<const int32_t*>graph.scores)[rank]
    return (<const int64_t*>graph.scores)[rank]


cdef inline Cursor children(const Graph* graph, uint32_t node) noexcept nogil:
    return Cursor(graph.digits[node], base_of(graph, node), 0, 0, 0, 0)


cdef bint advance_in_group(const Graph* graph, Cursor* cursor) noexcept nogil


cdef inline bint advance(const Graph* graph, Cursor* cursor) noexcept nogil:
    """Move to the next child. False if there is none."""
    cdef uint32_t digit
    while cursor.pending:
        cursor.digit = digit = lowest_bit(cursor.pending)
        if not graph.alphabet.groups >> digit & 1:
            cursor.pending &= cursor.pending - 1
            cursor.child = cursor.base + digit
            cursor.letter = graph.alphabet.initials[digit]
            return True
        if advance_in_group(graph, cursor):
            return True
    return False


cdef int assign_codes(Trie trie, letters, uses) except -1
