cimport cython

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._scene.types cimport Box, Command
from fastcore.runtime._native.buffer cimport Arena


@cython.final
cdef class MapDrawing(Source):
    cdef list merges, held
    cdef list parts  # For each of `merges`, its `VisibleSprites`, or None if it is one command.
    cdef void** sprites  # The same, with NULL for None.
    cdef Arena arena
    cdef Py_ssize_t frames, part_count
    cdef Command* commands  # For each frame, one for each of `merges`. Some have empty bounds.
    cdef const double* numbers  # x, y, time and alpha: each for every frame.
    cdef double[3] tint
    cdef double origin_x, origin_y
    cdef Box clip
    cdef int filter

    cdef int look(self, const View* cameras, Py_ssize_t step, int width, int height) except -1
