"""Cuts a slab into regions, and lists in each region's bin the commands that touch it.

Bins earn 1.3x on 500 sprites in a 1080p frame, and 3.9x on a frame of tiles.
"""

from libc.string cimport memcpy

from fastcore.raster._paint.operations cimport operations_table
from fastcore.raster._paint.painter cimport Bin
from fastcore.raster._paint.state cimport Operations
from fastcore.raster._render.work cimport ENTRY_COST, SCAN_COST, most_strips, pass_limit
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport (
    STRIP_HEIGHT,
    Box,
    Command,
    area,
    is_empty,
    overlap,
    round_down,
)
from fastcore.runtime._native.buffer cimport Buffer, append, no_memory, try_reserve
from fastcore.runtime._system.parallel cimport FINISHED, STOPPED, Task, TaskStatus, parallel_for


cdef extern from * nogil:
    bint unlikely(bint condition)  # Cython's own branch hint.


cdef enum:
    MAX_REGIONS = 128
    MAX_SORTERS = 8  # Threads that fill bins. Joining more threads' bins would cost what they save.
    LEAST_SORTED = 3000  # The fewest commands that repay such a thread.


# A slab cut into regions, which are numbered row by row.
cdef struct Partition:
    Box slab
    bint quadrants
    int count, region_width, region_height
    unsigned per_row  # 2^20 / a band's height, rounded up. It divides any row of a slab exactly.


cdef inline Partition divide(Box slab, bint quadrants, int n) noexcept nogil:
    """No region parts the n by n samples of a pixel."""
    cdef int height = slab.bottom - slab.top, band = round_down(STRIP_HEIGHT, n)
    cdef Partition partition
    partition.slab, partition.quadrants, partition.per_row = slab, quadrants, 0xFFFFF // band + 1
    partition.count = 4 if quadrants else (height - 1) // band + 1
    partition.region_width = (slab.right // n + 1) // 2 * n if quadrants else slab.right
    partition.region_height = (height // n + 1) // 2 * n if quadrants else band
    return partition


cdef inline Box region_box(const Partition* partition, int number) noexcept nogil:
    # Quadrants come two to a row, so the low bit of the number is the column.
    cdef int left = (number & partition.quadrants) * partition.region_width
    cdef int top = partition.slab.top + (number >> partition.quadrants) * partition.region_height
    return Box(
        left,
        top,
        min(left + partition.region_width, partition.slab.right),
        min(top + partition.region_height, partition.slab.bottom),
    )


# The regions that a box touches: first, first + step and so on, up to and including last.
cdef struct Reach:
    int first, last, step


cdef inline Reach _reach(const Partition* partition, const Box* box) noexcept nogil:
    cdef unsigned top = box.top - partition.slab.top
    cdef unsigned bottom = box.bottom - 1 - partition.slab.top
    if not partition.quadrants:
        return Reach(top * partition.per_row >> 20, bottom * partition.per_row >> 20, 1)
    cdef int left = box.left >= partition.region_width
    cdef int right = box.right > partition.region_width
    return Reach(
        2 * (<int>top >= partition.region_height) + left,
        2 * (<int>bottom >= partition.region_height) + right,
        2 if left == right else 1,
    )


cdef inline Bin bin_of(const Buffer* buffer, const Scene* scene) noexcept nogil:
    return Bin(<const Command**>buffer.data, buffer.size // sizeof(Command*), scene.quads)


cdef inline bint _enter(Buffer* bin, const Command* command, bint counts) noexcept nogil:
    """Returns False if there is no memory."""
    cdef size_t size = bin.size
    if unlikely(size + sizeof(command) > bin.capacity):
        if not try_reserve(bin, size + sizeof(command), 1):
            return False
    (<const Command**>(bin.data + size))[0] = command
    bin.size = size + counts * sizeof(command)
    return True


cdef inline Py_ssize_t _sort(
    Partition partition, Buffer* bins, const Scene* scene, Py_ssize_t first, Py_ssize_t end,
    Py_ssize_t* total,
) noexcept nogil:
    """Bin commands, up to a pass of work. Returns where it stopped, or -1 if there is no memory."""
    cdef Py_ssize_t strips = most_strips(partition.region_width, partition.region_height)
    cdef Py_ssize_t entry_cost = ENTRY_COST + SCAN_COST * strips
    cdef Py_ssize_t limit = pass_limit(), work = 0, last = first, more
    cdef const Operations* kinds = operations_table()
    cdef const Operations* kind
    cdef const Command* command
    cdef Box box
    cdef Reach reach
    cdef int region
    for region in range(partition.count):
        bins[region].size = 0
    while last < end and work < limit:
        command = &scene.commands[last]
        last += 1
        box = overlap(command, &partition.slab)
        if is_empty(&box):
            work += SCAN_COST
            continue
        kind = &kinds[command.kind]
        work += area(&box) * kind.pixel_cost
        if unlikely(kind.more_work != NULL):
            more = kind.more_work(command, &scene.quads[command.quad], &box)
            if more > limit and last - 1 > first:  # It needs a pass of its own.
                last -= 1
                break
            work += more
        reach = _reach(&partition, &box)
        region = reach.first
        while True:
            if not _enter(&bins[region], command, True):
                return -1
            work += entry_cost
            region += reach.step
            if region >= reach.last:
                break
        # Most commands touch one region or two, in no order, so the last takes no branch.
        if not _enter(&bins[reach.last], command, reach.last != reach.first):
            return -1
        work += entry_cost * (reach.last != reach.first)
    total[0] = work
    return last


cdef inline Py_ssize_t fill_bins(
    const Partition* partition, Buffer* bins, const Scene* scene, Py_ssize_t first, Py_ssize_t* work
) except -1 nogil:
    """Fill the bins for a pass that starts at command `first`. Returns where it ends."""
    cdef Py_ssize_t last = _sort(partition[0], bins, scene, first, scene.count, work)
    return last if last >= 0 else no_memory(<double>(scene.count - first) * sizeof(Command*))


cdef struct Sorting:
    const Partition* partition
    Buffer* bins
    const Scene* scene
    int team
    Py_ssize_t[<int>MAX_SORTERS] work


cdef inline TaskStatus _sort_share(void* job, Task* task) noexcept nogil:
    cdef Sorting* sorting = <Sorting*>job
    cdef Py_ssize_t first = sorting.scene.count * task.index // sorting.team
    cdef Py_ssize_t end = sorting.scene.count * (task.index + 1) // sorting.team
    cdef Py_ssize_t last = _sort(
        sorting.partition[0], sorting.bins + task.index * MAX_REGIONS, sorting.scene, first, end,
        &sorting.work[task.index],
    )
    return FINISHED if last == end else STOPPED


cdef inline bint fill_bins_in_team(
    const Partition* partition, Buffer* bins, const Scene* scene, int team, Py_ssize_t* work
) except -1 nogil:
    """Fill the bins with the whole scene, or return False if that is more than a pass.

    Each thread sorts a run of commands into MAX_REGIONS bins of its own. Those are then joined.
    """
    cdef Sorting sorting
    cdef const Buffer* more
    cdef int sorter, region
    sorting.partition, sorting.bins, sorting.scene, sorting.team = partition, bins, scene, team
    if parallel_for(_sort_share, &sorting, team, team, NULL):
        return False
    work[0] = 0
    for sorter in range(team):
        work[0] += sorting.work[sorter]
    if work[0] >= pass_limit():
        return False
    for region in range(partition.count):
        for sorter in range(1, team):
            more = &bins[sorter * MAX_REGIONS + region]
            if more.size:
                memcpy(append(&bins[region], more.size), more.data, more.size)
    return True
