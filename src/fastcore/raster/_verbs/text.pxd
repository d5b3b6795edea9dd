cimport cython

from fastcore.raster._input.columns cimport Columns, Field
from fastcore.raster._input.source cimport Source
from fastcore.raster._scene.scene cimport Style
from fastcore.raster._text.glyphs cimport GlyphCache, Line
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class Labels(Source):
    cdef Columns columns
    cdef GlyphCache glyphs
    cdef Arena arena
    cdef Line* lines
    cdef Style style
    cdef Field line, x, y
    cdef Field[2] anchor
    cdef Field[4] color
