"""The owner of a trie's memory. `trie.pxd` describes the trie, and `double_array` fills one in."""

cimport cython

from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class Trie:
    def __cinit__(self):
        self.arena = Arena()
        self.links = self.arena.buffer()
        self.digits = self.arena.buffer()
        self.lengths = self.arena.buffer()
        self.ranks = self.arena.buffer()
        self.tables = self.arena.buffer()

    def __len__(self):
        return self.graph.words

    @property
    def has_empty_word(self):
        return self.graph.words > 0 and ends_word(&self.graph, ROOT)

    @property
    def nbytes(self):
        arrays = self.links.capacity + self.digits.capacity + self.lengths.capacity
        return arrays + self.ranks.capacity + self.tables.capacity + self.scores.nbytes


cdef bint advance_in_group(const Graph* graph, Cursor* cursor) noexcept nogil:
    """Move to the next child within the cursor's group, or else past the group."""
    cdef const Alphabet* alphabet = &graph.alphabet
    cdef uint32_t digit = cursor.digit
    cdef int tail_bits = DIGIT_BITS * alphabet.tails[digit]
    if cursor.resume >> tail_bits == 0:
        cursor.child = seek(graph, cursor.base + digit, tail_bits - DIGIT_BITS, &cursor.resume)
        if cursor.child:
            cursor.letter = alphabet.letters[alphabet.firsts[digit] + cursor.resume]
            cursor.resume += 1
            return True
    cursor.resume = 0
    cursor.pending &= cursor.pending - 1
    return False


cdef uint32_t seek(const Graph* graph, uint32_t node, int shift, uint32_t* tail) noexcept nogil:
    """Raise `tail` to the next one that leads from `node` to a child, and return that, or 0.

    The digit of the tail that starts at bit `shift` is the one that `node` branches on.
    """
    cdef uint32_t wanted = (tail[0] >> shift) % DIGITS
    cdef uint32_t pending = graph.digits[node] >> wanted << wanted
    cdef uint32_t above = tail[0] >> shift & ~<uint32_t>(DIGITS - 1)
    cdef uint32_t digit, child
    while pending:
        digit = lowest_bit(pending)
        if digit != wanted:
            tail[0] = (above | digit) << shift
        child = base_of(graph, node) + digit
        if shift:
            child = seek(graph, child, shift - DIGIT_BITS, tail)
        if child:
            return child
        pending &= pending - 1
    return 0
