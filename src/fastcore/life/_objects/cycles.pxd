cimport cython
from libc.math cimport INFINITY, ceil, floor
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from fastcore.life._objects.cells cimport Box, Cell
from fastcore.life._objects.soup_tiles cimport SoupTiles
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.runtime._native.table cimport Table


cdef enum:
    MAX_PERIOD = 4096
    MAX_CYCLE_CELLS = 1 << 21  # In all the phases of a cycle together.


# What a shape does when it is left alone. Places count from the corner of the box around it.
cdef struct Cycle:
    uint64_t fingerprint[2]
    int32_t period  # 0 if it has not come back.
    int32_t tried  # The generations that it was given to do so.
    Cell shift  # How far it moves in a period.
    # Along each axis, at any generation t its cells lie between low and high, plus t velocities.
    double velocity[2]
    double low[2]
    double high[2]
    size_t first_phase  # Its place in `Cycles.starts`.
    # For the separator: where it lists the cycle's objects, and their count, or 0 before it does.
    size_t first_object
    uint32_t object_count


# A cycle at a place and a time, which fixes its cells in every generation.
cdef struct Instance:
    uint32_t cycle
    int32_t period
    Cell corner  # Of the cycle's first phase, at the generation `since`.
    int64_t since
    # Along each axis, at any generation t its cells lie between low and high, plus t velocities.
    double velocity[2]
    double low[2]
    double high[2]


@cython.final
cdef class Cycles:
    cdef Arena arena
    cdef SoupTiles tiles
    cdef Table table
    cdef Buffer* cells  # Of every phase of every cycle, each in reading order.
    cdef Buffer* starts  # The place of each phase in `cells`, and at last of the end.
    cdef Buffer* listed

    cdef int clear(self) except -1 nogil
    cdef int64_t find(
        self, const Cell* cells, size_t count, int max_period, Cell* corner
    ) except -1 nogil
    cdef int look_for_period(self, Cycle* cycle, size_t count, int max_period) except -1 nogil
    cdef int keep_phases(self, Cycle* cycle) except -1 nogil
    cdef list phases(self, uint32_t number)


cdef inline Cycle* cycle_at(Cycles cycles, uint32_t number) noexcept nogil:
    """This pointer lapses at the next `find`, as does that of `phase_of`."""
    return <Cycle*>cycles.table.rows + number


cdef inline const Cell* phase_of(
    Cycles cycles, const Cycle* cycle, int phase, size_t* count
) noexcept nogil:
    cdef size_t* start = <size_t*>cycles.starts.data + cycle.first_phase + phase
    count[0] = start[1] - start[0]
    return <Cell*>cycles.cells.data + start[0]


cdef inline Instance instance_of(
    Cycles cycles, uint32_t number, Cell corner, int64_t since
) noexcept nogil:
    cdef Cycle* cycle = cycle_at(cycles, number)
    cdef Instance instance
    cdef double origin
    cdef int axis
    instance.cycle, instance.period = number, cycle.period
    instance.corner, instance.since = corner, since
    for axis in range(2):
        instance.velocity[axis] = cycle.velocity[axis]
        origin = (corner.y if axis else corner.x) - since * cycle.velocity[axis]
        instance.low[axis] = origin + cycle.low[axis]
        instance.high[axis] = origin + cycle.high[axis]
    return instance


cdef inline bint moves(const Instance* instance) noexcept nogil:
    return instance.velocity[0] != 0 or instance.velocity[1] != 0


cdef inline const Cell* cells_at(
    Cycles cycles, const Instance* instance, int64_t generation, size_t* count, Cell* shift
) noexcept nogil:
    """Its cells are these, moved by `shift`. The generation may come before `since`."""
    cdef Cycle* cycle = cycle_at(cycles, instance.cycle)
    cdef int64_t age = generation - instance.since
    cdef int phase = (age % instance.period + instance.period) % instance.period
    cdef int64_t periods = (age - phase) // instance.period
    shift.x = instance.corner.x + periods * cycle.shift.x
    shift.y = instance.corner.y + periods * cycle.shift.y
    return phase_of(cycles, cycle, phase, count)


cdef inline Box swept_box(const Instance* instance, int64_t start, int64_t end) noexcept nogil:
    """A box around all its cells from one generation to another."""
    cdef double x = instance.velocity[0], y = instance.velocity[1]
    return Box(
        <int32_t>floor(instance.low[0] + min(start * x, end * x)),
        <int32_t>floor(instance.low[1] + min(start * y, end * y)),
        <int32_t>ceil(instance.high[0] + max(start * x, end * x)),
        <int32_t>ceil(instance.high[1] + max(start * y, end * y)),
    )


cdef inline bint may_meet(const Instance* a, const Instance* b, int64_t generation) noexcept nogil:
    """Whether their boxes come within two cells of each other, at this generation or later."""
    return last_meeting(a, b, generation) >= generation


cdef inline double last_meeting(
    const Instance* a, const Instance* b, int64_t generation
) noexcept nogil:
    """The last time at which they do so, or -1 if there is none."""
    cdef double first = generation, last = INFINITY, speed, enter, leave
    cdef double near = 2.5  # Cells are a whole number apart, so the half absorbs any rounding.
    cdef int axis
    for axis in range(2):
        # Along this axis they are near while a's travel, seen from b, is between these two.
        enter, leave = b.low[axis] - a.high[axis] - near, b.high[axis] - a.low[axis] + near
        speed = a.velocity[axis] - b.velocity[axis]
        if speed:
            enter, leave = enter / speed, leave / speed
            first, last = max(first, min(enter, leave)), min(last, max(enter, leave))
        elif enter > 0 or leave < 0:
            return -1
    return last if first <= last else -1
