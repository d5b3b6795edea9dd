cimport cython

from fastcore.raster._paint.state cimport Operations
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport STRIP_HEIGHT, STRIP_WIDTH, Box, Command, Quad, area
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.buffer cimport Buffer


cdef enum:
    SHARE = 300_000  # The least work that repays waking a thread.
    MAX_REGIONS = 128
    SCAN_COST = 12  # Each strip scans its region's bin. This is the work for one command.
    WORK_PER_NANOSECOND = 4  # Work is counted in blitted pixels: see `pixel_cost`.


@cython.final
cdef class Renderer:
    # These are outside any arena, as most bins stay empty and each would cost an allocation.
    cdef Buffer workspaces, staging
    cdef Buffer[<int>MAX_REGIONS] bins
    cdef bint has_drawn

    cdef void free_memory(self) noexcept
    cdef int reserve_workspaces(self, int team) except -1 nogil
    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1


cdef Py_ssize_t pass_limit() noexcept nogil


cdef inline Py_ssize_t most_strips(int width, int height) noexcept nogil:
    return (width // STRIP_WIDTH + 1) * (height // STRIP_HEIGHT + 1)


cdef inline Py_ssize_t command_work(
    const Operations* kinds, const Command* command, const Quad* quads, Box box
) noexcept nogil:
    """The work of painting a box, which must lie within the command's bounds."""
    cdef const Operations* kind = &kinds[command.kind]
    if kind.more_work == NULL:
        return area(&box) * kind.pixel_cost
    return area(&box) * kind.pixel_cost + kind.more_work(command, &quads[command.quad], &box)
