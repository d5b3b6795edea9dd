"""Keeps a font's glyphs, and sets them in lines as Pillow's basic layout does."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fastcore.raster._scene.types cimport GLYPH_PADDING, Box, Glyph, Letter, enclosing
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena

import numpy as np

from fastcore.runtime.checks import brief


cdef enum:
    MAX_CHARACTERS = 65535  # Every strip visits them all, so this bounds the wait for Ctrl-C.
    RECENT = 2048  # The pairs that are found with no dictionary.
    MAX_KERNINGS = 100_000
    LINE_START = 0x110000  # In place of the character before the first.
    CHARACTER_NANOSECONDS = 20


@cython.final
@cython.internal
cdef class StoredGlyph:
    cdef Glyph glyph
    cdef int advance
    cdef bytes rows

    def __cinit__(self, typeface, str character):
        coverage, self.glyph.left, self.glyph.top = typeface.glyph(character)
        self.glyph.height, self.glyph.width = coverage.shape
        self.rows = np.pad(coverage, ((0, 0), (0, GLYPH_PADDING))).tobytes()
        self.glyph.bytes, self.advance = <const uint8_t*>self.rows, typeface.length(character)


@cython.final
cdef class GlyphCache:
    """A typeface's glyphs and kerning, each fetched once. Threads may share it."""

    def __cinit__(self, typeface):
        self.typeface, self.height = typeface, typeface.height
        self.glyphs, self.kernings, self.arena = {}, {}, Arena()
        self.recent = <Pair*>self.arena.zeros(RECENT, sizeof(Pair))

    cdef int lay_out(self, list strings, Line* lines, Arena arena) except -1:
        """Fill in a line for each string. They point into the arena, and into this cache."""
        cdef Budget budget = start_budget()
        cdef Py_ssize_t i, total = 0
        for string in strings:
            if not isinstance(string, str):
                raise TypeError(f"text must be a string or an array of them, not {brief(string)}")
            if PyUnicode_GET_LENGTH(string) > MAX_CHARACTERS:
                raise ValueError(
                    f"a text must have at most {<int>MAX_CHARACTERS:,} characters, "
                    f"not {len(string):,}"
                )
            total += PyUnicode_GET_LENGTH(string)
        cdef Letter* letters = <Letter*>arena.unset(total, sizeof(Letter))
        with cython.critical_section(self):
            for i in range(len(strings)):
                _set_line(self, strings[i], letters, &lines[i])
                letters += lines[i].count
                spend(&budget, (lines[i].count + 1) * CHARACTER_NANOSECONDS)
        return 0


cdef int _set_line(GlyphCache cache, string, Letter* letters, Line* line) except -1:
    cdef const void* data = PyUnicode_DATA(string)
    cdef int kind = PyUnicode_KIND(string), count = 0, x
    cdef uint32_t before = LINE_START, character
    cdef Box ink = Box(INT_MAX, INT_MAX, -INT_MAX, -INT_MAX)
    cdef const Glyph* glyph
    cdef int64_t pen = 0
    cdef Py_ssize_t i
    cdef Pair* pair
    for i in range(PyUnicode_GET_LENGTH(string)):
        character = PyUnicode_READ(kind, <void*>data, i)
        pair = &cache.recent[(67 * before + character) % RECENT]
        if pair.key != _key(before, character):
            if character == ord("\n"):
                raise ValueError(
                    f"text must be one line, not {brief(string)}; pass its lines as a list, "
                    "with a y for each"
                )
            _fetch_pair(cache, before, character, pair)
        glyph, pen, before = pair.glyph, pen + pair.kerning, character
        if glyph.width:
            x = <int>((pen + 32) >> 6) + glyph.left
            letters[count] = Letter(glyph, x, x < ink.right)
            ink = enclosing(ink, Box(x, glyph.top, x + glyph.width, glyph.top + glyph.height))
            count += 1
        pen += pair.advance
    line.letters, line.count, line.ink, line.width = letters, count, ink, pen / 64.0
    return 0


cdef inline uint64_t _key(uint32_t before, uint32_t character) noexcept:
    """It is never 0, which marks an unused entry."""
    return <uint64_t>(before + 1) << 32 | character


cdef int _fetch_pair(GlyphCache cache, uint32_t before, uint32_t character, Pair* pair) except -1:
    """Other threads may run during a call of Python, so the entry is written after the last."""
    cdef StoredGlyph stored = _stored(cache, character)
    key = _key(before, character)
    kerning = 0 if before == LINE_START else cache.kernings.get(key)
    if kerning is None:
        kerning = cache.typeface.length(chr(before) + chr(character))
        kerning -= _stored(cache, before).advance + stored.advance
        if len(cache.kernings) >= MAX_KERNINGS:
            cache.kernings.clear()
        cache.kernings[key] = kerning
    cdef int shift = kerning
    pair[0] = Pair(_key(before, character), &stored.glyph, shift, stored.advance)
    return 0


cdef StoredGlyph _stored(GlyphCache cache, uint32_t character):
    """A glyph is never replaced or dropped, since queued commands point to it."""
    stored = cache.glyphs.get(character)
    if stored is None:
        stored = cache.glyphs.setdefault(character, StoredGlyph(cache.typeface, chr(character)))
    return stored
