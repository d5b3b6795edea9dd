"""Finds the words within an edit distance, by walking the trie with a Levenshtein automaton.

The state is Wu and Manber's: a mask for each number of edits, with a bit for each place in the
query that so many edits can have reached. With at most k edits, the place is within k of the
depth, so a band of 2k + 1 bits serves a query of any length. Bit j stands for the place
`depth + k - j`, and so a higher bit has more of the query left to match.

A swap of neighbours takes two steps, and keeps its bit: the first letter matches the query one
place ahead, and the second one place behind.
"""

# fastcore: hot loops

from libc.stdint cimport uint32_t, uint64_t

from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.words._trie.strings cimport Text, letter_at, record, recorded_words, view
from fastcore.words._trie.trie cimport (
    DIGITS, FAR, ROOT, Cursor, Graph, advance, children, code_of, ends_word
)


cdef struct Level:
    # What holds for every node at one depth.
    uint64_t matches[DIGITS]  # By first digit: the places where the query has such a letter next.
    uint64_t inside  # The places that are not past the query's end.
    uint64_t at_end  # The place at the query's end, if it is in the band.
    Py_ssize_t least_left  # How much of the query is left at bit 0's place. It may be negative.
    uint64_t ahead  # The places that the letter which led here matches one place ahead of.
    Cursor cursor


cdef struct Automaton:
    const Graph* graph
    Text query
    Level* levels
    uint64_t* states  # By depth, then by number of edits.
    uint32_t* bits  # By place in the query, plus k: the mask of that letter's first digit.
    uint32_t* word


cdef list words_near(const Graph* graph, word, int distance, bint swaps):
    cdef Text query = view(word)
    if query.length - distance > <Py_ssize_t>graph.longest:
        return []
    cdef Arena arena = Arena.__new__(Arena)
    cdef Buffer* found = arena.buffer()
    cdef Automaton automaton = new_automaton(graph, query, distance, arena)
    with nogil:
        walk(&automaton, distance, swaps and distance > 0, found)
    return recorded_words(found)


cdef Automaton new_automaton(const Graph* graph, Text query, int k, Arena arena) except *:
    cdef Py_ssize_t depths = query.length + k + 2, depth, place, left
    cdef Level* levels = <Level*>arena.zeros(
        depths * (sizeof(Level) + (k + 1) * sizeof(uint64_t) + 2 * sizeof(uint32_t))
        + 2 * k * sizeof(uint32_t),
        1,
    )
    cdef uint64_t* states = <uint64_t*>(levels + depths)
    cdef uint32_t* word = <uint32_t*>(states + depths * (k + 1))
    cdef uint32_t* bits = word + depths
    cdef uint64_t band = (2ULL << 2 * k) - 1
    cdef uint32_t code
    cdef int edits
    for place in range(query.length):
        code = code_of(&graph.alphabet, letter_at(query, place))
        if code:
            bits[place + k] = 1U << code % DIGITS
            for depth in range(max(place - k, 0), place + k + 1):
                levels[depth].matches[code % DIGITS] |= 1ULL << (depth + k - place)
    for depth in range(depths):
        levels[depth].least_left = left = query.length - depth - k
        levels[depth].at_end = 1ULL << -left & band if left <= 0 else 0
        levels[depth].inside = band >> -left << -left if left <= 0 else band
    for edits in range(k + 1):  # Before any letter, each edit can only skip one of the query's.
        states[edits] = ((2ULL << edits) - 1) << (k - edits) & levels[0].inside
    return Automaton(graph, query, levels, states, bits, word)


cdef inline int walk(
    const Automaton* automaton, int k, bint swaps, Buffer* found
) except -1 nogil:
    cdef const Graph* graph = automaton.graph
    cdef Level* level = automaton.levels
    cdef uint64_t* state = automaton.states
    cdef uint64_t* following
    cdef uint64_t matches, endings, places
    cdef uint32_t node = ROOT
    cdef Py_ssize_t depth = 0
    cdef int edits
    cdef Cursor cursor
    cdef Budget budget = start_budget()
    while True:
        if state[k] & level.at_end and ends_word(graph, node):
            record(found, automaton.word, depth)
        cursor = children(graph, node)
        if k == 0 or not state[k - 1]:  # No edit is left, so only the query's own letters lead on.
            places = state[k]
            if swaps and depth:  # The state before is k + 1 masks back, and so this is its k - 1.
                places |= ((state - 2)[0] & level.ahead) << 1
            cursor.pending &= next_digits(automaton.bits + depth + 2 * k, places)
        spend(&budget, 32 * k + 32)
        while True:
            while not advance(graph, &cursor):
                if depth == 0:
                    return 0
                depth, level, state = depth - 1, level - 1, state - (k + 1)
                cursor = level.cursor
            matches = level.matches[cursor.digit]
            if graph.alphabet.groups >> cursor.digit & 1:
                matches = exact_matches(automaton.query, depth + k, matches, cursor.letter)
                spend(&budget, 4 * k + 4)
            following = state + k + 1
            following[0] = endings = state[0] & matches
            for edits in range(1, k + 1):
                following[edits] = (level + 1).inside & (
                    state[edits] & matches
                    | state[edits - 1]  # The letter replaces one of the query's,
                    | state[edits - 1] << 1  # or is extra,
                    | following[edits - 1] >> 1  # or one of the query's is left out after it.
                )
                if swaps and depth:
                    following[edits] |= (state - (k + 1))[edits - 1] & level.ahead & matches >> 1
                # Each edit still unspent lets the rest of the word be one letter longer or shorter.
                endings = endings << 1 | endings >> 1 | following[edits]
            if endings & lengths_from(graph, cursor.child, (level + 1).least_left):
                break
        node, automaton.word[depth], level.cursor = cursor.child, cursor.letter, cursor
        depth, level, state = depth + 1, level + 1, following
        if swaps:
            level.ahead = matches << 1


cdef inline uint32_t next_digits(const uint32_t* bit_0, uint64_t places) noexcept nogil:
    cdef uint32_t digits = 0
    while places:
        digits |= (bit_0 - lowest_bit(places))[0]
        places &= places - 1
    return digits


cdef inline uint64_t lengths_from(
    const Graph* graph, uint32_t node, Py_ssize_t least
) noexcept nogil:
    """Bit j is set if a word may end `least + j` letters below the node."""
    cdef uint64_t lengths = graph.lengths[node]
    if lengths >> FAR:
        lengths |= ~0ULL << FAR
        return ~(~lengths >> min(least, <Py_ssize_t>FAR)) if least >= 0 else lengths << -least
    return lengths >> min(least, <Py_ssize_t>FAR) if least >= 0 else lengths << -least


cdef uint64_t exact_matches(
    Text query, Py_ssize_t place_0, uint64_t candidates, uint32_t letter
) noexcept nogil:
    cdef uint64_t matches = 0
    while candidates:
        if letter_at(query, place_0 - lowest_bit(candidates)) == letter:
            matches |= 1ULL << lowest_bit(candidates)
        candidates &= candidates - 1
    return matches
