"""See capi.pxd."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.words._trie.ranks cimport Position, locate, step
from fastcore.words._trie.strings cimport Text
from fastcore.words._trie.trie cimport (
    ROOT, Cursor, Graph, advance, children, code_of, ends_word, follow, score_at
)
from fastcore.words.dictionary cimport Dictionary

cdef uint32_t NO_LETTER = 0x110000


cdef Lexicon lexicon_of(object dictionary) except NULL:
    if not isinstance(dictionary, Dictionary):
        raise TypeError(f"dictionary must be a Dictionary, not {type(dictionary).__name__}")
    return (<Dictionary>dictionary).graph


cdef bint lookup(Lexicon lexicon, const char* word, size_t size, int64_t* score) noexcept nogil:
    cdef const Graph* graph = <const Graph*>lexicon
    cdef Position at = Position(ROOT, 0)
    cdef size_t read = 0
    while at.node and read < size:
        at = step(graph, at, code_of(&graph.alphabet, decode(<const uint8_t*>word, size, &read)))
    return answer(graph, at, score)


cdef bint lookup_code_points(
    Lexicon lexicon, const uint32_t* word, size_t length, int64_t* score
) noexcept nogil:
    cdef const Graph* graph = <const Graph*>lexicon
    return answer(graph, locate(graph, Text(word, length, sizeof(uint32_t))), score)


cdef Node root(Lexicon lexicon) noexcept nogil:
    return ROOT if (<const Graph*>lexicon).words else 0


cdef Node child(Lexicon lexicon, Node node, uint32_t letter) noexcept nogil:
    cdef const Graph* graph = <const Graph*>lexicon
    return follow(graph, node, code_of(&graph.alphabet, letter)) if node else 0


cdef bint is_word(Lexicon lexicon, Node node) noexcept nogil:
    return node != 0 and ends_word(<const Graph*>lexicon, node)


cdef size_t next_letters(Lexicon lexicon, Node node, uint32_t* letters, size_t room) noexcept nogil:
    cdef const Graph* graph = <const Graph*>lexicon
    cdef Cursor cursor = children(graph, node)
    cdef size_t count = 0
    while node and advance(graph, &cursor):
        if count < room:
            letters[count] = cursor.letter
        count += 1
    return count


cdef inline bint answer(const Graph* graph, Position at, int64_t* score) noexcept nogil:
    if not (at.node and ends_word(graph, at.node)):
        return False
    if score != NULL:
        score[0] = score_at(graph, at.rank)
    return True


cdef inline uint32_t decode(const uint8_t* text, size_t size, size_t* read) noexcept nogil:
    """Read one code point of UTF-8, or give NO_LETTER."""
    cdef uint32_t letter = text[read[0]]
    read[0] += 1
    if letter < 0x80:
        return letter
    if not 0xC2 <= letter <= 0xF4:
        return NO_LETTER
    cdef size_t more = 6 - highest_bit(letter ^ 0xFF)  # One less than its leading ones.
    if more > size - read[0]:
        return NO_LETTER
    letter &= 0x3F >> more
    for _ in range(more):
        if text[read[0]] >> 6 != 2:
            return NO_LETTER
        letter = letter << 6 | text[read[0]] & 0x3F
        read[0] += 1
    cdef uint32_t least = 0x80 if more == 1 else 0x800 if more == 2 else 0x10000
    # A letter must take no more bytes than it needs, and must not be a surrogate.
    return NO_LETTER if letter < least or 0xD800 <= letter <= 0xDFFF else letter
