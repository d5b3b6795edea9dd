"""A counting sort in two rounds: into buckets by a key's high bits, and then within each bucket."""

from cython cimport floating
from libc.math cimport INFINITY, NAN, fabsf, fmod
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastcore.runtime._system.parallel cimport (
    FINISHED, STOPPED, Task, TaskStatus, parallel_for, parallel_stages,
)
from fastcore.vecmath._particles.cells cimport SPARE, direct_cell, hashed_cell


cdef enum:
    SMALL_CHUNK = 256  # The points that a thread takes at a time.
    LARGE_CHUNK = 8192
    CHUNKS_A_THREAD = 2
    MOST_CHUNKS = 512  # Each reads the counts of all the others.
    BUCKETS = 64
    LANES = 24  # Coordinates that make whole vectors, and whole points in 2-D and in 3-D.
    POINT_COST = 10  # Nanoseconds in each stage, where the cache is too small.


cdef enum Stage:
    COUNT_KEYS, FILL_BUCKETS, SORT_BUCKETS, GATHER, STAGES


cdef struct Entry:
    uint32_t key, index


cdef struct Job:
    Table table
    Py_ssize_t chunk, chunks  # The size of one, and their count.
    const double* box
    const Grid* grid
    Sorted* out
    Bounds* bounds  # Of each chunk.
    int shift  # From a key to its bucket.
    uint32_t* counts  # For each chunk and bucket.
    uint32_t[BUCKETS + 1] bucket_start
    Entry* entries
    double* copy  # Of the table, wrapped.
    Values* values


cdef inline Py_ssize_t end_of(const Job* job, Py_ssize_t chunk, Task* task) noexcept nogil:
    """Where a chunk ends. This also charges for it."""
    cdef Py_ssize_t end = min((chunk + 1) * job.chunk, job.table.rows)
    task.allowance -= (end - chunk * job.chunk) * (POINT_COST + job.table.columns)
    return end


cdef inline double item(Table table, Py_ssize_t at) noexcept nogil:
    return (<const float*>table.data)[at] if table.single else (<const double*>table.data)[at]


