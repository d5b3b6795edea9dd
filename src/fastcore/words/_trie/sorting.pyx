"""A radix sort for words. Unlike `sorted`, it runs without the GIL and answers Ctrl-C."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append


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
