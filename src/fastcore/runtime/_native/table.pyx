"""The parts of the hash table that allocate. `table.pxd` describes it."""

cimport numpy as cnp
from libc.stdlib cimport calloc, free, realloc

from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport no_memory
from fastcore.runtime._native.hints cimport prefetch

import numpy as np

cnp.import_array()


cdef enum:
    MAX_ROWS = 1 << 30
    LOOKAHEAD = 16


cdef size_t slots_for(size_t room) noexcept nogil:
    """A power of two that `room` rows fill to two thirds at most."""
    cdef size_t slots = 16
    while 2 * slots < 3 * room:
        slots *= 2
    return slots


cdef size_t table_bytes(size_t stride, size_t room) noexcept nogil:
    return room * stride + slots_for(room) * sizeof(uint32_t)


cdef size_t larger_room(size_t room) noexcept nogil:
    """Small tables grow fast, to save time, and large ones slowly, to save memory."""
    return 4 * room if room < 4096 else room + room // 4


cdef int open_table(Table* table, int words, size_t payload, size_t room) except -1 nogil:
    """Start a table. Close it even if this fails."""
    memset(table, 0, sizeof(Table))
    table.words = words
    table.stride = 8 * words + payload
    resize(table, max(room, <size_t>2))
    memset(table.rows, 0, table.stride)
    table.count = 1
    return 0


cdef void close_table(Table* table) noexcept nogil:
    free(table.rows)
    free(table.slots)
    memset(table, 0, sizeof(Table))


cdef int resize(Table* table, size_t room) except -1 nogil:
    """Make room for this many rows. After a failure the table can only be closed."""
    cdef char* rows = <char*>realloc(table.rows, room * table.stride) if room <= MAX_ROWS else NULL
    if rows == NULL:
        no_memory(<double>room * table.stride)
    table.rows = rows
    table.room = room
    if slots_for(room) != <size_t>table.mask + 1 or table.slots == NULL:
        reindex(table)
    return 0


cdef int reindex(Table* table) except -1 nogil:
    """Build the index anew from the rows."""
    cdef uint64_t codes[LOOKAHEAD]
    cdef size_t number
    cdef Budget budget = start_budget()
    free(table.slots)
    table.mask = slots_for(table.room) - 1
    table.slots = <uint32_t*>calloc(<size_t>table.mask + 1, sizeof(uint32_t))
    if table.slots == NULL:
        no_memory((table.mask + 1.0) * sizeof(uint32_t))
    # Each slot is fetched some rows before it is written.
    for number in range(1, <size_t>table.count + LOOKAHEAD):
        if number > LOOKAHEAD:
            enter(table, number - LOOKAHEAD, codes[number % LOOKAHEAD])
        if number < table.count:
            codes[number % LOOKAHEAD] = hash_key(row_at(table, number), table.words)
            prefetch(first_slot(table, codes[number % LOOKAHEAD]))
        spend(&budget, 10)
    return 0


cdef object copy_rows(const Table* table, dtype, tuple shape):
    """The rows as an array, each of this shape."""
    cdef cnp.ndarray rows = np.empty((table.count, *shape), dtype)
    memcpy(cnp.PyArray_DATA(rows), table.rows, table.count * table.stride)
    return rows
