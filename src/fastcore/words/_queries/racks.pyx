"""Finds the words that some of a rack's tiles can spell."""

from libc.stdint cimport uint32_t

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Buffer
from fastcore.words._queries.filter cimport Filter, Need
from fastcore.words._trie.strings cimport record, recorded_words
from fastcore.words._trie.trie cimport (
    DIGITS, FAR, ROOT, Cursor, Graph, advance, children, code_of, ends_word
)


cdef struct Move:
    Cursor cursor
    uint32_t* pile  # From which the tile for the cursor's letter was taken.
    uint32_t digits  # The first digits for which tiles were left before that.


cdef list words_from_rack(const Graph* graph, Filter tiles, Py_ssize_t blanks):
    """The filter's needs are the rack's letters. This uses them up."""
    cdef uint32_t piles[DIGITS]  # By first digit. Tiles in groups stay in `tiles.needs`.
    cdef uint32_t blank_pile = min(blanks, <Py_ssize_t>graph.longest), digits = 0, code
    cdef Py_ssize_t index, size = blank_pile, depth = 0
    for index in range(DIGITS):
        piles[index] = 0
    for index in range(tiles.need_count):
        code = code_of(&graph.alphabet, tiles.needs[index].letter)
        if code:
            piles[code % DIGITS] = tiles.needs[index].times
            digits |= 1U << code % DIGITS
            size += tiles.needs[index].times
    size = min(size, <Py_ssize_t>graph.longest)

    cdef Buffer* found = tiles.arena.buffer()
    cdef Move* path = <Move*>tiles.arena.unset(size + 1, sizeof(Move) + sizeof(uint32_t))
    cdef uint32_t* word = <uint32_t*>(path + size + 1)
    cdef uint32_t* pile
    cdef uint32_t digits_after
    cdef Cursor cursor = children(graph, ROOT)
    cdef Budget budget = start_budget()
    with nogil:
        if ends_word(graph, ROOT):
            record(found, word, 0)
        while True:
            if not advance(graph, &cursor):
                if depth == 0:
                    break
                depth -= 1
                cursor, digits = path[depth].cursor, path[depth].digits
                path[depth].pile[0] += 1
                continue
            spend(&budget, 4)
            if graph.alphabet.groups >> cursor.digit & 1:
                pile, digits_after = pile_of(tiles, cursor.letter, &blank_pile), digits
            else:
                pile = &piles[cursor.digit]
                digits_after = digits & ~(<uint32_t>(pile[0] == 1) << cursor.digit)
            # A blank can do all that a letter can, so it is never spent while the letter is there.
            pile = pile if pile[0] else &blank_pile
            if not pile[0] or not ends_within(graph, cursor.child, size - depth - 1):
                continue
            word[depth] = cursor.letter
            if ends_word(graph, cursor.child):
                record(found, word, depth + 1)
            pile[0] -= 1
            path[depth].cursor, path[depth].pile, path[depth].digits = cursor, pile, digits
            depth, digits = depth + 1, digits_after
            cursor = children(graph, cursor.child)
            if not blank_pile:
                cursor.pending &= digits
    return recorded_words(found)


cdef inline bint ends_within(const Graph* graph, uint32_t node, Py_ssize_t most) noexcept nogil:
    """False if no word ends `most` or fewer letters below the node."""
    return most >= 0 and graph.lengths[node] & ((2U << min(most, <Py_ssize_t>FAR)) - 1) != 0


cdef uint32_t* pile_of(Filter tiles, uint32_t letter, uint32_t* otherwise) noexcept nogil:
    cdef Py_ssize_t low = 0, high = tiles.need_count
    cdef Need* middle
    while low < high:
        middle = &tiles.needs[(low + high) // 2]
        if middle.letter == letter:
            return &middle.times
        if middle.letter < letter:
            low = middle - tiles.needs + 1
        else:
            high = middle - tiles.needs
    return otherwise
