"""Estimates of work, which size teams and passes. Its unit is a blitted pixel."""

from fastcore.raster._paint.state cimport Operations
from fastcore.raster._scene.types cimport STRIP_HEIGHT, STRIP_WIDTH, Box, Command, Quad, area
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.threads cimport team_size


cdef enum:
    WORK_PER_NANOSECOND = 4
    LEAST_SHARED = 600_000  # The least work that repays waking a team.
    SHARE = 100_000  # The least that repays one more member, or one more task.
    ENTRY_COST = 256  # The work of a command in a bin, apart from its pixels.
    SCAN_COST = 12  # Each strip scans its region's bin. This is the work for one command.
    STAGING_COST = 2  # The work of converting a pixel, there and back.


cdef inline Py_ssize_t pass_limit() noexcept nogil:
    """The work of about 50 ms on one thread."""
    return 200_000_000 if isa_in_use() else 50_000_000


cdef inline int team_for(object threads, double work) except -1:
    return team_size(threads, work / SHARE if work >= LEAST_SHARED else 0)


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
