cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from fastcore.raster._maps.cache cimport TileSet
from fastcore.raster._scene.scene cimport Pose
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Buffer


# In pixels from a layer's origin.
cdef struct Bounds:
    double left, top, right, bottom


# A tile that a frame may see.
cdef struct Found:
    uint32_t tile  # At this step of its animation, with its flips.
    uint32_t number  # An object's. For a cell, its row and its column take 16 bits each.


cdef struct Search:
    Bounds window
    Py_ssize_t frame
    const uint32_t* shown  # For each tile, the one that its animation shows.
    Buffer* found  # What is found is appended, in the order of drawing.
    Buffer* scratch
    Budget* budget


# A row of `ObjectLayer.sprites`.
cdef struct ObjectSprite:
    double tile, x, y, width, height, angle


cdef class SpriteLayer:
    cdef TileSet tileset
    cdef tuple arrays
    cdef double x, y, parallax_x, parallax_y
    cdef double[4] tint  # Red, green, blue and alpha, in fractions.
    cdef bint varies  # Whether each frame has its own cells.

    cdef int find(self, const Search* search) except -1 nogil
    cdef Pose pose(self, Found found) noexcept nogil


@cython.final
cdef class CellSprites(SpriteLayer):
    cdef const int32_t* cells
    cdef Py_ssize_t frame_step
    cdef int64_t columns, rows
    cdef bint isometric, staggers_columns, staggers_even
    cdef double step_x, step_y, first_left, first_bottom


@cython.final
cdef class ObjectSprites(SpriteLayer):
    cdef const ObjectSprite* sprites
    cdef const Bounds* tree
    cdef const int64_t* numbers  # The object in each leaf.
    cdef Py_ssize_t leaves
