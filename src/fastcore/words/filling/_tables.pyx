"""The loops that turn a dictionary's words into a `lexicon.WordTable`."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

import numpy as np

from fastcore.runtime.bits cimport next_random


def usable_words(
    const uint32_t[:, ::1] code_points,
    const int64_t[::1] scores,
    const uint16_t[::1] letter_of,
    int unknown,
    int64_t min_score,
):
    """The letters and scores of the words that score enough and have no unknown letter."""
    letters = np.empty((code_points.shape[0], code_points.shape[1]), np.uint16)
    kept_scores = np.empty(scores.shape[0], np.int64)
    cdef uint16_t[:, ::1] out = letters
    cdef int64_t[::1] out_scores = kept_scores
    cdef Py_ssize_t word, position, count = 0
    cdef bint usable
    with nogil:
        for word in range(code_points.shape[0]):
            usable = scores[word] >= min_score
            for position in range(code_points.shape[1]):
                out[count, position] = letter_of[code_points[word, position]]
                usable &= out[count, position] != unknown
            out_scores[count] = scores[word]
            count += usable
    return letters[:count], kept_scores[:count]


def shuffled(Py_ssize_t count):
    """A permutation that is the same on every machine and with every NumPy."""
    numbers = np.zeros(count, np.uint32)
    cdef uint32_t[::1] out = numbers
    cdef uint64_t random = 0
    cdef Py_ssize_t i, j
    with nogil:
        for i in range(count):
            j = (next_random(&random) >> 32) * (i + 1) >> 32  # From 0 to i.
            out[i] = out[j]
            out[j] = i
    return numbers


def graded_rows(
    const uint16_t[:, ::1] letters, const uint32_t[::1] order, const uint8_t[::1] grades
):
    """Row i has the letters of word `order[i]`, and then `grades[i]`."""
    cdef Py_ssize_t word, position, length = letters.shape[1]
    rows = np.empty((order.shape[0], length + 1), np.uint16)
    cdef uint16_t[:, ::1] out = rows
    with nogil:
        for word in range(order.shape[0]):
            for position in range(length):
                out[word, position] = letters[order[word], position]
            out[word, length] = grades[word]
    return rows


def group_by_letter(const uint16_t[:] column, uint32_t[::1] postings, uint32_t[::1] starts):
    """A counting sort of the words by their letters in `column`. `starts` comes zeroed."""
    cdef Py_ssize_t word, letter
    with nogil:
        # Each entry runs one letter ahead, and filling its group moves it on to its true value.
        for word in range(column.shape[0]):
            starts[column[word] + 2] += 1
        for letter in range(2, starts.shape[0]):
            starts[letter] += starts[letter - 1]
        for word in range(column.shape[0]):
            postings[starts[column[word] + 1]] = word
            starts[column[word] + 1] += 1
