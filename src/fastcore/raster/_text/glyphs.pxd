cimport cython
from libc.stdint cimport uint64_t

from fastcore.raster._scene.types cimport Box, Glyph, Letter
from fastcore.runtime._native.buffer cimport Arena


# A laid out string. Its pixels count from the top left of its box.
cdef struct Line:
    const Letter* letters
    int count
    Box ink
    double width


# What a character adds after another. Distances are in 64ths of a pixel.
cdef struct Pair:
    uint64_t key
    const Glyph* glyph
    int kerning, advance


@cython.final
cdef class GlyphCache:
    cdef object typeface
    cdef int height
    cdef dict glyphs, kernings
    cdef Arena arena
    cdef Pair* recent

    cdef int lay_out(self, list strings, Line* lines, Arena arena) except -1
