cimport cython
from libc.stdint cimport uint32_t

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._render.renderer cimport Renderer
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport Box
from fastcore.raster._targets.target cimport Target
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.buffer cimport Arena, Buffer


# The commands from `first` up to `last`.
cdef struct Run:
    Py_ssize_t first, last


@cython.final
cdef class Queue:
    cdef object wrapped  # An array or a Surface, or None if the pixels are our own.
    cdef object get_clip  # A Surface's method, or None for any other target.
    cdef object last_clip  # What it gave when a command that awaits the clip was last queued.
    cdef Arena arena
    cdef Target own
    cdef Scene scene
    cdef Buffer* commands
    cdef Buffer* quads
    cdef Buffer* clipped  # Runs of commands that are clipped already, and heed no later clip.
    cdef Py_ssize_t run_count
    cdef list postponed  # Pairs of an empty command's index, and a call to make in its place.
    cdef Py_ssize_t renders  # How many times the queue has been drawn.
    cdef list held  # Keeps the queued sprites and sources alive.
    cdef Renderer renderer

    cdef tuple size(self)
    cdef int add(self, Source source, const View* view) except -1
    cdef int make_room(self, Py_ssize_t commands, Py_ssize_t quads) except -1
    cdef int reserve_clipped(self) except -1
    cdef void mark_clipped(self) noexcept
    cdef int note_clip(self) except -1
    cdef bint awaits_clip(self) noexcept
    cdef int truncate(self, Py_ssize_t count) except -1
    cdef int clear(self, uint32_t pixel) except -1
    cdef int render(self, object threads, bint quadrants) except -1
    cdef object copy_as_array(self, Box part)
    cdef Sprite copy_as_sprite(self)
