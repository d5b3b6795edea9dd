cimport cython
from libc.stdint cimport uint8_t

from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport STRIP_HEIGHT, STRIP_WIDTH
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.buffer cimport Buffer


cdef enum:
    SHARE = 300_000  # The least work that repays waking a thread.
    MAX_REGIONS = 128
    LOOK_COST = 12  # Each strip looks at every command in its bin. This is the work of a look.
    WORK_PER_NANOSECOND = 4  # Work is counted in blitted pixels: see `pixel_cost`.


@cython.final
cdef class Renderer:
    # These are outside any arena, as most bins stay empty and each would cost an allocation.
    cdef Buffer workspaces, staging
    cdef Buffer[<int>MAX_REGIONS] bins
    cdef bint has_drawn

    cdef void free_memory(self) noexcept
    cdef uint8_t* reserve_workspaces(self, int team) except NULL nogil
    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1


cdef Py_ssize_t pass_limit() noexcept nogil


cdef inline Py_ssize_t most_strips(int width, int height) noexcept nogil:
    return (width // STRIP_WIDTH + 1) * (height // STRIP_HEIGHT + 1)
