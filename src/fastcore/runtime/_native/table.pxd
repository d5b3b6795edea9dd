"""A hash table that numbers its keys in order of arrival.

Rows lie in one array. Each is a key of 64-bit words and then a payload, which starts zeroed. Row 0
is always there, and has the all-zero key. The index is open-addressed: a slot holds a row's number
in the bits under `mask`, and more of the key's hash in the others, so that a probe seldom reads
a wrong row.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset


cdef struct Table:
    char* rows
    uint32_t* slots
    uint32_t count
    uint32_t room
    uint32_t mask
    int words
    size_t stride


cdef int open_table(Table* table, int words, size_t payload, size_t room) except -1 nogil
cdef void close_table(Table* table) noexcept nogil
cdef size_t table_bytes(size_t stride, size_t room) noexcept nogil
cdef size_t larger_room(size_t room) noexcept nogil
cdef int resize(Table* table, size_t room) except -1 nogil
cdef int reindex(Table* table) except -1 nogil
cdef object copy_rows(const Table* table, dtype, tuple shape)


cdef inline char* row_at(const Table* table, size_t number) noexcept nogil:
    return table.rows + number * table.stride


cdef inline void drop_index(Table* table) noexcept nogil:
    """Free the index. The table is of no use until `resize` or `reindex` builds another."""
    free(table.slots)
    table.slots = NULL


cdef inline uint64_t word_at(const void* key, int index) noexcept nogil:
    cdef uint64_t word = 0
    memcpy(&word, <const char*>key + 8 * index, 8)
    return word


cdef inline uint64_t hash_key(const void* key, int words) noexcept nogil:
    """A product carries each bit upwards, and folding the halves carries it back down."""
    cdef uint64_t code = 0
    cdef int index
    for index in range(words):
        code = (code ^ word_at(key, index)) * 0x9E3779B97F4A7C15ULL
        code ^= code >> 32
    return code * 0xBF58476D1CE4E5B9ULL


cdef inline bint is_blank(const void* key, int words) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int index
    for index in range(words):
        bits |= word_at(key, index)
    return bits == 0


cdef inline uint32_t* first_slot(const Table* table, uint64_t code) noexcept nogil:
    return table.slots + ((code >> 32) & table.mask)


cdef inline uint32_t find(
    const Table* table, const void* key, int words, uint64_t code
) noexcept nogil:
    """The number of the row with this key, or 0."""
    cdef uint32_t mask = table.mask, place = (code >> 32) & mask, number
    cdef uint32_t tag = <uint32_t>code & ~mask
    cdef uint64_t difference
    cdef int index
    while table.slots[place]:
        number = table.slots[place] ^ tag
        if number <= mask:
            difference = 0
            for index in range(words):
                difference |= word_at(row_at(table, number), index) ^ word_at(key, index)
            if not difference:
                return number
        place = (place + 1) & mask
    return 0


cdef inline void enter(Table* table, uint32_t number, uint64_t code) noexcept nogil:
    cdef uint32_t place = (code >> 32) & table.mask
    while table.slots[place]:
        place = (place + 1) & table.mask
    table.slots[place] = (<uint32_t>code & ~table.mask) | number


cdef inline uint32_t append(Table* table, const void* key, int words, uint64_t code) noexcept nogil:
    """Add a new key, for which there is room. The caller fills the payload."""
    cdef uint32_t number = table.count
    table.count += 1
    memcpy(row_at(table, number), key, 8 * words)
    enter(table, number, code)
    return number


cdef inline int64_t intern(Table* table, const void* key) except -1 nogil:
    """The number of the row with this key, which is added if it is new. Rows may move."""
    cdef int words = table.words
    if is_blank(key, words):
        return 0
    cdef uint64_t code = hash_key(key, words)
    cdef uint32_t number = find(table, key, words, code)
    if not number:
        if table.count == table.room:
            resize(table, larger_room(table.room))
        number = append(table, key, words, code)
        memset(row_at(table, number) + 8 * words, 0, table.stride - 8 * words)
    return number
