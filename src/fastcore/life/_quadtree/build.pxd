from libc.stdint cimport int64_t, uint16_t, uint32_t

from fastcore.runtime._native.table cimport Table, intern, row_at


cdef extern from *:
    # Added to a block's coordinates, it keeps them clear of a table's all-zero key.
    const int64_t FAR "(INT64_C(1) << 62)"


cdef enum:
    PLACE_WORDS = 2  # The key of a block in a table.


cdef class Builder:
    cdef int layers
    cdef int64_t left, top
    cdef Table leaves, blocks

    cdef int add(self, int64_t x, int64_t y, const uint16_t* rows) except -1 nogil
    cdef tuple finish(self)


cdef inline void* block_at(Table* table, int64_t column, int64_t row) except NULL nogil:
    """A block's payload, which is added if it is missing."""
    cdef int64_t[2] place = [column + FAR, row + FAR]
    cdef uint32_t number = intern(table, place)
    return row_at(table, number) + 8 * PLACE_WORDS
