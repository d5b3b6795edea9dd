"""Converts a row of a leaf between its layers of bits and 16 bytes."""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy


cdef inline uint16_t pack_eight(uint64_t cells) noexcept nogil:
    """The product moves the low bit of byte n to bit n of the top byte."""
    return (cells & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56


cdef inline uint64_t unpack_eight(uint64_t bits) noexcept nogil:
    """Byte n keeps bit n of its copy of the eight, and the sum carries that to its top bit."""
    cdef uint64_t own = bits * 0x0101010101010101ULL & 0x8040201008040201ULL
    return (own + 0x7F7F7F7F7F7F7F7FULL) >> 7 & 0x0101010101010101ULL


cdef inline void pack_row(const void* cells, int layers, uint16_t* row) noexcept nogil:
    """`row` is in a leaf's first layer, and the same row of each other layer lies 16 further."""
    cdef uint64_t halves[2]
    cdef int layer
    memcpy(halves, cells, 16)
    for layer in range(layers):
        row[16 * layer] = pack_eight(halves[0] >> layer) | pack_eight(halves[1] >> layer) << 8


cdef inline void unpack_row(const uint16_t* row, int layers, uint8_t* cells) noexcept nogil:
    cdef uint64_t[2] halves = [0, 0]
    cdef int layer
    for layer in range(layers):
        halves[0] |= unpack_eight(row[16 * layer] & 0xFF) << layer
        halves[1] |= unpack_eight(row[16 * layer] >> 8) << layer
    memcpy(cells, halves, 16)


cdef inline int state_at(const uint16_t* leaf, int layers, int column, int row) noexcept nogil:
    cdef int layer, state = 0
    for layer in range(layers):
        state |= (leaf[16 * layer + row] >> column & 1) << layer
    return state
