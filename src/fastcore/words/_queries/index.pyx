"""Answers patterns of one length, and anagrams, from bitsets over the words of that length.

There is a row of bits for each position and first digit, and for each digit that a word holds at
least once and at least twice. A query is the intersection of a few rows. Where that is not the
whole answer, as for letters in groups, the words that remain are checked one by one.
"""

import sys

import numpy as np

cimport cython
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.ref cimport Py_INCREF
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.budget cimport Budget, budget_until, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append, append_zeros, set_capacity
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._native.bits cimport lowest_bit, popcount64
from fastcore.words._queries.filter cimport Filter, meets_needs, takes
from fastcore.words._trie.strings cimport (
    STR_COST, PyUnicode_DATA, PyUnicode_FromKindAndData, PyUnicode_IS_ASCII, PyUnicode_New, Text,
    letter_at, view
)
from fastcore.words._trie.trie cimport (
    DIGITS, ROOT, Cursor, Graph, Trie, advance, children, code_of, digit_bit, ends_word,
    may_end_at, rank_step, score_at
)


cdef extern from "fastcore/words/_queries/index.h" nogil:
    enum:
        STRIP

    ctypedef struct BitsetKernels:
        void (*intersect)(uint64_t*, const uint64_t*, uint64_t flip, ptrdiff_t size) noexcept nogil
        ptrdiff_t (*count)(const uint64_t*, ptrdiff_t size) noexcept nogil

    const BitsetKernels* bitset_kernels(int isa)


cdef enum:
    REPEATS = 2  # Rows for "at least once" and "at least twice" follow those of the positions.
    BRIEF = 1 << 13  # Below this many limbs times positions, a query keeps the GIL.


cdef struct Frame:
    Cursor cursor
    uint32_t node
    uint32_t rank


cdef int gather(
    const Graph* graph, Py_ssize_t length, Buffer* letters, Buffer* ranks, double deadline
) except -1:
    """Append the letters and the rank of each word of this length."""
    cdef Arena arena = Arena()
    cdef Frame* path = <Frame*>arena.unset(length + 1, sizeof(Frame))
    cdef uint32_t* word = <uint32_t*>arena.unset(length + 1, sizeof(uint32_t))
    cdef Py_ssize_t depth = 0
    cdef uint32_t node = ROOT, rank = 0
    cdef Budget budget = budget_until(deadline)
    with nogil:
        while True:
            if depth < length:
                path[depth].cursor = children(graph, node)
                path[depth].node, path[depth].rank = node, rank
            else:
                if ends_word(graph, node):
                    memcpy(append(letters, 4 * length), word, 4 * length)
                    (<uint32_t*>append(ranks, sizeof(uint32_t)))[0] = rank
                depth -= 1
            while True:
                while depth >= 0 and not advance(graph, &path[depth].cursor):
                    depth -= 1
                if depth < 0:
                    return 0
                spend(&budget, 4)
                node = path[depth].cursor.child
                if may_end_at(graph, node, length - depth - 1):
                    break
            word[depth] = path[depth].cursor.letter
            rank = path[depth].rank + rank_step(graph, path[depth].node, node)
            depth += 1


def words_of_length(Trie trie not None, Py_ssize_t length, double deadline):
    """The code points of the words of one length, a word a row, and their scores."""
    cdef Arena arena = Arena()
    cdef Buffer* letters = arena.buffer()
    cdef Buffer* ranks = arena.buffer()
    if 0 <= length <= trie.graph.longest:
        gather(&trie.graph, length, letters, ranks, deadline)
    cdef Py_ssize_t index, count = ranks.size // sizeof(uint32_t)
    code_points, scores = np.empty((count, length), np.uint32), np.empty(count, np.int64)
    cdef int64_t[::1] by_word = scores
    cdef char* rows = <char*><size_t>code_points.ctypes.data
    cdef Budget budget = budget_until(deadline)
    with nogil:
        for index in range(count):
            memcpy(rows + 4 * length * index, letters.data + 4 * length * index, 4 * length)
            by_word[index] = score_at(&trie.graph, (<uint32_t*>ranks.data)[index])
            spend(&budget, 4 * length)
    return code_points, scores


