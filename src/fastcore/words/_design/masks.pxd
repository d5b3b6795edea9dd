"""A pattern of blocks as a mask of open cells for each row, and what depends on its shape alone."""

from libc.stdint cimport uint64_t

from fastcore.runtime._native.bits cimport lowest_bit, popcount64


cdef enum:
    SIDE = 32
    SHORTEST = 3  # `block_short_runs` has this built in.
    CLUMP = 7  # So many blocks, joined side to side.


# Bit c of a row is column c. Two closed rows lie above and below, so no loop tests for an edge.
cdef struct Pattern:
    uint64_t padded[SIDE + 4]


cdef inline uint64_t* rows_of(Pattern* pattern) noexcept nogil:
    return &pattern.padded[2]


cdef inline void block_short_runs(Pattern* pattern, int height) noexcept nogil:
    """Keep only the cells that lie in three open ones in a line, both across and down."""
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t middles, across, down, lost = 1
    cdef int row
    while lost:
        lost = 0
        for row in range(height):
            middles = rows[row] << 1 & rows[row] & rows[row] >> 1
            across = middles << 1 | middles | middles >> 1
            down = rows[row - 1] & (rows[row - 2] | rows[row + 1]) | rows[row + 1] & rows[row + 2]
            lost |= rows[row] & ~(across & down)
            rows[row] &= across & down


cdef inline int remove_part(Pattern* pattern, int top) noexcept nogil:
    """Clear all that is joined to the first cell of `top`, the first row with any, and count it."""
    cdef Pattern part = pattern[0]
    cdef uint64_t* rows = rows_of(pattern)
    cdef uint64_t* wet = rows_of(&part)
    cdef uint64_t spread, gained = 1
    cdef int row, bottom = top, size = 0
    wet[top], wet[top + 1] = <uint64_t>1 << lowest_bit(rows[top]), 0
    while gained:
        gained, row = 0, top
        while row <= bottom:
            spread = rows[row] & (wet[row] | wet[row - 1] | wet[row + 1])
            # Adding carries each wet cell along its run of set bits, towards the higher columns.
            spread |= rows[row] & (spread >> 1 | (rows[row] + spread) ^ rows[row])
            gained |= spread & ~wet[row]
            wet[row] = spread
            if row == bottom and spread & rows[row + 1]:
                bottom += 1
                wet[bottom + 1] = 0
            row += 1
    for row in range(top, bottom + 1):
        size += popcount64(wet[row])
        rows[row] &= ~wet[row]
    return size


cdef inline bint is_connected(Pattern* pattern, int height) noexcept nogil:
    cdef Pattern rest = pattern[0]
    cdef int row, parts = 0
    for row in range(height):
        while rows_of(&rest)[row]:
            remove_part(&rest, row)
            parts += 1
    return parts == 1


cdef inline int count_clumped(Pattern* pattern, int width, int height) noexcept nogil:
    """The blocks by which the clumps are too large."""
    cdef Pattern blocks = pattern[0]
    cdef uint64_t* rows = rows_of(&blocks)
    cdef int row, excess = 0
    for row in range(height):
        rows[row] ^= (<uint64_t>1 << width) - 1
    for row in range(height):
        while rows[row]:
            excess += max(remove_part(&blocks, row) - (CLUMP - 1), 0)
    return excess


cdef inline int count_cheaters(Pattern* pattern, int width, int height) noexcept nogil:
    """Takes away the open cells, and the blocks that lie between two of them across or down."""
    cdef uint64_t* rows = rows_of(pattern)
    cdef int row, cheaters = width * height
    for row in range(height):
        cheaters -= popcount64(
            rows[row] | rows[row] << 1 & rows[row] >> 1 | rows[row - 1] & rows[row + 1]
        )
    return cheaters
