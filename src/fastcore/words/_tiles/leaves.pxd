"""What the tiles left on a rack are worth.

A leave is found by a key, which is the sum of its tiles' keys, as in `anagrams.pxd`.
"""

from libc.stdint cimport uint64_t

from fastcore.words._tiles.anagrams cimport NO_LETTER


cdef struct Leave:
    uint64_t key  # 0 in a free place.
    double value


cdef struct Leaves:
    Leave* table  # A hash table with linear probing, at most half full. NULL if none has a value.
    int shift  # A key's top bits give its place.
    uint64_t empty_key  # Every key starts from this, so that none is 0.
    uint64_t keys[NO_LETTER + 1]  # By tile. A blank has one too.
    double singles[NO_LETTER + 1]  # By tile: its value alone.


cdef inline Leave* find_leave(const Leaves* leaves, uint64_t key) noexcept nogil:
    """The entry with this key, or else the free place for it."""
    cdef uint64_t place = key >> leaves.shift
    while leaves.table[place].key and leaves.table[place].key != key:
        place = (place + 1) & (~0ULL >> leaves.shift)
    return leaves.table + place
