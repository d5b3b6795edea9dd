"""Bins a scene's commands by region, and spreads the regions over threads.

A very large frame is cut into slabs of rows, a very long scene is drawn in passes, and a very heavy
command in parts. That bounds the memory of the bins, and the work of a task between two Ctrl-Cs.
"""

cimport cython
from libc.stdint cimport uint8_t

from fastcore.raster._paint.operations cimport operations_table
from fastcore.raster._paint.painter cimport Bin, paint_region, workspace_size
from fastcore.raster._paint.state cimport Operations
from fastcore.raster._render.bins cimport (
    LEAST_SORTED,
    MAX_REGIONS,
    MAX_SORTERS,
    Partition,
    bin_of,
    divide,
    fill_bins,
    fill_bins_in_team,
    region_box,
)
from fastcore.raster._render.work cimport (
    ENTRY_COST,
    SHARE,
    STAGING_COST,
    WORK_PER_NANOSECOND,
    command_work,
    pass_limit,
    team_for,
)
from fastcore.raster._scene.scene cimport Scene
from fastcore.raster._scene.types cimport (
    GROUP,
    MAX_FRAME_SIDE,
    STRIP_HEIGHT,
    Box,
    Command,
    area,
    enclosing,
    enlarged,
    is_empty,
    overlap,
    round_down,
)
from fastcore.raster._targets.samples cimport stage_samples, unstage_samples
from fastcore.raster._targets.target cimport Target
from fastcore.runtime._native.budget cimport Budget, start_budget
from fastcore.runtime._native.buffer cimport Buffer, append_zeros, discard, reserve
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for


cdef enum:
    SLAB_PIXELS = 8_400_000  # A 4K frame is one slab.
    SAMPLED_COMMANDS = 8  # So many show roughly where the rest lie.
    FEW_COMMANDS = 8
    MAX_PARCELS = 8  # Of one region.
    COLUMN_UNIT = 16  # The pixels in a cache line.
    PARCEL_COMMANDS = 8192  # The room in a parcel's bin.


# A task: a region, or a part of one.
cdef struct Parcel:
    int region
    Box box


# A slab's samples, kept from its first pass to its last.
cdef struct Staging:
    const Target* target
    int n
    Box slab
    uint8_t* samples
    Py_ssize_t pitch
    bint writes_back


# The commands that are in the bins, and what it takes to paint them.
cdef struct Pass:
    Partition partition
    const Scene* scene
    Buffer* bins
    Py_ssize_t work, staging_work  # Of what is painted next.
    Target target
    int samples  # Along a side of that target's pixels.
    int team
    uint8_t* workspaces
    const Command** parcel_bins
    int parcel_count
    Parcel[<int>MAX_REGIONS * <int>MAX_PARCELS] parcels


