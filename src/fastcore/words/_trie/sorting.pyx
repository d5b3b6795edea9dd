"""A radix sort for words. Unlike `sorted`, it runs without the GIL and answers Ctrl-C."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.words._trie.buffer cimport Buffer, Pace, append, start_pace, tick


cdef enum:
    FEW = 48  # Up to this many, insertion beats counting.


cdef struct Entry:
    uint64_t key  # The word's next few letters, each plus 1, the first one highest.
    uint32_t word


cdef struct Run:
    # Entries whose words agree on their first `depth` letters.
    uint32_t start
    uint32_t stop
    uint32_t depth


cdef int sort_words(const Words* words, uint32_t* order) except -1:
    """Put the words' numbers into `order`, in code-point order of the words."""
    cdef Buffer memory = Buffer(), runs = Buffer()
    cdef Entry* entries = <Entry*>append(memory, 2 * <size_t>words.count * sizeof(Entry))
    cdef int bits = highest_bit(words.alphabet_size | 1) + 1
    cdef uint32_t index, start
    cdef Run run = Run(0, words.count, 0)
    cdef Pace pace = start_pace()
    with nogil:
        for index in range(words.count):
            entries[index].word = index
        while True:
            for index in range(run.start, run.stop):
                entries[index].key = key_of(words, entries[index].word, run.depth, bits)
                tick(&pace, 8)
            sort_keys(entries + run.start, entries + words.count, run.stop - run.start, &pace)
            index = run.start
            while index < run.stop:
                start = index
                while index < run.stop and entries[index].key == entries[start].key:
                    index += 1
                # Equal keys that end in a letter are not yet known to be equal words.
                if index - start > 1 and entries[start].key % (1ULL << bits):
                    (<Run*>append(runs, sizeof(Run)))[0] = Run(start, index, run.depth + 64 // bits)
            if not runs.size:
                break
            runs.size -= sizeof(Run)
            run = (<Run*>(runs.data + runs.size))[0]
        for index in range(words.count):
            order[index] = entries[index].word
    return 0


cdef inline uint64_t key_of(
    const Words* words, uint32_t word, uint32_t depth, int bits
) noexcept nogil:
    cdef uint32_t at, start = words.starts[word] + depth, stop = words.starts[word + 1]
    cdef uint64_t key = 0
    for at in range(start, start + 64 // bits):
        key = key << bits | (words.letters[at] + 1 if at < stop else 0)
    return key


cdef int sort_keys(Entry* entries, Entry* spare, uint32_t count, Pace* pace) except -1 nogil:
    """Split on the highest eight bits in which keys differ, and sort each part likewise."""
    cdef uint32_t ends[257]
    cdef uint32_t index, part, start = 0
    cdef uint64_t differing = 0
    if count <= FEW:
        insertion_sort(entries, count)
        return tick(pace, 4 * count)
    for index in range(count):
        differing |= entries[index].key ^ entries[0].key
    if not differing:
        return 0
    cdef int shift = max(highest_bit(differing) - 7, 0)
    memset(ends, 0, sizeof(ends))
    for index in range(count):
        ends[(entries[index].key >> shift & 255) + 1] += 1
    for part in range(256):
        ends[part + 1] += ends[part]
    for index in range(count):
        part = entries[index].key >> shift & 255
        spare[ends[part]] = entries[index]
        ends[part] += 1
        tick(pace, 1)
    memcpy(entries, spare, count * sizeof(Entry))
    for part in range(256):
        if ends[part] - start > 1:
            sort_keys(entries + start, spare, ends[part] - start, pace)
        start = ends[part]
    return 0


cdef inline void insertion_sort(Entry* entries, uint32_t count) noexcept nogil:
    cdef uint32_t index, hole
    cdef Entry entry
    for index in range(1, count):
        entry, hole = entries[index], index
        while hole and entries[hole - 1].key > entry.key:
            entries[hole] = entries[hole - 1]
            hole -= 1
        entries[hole] = entry
