"""Finds which cells of a list are joined by short hops."""

from libc.stdint cimport int64_t

from fastcore.runtime._native.bits cimport highest_bit, lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena

import numpy as np


cdef enum:
    CELL_COST = 30  # Nanoseconds.


def first_cells(
    const int64_t[::1] ys, const int64_t[::1] columns, const int64_t[::1] xs, int64_t distance
):
    """For each cell, in reading order, the number of the first in its component.

    Cell n is at `(xs[columns[n]], ys[n])`, and `xs` rises. A column is recent if it has an earlier
    cell at most `distance` rows up. The recent cells that are in reach on one side are in reach
    of each other, and so already joined. So only the nearest on each side needs a look.
    """
    cdef Arena arena = Arena()
    cdef Budget budget = start_budget()
    cdef Py_ssize_t cell, oldest = 0, column, other, word, words = (len(xs) + 63) // 64
    cdef int64_t* latest = <int64_t*>arena.unset(len(xs), sizeof(int64_t))
    cdef unsigned long long* recent = <unsigned long long*>arena.zeros(words, 8)
    cdef unsigned long long bits
    firsts = np.arange(len(ys), dtype=np.int64)
    cdef int64_t[::1] parents = firsts
    with nogil:
        for cell in range(ys.shape[0]):
            while ys[oldest] < ys[cell] - distance:
                if latest[columns[oldest]] == oldest:
                    recent[columns[oldest] >> 6] ^= 1ULL << (columns[oldest] & 63)
                oldest += 1
            column = columns[cell]

            word, bits = column >> 6, recent[column >> 6] & ~0ULL >> 63 - (column & 63)
            while not bits and word and xs[column] - xs[64 * word - 1] <= distance:
                word, bits = word - 1, recent[word - 1]
            if bits:
                other = 64 * word + highest_bit(bits)
                if xs[column] - xs[other] <= distance:
                    join(&parents[0], cell, latest[other])
            spend(&budget, CELL_COST + (column >> 6) - word)

            word, bits = column >> 6, recent[column >> 6] & ~0ULL << (column & 63)
            while not bits and word + 1 < words and xs[64 * word + 64] - xs[column] <= distance:
                word, bits = word + 1, recent[word + 1]
            if bits:
                other = 64 * word + lowest_bit(bits)
                if xs[other] - xs[column] <= distance:
                    join(&parents[0], cell, latest[other])
            spend(&budget, word - (column >> 6))

            latest[column] = cell
            recent[column >> 6] |= 1ULL << (column & 63)
        for cell in range(ys.shape[0]):
            parents[cell] = parents[parents[cell]]  # A parent comes first, and is already done.
    return firsts


cdef inline void join(int64_t* parents, int64_t a, int64_t b) noexcept nogil:
    a, b = root(parents, a), root(parents, b)
    parents[max(a, b)] = min(a, b)


cdef inline int64_t root(int64_t* parents, int64_t cell) noexcept nogil:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell
