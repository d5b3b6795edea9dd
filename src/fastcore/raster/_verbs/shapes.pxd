cimport cython

from fastcore.raster._input.columns cimport Columns, Field
from fastcore.raster._input.source cimport Source
from fastcore.raster._scene.scene cimport Style


cdef class Shapes(Source):
    cdef Columns columns
    cdef Field[4] color
    cdef Style style


@cython.final
cdef class Rects(Shapes):
    cdef Field x, y, width, height, angle, outline
    cdef Field[2] anchor


@cython.final
cdef class Circles(Shapes):
    cdef Field x, y, radius, outline


@cython.final
cdef class Lines(Shapes):
    cdef Field x0, y0, x1, y1, width


cdef class Paths(Shapes):
    cdef Field points  # Each path's first number. The rest follow it, x and y by turns.
    cdef int corners


@cython.final
cdef class Polygons(Paths):
    pass


@cython.final
cdef class Polylines(Paths):
    cdef Field width
