cimport cython

from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._maps.sorting cimport Keyed
from fastcore.raster._scene.scene cimport Pose, Scene, Style
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.buffer cimport Arena, Buffer


@cython.final
cdef class SortedSprites(Source):
    cdef list held
    cdef Arena arena
    cdef Py_ssize_t frames
    cdef Scene made  # The commands of all frames, as they came.
    cdef Buffer* commands
    cdef Buffer* quads
    cdef Buffer* places  # A `Place` for each command.
    cdef const Keyed* order  # The commands' numbers, by frame and then from the top down.
    cdef Py_ssize_t* starts  # Where each frame's begin in `order`, and where the last ends.

    cdef int add(self, Source source, Views views) except -1
    cdef int add_one(self, Sprite sprite, const Pose* pose, const Style* style) except -1
    cdef int sort(self) except -1


cdef int refuse_unsorted() except -1
