"""Puts plays in order, and turns them into Python's objects."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.words._tiles.anagrams cimport MAX_SIDE
from fastcore.words._tiles.spans cimport Rack, Rules, Span


cdef struct Found:
    const Span* span
    int64_t score
    uint32_t used  # A mask of places on the rack.
    uint8_t word[MAX_SIDE]


cdef bint precedes(const Rules* rules, const Found* one, const Found* other) noexcept nogil
cdef list ranked_plays(const Rules* rules, const Rack* rack, Buffer* found, Arena arena, play_type)
