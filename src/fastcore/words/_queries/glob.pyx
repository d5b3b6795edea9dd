"""Matches a pattern with stars, by walking the trie with a shift-and automaton.

Bit i of the automaton's state is set if the letters so far can match the first i steps. All ways
to match advance together, so no pattern makes the walk go back over a word.
"""

from libc.stdint cimport uint32_t, uint64_t

from fastcore.runtime._native.bits cimport highest_bit, lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Buffer
from fastcore.words._queries.filter cimport Filter, meets_needs, takes
from fastcore.words._trie.ranks cimport rank_of
from fastcore.words._trie.strings cimport Text, record
from fastcore.words._trie.trie cimport (
    DIGITS, ROOT, Cursor, Graph, advance, children, ends_word, may_reach, score_at
)


cdef struct Automaton:
    Py_ssize_t limbs  # The 64-bit parts of a mask of steps.
    uint64_t* stars  # The steps that follow a star, where any letter may be skipped.
    uint64_t* takers  # By digit: the steps that may take a letter which starts with it.
    uint64_t* states  # By depth.


cdef Py_ssize_t walk_matches(const Graph* graph, Filter wanted, Buffer* found) except -1:
    """Count the matching words, and record them in `found` unless it is NULL."""
    if wanted.length > graph.longest:
        return 0
    cdef Automaton automaton = new_automaton(wanted, graph.longest)
    cdef Cursor* path = <Cursor*>wanted.arena.unset(graph.longest + 1, sizeof(Cursor))
    cdef uint32_t* word = <uint32_t*>wanted.arena.unset(graph.longest + 1, sizeof(uint32_t))
    cdef Py_ssize_t depth = 0, count = 0, reached = 0, anchored = 0
    cdef uint32_t node = ROOT
    cdef Budget budget = start_budget()
    while anchored < wanted.length and not wanted.steps[anchored].after_star:
        anchored += 1
    with nogil:
        while True:
            if reached == wanted.length and ends_word(graph, node):
                spend(&budget, 4 * depth * wanted.need_count)
                if passes(graph, wanted, Text(word, depth, sizeof(uint32_t))):
                    count += 1
                    if found != NULL:
                        record(found, word, depth)
            path[depth] = children(graph, node)
            if depth < anchored:
                path[depth].pending &= wanted.steps[depth].digits
            while True:
                while not advance(graph, &path[depth]):
                    if depth == 0:
                        return count
                    depth -= 1
                spend(&budget, 4 * automaton.limbs)
                node, word[depth] = path[depth].child, path[depth].letter
                if graph.alphabet.groups >> path[depth].digit & 1:
                    spend(&budget, wanted.ranges.size // 2)
                reached = consume(&automaton, wanted, depth, &path[depth])
                if reached >= 0 and may_reach(graph, node, wanted.length - reached):
                    break
            depth += 1


cdef Automaton new_automaton(Filter wanted, size_t longest) except *:
    cdef Py_ssize_t limbs = wanted.length // 64 + 1, step, digit
    cdef uint64_t* stars = <uint64_t*>wanted.arena.zeros(limbs, sizeof(uint64_t))
    cdef uint64_t* takers = <uint64_t*>wanted.arena.zeros(DIGITS * limbs, sizeof(uint64_t))
    cdef uint64_t* states = <uint64_t*>wanted.arena.zeros((longest + 1) * limbs, sizeof(uint64_t))
    for step in range(wanted.length + 1):
        stars[step // 64] |= <uint64_t>wanted.steps[step].after_star << step % 64
        for digit in range(DIGITS):
            if wanted.steps[step].digits >> digit & 1:
                takers[digit * limbs + step // 64] |= 1ULL << step % 64
    states[0] = 1
    return Automaton(limbs, stars, takers, states)


cdef inline Py_ssize_t consume(
    const Automaton* automaton, Filter wanted, Py_ssize_t depth, const Cursor* arc
) noexcept nogil:
    """Work out the next depth's state. Returns the most steps that it has matched, or -1."""
    cdef Py_ssize_t limb, limbs = automaton.limbs, reached = -1
    cdef const uint64_t* state = automaton.states + depth * limbs
    cdef uint64_t* following = automaton.states + (depth + 1) * limbs
    cdef uint64_t taking, unsure, carry = 0
    for limb in range(limbs):
        taking = state[limb] & automaton.takers[arc.digit * limbs + limb]
        unsure = taking if wanted.alphabet.groups >> arc.digit & 1 else 0
        while unsure:
            if not takes(wanted, &wanted.steps[64 * limb + lowest_bit(unsure)], arc.letter):
                taking ^= 1ULL << lowest_bit(unsure)
            unsure &= unsure - 1
        following[limb] = taking << 1 | carry | state[limb] & automaton.stars[limb]
        carry = taking >> 63
        if following[limb]:
            reached = 64 * limb + highest_bit(following[limb])
    return reached


cdef inline bint passes(const Graph* graph, Filter wanted, Text word) noexcept nogil:
    return meets_needs(wanted, word) and (
        wanted.min_score <= graph.lowest_score
        or score_at(graph, rank_of(graph, word)) >= wanted.min_score
    )
