"""A counting sort in two rounds: into buckets by a key's high bits, and then within each bucket."""

from cython cimport floating
from libc.math cimport INFINITY, NAN, fmod
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.vecmath._particles.cells cimport SPARE, direct_cell, hashed_cell


cdef enum:
    CHUNK = 1 << 13  # The points that a thread takes at a time.
    BUCKETS = 64
    LANES = 24  # Coordinates that make whole vectors, and whole points in 2-D and in 3-D.
    POINT_COST = 10  # Nanoseconds in each stage, where the cache is too small.


cdef struct Entry:
    uint32_t key, index


cdef struct Job:
    Table table
    const double* box
    const Grid* grid
    Sorted* out
    Bounds* bounds  # Of each chunk.
    int shift  # From a key to its bucket.
    uint32_t* places  # For each chunk and bucket: a count, and later where its entries go.
    uint32_t[BUCKETS + 1] bucket_start
    Entry* entries
    double* copy  # Of the table, wrapped.
    void* rows  # Of the table, in sorted order.


cdef inline Py_ssize_t chunks_of(Table table) noexcept nogil:
    return (table.rows + CHUNK - 1) // CHUNK


cdef inline Py_ssize_t end_of(const Job* job, Task* task) noexcept nogil:
    """Where a chunk ends. This also charges for it."""
    cdef Py_ssize_t end = min((task.index + 1) * CHUNK, job.table.rows)
    task.allowance -= (end - task.index * CHUNK) * (POINT_COST + job.table.columns)
    return end


cdef inline double item(Table table, Py_ssize_t at) noexcept nogil:
    return (<const float*>table.data)[at] if table.single else (<const double*>table.data)[at]


cdef inline Job start_job(Table table) noexcept nogil:
    cdef Job job
    memset(&job, 0, sizeof(job))
    job.table = table
    return job


cdef int take_in(
    Table* points, Bounds* bounds, const double* box, Team* team, Arena arena
) except -1 nogil:
    cdef Job job = start_job(points[0])
    cdef Py_ssize_t chunks = chunks_of(job.table), chunk, axis
    cdef bint outside = False
    job.box, job.bounds = box, <Bounds*>arena.unset(chunks, sizeof(Bounds))
    parallel_for(measure, &job, chunks, team.size, &team.budget)
    for chunk in range(chunks):
        for axis in range(points.columns):
            if box[axis] < INFINITY:
                outside |= job.bounds[chunk].low[axis] < 0
                outside |= job.bounds[chunk].high[axis] >= box[axis]
    if outside:
        job.copy = <double*>arena.unset(points.rows, points.columns * sizeof(double))
        parallel_for(wrap, &job, chunks, team.size, &team.budget)
        points.data, points.single = job.copy, False
        job.table = points[0]
        parallel_for(measure, &job, chunks, team.size, &team.budget)
    for chunk in range(chunks):
        for axis in range(points.columns):
            bounds.low[axis] = min(bounds.low[axis], job.bounds[chunk].low[axis])
            bounds.high[axis] = max(bounds.high[axis], job.bounds[chunk].high[axis])
    return 0


