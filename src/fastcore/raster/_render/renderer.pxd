cimport cython

from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.buffer cimport Buffer


@cython.final
cdef class Renderer:
    # These are outside any arena, as most bins stay empty and each would cost an allocation.
    cdef Buffer workspaces, staging, parcel_bins
    cdef Buffer bins  # Buffers: MAX_REGIONS for each thread that has filled bins.
    cdef int samples  # Along a pixel's side. Commands, slabs and regions count samples.
    cdef bint has_drawn
    cdef int team  # How many threads the last render had.

    cdef void free_memory(self) noexcept
    cdef int reserve_workspaces(self, int team) except -1 nogil
    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1


cdef int check_samples(int width, int height, int samples) except -1