@cython.final
cdef class Renderer:
    """Keeps its working memory from frame to frame."""

    def __cinit__(self):
        self.samples = 1

    def __dealloc__(self):
        self.free_memory()

    cdef void free_memory(self) noexcept:
        cdef size_t i
        discard(&self.workspaces)
        discard(&self.staging)
        discard(&self.parcel_bins)
        for i in range(self.bins.size // sizeof(Buffer)):
            discard(<Buffer*>self.bins.data + i)
        discard(&self.bins)

    cdef int reserve_workspaces(self, int team) except -1 nogil:
        reserve(&self.workspaces, team, workspace_size())
        return 0

    cdef int render(
        self, const Scene* scene, const Target* target, bint quadrants, object threads
    ) except -1:
        """Draw the scene. After an exception, `has_drawn` tells whether the target changed."""
        cdef Budget budget = start_budget()
        cdef int width = target.width * self.samples, height = target.height * self.samples
        cdef int bands = min(SLAB_PIXELS // width // STRIP_HEIGHT, MAX_REGIONS)
        cdef int top = 0, bottom
        self.has_drawn = False
        check_samples(target.width, target.height, self.samples)  # A display may have grown.
        while top < height:
            bottom = min(top + bands * round_down(STRIP_HEIGHT, self.samples), height)
            _render_slab(
                self, scene, target, Box(0, top, width, bottom), quadrants, threads, &budget
            )
            top = bottom
        return 0


cdef int check_samples(int width, int height, int samples) except -1:
    if max(width, height) * samples > MAX_FRAME_SIDE:
        raise ValueError(
            f"with supersample={samples}, a frame must be at most {MAX_FRAME_SIDE // samples:,} "
            f"pixels each way, not {width:,} by {height:,}"
        )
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
    cdef const Operations* kinds = operations_table()
    cdef Pass job
    cdef const Command* command
    cdef Py_ssize_t first = 0, pitch = 4 * (slab.right + GROUP)
    cdef Staging staging
    cdef int n = renderer.samples
    cdef Box clip = enlarged(target.clip, n)
    job.partition, job.samples = divide(slab, quadrants, n), n
    job.scene, job.target = scene, target[0]
    staging.target, staging.n, staging.slab, staging.pitch = target, n, slab, pitch
    staging.samples, staging.writes_back = NULL, False
    cdef Py_ssize_t last = _fill_first_bins(renderer, &job, threads)
    job.staging_work = _staging_work(&job)
    job.team = team_for(threads, job.work + job.staging_work)
    renderer.team = job.team = min(job.team, 4 if quadrants else job.partition.count * MAX_PARCELS)
    with nogil:
        renderer.reserve_workspaces(job.team)
        job.workspaces = <uint8_t*>renderer.workspaces.data
        if job.team > 1:
            reserve(&renderer.parcel_bins, job.team * PARCEL_COMMANDS, sizeof(command))
            job.parcel_bins = <const Command**>renderer.parcel_bins.data
        if (last < scene.count and _is_staged(&job)) or (n > 1 and job.work > pass_limit()):
            # Staged once for all the passes, so that their number cannot show in the result.
            staging.samples = <uint8_t*>reserve(&renderer.staging, slab.bottom - slab.top, pitch)
            _move_samples(&staging, job.team, budget)
            job.target.direct, job.target.pitch, job.target.clip = True, pitch, clip
            job.target.pixels, job.samples = staging.samples - slab.top * pitch, 1
            job.staging_work = 0
        while first < last:
            renderer.has_drawn = True
            command = &scene.commands[first]
            if last == first + 1 and job.samples == 1 and kinds[command.kind].more_work != NULL:
                _paint_in_parts(&job, command, _shown(command, slab, &clip), budget)
                job.target.clip = clip
            else:
                _paint(&job, budget)
            first, last = last, fill_bins(&job.partition, job.bins, scene, last, &job.work)
        if staging.samples:
            staging.writes_back = True
            _move_samples(&staging, job.team, budget)
    return 0


cdef int _move_samples(Staging* staging, int team, Budget* budget) except -1 nogil:
    cdef int bands = divide(staging.slab, False, staging.n).count
    return parallel_for(_move_band, staging, bands, min(team, bands), budget)


cdef TaskStatus _move_band(void* data, Task* task) noexcept nogil:
    cdef const Staging* staging = <Staging*>data
    cdef Partition bands = divide(staging.slab, False, staging.n)
    cdef Box band = region_box(&bands, <int>task.index)
    cdef uint8_t* samples = staging.samples + (band.top - staging.slab.top) * staging.pitch
    if staging.writes_back:
        unstage_samples(staging.target, staging.n, &band, samples, staging.pitch)
    else:
        stage_samples(staging.target, staging.n, &band, samples, staging.pitch)
    task.allowance -= area(&band) * STAGING_COST // WORK_PER_NANOSECOND
    return FINISHED


cdef inline bint _is_staged(const Pass* job) noexcept nogil:
    return job.samples > 1 or not job.target.direct


cdef Py_ssize_t _fill_first_bins(Renderer renderer, Pass* job, object threads) except -1:
    """Returns where the first pass ends. A scene that may be one pass is binned by a team."""
    cdef Py_ssize_t count = job.scene.count, last = count
    cdef int team = 1
    if 2 * LEAST_SORTED <= count < pass_limit() // ENTRY_COST:
        team = <int>min(team_for(threads, _least_work(job)), count // LEAST_SORTED, MAX_SORTERS)
    while renderer.bins.size < team * MAX_REGIONS * sizeof(Buffer):
        append_zeros(&renderer.bins, MAX_REGIONS * sizeof(Buffer))
    job.bins = <Buffer*>renderer.bins.data
    with nogil:
        if team == 1 or not fill_bins_in_team(&job.partition, job.bins, job.scene, team, &job.work):
            last = fill_bins(&job.partition, job.bins, job.scene, 0, &job.work)
    return last


cdef Py_ssize_t _least_work(const Pass* job) noexcept nogil:
    """Judged by a sample, since commands that miss the slab are too cheap to wake a team for."""
    cdef Py_ssize_t i, work = 0, step = job.scene.count // SAMPLED_COMMANDS
    cdef Box box
    for i in range(SAMPLED_COMMANDS):
        box = overlap(&job.scene.commands[i * step + step // 2], &job.partition.slab)
        work += 0 if is_empty(&box) else step * ENTRY_COST
    return work


cdef inline Box _shown(const Command* command, Box slab, const Box* clip) noexcept nogil:
    cdef Box box = overlap(command, clip)
    return Box(box.left, max(box.top, slab.top), box.right, min(box.bottom, slab.bottom))


cdef Box _rough_bounds(const Pass* job, int region) noexcept nogil:
    """The part of a region that a sample of its commands spans. It is empty if the bin is."""
    cdef Bin bin = bin_of(&job.bins[region], job.scene)
    cdef Box whole = region_box(&job.partition, region)
    cdef Box bounds = Box(whole.right, whole.bottom, whole.left, whole.top)
    cdef Py_ssize_t step = 1 + bin.count // SAMPLED_COMMANDS, i = step // 2
    while i < bin.count:
        bounds = enclosing(bounds, overlap(bin.commands[i], &whole))
        i += step
    return bounds


cdef Py_ssize_t _staging_work(const Pass* job) noexcept nogil:
    """A strip is staged from its leftmost command to its rightmost, however few lie between."""
    cdef Py_ssize_t pixels = 0
    cdef Box bounds
    cdef int region
    for region in range(job.partition.count if _is_staged(job) else 0):
        bounds = _rough_bounds(job, region)
        pixels += 0 if is_empty(&bounds) else area(&bounds)
    return pixels * STAGING_COST


cdef int _paint(Pass* job, Budget* budget) except -1 nogil:
    """Guided scheduling: tasks shrink with what is left to do, so that the threads end together.

    Whole bands come first, because memory is fastest in long rows.
    """
    cdef double total = 0, left, size, wanted, most, work = job.work + job.staging_work
    cdef int region, others = 0 if job.partition.quadrants else job.team - 1
    for region in range(job.partition.count):
        total += job.bins[region].size
    left, job.parcel_count = total, 0
    for region in range(job.partition.count):
        size = job.bins[region].size
        if size:
            wanted, most = 2 * others * size / left, work * size / (total * SHARE / 2)
            _add_parcels(job, region, 1 + <int>min(wanted, most, MAX_PARCELS - 1))
            left -= size
    return parallel_for(_paint_parcel, job, job.parcel_count, job.team, budget)


cdef inline void _add_parcels(Pass* job, int region, int count) noexcept nogil:
    """A cut between rows has every command set up again, so a busy band is cut into columns."""
    cdef Box whole = region_box(&job.partition, region), rest = whole, box
    cdef bint in_columns = count > 1 and job.bins[region].size > FEW_COMMANDS * sizeof(Command*)
    cdef Box busy = _rough_bounds(job, region) if in_columns else whole
    cdef int i
    for i in range(1, count + 1):
        box = rest
        if not in_columns:
            box.bottom = whole.top + (whole.bottom - whole.top) * i // count
            rest.top = box.bottom = round_down(box.bottom, job.samples)
        elif i < count:
            box.right = (busy.left + (busy.right - busy.left) * i // count) & -COLUMN_UNIT
            box.right = round_down(box.right, job.samples)
            rest.left = max(box.right, rest.left)
        if not is_empty(&box):
            job.parcels[job.parcel_count].region = region
            job.parcels[job.parcel_count].box = box
            job.parcel_count += 1


cdef TaskStatus _paint_parcel(void* data, Task* task) noexcept nogil:
    cdef const Pass* job = <Pass*>data
    cdef int region = job.parcels[task.index].region
    cdef Box box = job.parcels[task.index].box
    cdef Bin bin = bin_of(&job.bins[region], job.scene)
    if not job.partition.quadrants and box.right - box.left < job.partition.region_width:
        bin = _narrowed(bin, box, job.parcel_bins + task.worker * PARCEL_COMMANDS)
    paint_region(
        job.workspaces + task.worker * workspace_size(), &job.target, job.samples, box, &bin
    )
    task.allowance -= job.work // (job.parcel_count * WORK_PER_NANOSECOND)
    return FINISHED


cdef inline Bin _narrowed(Bin bin, Box column, const Command** kept) noexcept nogil:
    """The commands that touch a column or, if there is no room for those, the whole bin."""
    cdef const Command* command
    cdef Py_ssize_t i, count = 0
    for i in range(bin.count):
        if count == PARCEL_COMMANDS:
            return bin
        command = kept[count] = bin.commands[i]
        count += (command.left < column.right) & (command.right > column.left)
    return Bin(kept, count, bin.quads)


cdef int _paint_in_parts(
    Pass* job, const Command* command, Box box, Budget* budget
) except -1 nogil:
    """Paint a box of a pass that has one command, halving the box while it is too heavy.

    Both halves may repeat some work, so the cut goes the way that leaves less in all.
    """
    if is_empty(&box):
        return 0
    job.work = _work(job, command, box)
    if job.work <= pass_limit() or area(&box) == 1:
        job.target.clip = box
        return _paint(job, budget)
    cdef int x = (box.left + box.right + 1) // 2, y = (box.top + box.bottom + 1) // 2
    cdef Box one = box, other = box, upper = box, lower = box
    one.right = other.left = x
    upper.bottom = lower.top = y
    if x == box.right or y < box.bottom and (
        _work(job, command, upper) + _work(job, command, lower)
        <= _work(job, command, one) + _work(job, command, other)
    ):
        one, other = upper, lower
    _paint_in_parts(job, command, one, budget)
    return _paint_in_parts(job, command, other, budget)


cdef inline Py_ssize_t _work(const Pass* job, const Command* command, Box box) noexcept nogil:
    return command_work(operations_table(), command, job.scene.quads, box)
