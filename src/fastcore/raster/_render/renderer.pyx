"""Sorts a scene's commands into one bin a region, and spreads the regions over threads.

A very large frame is cut into slabs of rows, a very long scene is drawn in passes, and a very heavy
command in parts. That bounds the memory of the bins, and the work of a task between two Ctrl-Cs.
Bins earn 1.3x on 500 sprites in a 1080p frame, and 3.9x on a frame of tiles.
"""

cimport cython
from libc.stdint cimport uint8_t

from fastcore.raster._paint.operations cimport operations_table
from fastcore.raster._paint.state cimport Operations
from fastcore.raster._paint.painter cimport Bin, paint_region, workspace_size
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport (
    GROUP,
    STRIP_HEIGHT,
    Box,
    Command,
    area,
    is_empty,
    overlap,
)
from fastcore.raster._targets.target cimport Target, stage, unstage
from fastcore.runtime._native.budget cimport Budget, start_budget
from fastcore.runtime._native.buffer cimport Buffer, discard, reserve
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size


cdef extern from * nogil:
    bint unlikely(bint condition)  # Cython's own branch hint.


cdef enum:
    SLAB_PIXELS = 8_400_000  # A 4K frame is one slab.
    ENTRY_COST = 256  # The work of a command in a bin, apart from its pixels.


# A slab cut into regions, which are numbered row by row, with their bins for one pass.
cdef struct Partition:
    Box slab
    bint quadrants
    int count, region_width, region_height
    Bin[<int>MAX_REGIONS] bins
    Py_ssize_t work  # Of what is painted next.
    Target target
    uint8_t* workspaces
    int team


cdef Py_ssize_t pass_limit() noexcept nogil:
    """The work of about 50 ms on one thread."""
    return 200_000_000 if isa_in_use() else 50_000_000


