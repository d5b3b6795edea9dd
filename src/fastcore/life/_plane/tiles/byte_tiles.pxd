"""Tiles under a rule table, which have a byte a cell, row by row.

These functions stand in for the kernels of `tiles.h`, which says what they take and return.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.life._plane.tiles.layout cimport BESIDE, BEYOND, CORNER, OWN
from fastcore.life._quadtree.layers cimport pack_row, unpack_eight, unpack_row
from fastcore.life._tables.lookups cimport LOOKUP_SLACK, Lookups
from fastcore.runtime._native.table cimport word_at


cdef enum:
    SIDE = 32
    TILE_BYTES = SIDE * SIDE
    ROW_WORDS = SIDE // 8
    WIDTH = SIDE + 2  # The side of the square that a step reads.


cdef inline unsigned step_bytes(
    Lookups lookups, const uint8_t** tiles, bint backward, uint8_t* out
) noexcept nogil:
    cdef uint8_t square[WIDTH * WIDTH + LOOKUP_SLACK]
    cdef uint8_t stepped[SIDE * WIDTH + LOOKUP_SLACK]
    gather(tiles, backward, square)
    lookups.step(square + WIDTH + 1, WIDTH, SIDE * WIDTH - 2, stepped)
    return store(stepped, WIDTH, backward, out)


cdef inline void gather(const uint8_t** tiles, bint backward, uint8_t* square) noexcept nogil:
    """A tile, and the two nearest rows and columns of the three others."""
    cdef int own = 2 * backward, other = 0 if backward else SIDE, near = (SIDE - 2) * backward, y
    cdef uint8_t* row
    for y in range(SIDE):
        row = square + (own + y) * WIDTH
        memcpy(row + own, tiles[OWN] + y * SIDE, SIDE)
        memcpy(row + other, tiles[BESIDE] + y * SIDE + near, 2)
    for y in range(2):
        row = square + (other + y) * WIDTH
        memcpy(row + own, tiles[BEYOND] + (near + y) * SIDE, SIDE)
        memcpy(row + other, tiles[CORNER] + (near + y) * SIDE + near, 2)
    memset(square + WIDTH * WIDTH, 0, LOOKUP_SLACK)


cdef inline unsigned store(
    const uint8_t* fresh, int stride, bint backward, uint8_t* out
) noexcept nogil:
    """Copy a tile's rows, and return the readers of what changed."""
    cdef uint64_t changes[ROW_WORDS]
    cdef uint64_t anywhere
    cdef uint16_t at_side
    cdef unsigned readers = 0
    cdef int y, word, border = 0 if backward else SIDE - 2
    for y in range(SIDE):
        anywhere = 0
        for word in range(ROW_WORDS):
            changes[word] = word_at(fresh + y * stride, word) ^ word_at(out + y * SIDE, word)
            anywhere |= changes[word]
        if anywhere:
            memcpy(out + y * SIDE, fresh + y * stride, SIDE)
            at_side = <uint16_t>(changes[0] if backward else changes[ROW_WORDS - 1] >> 48)
            readers |= 1 << OWN | (at_side != 0) << BESIDE
            if border <= y < border + 2:
                readers |= 1 << BEYOND | (at_side != 0) << CORNER
    return readers


cdef inline unsigned confine_bytes(
    const uint8_t* fresh, uint32_t columns, uint32_t rows, bint backward, uint8_t* out
) noexcept nogil:
    cdef uint64_t merged[SIDE * ROW_WORDS]
    cdef uint64_t mask
    cdef int y, word, index
    memcpy(merged, out, TILE_BYTES)
    for word in range(ROW_WORDS):
        mask = unpack_eight(columns >> 8 * word & 0xFF) * 0xFF
        for y in range(SIDE):
            index = y * ROW_WORDS + word
            if rows >> y & 1:
                merged[index] = merged[index] & ~mask | word_at(fresh, index) & mask
    return store(<const uint8_t*>merged, SIDE, backward, out)


cdef inline int count_bytes(const uint8_t* cells) noexcept nogil:
    cdef uint16_t count = 0
    cdef int index
    for index in range(TILE_BYTES):
        count += cells[index] != 0
    return count


cdef inline void put_bytes(const uint16_t* leaf, int layers, uint8_t* corner) noexcept nogil:
    """Fill a quarter of a tile from a tree's leaf."""
    cdef int row
    for row in range(16):
        unpack_row(leaf + row, layers, corner + row * SIDE)


cdef inline void take_bytes(const uint8_t* corner, int layers, uint16_t* leaf) noexcept nogil:
    """The inverse of `put_bytes`."""
    cdef int row
    for row in range(16):
        pack_row(corner + row * SIDE, layers, leaf + row)
