"""Spells words from their ranks. The words with one prefix have consecutive ranks."""

from libc.stdint cimport int64_t, uint32_t

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.words._trie.strings cimport STR_COST, to_str, view
from fastcore.words._trie.trie cimport (
    DIGIT_BITS, ROOT, Cursor, Graph, advance, base_of, children, ends_word, score_at
)


cdef list completions(const Graph* graph, prefix, size_t limit, bint by_score, int64_t min_score):
    cdef Position at = locate(graph, view(prefix))
    if not at.node or not graph.words:
        return []
    cdef uint32_t stop = at.rank + words_under(graph, at.node)
    limit = min(limit, <size_t>(stop - at.rank))
    by_score = by_score and graph.score_bytes != 0 and limit != 0
    if not by_score and min_score <= graph.lowest_score:
        return words_between(graph, at.rank, at.rank + limit)
    cdef Arena arena = Arena.__new__(Arena)
    cdef uint32_t* chosen = <uint32_t*>arena.unset(limit, sizeof(uint32_t))
    with nogil:
        if by_score:
            select_best(graph, at.rank, stop, chosen, limit)
            while limit and score_at(graph, chosen[limit - 1]) < min_score:
                limit -= 1
        else:
            limit = select_first(graph, at.rank, stop, chosen, limit, min_score)
    return words_at(graph, chosen, limit)


cdef bint leads_to_score(const Graph* graph, Position at, int64_t min_score) except -1:
    """Whether a word at or under this position scores `min_score` or more."""
    cdef uint32_t first, stop = at.rank + words_under(graph, at.node)
    return select_first(graph, at.rank, stop, &first, 1, min_score) != 0


cdef list scoring(const Graph* graph, list words, int64_t min_score):
    """Those of these words, which are all in the graph, that score `min_score` or more."""
    if min_score <= graph.lowest_score:
        return words
    cdef list kept = []
    cdef Budget budget = start_budget()
    for word in words:
        spend(&budget, STR_COST + 4 * view(word).length)
        if score_at(graph, rank_of(graph, view(word))) >= min_score:
            kept.append(word)
    return kept


cdef list words_between(const Graph* graph, uint32_t start, uint32_t stop):
    """The words with ranks from `start` up to `stop`."""
    cdef list words = []
    if start >= stop:
        return words
    cdef Arena arena = Arena.__new__(Arena)
    cdef Cursor* path = new_path(graph, arena)
    cdef uint32_t* word = <uint32_t*>(path + graph.longest + 1)
    cdef Py_ssize_t depth = descend(graph, start, path, word)
    cdef uint32_t node
    cdef Budget budget = start_budget()
    words.append(to_str(word, depth))
    for _ in range(start + 1, stop):
        while True:
            while not advance(graph, &path[depth]):
                depth -= 1
            node, word[depth] = path[depth].child, path[depth].letter
            depth += 1
            path[depth] = children(graph, node)
            if ends_word(graph, node):
                break
        spend(&budget, STR_COST + depth)
        words.append(to_str(word, depth))
    return words


cdef list words_at(const Graph* graph, const uint32_t* ranks, size_t count):
    cdef list words = []
    cdef Arena arena = Arena.__new__(Arena)
    cdef Cursor* path = new_path(graph, arena)
    cdef uint32_t* word = <uint32_t*>(path + graph.longest + 1)
    cdef size_t index, length
    cdef Budget budget = start_budget()
    for index in range(count):
        length = descend(graph, ranks[index], path, word)
        words.append(to_str(word, length))
        spend(&budget, STR_COST + 16 * length)
    return words


cdef Cursor* new_path(const Graph* graph, Arena arena) except NULL:
    """Room for a cursor at each depth, and after those for a letter at each."""
    return <Cursor*>arena.unset(graph.longest + 1, sizeof(Cursor) + sizeof(uint32_t))


