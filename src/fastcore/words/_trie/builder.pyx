"""Compiles words into a minimised trie.

This is the algorithm of Daciuk, Mihov, Watson and Watson for sorted input. Only the nodes along
the latest word are open. When the next word leaves that path, the nodes below the fork are
complete, and each is replaced by an equal node made earlier, if there is one.
"""

# fastcore: hot loops

import numpy as np

from fastcore.runtime.checks import brief
from fastcore.words._trie import limits
from fastcore.words._trie.double_array import from_arcs

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append, append_zeros, discard, reserve
from fastcore.runtime._native.random cimport mix64
from fastcore.words._trie.arcs cimport ENDS_WORD, LAST_ARC, LETTER_SHIFT, target_shift
from fastcore.words._trie.strings cimport Text, letter_at, view
from fastcore.words._trie.trie cimport Trie

cdef Py_ssize_t MAX_WORDS = limits.MAX_WORDS
cdef Py_ssize_t MAX_WORD_LENGTH = limits.MAX_WORD_LENGTH
cdef Py_ssize_t MAX_TOTAL_LETTERS = limits.MAX_TOTAL_LETTERS


cdef enum:
    ADD_COST = 500  # Nanoseconds for the caller to read and fold a word.


cdef struct Words:
    # Word i is letters[starts[i]:starts[i + 1]]. A letter is its index in the alphabet.
    const uint32_t* letters
    const uint32_t* starts
    uint32_t count
    uint32_t alphabet_size


@cython.final
cdef class Builder:
    """Takes words in any order. Of equal words, the highest score stays."""

    def __cinit__(self):
        self.arena, self.budget = Arena(), start_budget()
        self.letters = self.arena.buffer()
        self.starts = self.arena.buffer()
        self.scores = self.arena.buffer()
        append_zeros(self.starts, sizeof(uint32_t))

    cdef int add(self, word, int64_t score) except -1:
        cdef Text text = view(word)
        cdef Py_ssize_t index, total = self.letters.size // sizeof(uint32_t) + text.length
        if text.length > MAX_WORD_LENGTH:
            raise ValueError(
                f"a word may have at most {MAX_WORD_LENGTH:,} letters,"
                f" and {brief(word)} has {text.length:,}"
            )
        if self.count == MAX_WORDS or total > MAX_TOTAL_LETTERS:
            raise ValueError(
                f"a dictionary takes at most {MAX_WORDS:,} words and {MAX_TOTAL_LETTERS:,} letters"
            )
        cdef uint32_t* letters = <uint32_t*>append(self.letters, text.length * sizeof(uint32_t))
        cdef uint32_t highest = self.highest_letter
        for index in range(text.length):
            letters[index] = letter_at(text, index)
            highest = max(highest, letters[index])
        (<uint32_t*>append(self.starts, sizeof(uint32_t)))[0] = total
        (<int64_t*>append(self.scores, sizeof(int64_t)))[0] = score
        self.highest_letter = highest
        self.longest = max(self.longest, <uint32_t>text.length)
        self.count += 1
        return spend(&self.budget, ADD_COST + text.length)

    cdef Trie finish(self):
        alphabet = self.number_letters()
        cdef Words words = Words(
            <uint32_t*>self.letters.data, <uint32_t*>self.starts.data, self.count, len(alphabet)
        )
        cdef uint32_t* order = <uint32_t*>self.arena.unset(self.count, sizeof(uint32_t))
        sort_words(&words, order)

        scores = np.full(max(self.count, 1), limits.DEFAULT_SCORE, np.int64)
        cdef int64_t[::1] by_rank = scores
        cdef const int64_t* given = <const int64_t*>self.scores.data
        cdef Minimiser minimiser = Minimiser(len(alphabet), self.longest)
        cdef uint32_t index, start, length, distinct = 0
        cdef Budget budget = start_budget()
        with nogil:
            for index in range(self.count):
                start = words.starts[order[index]]
                length = words.starts[order[index] + 1] - start
                if minimiser.add(words.letters + start, length, &budget):
                    by_rank[distinct] = given[order[index]]
                    distinct += 1
                else:
                    by_rank[distinct - 1] = max(by_rank[distinct - 1], given[order[index]])
        self.arena = None  # Frees the words before the double array is made.
        arcs = minimiser.finish()
        has_empty_word, minimiser = minimiser.has_empty_word, None
        return from_arcs(alphabet, arcs, has_empty_word, scores[:max(distinct, 1)])

    cdef number_letters(self):
        """Replace each code point by its index in the alphabet, and return the alphabet."""
        table = np.zeros(self.highest_letter + 1, np.uint32)
        cdef uint32_t[::1] indices = table
        cdef uint32_t* letters = <uint32_t*>self.letters.data
        cdef size_t at, total = self.letters.size // sizeof(uint32_t)
        cdef Budget budget = start_budget()
        with nogil:
            for at in range(total):
                indices[letters[at]] = 1
                spend(&budget, 4)
        alphabet = np.flatnonzero(table).astype(np.uint32)
        table[alphabet] = np.arange(len(alphabet))
        with nogil:
            for at in range(total):
                letters[at] = indices[letters[at]]
                spend(&budget, 4)
        return alphabet


