"""Bins a scene's commands into one queue a region, and spreads the regions over threads.

Ctrl-C is answered between parallel loops, so the work of each is bounded: a very large frame is
cut into slabs of rows, and a very long scene is drawn in passes.
"""

cimport cython
from cython.parallel cimport prange, threadid
from libc.stdint cimport uint8_t

from fastcore.raster._paint.painter cimport Queue, paint_region, workspace_size
from fastcore.raster._scene.memory cimport Block, discard, reserve
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport (
    GROUP,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    Box,
    Command,
    area,
    is_empty,
    overlap,
    pixel_cost,
)
from fastcore.raster._targets.target cimport Target, stage, unstage
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.threads cimport team_size
from fastcore.runtime.signals cimport SignalPoll, poll_signals, start_polling


cdef enum:
    SLAB_PIXELS = 8_400_000  # A 4K frame is one slab.
    # The work of a command in a queue, apart from its pixels, and of a look at it from one strip.
    ENTRY_COST = 256
    STRIP_COST = 12


# A slab cut into regions, which are numbered row by row, with their queues for one pass.
cdef struct Bins:
    Box slab
    bint quadrants
    int count, region_width, region_height
    Py_ssize_t work
    Queue[<int>MAX_REGIONS] queues


cdef Py_ssize_t pass_budget() noexcept nogil:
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
            discard(&self.queues[region])

    cdef uint8_t* reserve_workspaces(self, int team) except NULL nogil:
        return <uint8_t*>reserve(&self.workspaces, team, workspace_size())

    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1:
        """Draw the scene. After an exception, `has_drawn` tells whether the target changed."""
        cdef SignalPoll poll = start_polling()
        cdef int bands = min(SLAB_PIXELS // target.width // STRIP_HEIGHT, MAX_REGIONS)
        cdef int top = 0, bottom
        self.has_drawn = False
        while top < target.height:
            bottom = min(top + bands * STRIP_HEIGHT, target.height)
            _render_slab(
                self, scene, target, Box(0, top, target.width, bottom), quadrants, threads, &poll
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
    SignalPoll* poll,
) except -1:
    cdef Bins bins
    cdef Target staged
    cdef Py_ssize_t first = 0, last
    cdef uint8_t* workspaces
    cdef uint8_t* staging = NULL
    cdef int team
    _partition(&bins, slab, quadrants)
    with nogil:
        last = _bin(&bins, renderer.queues, scene, first)
    team = min(team_size(threads, <double>bins.work / SHARE), bins.count)
    with nogil:
        workspaces = renderer.reserve_workspaces(team)
        if last < scene.count and not target.direct:
            # Staged once for all the passes, so that their number cannot show in the result.
            staged = target[0]
            staged.direct, staged.pitch = True, 4 * (target.width + GROUP)
            staging = <uint8_t*>reserve(&renderer.staging, slab.bottom - slab.top, staged.pitch)
            staged.pixels = staging - slab.top * staged.pitch
            stage(target, &slab, staging, staged.pitch)
        while first < last:
            renderer.has_drawn = True
            _paint(&bins, <const Target*>&staged if staging else target, workspaces, team)
            poll_signals(poll)
            first, last = last, _bin(&bins, renderer.queues, scene, last)
        if staging:
            unstage(target, &slab, staging, staged.pitch)
    return 0


cdef void _partition(Bins* bins, Box slab, bint quadrants) noexcept nogil:
    cdef int height = slab.bottom - slab.top
    bins.slab, bins.quadrants = slab, quadrants
    if quadrants:
        bins.region_width, bins.region_height = (slab.right + 1) // 2, (height + 1) // 2
        bins.count = 4
    else:
        bins.region_width, bins.region_height = slab.right, STRIP_HEIGHT
        bins.count = (height + STRIP_HEIGHT - 1) // STRIP_HEIGHT


cdef inline Box _region(const Bins* bins, int number) noexcept nogil:
    cdef int left = (number & bins.quadrants) * bins.region_width
    cdef int top = bins.slab.top + (number >> bins.quadrants) * bins.region_height
    return Box(
        left,
        top,
        min(left + bins.region_width, bins.slab.right),
        min(top + bins.region_height, bins.slab.bottom),
    )


# The regions that a box touches: first, first + step and so on, up to and including last.
cdef struct Reach:
    int first, last, step


cdef inline Reach _reach(const Bins* bins, const Box* box) noexcept nogil:
    cdef unsigned top = box.top - bins.slab.top, bottom = box.bottom - 1 - bins.slab.top
    if not bins.quadrants:
        return Reach(top // STRIP_HEIGHT, bottom // STRIP_HEIGHT, 1)
    cdef int left = box.left >= bins.region_width, right = box.right > bins.region_width
    return Reach(
        2 * (<int>top >= bins.region_height) + left,
        2 * (<int>bottom >= bins.region_height) + right,
        2 if left == right else 1,
    )


cdef Py_ssize_t _bin(
    Bins* bins, Block* blocks, const Scene* scene, Py_ssize_t first
) except -1 nogil:
    """Fill the queues for a pass that starts at command `first`. Returns where it ends."""
    cdef Py_ssize_t strips = (bins.region_width // STRIP_WIDTH + 1) * (
        bins.region_height // STRIP_HEIGHT + 1
    )
    cdef Py_ssize_t entry_cost = ENTRY_COST + STRIP_COST * strips
    cdef Py_ssize_t budget = pass_budget(), work = 0, last = first, end = scene.count, count
    cdef const Command* command
    cdef Box box, slab = bins.slab
    cdef Py_ssize_t[<int>MAX_REGIONS] counts
    cdef Reach reach
    cdef int region
    for region in range(bins.count):
        counts[region] = 0
    while last < end and work < budget:
        command = &scene.commands[last]
        last += 1
        box = overlap(command, &slab)
        if is_empty(&box):
            work += STRIP_COST
            continue
        work += area(&box) * pixel_cost(command.shape)
        reach = _reach(bins, &box)
        region = reach.first
        while region <= reach.last:
            count = counts[region]
            if count * <Py_ssize_t>sizeof(command) >= blocks[region].size:
                reserve(&blocks[region], count + 1, sizeof(command))
            (<const Command**>blocks[region].data)[count] = command
            counts[region] = count + 1
            work += entry_cost
            region += reach.step
    for region in range(bins.count):
        bins.queues[region] = Queue(
            <const Command**>blocks[region].data, counts[region], scene.quads
        )
    bins.work = work
    return last


cdef void _paint(
    const Bins* bins, const Target* target, uint8_t* workspaces, int team
) noexcept nogil:
    cdef int number
    for number in prange(bins.count, schedule="dynamic", num_threads=team):
        paint_region(
            workspaces + threadid() * workspace_size(),
            target,
            _region(bins, number),
            &bins.queues[number],
        )