cdef TaskStatus measure(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Py_ssize_t axes = job.table.columns, first = task.index * CHUNK * axes
    cdef Py_ssize_t end = end_of(job, task) * axes
    if job.table.single:
        find_bounds(<const float*>job.table.data, first, end, axes, &job.bounds[task.index])
    else:
        find_bounds(<const double*>job.table.data, first, end, axes, &job.bounds[task.index])
    return FINISHED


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
    """Take each coordinate `% side`, as Python does."""
    cdef Job job = (<Job*>data)[0]  # The compiler can keep the fields of a copy in registers.
    cdef Py_ssize_t axes = job.table.columns, i, axis
    cdef double x, side
    for i in range(task.index * CHUNK, end_of(&job, task)):
        for axis in range(axes):
            x, side = item(job.table, i * axes + axis), job.box[axis]
            if not 0 <= x < side:
                x = fmod(x, side)
                x += side if x < 0 else 0
            job.copy[i * axes + axis] = x
    return FINISHED


cdef int sort_points(
    Sorted* out, Table points, const Grid* grid, Team* team, Arena arena
) except -1 nogil:
    cdef Job job = start_job(points)
    cdef Py_ssize_t chunks = chunks_of(points), room = points.rows + SPARE, chunk, axis, i
    cdef uint32_t place = 0, count
    cdef int bucket
    job.grid, job.out, out.count = grid, out, points.rows
    while (grid.layout.keys - 1) >> job.shift >= BUCKETS:
        job.shift += 1
    job.places = <uint32_t*>arena.zeros(chunks * BUCKETS, sizeof(uint32_t))
    allocate(out, room, grid, arena)
    job.entries = <Entry*>out.axes[0]  # The coordinates arrive when the entries are done with.

    parallel_for(count_keys, &job, chunks, team.size, &team.budget)
    for bucket in range(BUCKETS):
        for chunk in range(chunks):
            count = job.places[chunk * BUCKETS + bucket]
            job.places[chunk * BUCKETS + bucket] = place
            place += count
        job.bucket_start[bucket + 1] = place
    parallel_for(fill_buckets, &job, chunks, team.size, &team.budget)
    buckets = ((grid.layout.keys - 1) >> job.shift) + 1
    parallel_for(sort_bucket, &job, buckets, team.size, &team.budget)
    parallel_for(gather_points, &job, chunks, team.size, &team.budget)

    out.start[grid.layout.keys] = points.rows
    for i in range(points.rows, room):
        out.key[i], out.index[i] = out.key[i - 1], 0
        for axis in range(points.columns):
            out.axes[axis][i] = NAN
            if grid.rough_scale:
                out.rough[axis][i] = INFINITY
    return 0


cdef int allocate(Sorted* out, Py_ssize_t room, const Grid* grid, Arena arena) except -1 nogil:
    cdef int axes = grid.layout.dimensions, rough_axes = axes if grid.rough_scale else 0, axis
    cdef Py_ssize_t words = room * (2 * axes + rough_axes + 2) + grid.layout.keys + 1
    cdef double* exact = <double*>arena.unset(words, sizeof(uint32_t))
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


cdef TaskStatus count_keys(void* data, Task* task) noexcept nogil:
    cdef Job job = (<Job*>data)[0]
    cdef uint32_t* keys = job.out.key
    cdef Py_ssize_t end = end_of(&job, task), i
    if job.grid.layout.hashed:
        for i in range(task.index * CHUNK, end):
            keys[i] = hashed_key(job.table, job.grid, i)
    elif job.table.single:
        direct_keys(<const float*>job.table.data, job.grid[0], task.index * CHUNK, end, keys)
    else:
        direct_keys(<const double*>job.table.data, job.grid[0], task.index * CHUNK, end, keys)
    for i in range(task.index * CHUNK, end):
        job.places[task.index * BUCKETS + (keys[i] >> job.shift)] += 1
    return FINISHED


cdef TaskStatus fill_buckets(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef uint32_t* places = job.places + task.index * BUCKETS
    cdef const uint32_t* keys = job.out.key
    cdef Entry* entries = job.entries
    cdef int shift = job.shift
    cdef Py_ssize_t i
    cdef uint32_t key, place
    for i in range(task.index * CHUNK, end_of(job, task)):
        key = keys[i]
        place = places[key >> shift]
        places[key >> shift] = place + 1
        entries[place] = Entry(key, i)
    return FINISHED


cdef TaskStatus sort_bucket(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Sorted out = job.out[0]
    cdef const Entry* entries = job.entries
    cdef Py_ssize_t first = job.bucket_start[task.index], end = job.bucket_start[task.index + 1], i
    cdef int64_t low = task.index << job.shift, key
    cdef int64_t high = min((task.index + 1) << job.shift, job.grid.layout.keys)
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
    return FINISHED


cdef TaskStatus gather_points(void* data, Task* task) noexcept nogil:
    cdef Job job = (<Job*>data)[0]
    cdef Sorted out = job.out[0]
    cdef Py_ssize_t end = end_of(&job, task), i, at, axis
    cdef double origin, scale = job.grid.rough_scale
    for i in range(task.index * CHUNK, end):
        at = out.index[i] * job.table.columns
        out.axes[0][i], out.axes[1][i] = item(job.table, at), item(job.table, at + 1)
        if job.table.columns == 3:
            out.axes[2][i] = item(job.table, at + 2)
    for axis in range(job.table.columns if scale else 0):
        origin = job.grid.rough_origin[axis]
        for i in range(task.index * CHUNK, end):
            out.rough[axis][i] = (out.axes[axis][i] - origin) * scale
    return FINISHED


cdef void* sort_values(
    Table values, const Sorted* points, Team* team, Arena arena
) except NULL nogil:
    """The rows of `values`, in the order of the points."""
    cdef Job job = start_job(values)
    job.out = <Sorted*>points
    job.rows = arena.unset(values.rows * values.columns, 4 if values.single else 8)
    if values.columns:
        parallel_for(gather_values, &job, chunks_of(values), team.size, &team.budget)
    return job.rows


cdef TaskStatus gather_values(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Py_ssize_t end = end_of(job, task)
    if job.table.single:
        copy_rows(job, <const float*>job.table.data, <float*>job.rows, task.index * CHUNK, end)
    else:
        copy_rows(job, <const double*>job.table.data, <double*>job.rows, task.index * CHUNK, end)
    return FINISHED


cdef inline void copy_rows(
    const Job* job, const floating* source, floating* out, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    cdef Py_ssize_t width = job.table.columns, i, column
    cdef const uint32_t* index = job.out.index
    for column in range(width):  # A short inner loop would keep fewer loads in flight.
        for i in range(first, end):
            out[i * width + column] = source[index[i] * width + column]
