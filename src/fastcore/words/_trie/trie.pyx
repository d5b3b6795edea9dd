"""A trie's memory and its alphabet. `trie.pxd` describes both, and `double_array` fills them in."""

import numpy as np

cimport cython

from fastcore.runtime._native.buffer cimport Arena, append_zeros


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


cdef int assign_codes(Trie trie, letters, uses) except -1:
    """Fill in the trie's alphabet, from an ascending uint32 array of code points.

    `uses` says how often each letter occurs. Up to 32 letters, it may be None.
    """
    cdef Alphabet* alphabet = &trie.graph.alphabet
    cdef uint32_t digit, index
    cdef list firsts = first_letters(len(letters), uses)
    store_letters(trie, letters)
    for digit in range(DIGITS + 1):
        alphabet.firsts[digit] = firsts[digit] if digit < len(firsts) else alphabet.size
    for digit in range(len(firsts)):
        alphabet.initials[digit] = alphabet.letters[alphabet.firsts[digit]]
        members = alphabet.firsts[digit + 1] - alphabet.firsts[digit]
        while (members - 1) >> (DIGIT_BITS * alphabet.tails[digit]):
            alphabet.tails[digit] += 1
            alphabet.groups |= 1U << digit
        for index in range(members):
            store_code(alphabet, digit, index)
    return 0


cdef list first_letters(size, uses):
    """Cut the alphabet into at most 32 runs, with the commonest letters alone in theirs."""
    if size <= DIGITS:
        return list(range(size))
    cuts = {0, size}
    for index in np.argsort(-uses, kind="stable")[:2 * DIGITS].tolist():
        if len(cuts | {index, index + 1}) <= DIGITS + 1:
            cuts |= {index, index + 1}
    return sorted(cuts - {size})


cdef int store_letters(Trie trie, const uint32_t[::1] letters) except -1:
    """Copy the letters into the trie, and give each run of 256 that holds any a page of codes."""
    cdef Alphabet* alphabet = &trie.graph.alphabet
    cdef uint32_t size = letters.shape[0]
    cdef uint32_t index, run = 0, pages_used = 2  # Latin-1, and the page for empty runs.
    alphabet.size = size
    alphabet.page_count = (letters[size - 1] >> 8) + 1 if size else 0
    for index in range(size):
        pages_used += letters[index] >> 8 != run
        run = letters[index] >> 8

    cdef uint32_t* codes = <uint32_t*>append_zeros(
        trie.tables, (256 * pages_used + alphabet.page_count + size) * sizeof(uint32_t)
    )
    cdef uint32_t* pages = codes + 256 * pages_used
    cdef uint32_t* copy = pages + alphabet.page_count
    for run in range(1, alphabet.page_count):
        pages[run] = 256
    run, pages_used = 0, 2
    for index in range(size):
        copy[index] = letters[index]
        if letters[index] >> 8 != run:
            run = letters[index] >> 8
            pages[run] = 256 * pages_used
            pages_used += 1
    alphabet.codes, alphabet.pages, alphabet.letters = codes, pages, copy
    return 0


cdef void store_code(Alphabet* alphabet, uint32_t digit, uint32_t index) noexcept:
    """Encode the letter that is at `index` among those that start with `digit`."""
    cdef uint32_t letter = alphabet.letters[alphabet.firsts[digit] + index]
    cdef uint32_t code = 1
    for _ in range(alphabet.tails[digit]):
        code = code << DIGIT_BITS | index % DIGITS
        index >>= DIGIT_BITS
    cdef uint32_t place = alphabet.pages[letter >> 8] + (letter & 255)
    (<uint32_t*>alphabet.codes)[place] = code << DIGIT_BITS | digit
