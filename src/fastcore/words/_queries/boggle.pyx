"""Finds the words that a path through neighbouring tiles can spell."""

from libc.stdint cimport uint32_t, uint64_t

from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append
from fastcore.words._trie.ranks cimport Position, step, words_at
from fastcore.words._trie.strings cimport Text, letter_at, view
from fastcore.words._trie.trie cimport ROOT, Graph, Trie, code_of, digit_bit, ends_word


cdef struct Cell:
    Text tile
    uint32_t first_digit  # As a mask. It is empty for holes, the border, and cells on the path.


cdef struct Stop:
    # A cell on the path.
    Cell* cell
    Position at
    uint32_t length
    uint32_t first_digit
    uint32_t untried  # The directions in which the next cell may lead on.


def words_on_board(Trie trie not None, list tiles, Py_ssize_t width, Py_ssize_t min_length):
    """`tiles` holds a str for each cell, row by row. An empty one is a hole."""
    cdef const Graph* graph = &trie.graph
    cdef Py_ssize_t index, stride = width + 1, count = len(tiles)
    if not count:
        return []
    cdef Arena arena = Arena()
    cdef Buffer* ranks = arena.buffer()
    # A border of holes saves the bounds tests. One column serves both sides.
    cdef Py_ssize_t size = (count // width + 2) * stride + 1
    cdef Cell* cells = <Cell*>arena.zeros(size, sizeof(Cell))
    cdef Cell* cell
    cdef Text tile
    cdef Budget budget = start_budget()
    for index in range(count):
        tile = view(<str?>tiles[index])
        if tile.length:
            cell = &cells[(index // width + 1) * stride + index % width + 1]
            cell.tile, cell.first_digit = tile, digit_bit(&graph.alphabet, letter_at(tile, 0))
        spend(&budget, 20)

    cdef Py_ssize_t limbs = graph.words // 64 + 1
    cdef uint64_t* seen = <uint64_t*>arena.zeros(limbs, sizeof(uint64_t))
    cdef Stop* path = <Stop*>arena.unset(graph.longest + 1, sizeof(Stop))
    with nogil:
        for index in range(size):
            if cells[index].first_digit:
                explore(graph, &cells[index], stride, min_length, path, seen, &budget)
        for index in range(limbs):
            while seen[index]:
                (<uint32_t*>append(ranks, 4))[0] = 64 * index + lowest_bit(seen[index])
                seen[index] &= seen[index] - 1
    return words_at(graph, <const uint32_t*>ranks.data, ranks.size // sizeof(uint32_t))


cdef int explore(
    const Graph* graph, Cell* cell, Py_ssize_t stride, Py_ssize_t min_length, Stop* path,
    uint64_t* seen, Budget* budget,
) except -1 nogil:
    """Set the bit in `seen` for the rank of each word that starts at this cell."""
    cdef Py_ssize_t[8] offsets = [
        -stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1
    ]
    cdef Stop* stop = path
    cdef Position at
    cdef Py_ssize_t index
    cdef uint32_t length, digits, untried
    cdef int way
    stop.at, stop.length, stop.untried = Position(ROOT, 0), 0, 0
    while True:
        at, length = stop.at, stop.length + cell.tile.length
        for index in range(cell.tile.length):
            at = step(graph, at, code_of(&graph.alphabet, letter_at(cell.tile, index)))
            if not at.node:
                break
        spend(budget, 16 + 4 * cell.tile.length)
        if at.node:
            if ends_word(graph, at.node) and length >= min_length:
                seen[at.rank // 64] |= 1ULL << at.rank % 64
            digits, untried = graph.digits[at.node], 0
            for way in range(8):
                untried |= <uint32_t>((cell + offsets[way]).first_digit & digits != 0) << way
            stop += 1
            stop.cell, stop.at, stop.length = cell, at, length
            stop.first_digit, stop.untried = cell.first_digit, untried
            cell.first_digit = 0
        while not stop.untried:
            if stop == path:
                return 0
            stop.cell.first_digit = stop.first_digit
            stop -= 1
        cell = stop.cell + offsets[lowest_bit(stop.untried)]
        stop.untried &= stop.untried - 1