cdef inline Job start_job(Table table, const Team* team) noexcept nogil:
    cdef Job job
    memset(&job, 0, sizeof(job))
    cdef Py_ssize_t share = table.rows // (team.size * CHUNKS_A_THREAD) + 1
    job.table = table
    job.chunk = LARGE_CHUNK if team.size == 1 else min(max(share, SMALL_CHUNK), LARGE_CHUNK)
    job.chunk = max(job.chunk, table.rows // MOST_CHUNKS + 1)
    job.chunks = (table.rows + job.chunk - 1) // job.chunk
    return job


cdef int take_in(
    Table* points, Bounds* bounds, const double* box, Team* team, Scratch scratch
) except -1 nogil:
    cdef Job job = start_job(points[0], team)
    cdef Py_ssize_t chunks = job.chunks, chunk, axis
    cdef bint outside = False
    job.box, job.bounds = box, <Bounds*>scratch.arena.unset(chunks, sizeof(Bounds))
    if parallel_for(measure, &job, chunks, team.size, &team.budget):
        return False
    for chunk in range(chunks):
        for axis in range(points.columns):
            if box[axis] < INFINITY:
                outside |= job.bounds[chunk].low[axis] < 0
                outside |= job.bounds[chunk].high[axis] >= box[axis]
    if outside:
        job.copy = <double*>scratch.unset(points.rows, points.columns * sizeof(double))
        parallel_for(wrap, &job, chunks, team.size, &team.budget)
        points.data, points.single = job.copy, False
        job.table = points[0]
        parallel_for(measure, &job, chunks, team.size, &team.budget)
    for chunk in range(chunks):
        for axis in range(points.columns):
            bounds.low[axis] = min(bounds.low[axis], job.bounds[chunk].low[axis])
            bounds.high[axis] = max(bounds.high[axis], job.bounds[chunk].high[axis])
    return True


cdef TaskStatus measure(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Py_ssize_t axes = job.table.columns, first = task.index * job.chunk * axes
    cdef Py_ssize_t end = end_of(job, task.index, task) * axes
    cdef Bounds* bounds = &job.bounds[task.index]
    if not all_finite(job.table, first, end):
        return STOPPED
    if job.table.single:
        find_bounds(<const float*>job.table.data, first, end, axes, bounds)
    else:
        find_bounds(<const double*>job.table.data, first, end, axes, bounds)
    return FINISHED


cdef inline bint all_finite(Table table, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    if table.single:
        return items_are_finite(<const float*>table.data, first, end)
    return items_are_finite(<const double*>table.data, first, end)


cdef inline bint items_are_finite(
    const floating* items, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    """x - x has no bit set, unless x is infinite or NaN. Unlike a comparison, this vectorises."""
    cdef uint64_t wide = 0, any_wide = 0
    cdef uint32_t narrow = 0, any_narrow = 0
    cdef floating difference
    cdef Py_ssize_t i
    for i in range(first, end):
        difference = items[i] - items[i]
        if floating is float:
            memcpy(&narrow, &difference, sizeof(narrow))
        else:
            memcpy(&wide, &difference, sizeof(wide))
        any_narrow |= narrow
        any_wide |= wide
    return not any_narrow and not any_wide


cdef inline void find_bounds(
    const floating* items, Py_ssize_t first, Py_ssize_t end, Py_ssize_t axes, Bounds* bounds
) noexcept nogil:
    cdef floating[LANES] low, high
    cdef Py_ssize_t axis, lane
    for lane in range(LANES):
        low[lane] = high[lane] = items[first + lane % axes]
    while first + LANES <= end:
        for lane in range(LANES):
            low[lane] = min(items[first + lane], low[lane])
            high[lane] = max(items[first + lane], high[lane])
        first += LANES
    for lane in range(end - first):
        low[lane] = min(items[first + lane], low[lane])
        high[lane] = max(items[first + lane], high[lane])
    for axis in range(axes):
        bounds.low[axis], bounds.high[axis] = low[axis], high[axis]
    for lane in range(axes, LANES):
        axis = lane % axes
        bounds.low[axis] = min(bounds.low[axis], low[lane])
        bounds.high[axis] = max(bounds.high[axis], high[lane])


cdef TaskStatus wrap(void* data, Task* task) noexcept nogil:
    """Take each coordinate `% side`, as Python does, unless its axis is open."""
    cdef Job job = (<Job*>data)[0]  # The compiler can keep the fields of a copy in registers.
    cdef Py_ssize_t axes = job.table.columns, i, axis
    cdef double x, side
    for i in range(task.index * job.chunk, end_of(&job, task.index, task)):
        for axis in range(axes):
            x, side = item(job.table, i * axes + axis), job.box[axis]
            if side < INFINITY and not 0 <= x < side:
                x = fmod(x, side)
                x += side if x < 0 else 0
            job.copy[i * axes + axis] = x
    return FINISHED


cdef int sort_points(
    Sorted* out, Table points, Values* values, const Grid* grid, Team* team, Scratch scratch
) except -1 nogil:
    cdef Job job = start_job(points, team)
    cdef Py_ssize_t room = points.rows + SPARE, axis, i
    cdef int64_t stage = 0
    job.grid, job.out, out.count = grid, out, points.rows
    while (grid.layout.keys - 1) >> job.shift >= BUCKETS:
        job.shift += 1
    allocate(out, room, grid, scratch)
    job.counts = <uint32_t*>scratch.unset(job.chunks * BUCKETS, sizeof(uint32_t))
    if values:
        job.values, values.finite = values, True
        values.rows = scratch.unset(
            points.rows * values.table.columns, 4 if values.table.single else 8
        )
    job.entries = <Entry*>out.axes[0]  # The coordinates arrive when the entries are done with.
    parallel_stages(sort_stage, &job, job.chunks, team.size, &team.budget, &stage, STAGES)

    out.start[grid.layout.keys] = points.rows
    for i in range(points.rows, room):
        out.key[i], out.index[i] = out.key[i - 1], 0
        for axis in range(points.columns):
            out.axes[axis][i] = NAN
            if grid.rough_scale:
                out.rough[axis][i] = INFINITY
    return 0


cdef TaskStatus sort_stage(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Py_ssize_t buckets = ((job.grid.layout.keys - 1) >> job.shift) + 1, n = task.index, part
    if task.stage == COUNT_KEYS:
        count_keys(job[0], task)
    elif task.stage == FILL_BUCKETS:
        fill_buckets(job, task)
    elif task.stage == SORT_BUCKETS:
        for part in range(buckets * n // job.chunks, buckets * (n + 1) // job.chunks):
            sort_bucket(job, part, task)
    elif not job.values:
        gather_points(job[0], n, task)
    else:
        # All the points go before the values, so that only one table need be in the cache.
        for part in range(2 * n, 2 * n + 2):
            if part < job.chunks:
                gather_points(job[0], part, task)
            else:
                gather_values(job, part - job.chunks, task)
    return FINISHED


cdef int allocate(Sorted* out, Py_ssize_t room, const Grid* grid, Scratch scratch) except -1 nogil:
    cdef int axes = grid.layout.dimensions, rough_axes = axes if grid.rough_scale else 0, axis
    cdef Py_ssize_t words = room * (2 * axes + rough_axes + 2) + grid.layout.keys + 1
    cdef double* exact = <double*>scratch.unset(words, sizeof(uint32_t))
    cdef float* rough = <float*>(exact + axes * room)
    for axis in range(axes):
        out.axes[axis] = exact + axis * room
    for axis in range(rough_axes):
        out.rough[axis] = rough + axis * room
    out.key = <uint32_t*>(rough + rough_axes * room)
    out.index, out.start = out.key + room, out.key + 2 * room
    return 0


cdef inline void direct_keys(
    const floating* items, Grid grid, Py_ssize_t first, Py_ssize_t end, uint32_t* keys
) noexcept nogil:
    """There is a loop for each number of axes, in 32 bits, so that they vectorise."""
    cdef uint32_t row = grid.layout.stride[1], plane = grid.layout.stride[2]
    cdef Py_ssize_t i
    if grid.layout.dimensions == 2:
        for i in range(first, end):
            keys[i] = (
                direct_cell(&grid, 0, items[2 * i]) + direct_cell(&grid, 1, items[2 * i + 1]) * row
            )
    else:
        for i in range(first, end):
            keys[i] = (
                direct_cell(&grid, 0, items[3 * i])
                + direct_cell(&grid, 1, items[3 * i + 1]) * row
                + direct_cell(&grid, 2, items[3 * i + 2]) * plane
            )


cdef inline uint32_t hashed_key(Table points, const Grid* grid, Py_ssize_t i) noexcept nogil:
    cdef uint64_t key = 0, cell
    cdef int axis
    for axis in range(points.columns):
        cell = hashed_cell(grid, axis, item(points, i * points.columns + axis))
        key += cell * grid.layout.stride[axis]
    return key & (grid.layout.keys - 1)


cdef void count_keys(Job job, Task* task) noexcept nogil:
    cdef uint32_t* counts = job.counts + task.index * BUCKETS
    cdef uint32_t* keys = job.out.key
    cdef Py_ssize_t end = end_of(&job, task.index, task), i
    if job.grid.layout.hashed:
        for i in range(task.index * job.chunk, end):
            keys[i] = hashed_key(job.table, job.grid, i)
    elif job.table.single:
        direct_keys(<const float*>job.table.data, job.grid[0], task.index * job.chunk, end, keys)
    else:
        direct_keys(<const double*>job.table.data, job.grid[0], task.index * job.chunk, end, keys)
    memset(counts, 0, BUCKETS * sizeof(uint32_t))
    for i in range(task.index * job.chunk, end):
        counts[keys[i] >> job.shift] += 1


cdef void find_places(Job* job, Py_ssize_t own, uint32_t* places) noexcept nogil:
    """Where a chunk's entries go in each bucket. The first chunk also records the buckets' ends."""
    cdef uint32_t[BUCKETS] sizes
    cdef uint32_t start = 0
    cdef Py_ssize_t chunk, bucket
    memset(sizes, 0, sizeof(sizes))
    for chunk in range(job.chunks):
        if chunk == own:
            memcpy(places, sizes, sizeof(sizes))
        for bucket in range(BUCKETS):
            sizes[bucket] += job.counts[chunk * BUCKETS + bucket]
    for bucket in range(BUCKETS):
        places[bucket] += start
        start += sizes[bucket]
        if own == 0:
            job.bucket_start[bucket + 1] = start


cdef void fill_buckets(Job* job, Task* task) noexcept nogil:
    cdef uint32_t[BUCKETS] places
    cdef const uint32_t* keys = job.out.key
    cdef Entry* entries = job.entries
    cdef int shift = job.shift
    cdef Py_ssize_t i
    cdef uint32_t key, place
    find_places(job, task.index, places)
    for i in range(task.index * job.chunk, end_of(job, task.index, task)):
        key = keys[i]
        place = places[key >> shift]
        places[key >> shift] = place + 1
        entries[place] = Entry(key, i)


cdef void sort_bucket(const Job* job, Py_ssize_t bucket, Task* task) noexcept nogil:
    cdef Sorted out = job.out[0]
    cdef const Entry* entries = job.entries
    cdef Py_ssize_t first = job.bucket_start[bucket], end = job.bucket_start[bucket + 1], i
    cdef int64_t low = bucket << job.shift, key
    cdef int64_t high = min((bucket + 1) << job.shift, job.grid.layout.keys)
    cdef uint32_t place = first
    cdef Entry entry
    memset(out.start + low, 0, (high - low) * sizeof(uint32_t))
    for i in range(first, end):
        out.start[entries[i].key] += 1
    for key in range(low, high):
        place += out.start[key]
        out.start[key] = place
    # Filling each cell from its end leaves `start` at its beginning.
    for i in range(end - 1, first - 1, -1):
        entry = entries[i]
        place = out.start[entry.key] - 1
        out.start[entry.key], out.key[place], out.index[place] = place, entry.key, entry.index
    task.allowance -= (end - first) * POINT_COST + high - low


cdef void gather_points(Job job, Py_ssize_t chunk, Task* task) noexcept nogil:
    cdef Sorted out = job.out[0]
    cdef Py_ssize_t first = chunk * job.chunk, end = end_of(&job, chunk, task), i, at, axis
    cdef double origin, scale = job.grid.rough_scale
    for i in range(first, end):
        at = out.index[i] * job.table.columns
        out.axes[0][i], out.axes[1][i] = item(job.table, at), item(job.table, at + 1)
        if job.table.columns == 3:
            out.axes[2][i] = item(job.table, at + 2)
    for axis in range(job.table.columns if scale else 0):
        origin = job.grid.rough_origin[axis]
        for i in range(first, end):
            out.rough[axis][i] = (out.axes[axis][i] - origin) * scale
    if job.values != NULL and job.values.narrow:
        if not are_narrow(&out, job.table.columns, first, end):
            job.values.narrow = False


cdef bint are_narrow(const Sorted* out, int axes, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    """False if a coordinate is too large or small, or gained digits as it wrapped."""
    cdef const float* rough
    cdef const double* exact
    cdef Py_ssize_t axis, i
    cdef int fit = 1
    cdef float size
    for axis in range(axes):
        rough, exact = out.rough[axis], out.axes[axis]
        for i in range(first, end):
            size = fabsf(rough[i])
            fit &= (rough[i] == exact[i]) & (fits_narrow(size) | (size == 0))
    return fit


cdef void gather_values(const Job* job, Py_ssize_t chunk, Task* task) noexcept nogil:
    cdef Values* values = job.values
    cdef Table table = values.table
    cdef const uint32_t* index = job.out.index
    cdef Py_ssize_t first = chunk * job.chunk, end = end_of(job, chunk, task)
    task.allowance -= (end - first) * table.columns
    if table.single:
        copy_rows(<const float*>table.data, <float*>values.rows, table.columns, index, first, end)
    else:
        copy_rows(<const double*>table.data, <double*>values.rows, table.columns, index, first, end)
    table.data = values.rows
    if not all_finite(table, first * table.columns, end * table.columns):
        values.finite = False


cdef inline void copy_rows(
    const floating* source, floating* out, Py_ssize_t width, const uint32_t* index,
    Py_ssize_t first, Py_ssize_t end,
) noexcept nogil:
    cdef Py_ssize_t i, column
    for column in range(width):  # A short inner loop would keep fewer loads in flight.
        for i in range(first, end):
            out[i * width + column] = source[index[i] * width + column]