cdef Py_ssize_t descend(
    const Graph* graph, uint32_t rank, Cursor* path, uint32_t* word
) noexcept nogil:
    """Spell the word with this rank and return its length. The cursors then lead on from it."""
    cdef uint32_t node = ROOT, digit, tail, tail_digit
    cdef Py_ssize_t depth = 0
    while True:
        path[depth] = children(graph, node)
        if ends_word(graph, node):
            if rank == 0:
                return depth
            rank -= 1
        digit = digit_toward(graph, node, rank)
        node = path[depth].base + digit
        tail = 0
        for _ in range(graph.alphabet.tails[digit]):
            tail_digit = digit_toward(graph, node, rank)
            node = base_of(graph, node) + tail_digit
            tail = tail << DIGIT_BITS | tail_digit
        rank -= graph.ranks[node]
        word[depth] = graph.alphabet.letters[graph.alphabet.firsts[digit] + tail]
        if graph.alphabet.tails[digit]:
            path[depth].pending &= ~0U << digit
            path[depth].resume = tail + 1
        else:
            path[depth].pending &= ~1U << digit
        depth += 1


cdef inline uint32_t digit_toward(const Graph* graph, uint32_t node, uint32_t rank) noexcept nogil:
    """The last digit whose child has at most `rank` words before it."""
    cdef uint32_t digits = graph.digits[node], digit = highest_bit(digits)
    while graph.ranks[base_of(graph, node) + digit] > rank:
        digits ^= 1U << digit
        digit = highest_bit(digits)
    return digit


cdef uint32_t words_under(const Graph* graph, uint32_t node) noexcept nogil:
    """How many words end at or under the node: one more than come before the last of them."""
    cdef uint32_t count = 1, digit
    while graph.digits[node]:
        count += ends_word(graph, node)
        digit = highest_bit(graph.digits[node])
        for _ in range(graph.alphabet.tails[digit] + 1):
            node = base_of(graph, node) + highest_bit(graph.digits[node])
        count += graph.ranks[node]
    return count


cdef Py_ssize_t select_first(
    const Graph* graph, uint32_t start, uint32_t stop, uint32_t* first, size_t most,
    int64_t min_score,
) except -1 nogil:
    """Put the first `most` ranks of the range that score enough into `first`, and count them."""
    cdef Budget budget = start_budget()
    cdef size_t count = 0
    while start < stop and count < most:
        if score_at(graph, start) >= min_score:
            first[count] = start
            count += 1
        start += 1
        spend(&budget, 4)
    return count


cdef int select_best(
    const Graph* graph, uint32_t start, uint32_t stop, uint32_t* best, size_t count
) except -1 nogil:
    """Put the `count` best ranks of the range into `best`, in order, by way of a heap."""
    cdef Budget budget = start_budget()
    cdef size_t index
    cdef uint32_t rank
    for index in reversed(range(count)):
        sink(graph, best, count, index, start + index)
        spend(&budget, 16)
    cdef int64_t to_beat = score_at(graph, best[0])
    for rank in range(start + count, stop):
        if score_at(graph, rank) > to_beat:
            sink(graph, best, count, 0, rank)
            to_beat = score_at(graph, best[0])
        spend(&budget, 4)
    for index in reversed(range(1, count)):
        rank, best[index] = best[index], best[0]
        sink(graph, best, index, 0, rank)
        spend(&budget, 256)
    return 0


cdef inline void sink(
    const Graph* graph, uint32_t* heap, size_t count, size_t hole, uint32_t rank
) noexcept nogil:
    """Fill a hole in a heap that has its worst word on top."""
    cdef size_t child
    while 2 * hole + 1 < count:
        child = 2 * hole + 1
        child += child + 1 < count and is_worse(graph, heap[child + 1], heap[child])
        if not is_worse(graph, heap[child], rank):
            break
        heap[hole], hole = heap[child], child
    heap[hole] = rank


cdef inline bint is_worse(const Graph* graph, uint32_t rank, uint32_t other) noexcept nogil:
    cdef int64_t lead = score_at(graph, rank) - score_at(graph, other)
    return lead < 0 or (lead == 0 and rank > other)