cdef struct Known:
    # A complete node, in the hash table that finds equal ones. Number 0 marks a free place.
    uint32_t hashed
    uint32_t number
    uint32_t first_arc


@cython.final
@cython.internal
cdef class Minimiser:
    """Takes words in order, and lists the arcs of their smallest automaton."""

    cdef Arena arena
    cdef Buffer* arcs  # Of the complete nodes.
    cdef Buffer* open_arcs  # Of the open nodes, the root's first.
    cdef Buffer* table
    cdef size_t* open_starts  # By depth: where in `open_arcs` that node's arcs start, in bytes.
    cdef const uint32_t* latest
    cdef uint32_t depth  # The length of the latest word, less the nodes closed since.
    cdef uint32_t nodes
    cdef size_t places
    cdef int shift
    cdef bint has_empty_word

    def __cinit__(self, uint32_t alphabet_size, uint32_t longest):
        self.arena = Arena()
        self.arcs, self.open_arcs = self.arena.buffer(), self.arena.buffer()
        self.table = self.arena.buffer()
        self.open_starts = <size_t*>self.arena.zeros(longest + 1, sizeof(size_t))
        self.shift = target_shift(alphabet_size)
        self.places = 64
        append_zeros(self.table, self.places * sizeof(Known))

    cdef int add(self, const uint32_t* word, uint32_t length, Budget* budget) except -1 nogil:
        """Returns 0 if the word is the latest one again."""
        cdef uint32_t shared = 0
        cdef uint64_t* arc = NULL
        spend(budget, 32 * length + 32)
        if length == 0:
            repeated, self.has_empty_word = self.has_empty_word, True
            return not repeated
        while shared < min(length, self.depth) and word[shared] == self.latest[shared]:
            shared += 1
        if shared == length:
            return 0
        self.close_below(shared, budget)
        while self.depth < length:
            arc = <uint64_t*>append(self.open_arcs, sizeof(uint64_t))
            arc[0] = word[self.depth] << LETTER_SHIFT
            self.depth += 1
            self.open_starts[self.depth] = self.open_arcs.size
        arc[0] |= ENDS_WORD
        self.latest = word
        return 1

    cdef finish(self):
        cdef Budget budget = start_budget()
        self.close_below(0, &budget)
        self.close(0, &budget)
        arcs = np.empty(self.arcs.size // sizeof(uint64_t), np.uint64)
        if self.arcs.size:
            memcpy(<void*><size_t>arcs.ctypes.data, self.arcs.data, self.arcs.size)
        return arcs

    cdef int close_below(self, uint32_t depth, Budget* budget) except -1 nogil:
        cdef uint64_t number
        while self.depth > depth:
            number = self.close(self.open_starts[self.depth], budget)
            (<uint64_t*>(self.open_arcs.data + self.open_arcs.size) - 1)[0] |= number << self.shift
            self.depth -= 1
        return 0

    cdef int64_t close(self, size_t start, Budget* budget) except -1 nogil:
        """Complete the deepest open node, whose arcs begin at `start`, and return its number."""
        cdef size_t size = self.open_arcs.size - start, count = size // sizeof(uint64_t), index
        if count == 0:
            return 0
        cdef uint64_t* arcs = <uint64_t*>(self.open_arcs.data + start)
        cdef uint64_t hashed = 0
        self.open_arcs.size = start
        arcs[count - 1] |= LAST_ARC
        for index in range(count):
            hashed = mix64(hashed + arcs[index])

        cdef Known* table = <Known*>self.table.data
        cdef size_t place = <uint32_t>hashed & (self.places - 1)
        while table[place].number:
            if table[place].hashed == <uint32_t>hashed and same_node(
                arcs, <uint64_t*>self.arcs.data + table[place].first_arc
            ):
                return table[place].number
            place = (place + 1) & (self.places - 1)
        self.nodes += 1
        table[place] = Known(<uint32_t>hashed, self.nodes, self.arcs.size // sizeof(uint64_t))
        memcpy(append(self.arcs, size), arcs, size)
        if 2 * <size_t>self.nodes > self.places:
            self.grow_table(budget)
        return self.nodes

    cdef int grow_table(self, Budget* budget) except -1 nogil:
        cdef Buffer* larger = self.arena.buffer()
        cdef const Known* old = <const Known*>self.table.data
        cdef size_t index, place, places = 2 * self.places
        cdef Known* table = <Known*>reserve(larger, places, sizeof(Known))
        for place in range(places):
            table[place].number = 0
            spend(budget, 4)
        for index in range(self.places):
            spend(budget, 8)
            if old[index].number:
                place = old[index].hashed & (places - 1)
                while table[place].number:
                    place = (place + 1) & (places - 1)
                table[place] = old[index]
        discard(self.table)
        self.table, self.places = larger, places
        return 0


cdef inline bint same_node(const uint64_t* arcs, const uint64_t* others) noexcept nogil:
    cdef size_t index = 0
    while arcs[index] == others[index]:
        if arcs[index] & LAST_ARC:
            return True
        index += 1
    return False


# A radix sort for the words. Unlike `sorted`, it runs without the GIL and answers Ctrl-C.

cdef enum:
    FEW = 48  # Up to this many, insertion beats counting.


cdef struct Item:
    uint64_t key  # The word's next few letters, each plus 1, the first one highest.
    uint32_t word


cdef struct Run:
    # Items whose words agree on their first `depth` letters.
    uint32_t start
    uint32_t stop
    uint32_t depth


cdef int sort_words(const Words* words, uint32_t* order) except -1:
    """Put the words' numbers into `order`, in code-point order of the words."""
    cdef Arena arena = Arena()
    cdef Buffer* runs = arena.buffer()
    cdef Item* items = <Item*>arena.unset(2 * <size_t>words.count, sizeof(Item))
    cdef int bits = highest_bit(words.alphabet_size | 1) + 1
    cdef uint32_t index, start
    cdef Run run = Run(0, words.count, 0)
    cdef Budget budget = start_budget()
    with nogil:
        for index in range(words.count):
            items[index].word = index
        while True:
            for index in range(run.start, run.stop):
                items[index].key = key_of(words, items[index].word, run.depth, bits)
                spend(&budget, 32)
            sort_keys(items + run.start, items + words.count, run.stop - run.start, &budget)
            index = run.start
            while index < run.stop:
                start = index
                while index < run.stop and items[index].key == items[start].key:
                    index += 1
                # Equal keys that end in a letter are not yet known to be equal words.
                if index - start > 1 and items[start].key % (1ULL << bits):
                    (<Run*>append(runs, sizeof(Run)))[0] = Run(start, index, run.depth + 64 // bits)
            if not runs.size:
                break
            runs.size -= sizeof(Run)
            run = (<Run*>(runs.data + runs.size))[0]
        for index in range(words.count):
            order[index] = items[index].word
    return 0


cdef inline uint64_t key_of(
    const Words* words, uint32_t word, uint32_t depth, int bits
) noexcept nogil:
    cdef uint32_t at, start = words.starts[word] + depth, stop = words.starts[word + 1]
    cdef uint64_t key = 0
    for at in range(start, start + 64 // bits):
        key = key << bits | (words.letters[at] + 1 if at < stop else 0)
    return key


cdef int sort_keys(Item* items, Item* spare, uint32_t count, Budget* budget) except -1 nogil:
    """Split on the highest eight bits in which keys differ, and sort each part likewise."""
    cdef uint32_t ends[257]
    cdef uint32_t index, part, start = 0
    cdef uint64_t differing = 0
    if count <= FEW:
        insertion_sort(items, count)
        return spend(budget, 16 * count)
    for index in range(count):
        differing |= items[index].key ^ items[0].key
    if not differing:
        return 0
    cdef int shift = max(highest_bit(differing) - 7, 0)
    memset(ends, 0, sizeof(ends))
    for index in range(count):
        ends[(items[index].key >> shift & 255) + 1] += 1
    for part in range(256):
        ends[part + 1] += ends[part]
    for index in range(count):
        part = items[index].key >> shift & 255
        spare[ends[part]] = items[index]
        ends[part] += 1
        spend(budget, 4)
    memcpy(items, spare, count * sizeof(Item))
    for part in range(256):
        if ends[part] - start > 1:
            sort_keys(items + start, spare, ends[part] - start, budget)
        start = ends[part]
    return 0


cdef inline void insertion_sort(Item* items, uint32_t count) noexcept nogil:
    cdef uint32_t index, hole
    cdef Item item
    for index in range(1, count):
        item, hole = items[index], index
        while hole and items[hole - 1].key > item.key:
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole] = item
