cimport cython
from libc.stdint cimport uint8_t, uint32_t

from fastcore.raster._input.source cimport Source, Views
from fastcore.raster._input.view cimport View
from fastcore.raster._render.renderer cimport Renderer
from fastcore.raster._scene.types cimport Image
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.buffer cimport Arena, Buffer


# A queued call. Its pointers are borrowed from `held`.
cdef struct Call:
    void* source
    const View* views
    Py_ssize_t view_step


@cython.final
cdef class FrameRenderer:
    cdef Py_ssize_t frames
    cdef list held
    cdef Arena arena
    cdef Buffer* call_buffer
    cdef Call* calls
    cdef Py_ssize_t call_count
    cdef Py_ssize_t room  # The most commands that the calls add to a frame.
    cdef Buffer* scenes  # For each thread: a frame's commands, its quads and its bin.
    cdef uint8_t* states  # For each frame, how far this render has got with it.
    cdef Py_ssize_t runs  # How many of the tasks have several frames.
    cdef Target first_frame
    cdef Py_ssize_t frame_step
    cdef Renderer renderer

    cdef int start(self, Source background, Views views) except -1
    cdef int add(self, Source source, Views views) except -1
    cdef int render(self, object frames, object threads) except -1


@cython.final
cdef class Background(Source):
    cdef Arena arena
    cdef tuple sprites
    cdef uint32_t* colors
    cdef Image* images  # Either this or `colors` is NULL.
    cdef bint shared  # Whether one entry serves every frame.
