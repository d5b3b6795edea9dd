"""See ranking.pxd."""

from libc.stdint cimport uint32_t

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.words._tiles.anagrams cimport MAX_RACK, MAX_SIDE
from fastcore.words._tiles.spans cimport Rack, Rules, Span
from fastcore.words._trie.strings cimport STR_COST, to_str

ctypedef const Found* Pointer

cdef object new_tuple = tuple.__new__


cdef inline int place_of(const Span* span) noexcept nogil:
    return (span.row * MAX_SIDE + span.col) * 2 + span.down


cdef bint precedes(const Rules* rules, const Found* one, const Found* other) noexcept nogil:
    """The higher score is first, and then the lower row, column, direction and word."""
    cdef int x
    if one.score != other.score:
        return one.score > other.score
    if place_of(one.span) != place_of(other.span):
        return place_of(one.span) < place_of(other.span)
    for x in range(min(one.span.length, other.span.length)):
        if one.word[x] != other.word[x]:
            return rules.signs[one.word[x]] < rules.signs[other.word[x]]
    return one.span.length < other.span.length


cdef list ranked_plays(const Rules* rules, const Rack* rack, Buffer* found, Arena arena, play_type):
    cdef size_t index, count = found.size // sizeof(Found)
    cdef Pointer* order = <Pointer*>arena.unset(2 * count + 1, sizeof(Pointer))
    cdef Budget budget = start_budget()
    cdef list plays = []
    for index in range(count):
        order[index] = <Pointer>found.data + index
    if count > 1:
        with nogil:
            merge_sort(rules, order, order + count, count, &budget)
    for index in range(count):
        plays.append(new_tuple(play_type, fields_of(rules, rack, order[index])))
        spend(&budget, 10 * STR_COST)
    return plays


cdef int merge_sort(
    const Rules* rules, Pointer* plays, Pointer* spare, size_t count, Budget* budget
) except -1 nogil:
    """Unlike `qsort` and `list.sort`, this answers Ctrl-C."""
    cdef size_t half = count // 2, left = 0, right = half, index
    if count < 2:
        return 0
    merge_sort(rules, plays, spare, half, budget)
    merge_sort(rules, plays + half, spare, count - half, budget)
    for index in range(half):
        spare[index] = plays[index]
    while left < half:
        index = left + right - half
        if right < count and precedes(rules, plays[right], spare[left]):
            plays[index] = plays[right]
            right += 1
        else:
            plays[index] = spare[left]
            left += 1
        spend(budget, 20)
    return 0


cdef tuple fields_of(const Rules* rules, const Rack* rack, const Found* play):
    cdef const Span* span = play.span
    cdef uint32_t word[MAX_SIDE]
    cdef uint32_t leave[MAX_RACK]
    cdef int x, place, left = 0
    for x in range(span.length):
        word[x] = rules.signs[play.word[x]]
    for place in range(rack.size):
        if not play.used >> place & 1:
            x = left
            while x and leave[x - 1] > rules.signs[rack.tiles[place]]:
                leave[x] = leave[x - 1]
                x -= 1
            leave[x] = rules.signs[rack.tiles[place]]
            left += 1
    direction = "down" if span.down else "across"
    return to_str(word, span.length), span.row, span.col, direction, play.score, to_str(leave, left)
