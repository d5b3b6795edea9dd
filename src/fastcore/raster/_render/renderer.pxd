cimport cython
from libc.stdint cimport uint8_t

from fastcore.raster._scene.memory cimport Block
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._targets.target cimport Target


cdef enum:
    SHARE = 300_000  # The least work that repays waking a thread.
    MAX_REGIONS = 128


@cython.final
cdef class Renderer:
    cdef Block workspaces, staging
    cdef Block[<int>MAX_REGIONS] queues
    cdef bint has_drawn

    cdef void free_memory(self) noexcept
    cdef uint8_t* reserve_workspaces(self, int team) except NULL nogil
    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1


cdef Py_ssize_t pass_budget() noexcept nogil
