"""What the tiles left on a rack are worth. A leave is found by a key, as in `anagrams.pxd`."""

from libc.stdint cimport uint64_t

from fastcore.words._tiles.anagrams cimport NO_LETTER


cdef struct Leave:
    uint64_t key  # 0 in a free place.
    double value


cdef struct Leaves:
    Leave* table  # A hash table with linear probing, at most half full. NULL if none has a value.
    int shift  # A key's top bits give its place.
    double singles[NO_LETTER + 1]  # By tile: its value alone.


cdef inline uint64_t leave_key(uint64_t letters, int blanks) noexcept nogil:
    """From the key of its letters. A blank adds an odd constant, and one more keeps keys from 0."""
    return letters + (blanks + 1) * 0x9E3779B97F4A7C15ULL


cdef inline Leave* find_leave(const Leaves* leaves, uint64_t key) noexcept nogil:
    """The entry with this key, or else the free place for it."""
    cdef uint64_t place = key >> leaves.shift
    while leaves.table[place].key and leaves.table[place].key != key:
        place = (place + 1) & (~0ULL >> leaves.shift)
    return leaves.table + place
