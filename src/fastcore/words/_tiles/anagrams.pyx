"""Builds the tables that `anagrams.pxd` describes."""

import random

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.bits cimport highest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena, Buffer, append_zeros
from fastcore.words._trie.strings cimport Text, letter_at, view

SIDE_LIMIT, RACK_LIMIT, LETTER_LIMIT, BLANK_OFFSET = MAX_SIDE, MAX_RACK, NO_LETTER, BLANK


@cython.final
cdef class Anagrams:
    """Each word is a str whose code points are letters. Those that hold NO_LETTER are left out."""

    def __cinit__(self, words, Py_ssize_t longest):
        cdef Arena scratch = Arena()
        cdef Buffer* unsorted[MAX_SIDE + 1]
        cdef Budget budget = start_budget()
        cdef Py_ssize_t length, index
        cdef uint64_t* entry
        cdef Text text
        self.arena = Arena()
        draw = random.Random(0).getrandbits
        for index in range(NO_LETTER):
            self.keys[index] = draw(64)
        for length in range(MAX_SIDE + 1):
            unsorted[length] = scratch.buffer()
            self.tables[length].stride = 1 + (length + 7) // 8
        for word in words:
            text = view(<str?>word)
            spend(&budget, 300 + 20 * text.length)
            if 2 <= text.length <= longest and <Py_UCS4>NO_LETTER not in <str>word:
                self.tables[text.length].count += 1
                entry = <uint64_t*>append_zeros(
                    unsorted[text.length], 8 * self.tables[text.length].stride
                )
                for index in range(text.length):
                    (<uint8_t*>(entry + 1))[index] = letter_at(text, index)
                    entry[0] += self.keys[letter_at(text, index)]
                if text.length == 2:
                    self.partners[2 * letter_at(text, 1)] |= 1ULL << letter_at(text, 0)
                    self.partners[2 * letter_at(text, 0) + 1] |= 1ULL << letter_at(text, 1)
        for length in range(MAX_SIDE + 1):
            fill_table(&self.tables[length], <uint64_t*>unsorted[length].data, self.arena, &budget)


cdef int fill_table(Table* table, const uint64_t* unsorted, Arena arena, Budget* budget) except -1:
    """A counting sort, into buckets of one or two words on average."""
    cdef int bits = highest_bit(table.count | 256)
    cdef size_t index, bucket, buckets = <size_t>1 << bits
    cdef const uint64_t* entry
    table.shift = 64 - bits
    table.entries = <uint64_t*>arena.unset(table.count * table.stride + 1, sizeof(uint64_t))
    table.starts = <uint32_t*>arena.zeros(buckets + 1, sizeof(uint32_t))
    table.blooms = <uint32_t*>arena.zeros(buckets, sizeof(uint32_t))
    with nogil:
        for index in range(table.count):
            entry = unsorted + index * table.stride
            table.starts[entry[0] >> table.shift] += 1
            table.blooms[entry[0] >> table.shift] |= bloom_bits(entry[0])
            spend(budget, 20)
        for bucket in range(buckets):
            table.starts[bucket + 1] += table.starts[bucket]
        for index in range(table.count):
            entry = unsorted + index * table.stride
            bucket = entry[0] >> table.shift
            table.starts[bucket] -= 1
            memcpy(<uint64_t*>bucket_start(table, bucket), entry, 8 * table.stride)
            spend(budget, 40)
    return 0
