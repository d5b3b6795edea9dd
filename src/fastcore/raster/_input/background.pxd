cimport cython
from libc.stdint cimport uint32_t

from fastcore.raster._input.source cimport Source
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class Background(Source):
    cdef Arena arena
    cdef tuple sprites
    cdef uint32_t* colors
    cdef Image* images  # Either this or `colors` is NULL.
    cdef bint shared  # Whether one entry serves every frame.