@cython.final
cdef class Renderer:
    """Keeps its working memory from frame to frame."""

    def __dealloc__(self):
        self.free_memory()

    cdef void free_memory(self) noexcept:
        discard(&self.workspaces)
        discard(&self.staging)
        for region in range(MAX_REGIONS):
            discard(&self.bins[region])

    cdef int reserve_workspaces(self, int team) except -1 nogil:
        reserve(&self.workspaces, team, workspace_size())
        return 0

    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1:
        """Draw the scene. After an exception, `has_drawn` tells whether the target changed."""
        cdef Budget budget = start_budget()
        cdef int bands = min(SLAB_PIXELS // target.width // STRIP_HEIGHT, MAX_REGIONS)
        cdef int top = 0, bottom
        self.has_drawn = False
        while top < target.height:
            bottom = min(top + bands * STRIP_HEIGHT, target.height)
            _render_slab(
                self, scene, target, Box(0, top, target.width, bottom), quadrants, threads, &budget
            )
            top = bottom
        return 0


cdef int _render_slab(
    Renderer renderer,
    const Scene* scene,
    const Target* target,
    Box slab,
    bint quadrants,
    object threads,
    Budget* budget,
) except -1:
    cdef Partition partition
    cdef const Command* command
    cdef Py_ssize_t first = 0, last, pitch = 4 * (target.width + GROUP)
    cdef uint8_t* staging = NULL
    _divide(&partition, slab, quadrants)
    with nogil:
        last = _fill_bins(&partition, renderer.bins, scene, first)
    partition.team = min(team_size(threads, <double>partition.work / SHARE), partition.count)
    with nogil:
        renderer.reserve_workspaces(partition.team)
        partition.target, partition.workspaces = target[0], <uint8_t*>renderer.workspaces.data
        if last < scene.count and not target.direct:
            # Staged once for all the passes, so that their number cannot show in the result.
            staging = <uint8_t*>reserve(&renderer.staging, slab.bottom - slab.top, pitch)
            stage(target, &slab, staging, pitch)
            partition.target.direct, partition.target.pitch = True, pitch
            partition.target.pixels = staging - slab.top * pitch
        while first < last:
            renderer.has_drawn = True
            command = &scene.commands[first]
            if last == first + 1 and operations_table()[command.kind].more_work != NULL:
                _paint_in_parts(&partition, scene, command, _shown(command, slab, target), budget)
                partition.target.clip = target.clip
            else:
                parallel_for(_paint_region, &partition, partition.count, partition.team, budget)
            first, last = last, _fill_bins(&partition, renderer.bins, scene, last)
        if staging:
            unstage(target, &slab, staging, pitch)
    return 0


cdef inline Box _shown(const Command* command, Box slab, const Target* target) noexcept nogil:
    cdef Box box = overlap(command, &target.clip)
    return Box(box.left, max(box.top, slab.top), box.right, min(box.bottom, slab.bottom))


cdef void _divide(Partition* partition, Box slab, bint quadrants) noexcept nogil:
    cdef int height = slab.bottom - slab.top
    partition.slab, partition.quadrants = slab, quadrants
    if quadrants:
        partition.region_width, partition.region_height = (slab.right + 1) // 2, (height + 1) // 2
        partition.count = 4
    else:
        partition.region_width, partition.region_height = slab.right, STRIP_HEIGHT
        partition.count = (height + STRIP_HEIGHT - 1) // STRIP_HEIGHT


cdef inline Box _region(const Partition* partition, int number) noexcept nogil:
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
        return Reach(top // STRIP_HEIGHT, bottom // STRIP_HEIGHT, 1)
    cdef int left = box.left >= partition.region_width
    cdef int right = box.right > partition.region_width
    return Reach(
        2 * (<int>top >= partition.region_height) + left,
        2 * (<int>bottom >= partition.region_height) + right,
        2 if left == right else 1,
    )


cdef Py_ssize_t _fill_bins(
    Partition* partition, Buffer* buffers, const Scene* scene, Py_ssize_t first
) except -1 nogil:
    """Fill the bins for a pass that starts at command `first`. Returns where it ends."""
    cdef Py_ssize_t strips = most_strips(partition.region_width, partition.region_height)
    cdef Py_ssize_t entry_cost = ENTRY_COST + SCAN_COST * strips
    cdef Py_ssize_t limit = pass_limit(), work = 0, last = first, end = scene.count, count, more
    cdef const Operations* kinds = operations_table()
    cdef const Operations* kind
    cdef const Command* command
    cdef Box box, slab = partition.slab
    cdef Py_ssize_t[<int>MAX_REGIONS] counts
    cdef Reach reach
    cdef int region
    for region in range(partition.count):
        counts[region] = 0
    while last < end and work < limit:
        command = &scene.commands[last]
        last += 1
        box = overlap(command, &slab)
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
        reach = _reach(partition, &box)
        region = reach.first
        while region <= reach.last:
            count = counts[region]
            if unlikely((count + 1) * sizeof(command) > buffers[region].capacity):
                reserve(&buffers[region], count + 1, sizeof(command))
            (<const Command**>buffers[region].data)[count] = command
            counts[region] = count + 1
            work += entry_cost
            region += reach.step
    for region in range(partition.count):
        partition.bins[region] = Bin(
            <const Command**>buffers[region].data, counts[region], scene.quads
        )
    partition.work = work
    return last


cdef TaskStatus _paint_region(void* job, Task* task) noexcept nogil:
    cdef const Partition* partition = <Partition*>job
    paint_region(
        partition.workspaces + task.worker * workspace_size(),
        &partition.target,
        _region(partition, <int>task.index),
        &partition.bins[task.index],
    )
    task.allowance -= partition.work // (partition.count * WORK_PER_NANOSECOND)
    return FINISHED


cdef int _paint_in_parts(
    Partition* partition, const Scene* scene, const Command* command, Box box, Budget* budget
) except -1 nogil:
    """Paint a box of a pass that has one command, halving the box while it is too heavy."""
    if is_empty(&box):
        return 0
    partition.work = _work(scene, command, box)
    if partition.work <= pass_limit() or area(&box) == 1:
        partition.target.clip = box
        return parallel_for(_paint_region, partition, partition.count, partition.team, budget)
    cdef int x = (box.left + box.right + 1) // 2, y = (box.top + box.bottom + 1) // 2
    cdef Box one = Box(box.left, box.top, x, box.bottom)
    cdef Box upper = Box(box.left, box.top, box.right, y)
    cdef Box other = Box(x, box.top, box.right, box.bottom)
    if x == box.right or _work(scene, command, upper) < _work(scene, command, one):
        one, other = upper, Box(box.left, y, box.right, box.bottom)
    _paint_in_parts(partition, scene, command, one, budget)
    return _paint_in_parts(partition, scene, command, other, budget)


cdef inline Py_ssize_t _work(const Scene* scene, const Command* command, Box box) noexcept nogil:
    return command_work(operations_table(), command, scene.quads, box)
