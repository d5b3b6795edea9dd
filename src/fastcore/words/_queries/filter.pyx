"""Checks a query's arguments, and builds the filter that `filter.pxd` describes."""

from fastcore.runtime.checks import brief, flag, integer
from fastcore.words._queries import parsing
from fastcore.words._trie import limits

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact
from cpython.unicode cimport PyUnicode_FromObject
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from fastcore.runtime._native.buffer cimport Arena, append
from fastcore.words._trie.strings cimport Text, letter_at, view
from fastcore.words._trie.trie cimport DIGITS, Alphabet, digit_bit

cdef Py_ssize_t MAX_QUERY_LENGTH = limits.MAX_QUERY_LENGTH


cdef Filter new_filter(const Alphabet* alphabet, Py_ssize_t max_steps, required):
    """A filter with no steps yet, for words that hold the letters of the str `required`.

    A letter that is there twice must be in the word twice.
    """
    cdef Filter wanted = Filter.__new__(Filter)
    cdef Text letters = view(required)
    cdef Py_ssize_t index, distinct = 0
    wanted.alphabet = alphabet
    wanted.min_score = INT64_MIN
    wanted.arena = Arena.__new__(Arena)
    wanted.ranges = wanted.arena.buffer()
    cdef size_t size = (max_steps + 1) * sizeof(Step) + letters.length * sizeof(Need)
    wanted.steps = <Step*>memset(wanted.arena.unset(size, 1), 0, size)
    cdef Need* needs = <Need*>(wanted.steps + max_steps + 1)
    for index in range(letters.length):
        needs[index] = Need(letter_at(letters, index), 1)
    if letters.length > 1:
        qsort(needs, letters.length, sizeof(Need), by_letter)
    for index in range(letters.length):
        if distinct and needs[distinct - 1].letter == needs[index].letter:
            needs[distinct - 1].times += 1
        else:
            needs[distinct] = needs[index]
            distinct += 1
    wanted.needs, wanted.need_count = needs, distinct
    return wanted


cdef int by_letter(const void* need, const void* other) noexcept nogil:
    return <int>(<const Need*>need).letter - <int>(<const Need*>other).letter


@cython.final
cdef class Filter:
    cdef int add_pattern(self, pattern) except -1:
        """Add the steps of a plain str, or of what `parsing.parse_pattern` gave."""
        cdef Py_ssize_t index
        cdef Text text
        if isinstance(pattern, str):
            text = view(pattern)
            for index in range(text.length):
                self.add_symbol(letter_at(text, index))
            return 0
        for part in pattern:
            if isinstance(part, str):
                self.add_letter(ord(part))
            elif isinstance(part, parsing.Wildcard):
                self.add_symbol(ord(part.symbol))
            else:
                self.add_set(part.bounds, part.negated)
        return 0

    cdef int add_symbol(self, uint32_t symbol) except -1:
        """Add a `*`, a `?` or else a letter."""
        if symbol == ord("*"):
            self.steps[self.length].after_star = self.has_star = True
        elif symbol == ord("?"):
            self.steps[self.length].digits = ~0U
            self.steps[self.length].negated = True
            self.length += 1
        else:
            self.add_letter(symbol)
        return 0

    cdef int add_letter(self, uint32_t letter) except -1:
        cdef Step* step = &self.steps[self.length]
        step.first_range, step.range_count = self.ranges.size // sizeof(Range), 1
        (<Range*>append(self.ranges, sizeof(Range)))[0] = Range(letter, letter)
        step.digits = digit_bit(self.alphabet, letter)
        self.length += 1
        return 0

    cdef int add_set(self, bounds, bint negated) except -1:
        """`bounds` is a str with the first and the last letter of each range."""
        cdef Step* step = &self.steps[self.length]
        cdef const Alphabet* alphabet = self.alphabet
        cdef Text text = view(bounds)
        cdef uint32_t index, first, last, touched = 0
        cdef int digit
        step.first_range, step.range_count = self.ranges.size // sizeof(Range), text.length // 2
        step.negated = negated
        cdef Range* ranges = <Range*>append(self.ranges, step.range_count * sizeof(Range))
        for index in range(step.range_count):
            ranges[index] = Range(letter_at(text, 2 * index), letter_at(text, 2 * index + 1))
            for digit in range(DIGITS):
                if alphabet.firsts[digit] < alphabet.size:
                    first = alphabet.initials[digit]
                    last = alphabet.letters[alphabet.firsts[digit + 1] - 1]
                    if ranges[index].low <= last and first <= ranges[index].high:
                        touched |= 1U << digit
        step.digits = ~touched | alphabet.groups if negated else touched
        self.length += 1
        return 0


cdef int64_t least_score(min_score) except? -1:
    return INT64_MIN if min_score is None else whole("min_score", min_score, -INT64_MAX, INT64_MAX)


cdef bint is_set(str name, value) except -1:
    """`checks.flag`, without its Python frame for a bool."""
    return value is True or (value is not False and flag(name, value))


cdef int64_t whole(str name, value, int64_t low, int64_t high) except? -1:
    """`checks.integer`, without its Python frame for a good int."""
    cdef int overflow = 0
    cdef int64_t number
    if PyLong_CheckExact(value):
        number = PyLong_AsLongLongAndOverflow(value, &overflow)
        if not overflow and low <= number <= high:
            return number
    return integer(name, value, low=low, high=high)


cdef int check_str(str name, text) except -1:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {brief(text)}")
    return 0


cdef str checked_query(str name, query):
    """`query` as an exact str, since a subclass could misreport the length that sizes a filter."""
    check_str(name, query)
    if view(query).length > MAX_QUERY_LENGTH:
        raise ValueError(
            f"{name} may have at most {MAX_QUERY_LENGTH:,} characters, not {len(query):,}"
        )
    return PyUnicode_FromObject(query)
