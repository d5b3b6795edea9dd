"""The loops that turn a dictionary's words into a `vocabulary.WordTable`.

Each answers Ctrl-C, and raises OutOfTime when its `Allowance` runs out.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memset

import numpy as np

from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.random cimport next_random
from fastcore.words._filler.model.budgets cimport budget_of
from fastcore.words._filler.model.constraints cimport GRADES


cdef enum:
    RADIX_BITS = 11
    RADIX = 1 << RADIX_BITS


def usable_words(
    const uint32_t[:, ::1] code_points,
    const int64_t[::1] scores,
    const uint16_t[::1] letter_of,
    int unknown,
    int64_t min_score,
    allowance,
):
    """The letters and scores of the words that score enough and have no unknown letter."""
    letters = np.empty((code_points.shape[0], code_points.shape[1]), np.uint16)
    kept_scores = np.empty(scores.shape[0], np.int64)
    cdef uint16_t[:, ::1] out = letters
    cdef int64_t[::1] out_scores = kept_scores
    cdef Py_ssize_t word, position, count = 0
    cdef bint usable
    cdef Budget budget = budget_of(allowance)
    with nogil:
        for word in range(code_points.shape[0]):
            usable = scores[word] >= min_score
            for position in range(code_points.shape[1]):
                out[count, position] = letter_of[code_points[word, position]]
                usable &= out[count, position] != unknown
            out_scores[count] = scores[word]
            count += usable
            spend(&budget, 4 * code_points.shape[1])
    return letters[:count], kept_scores[:count]


def best_first(const int64_t[::1] scores, allowance):
    """The words from the best score down, with ties shuffled: a radix sort of a shuffle."""
    cdef Py_ssize_t i, digit, count = scores.shape[0]
    cdef uint32_t[::1] order = shuffled(count, allowance), spare = np.empty(count, np.uint32)
    cdef int64_t best = np.max(scores) if count else 0
    cdef int64_t spread = best - np.min(scores) if count else 0
    cdef uint32_t starts[RADIX + 1]
    cdef int shift = 0
    cdef Budget budget = budget_of(allowance)
    while spread >> shift:
        with nogil:
            memset(starts, 0, sizeof(starts))
            for i in range(count):
                starts[((best - scores[i]) >> shift) % RADIX + 1] += 1
            for digit in range(RADIX):
                starts[digit + 1] += starts[digit]
            for i in range(count):
                digit = ((best - scores[order[i]]) >> shift) % RADIX
                spare[starts[digit]] = order[i]
                starts[digit] += 1
                spend(&budget, 4)
        order, spare, shift = spare, order, shift + RADIX_BITS
    return order.base


cdef shuffled(Py_ssize_t count, allowance):
    """A permutation that is the same on every machine and with every NumPy."""
    numbers = np.zeros(count, np.uint32)
    cdef uint32_t[::1] out = numbers
    cdef uint64_t random = 0
    cdef Py_ssize_t i, j
    cdef Budget budget = budget_of(allowance)
    with nogil:
        for i in range(count):
            j = (next_random(&random) >> 32) * (i + 1) >> 32  # From 0 to i.
            out[i] = out[j]
            out[j] = i
            spend(&budget, 4)
    return numbers


def graded_rows(
    const uint16_t[:, ::1] letters,
    const int64_t[::1] scores,
    const uint32_t[::1] order,
    allowance,
):
    """The words in the order of `best_first`, each followed by its grade; and their scores."""
    cdef Py_ssize_t word, position, count = order.shape[0], length = letters.shape[1]
    rows, sorted_scores = np.empty((count, length + 1), np.uint16), np.empty(count, np.int64)
    cdef uint16_t[:, ::1] out = rows
    cdef int64_t[::1] out_scores = sorted_scores
    cdef int64_t best = scores[order[0]] if count else 0
    cdef int64_t spread = max(best - scores[order[count - 1]], 1) if count else 1
    cdef Budget budget = budget_of(allowance)
    with nogil:
        for word in range(count):
            for position in range(length):
                out[word, position] = letters[order[word], position]
            out_scores[word] = scores[order[word]]
            out[word, length] = GRADES - 1 - (best - out_scores[word]) * (GRADES - 1) // spread
            spend(&budget, 4 * length)
    return rows, sorted_scores


def alphabetical_rows(const uint16_t[:, ::1] rows, const uint32_t[::1] order, allowance):
    """The `letters` that `graded_rows` was given."""
    cdef Py_ssize_t word, position, length = rows.shape[1] - 1
    letters = np.empty((order.shape[0], length), np.uint16)
    cdef uint16_t[:, ::1] out = letters
    cdef Budget budget = budget_of(allowance)
    with nogil:
        for word in range(order.shape[0]):
            for position in range(length):
                out[order[word], position] = rows[word, position]
            spend(&budget, 4 * length)
    return letters


def find_words(const uint16_t[:, ::1] rows, const uint16_t[:, ::1] wanted, allowance):
    """The number of each wanted word among the graded rows, or -1. No two are the same."""
    cdef Py_ssize_t word, length = wanted.shape[1]
    cdef size_t at, size = 8 * wanted.shape[0] + 64
    cdef int64_t[::1] hashed = np.full(size, -1, np.int64)
    numbers = np.full(wanted.shape[0], -1, np.int64)
    cdef int64_t[::1] out = numbers
    cdef Budget budget = budget_of(allowance)
    with nogil:
        for word in range(wanted.shape[0]):
            at = home_of(&wanted[word, 0], length, size)
            while hashed[at] >= 0:
                at = (at + 1) % size
            hashed[at] = word
            spend(&budget, 4 * length)
        for word in range(rows.shape[0]):
            at = home_of(&rows[word, 0], length, size)
            while hashed[at] >= 0:
                if memcmp(&rows[word, 0], &wanted[hashed[at], 0], 2 * length) == 0:
                    out[hashed[at]] = word
                at = (at + 1) % size
            spend(&budget, 4 * length)
    return numbers


cdef inline size_t home_of(const uint16_t* letters, Py_ssize_t length, size_t size) noexcept nogil:
    """A hash of the letters, below `size`: the top 32 bits, taken as a fraction of it."""
    cdef uint64_t code = 0
    cdef Py_ssize_t position
    for position in range(length):
        code = (code + letters[position] + 1) * 0x9E3779B97F4A7C15ULL
    return (code >> 32) * size >> 32


def group_by_letter(
    const uint16_t[:, ::1] rows, uint32_t[:, ::1] postings, uint32_t[:, ::1] starts, allowance
):
    """For each position, a counting sort of the words by their letters. `starts` comes zeroed."""
    cdef Py_ssize_t word, position, letter, length = postings.shape[0]
    cdef uint32_t* start
    cdef Budget budget = budget_of(allowance)
    with nogil:
        # Each entry runs one letter ahead, and filling its group moves it on to its true value.
        for word in range(rows.shape[0]):
            for position in range(length):
                starts[position, rows[word, position] + 2] += 1
            spend(&budget, 4 * length)
        for position in range(length):
            for letter in range(2, starts.shape[1]):
                starts[position, letter] += starts[position, letter - 1]
            for word in range(rows.shape[0]):
                start = &starts[position, rows[word, position] + 1]
                postings[position, start[0]] = word
                start[0] += 1
                spend(&budget, 4)