@cython.final
cdef class LengthIndex:
    def __cinit__(self, Trie trie not None, size_t length):
        cdef Arena scratch = Arena()
        cdef Buffer* letters = scratch.buffer()
        self.trie, self.length, self.arena = trie, length, Arena()
        self.ranks, self.bits = self.arena.buffer(), self.arena.buffer()
        gather(&trie.graph, length, letters, self.ranks, INFINITY)
        set_capacity(self.ranks, self.ranks.size)
        self.count = self.ranks.size // sizeof(uint32_t)
        self.limbs = (self.count + 63) // 64
        self.text = PyUnicode_FromKindAndData(4, letters.data, self.count * length)
        self.set_bits()

    @property
    def nbytes(self):
        return sys.getsizeof(self.text) + self.ranks.capacity + self.bits.capacity

    cdef uint64_t* row(self, Py_ssize_t position, uint32_t digit) noexcept nogil:
        return <uint64_t*>self.bits.data + (position * DIGITS + digit) * self.limbs

    cdef int set_bits(self) except -1:
        cdef Text text = view(self.text)
        cdef Py_ssize_t word, position, limb, rows = (self.length + REPEATS) * DIGITS
        cdef uint32_t digit
        cdef uint64_t bit
        cdef uint64_t* once
        cdef Budget budget = start_budget()
        with nogil:
            append_zeros(self.bits, rows * self.limbs * sizeof(uint64_t))
            for word in range(self.count):
                limb, bit = word // 64, 1ULL << word % 64
                for position in range(self.length):
                    digit = code_of(
                        &self.trie.graph.alphabet, letter_at(text, word * self.length + position)
                    ) % DIGITS
                    self.row(position, digit)[limb] |= bit
                    once = self.row(self.length, digit) + limb
                    self.row(self.length + 1, digit)[limb] |= once[0] & bit
                    once[0] |= bit
                spend(&budget, 4 * self.length)
        return 0

    cdef Py_ssize_t tally(self, Filter wanted) except -1:
        return self.select(wanted, <uint64_t*>wanted.arena.unset(self.limbs, sizeof(uint64_t)))

    cdef list words(self, Filter wanted):
        cdef uint64_t* chosen = <uint64_t*>wanted.arena.unset(self.limbs, sizeof(uint64_t))
        cdef Py_ssize_t count = self.select(wanted, chosen), index, limb = -1
        cdef list words = PyList_New(count)
        cdef Text text = view(self.text)
        cdef Py_ssize_t size = self.length * text.kind
        cdef bint is_ascii = PyUnicode_IS_ASCII(self.text)
        cdef const char* letters
        cdef uint64_t rest = 0
        cdef Budget budget = start_budget()
        for index in range(count):
            while not rest:
                limb += 1
                rest = chosen[limb]
            letters = <const char*>text.data + (64 * limb + lowest_bit(rest)) * size
            rest &= rest - 1
            if is_ascii:
                word = PyUnicode_New(size, 127)
                memcpy(PyUnicode_DATA(word), letters, size)
            else:
                word = PyUnicode_FromKindAndData(text.kind, letters, self.length)
            Py_INCREF(word)
            PyList_SET_ITEM(words, index, word)
            spend(&budget, STR_COST + size)
        return words

    cdef Py_ssize_t select(self, Filter wanted, uint64_t* chosen) except -1:
        """Set the bits of the words that pass the filter, and count them."""
        cdef Text text = view(self.text)
        if self.limbs * self.length < BRIEF:
            return self.sift(wanted, text, chosen)
        with nogil:
            return self.sift(wanted, text, chosen)

    cdef Py_ssize_t sift(self, Filter wanted, Text text, uint64_t* chosen) except -1 nogil:
        cdef bint exact = rows_suffice(&self.trie.graph, wanted)
        cdef Py_ssize_t start = 0, stop, limb, word, count = 0
        cdef uint64_t rest
        cdef int64_t word_cost = 4 * self.length * (wanted.need_count + 1) + wanted.ranges.size // 2
        cdef Budget budget = start_budget()
        while start < self.limbs:
            stop = min(start + STRIP, self.limbs)
            for limb in range(start, stop):
                chosen[limb] = ~0ULL
            if stop == self.limbs:
                chosen[stop - 1] >>= 64 * self.limbs - self.count
            self.narrow(wanted, chosen + start, start, stop - start)
            spend(&budget, STRIP * self.length // 2 + 4)
            for limb in range(start, start if exact else stop):
                rest = chosen[limb]
                while rest:
                    word = 64 * limb + lowest_bit(rest)
                    if not self.passes(wanted, text, word):
                        chosen[limb] ^= 1ULL << lowest_bit(rest)
                    rest &= rest - 1
                    spend(&budget, word_cost)
            count += bitset_kernels(isa_in_use()).count(chosen + start, stop - start)
            start = stop
        return count

    cdef void narrow(
        self, Filter wanted, uint64_t* strip, Py_ssize_t start, Py_ssize_t size
    ) noexcept nogil:
        """Clear the bits that the rows rule out, in `size` limbs from `start`."""
        cdef const BitsetKernels* kernels = bitset_kernels(isa_in_use())
        cdef uint64_t either[STRIP]
        cdef Py_ssize_t position, limb, index
        cdef uint32_t digits, code
        cdef uint64_t flip
        cdef const uint64_t* row
        for position in range(self.length):
            digits = wanted.steps[position].digits
            if digits == ~0U:
                continue
            if digits and not digits & (digits - 1):
                kernels.intersect(strip, self.row(position, lowest_bit(digits)) + start, 0, size)
                continue
            # A word is in one row of each position, so the other rows serve too, if they are fewer.
            flip = ~0ULL if popcount64(digits) > DIGITS // 2 else 0
            digits ^= <uint32_t>flip
            memset(either, 0, size * sizeof(uint64_t))
            while digits:
                row = self.row(position, lowest_bit(digits)) + start
                for limb in range(size):
                    either[limb] |= row[limb]
                digits &= digits - 1
            kernels.intersect(strip, either, flip, size)
        for index in range(wanted.need_count):
            code = code_of(wanted.alphabet, wanted.needs[index].letter)
            if not code:
                memset(strip, 0, size * sizeof(uint64_t))
                return
            position = self.length + min(wanted.needs[index].times, <uint32_t>REPEATS) - 1
            kernels.intersect(strip, self.row(position, code % DIGITS) + start, 0, size)

    cdef bint passes(self, Filter wanted, Text text, Py_ssize_t word) noexcept nogil:
        cdef Py_ssize_t position
        if score_at(&self.trie.graph, (<uint32_t*>self.ranks.data)[word]) < wanted.min_score:
            return False
        text = Text(<const char*>text.data + word * self.length * text.kind, self.length, text.kind)
        if wanted.alphabet.groups:
            for position in range(self.length):
                if not takes(wanted, &wanted.steps[position], letter_at(text, position)):
                    return False
        return meets_needs(wanted, text)


cdef bint rows_suffice(const Graph* graph, Filter wanted) noexcept nogil:
    """Whether every word that the rows leave is sure to pass the filter."""
    cdef uint32_t groups = graph.alphabet.groups
    cdef Py_ssize_t index
    for index in range(wanted.length):
        if wanted.steps[index].range_count and wanted.steps[index].digits & groups:
            return False
    for index in range(wanted.need_count):
        if wanted.needs[index].times > REPEATS:
            return False
        if digit_bit(&graph.alphabet, wanted.needs[index].letter) & groups:
            return False
    return wanted.min_score <= graph.lowest_score
