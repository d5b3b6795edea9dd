cimport cython

from fastcore.raster._input.arguments cimport FIELDS
from fastcore.raster._input.columns cimport Columns, Field
from fastcore.raster._input.source cimport Source
from fastcore.raster._scene.scene cimport Style
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class Sprites(Source):
    cdef tuple sprites
    cdef Columns columns
    cdef Style style
    cdef Arena arena
    cdef const Image** images
    cdef Py_ssize_t image_count
    cdef Field[<int>FIELDS] fields
    cdef Field[2] anchors
