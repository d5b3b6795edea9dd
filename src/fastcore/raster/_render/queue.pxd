from libc.stdint cimport uint32_t

from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._render.renderer cimport Renderer
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport Box
from fastcore.raster._targets.target cimport Target
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.runtime._native.guard cimport Guard


# The commands from `first` up to `last`.
cdef struct Run:
    Py_ssize_t first, last


cdef class Queue:
    cdef object wrapped  # An array or a Surface, or None if the pixels are our own.
    cdef Arena arena
    cdef Target own
    cdef Scene scene
    cdef Buffer* commands
    cdef Buffer* quads
    cdef Buffer* pinned  # Runs of commands that a Surface's later clip does not limit.
    cdef Py_ssize_t run_count
    cdef Py_ssize_t renders  # How many times the queue has been drawn.
    cdef list held  # Keeps the queued sprites and sources alive.
    cdef Renderer renderer
    cdef View view
    cdef Guard guard

    cdef tuple _size(self)
    cdef int _queue(self, Source source) except -1
    # The caller of the rest holds the guard.
    cdef const View* _view(self) except NULL
    cdef int _reserve(self, Py_ssize_t commands, Py_ssize_t quads) except -1
    cdef int _reserve_pinned(self) except -1
    cdef void _pin_last(self) noexcept
    cdef void _truncate(self, Py_ssize_t count) noexcept
    cdef int _hold(self, tuple sprites, Py_ssize_t first, Py_ssize_t last) except -1
    cdef int _clear(self, uint32_t pixel) except -1
    cdef int _draw_queue(self, object threads, bint quadrants) except -1
    cdef object _copy_as_array(self, Box part)
    cdef Sprite _copy_as_sprite(self)
