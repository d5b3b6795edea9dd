"""What `match`, `count` and `anagrams` ask of a word, in a form to read without the GIL."""

cimport cython
from libc.stdint cimport int64_t, uint32_t

from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.words._trie.strings cimport Text, letter_at, view
from fastcore.words._trie.trie cimport Alphabet


cdef struct Step:
    # Takes one letter: one inside its ranges or, if it is negated, one outside them.
    uint32_t digits  # The first digits of the letters that it may take.
    uint32_t first_range
    uint32_t range_count
    bint negated
    bint after_star


cdef struct Range:
    uint32_t low
    uint32_t high


cdef struct Need:
    uint32_t letter
    uint32_t times


@cython.final
cdef class Filter:
    cdef const Alphabet* alphabet
    cdef Step* steps  # One more than `length`: the last says only whether a star ends the pattern.
    cdef Py_ssize_t length
    cdef bint has_star
    cdef Need* needs  # By ascending letter.
    cdef Py_ssize_t need_count
    cdef int64_t min_score
    cdef Buffer* ranges
    cdef Arena arena  # It serves the whole query, which saves a short one from making another.

    cdef int add_pattern(self, pattern) except -1
    cdef int add_symbol(self, uint32_t symbol) except -1
    cdef int add_letter(self, uint32_t letter) except -1
    cdef int add_set(self, bounds, bint negated) except -1


cdef Filter new_filter(const Alphabet* alphabet, Py_ssize_t max_steps, required)

cdef int64_t least_score(min_score) except? -1
cdef bint is_set(str name, value) except -1
cdef int64_t whole(str name, value, int64_t low, int64_t high) except? -1
cdef int check_str(str name, text) except -1
cdef str checked_query(str name, query)


cdef inline bint is_plain(pattern) noexcept:
    """Whether a str has no sets and no escapes, so that each character stands alone."""
    cdef Text text = view(pattern)
    cdef Py_ssize_t index
    for index in range(text.length):
        if letter_at(text, index) in (c"[", c"\\"):
            return False
    return True


cdef inline bint takes(Filter wanted, const Step* step, uint32_t letter) noexcept nogil:
    cdef const Range* ranges = <const Range*>wanted.ranges.data
    cdef uint32_t index
    for index in range(step.first_range, step.first_range + step.range_count):
        if ranges[index].low <= letter <= ranges[index].high:
            return not step.negated
    return step.negated


cdef inline bint meets_needs(Filter wanted, Text word) noexcept nogil:
    cdef Py_ssize_t need, index
    cdef uint32_t times
    for need in range(wanted.need_count):
        times = 0
        for index in range(word.length):
            times += letter_at(word, index) == wanted.needs[need].letter
        if times < wanted.needs[need].times:
            return False
    return True
