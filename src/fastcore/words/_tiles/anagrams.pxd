"""A tile game's words, found by their letters in any order.

A letter is a number below 63, and has a random *key*. The key of some letters is the sum of theirs,
so anagrams share one, and the key of a word is that of its rack tiles plus that of its board tiles.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastcore.runtime._native.buffer cimport Arena


cdef enum:
    MAX_SIDE = 32
    MAX_RACK = 16
    NO_LETTER = 63  # An empty square, or a blank on the rack.
    BLANK = 64  # Added to a letter on the board that a blank stands for.


cdef struct Table:
    # The words of one length, sorted into buckets by the top bits of their keys.
    size_t count
    size_t stride  # In limbs. An entry is a key and then the letters, one to a byte.
    int shift
    uint64_t* entries
    uint32_t* starts  # By bucket: its first entry.
    uint32_t* blooms  # By bucket: a Bloom filter of its keys.


@cython.final
cdef class Anagrams:
    cdef Arena arena
    cdef uint64_t keys[NO_LETTER + 1]  # That of NO_LETTER is 0.
    cdef Table tables[MAX_SIDE + 1]
    cdef uint64_t partners[2 * NO_LETTER]  # By letter: those that make a word before it, and after.


cdef inline uint32_t bloom_bits(uint64_t key) noexcept nogil:
    """Two bits of 32, by which a bucket turns away most keys that it lacks."""
    return 1U << (key >> 16 & 31) | 1U << (key >> 24 & 31)


cdef inline bint may_hold(const Table* table, uint64_t key) noexcept nogil:
    return bloom_bits(key) & ~table.blooms[key >> table.shift] == 0


cdef inline const uint64_t* bucket_start(const Table* table, size_t bucket) noexcept nogil:
    return table.entries + table.starts[bucket] * table.stride


cdef inline const uint8_t* letters_of(const uint64_t* entry) noexcept nogil:
    return <const uint8_t*>(entry + 1)
