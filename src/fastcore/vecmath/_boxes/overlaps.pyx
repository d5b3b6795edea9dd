"""Lists the boxes that overlap. Each chunk of the work is a region, which one worker cuts further.

The first round counts the pairs, and keeps them if they are few. The second writes them out.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove

from fastcore.runtime._native.bits cimport lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Buffer, append, append_zeros, reserve, try_reserve
from fastcore.runtime._native.sizes cimport divide_up
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.parallel cimport (
    FINISHED, STOPPED, UNFINISHED, Task, TaskStatus, parallel_for,
)
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._boxes.regions cimport (
    BLOCK, BOX_COST, CUT, INDEX, NO_MEMORY, ROWS, Boxes, Choice, Hit, OverlapKernels, Region,
    Stack, cut_last, last_region, members_of, size_of,
)
from fastcore.vecmath._particles.cloud cimport address, refuse, table_of
from fastcore.vecmath._particles.extremes cimport larger, smaller
from fastcore.vecmath._particles.scratch cimport Scratch
from fastcore.vecmath._particles.sorting cimport Table

import numpy as np


cdef extern from "fastcore/vecmath/_boxes/overlaps.h" nogil:
    const OverlapKernels* overlap_kernels(int isa)


cdef enum:
    KEPT_PAIRS = 1 << 22  # The first round keeps this many. A chunk with the rest searches again.
    SHARE = 4000  # The boxes that repay waking a thread.
    CHUNKS_A_THREAD = 4
    LARGEST_CHUNK = 1 << 20  # A worker cannot pause within a cut.
    MOST_LISTED = 8  # Cutting for the chunks ends when they hold this many members for each box.


ctypedef fused number:
    int32_t
    double


cdef struct Reading:
    Table table
    int axes
    double* edges
    uint32_t* members
    int* counts  # The members that each task found.


cdef struct Chunk:
    Region region  # Its members are among the job's.
    const Buffer* kept  # The pairs that its worker kept,
    int64_t first, end  # and which of that worker's pairs are its own.
    int64_t place  # Of its pairs in the result.


cdef struct Worker:
    Stack stack
    bint is_whole  # Whether the last region is being tested, up to this row and column.
    Py_ssize_t row, column
    Buffer* kept  # The indices of each pair, side by side.
    int64_t found  # In the second round, the next place in the result.


cdef struct Job:
    Boxes boxes
    Chunk* chunks
    const uint32_t* members
    Worker* workers
    int64_t kept_pairs, most_pairs  # For each worker.
    Py_ssize_t* out[2]  # NULL in the first round.
    bint failed


def list_overlaps(boxes, others, threads, int64_t most_pairs):
    """The arrays are contiguous float64 or int32. Raises MemoryError past `most_pairs`."""
    cdef Py_ssize_t size = len(boxes) + (0 if others is None else len(others)), count, n
    cdef int team = team_size(threads, size / SHARE)
    cdef Scratch scratch = Scratch()
    cdef Budget budget = start_budget()
    cdef Job job
    cdef int64_t total = 0
    job.boxes.kernels, job.boxes.axes = overlap_kernels(isa_in_use()), boxes.shape[1] // 2
    job.kept_pairs, job.most_pairs = KEPT_PAIRS // team, most_pairs
    job.out[0], job.failed = NULL, False
    job.workers = <Worker*>scratch.arena.zeros(team, sizeof(Worker))
    cdef Buffer* chunks = scratch.buffer()
    cdef Buffer* members = scratch.buffer()
    cdef double* edges = <double*>scratch.unset(size + 1, 2 * job.boxes.axes * sizeof(double))
    for n in range(team):
        job.workers[n].stack = Stack(scratch.buffer(), scratch.buffer(), scratch.buffer())
        job.workers[n].kept = scratch.buffer()
    cdef Stack stack = job.workers[0].stack
    (<Region*>append_zeros(stack.regions, sizeof(Region))).copies = 1
    reserve(stack.members, size + 1, sizeof(uint32_t))
    job.boxes.edges[0] = job.boxes.edges[1] = edges
    add_set(stack, "boxes", boxes, edges, team, &budget)
    if others is not None:
        job.boxes.edges[1] = edges = edges + <Py_ssize_t>boxes.size
        add_set(stack, "others", others, edges, team, &budget)
    with nogil:
        make_chunks(&job, chunks, members, team, &budget)
        count = chunks.size // sizeof(Chunk)
        parallel_for(search_chunk, &job, count, team, &budget)
    for n in range(team):
        total += job.workers[n].found
    if total > most_pairs:
        raise MemoryError(
            f"there are more than {most_pairs:,} pairs, which would fill half of the memory"
        )
    if not job.failed:
        pairs = np.empty((2, total), np.intp)
        job.out[0] = <Py_ssize_t*>address(pairs)
        job.out[1], total = job.out[0] + total, 0
        for n in range(count):
            job.chunks[n].place = total
            total += job.chunks[n].end - job.chunks[n].first
        with nogil:
            parallel_for(write_chunk, &job, count, team if total > SHARE else 1, &budget)
        if not job.failed:
            return pairs[0], pairs[1]
    raise MemoryError("there is no memory to search for the pairs")


cdef int add_set(Stack stack, str name, array, double* edges, int team, Budget* budget) except -1:
    """Work out the edges, and make a member of the root of each box that is not empty."""
    cdef Region* root = last_region(stack)
    cdef Table table = table_of(array)
    cdef Py_ssize_t tasks = divide_up(table.rows, ROWS), count = 0, n
    cdef uint32_t* members = members_of(stack, root, root.sets)
    cdef Reading job = Reading(
        table, table.columns // 2, edges, members, <int*>reserve(stack.notes, tasks, sizeof(int))
    )
    with nogil:
        if parallel_for(read_boxes, &job, tasks, team, budget):
            refuse(name, array)
        for n in range(tasks):
            if count < n * ROWS:
                memmove(members + count, members + n * ROWS, job.counts[n] * sizeof(uint32_t))
            count += job.counts[n]
    root.counts[root.sets] = count
    root.sets += 1
    return 0


cdef TaskStatus read_boxes(void* data, Task* task) noexcept nogil:
    cdef const Reading* job = <Reading*>data
    cdef Py_ssize_t first = task.index * ROWS
    if job.table.single:  # Its numbers have four bytes.
        job.counts[task.index] = find_edges(<const int32_t*>job.table.data, job[0], first)
    else:
        job.counts[task.index] = find_edges(<const double*>job.table.data, job[0], first)
    task.allowance -= ROWS * BOX_COST
    return STOPPED if job.counts[task.index] < 0 else FINISHED


cdef int find_edges(const number* given, Reading job, Py_ssize_t first) noexcept nogil:
    """Returns the count of members, or -1 if a number is not finite."""
    cdef Py_ssize_t kept = first, i
    cdef double* edges = job.edges + first * job.table.columns
    cdef bint is_solid, finite = True
    given += first * job.table.columns
    for i in range(first, min(first + ROWS, job.table.rows)):
        if job.axes == 2:
            is_solid = set_edges(given, edges, 2, &finite)
        else:
            is_solid = set_edges(given, edges, 3, &finite)
        job.members[kept] = i
        kept += is_solid
        given, edges = given + job.table.columns, edges + job.table.columns
    return kept - first if finite else -1


cdef inline bint set_edges(
    const number* given, double* edges, int axes, bint* finite
) noexcept nogil:
    """Returns whether the box has some length on every axis."""
    cdef double[3] start, end
    cdef bint is_solid = True
    cdef int axis
    for axis in range(axes):
        start[axis] = given[axis]
        end[axis] = start[axis] + given[axes + axis]
        if number is double:  # Each difference is 0, or else NaN.
            finite[0] &= given[axis] - given[axis] == given[axes + axis] - given[axes + axis]
            is_solid &= start[axis] != end[axis]
        else:
            is_solid &= given[axes + axis] != 0
    for axis in range(axes):
        edges[axis] = smaller(start[axis], end[axis])
        edges[axes + axis] = larger(start[axis], end[axis])
    return is_solid


cdef int make_chunks(
    Job* job, Buffer* chunks, Buffer* members, int team, Budget* budget
) except -1 nogil:
    """The cuts are those that a worker would make, so the team changes no pair's place."""
    cdef Stack stack = job.workers[0].stack
    cdef Py_ssize_t boxes = size_of(last_region(stack)), listed = 0, size
    cdef Py_ssize_t most = min(boxes // (team * CHUNKS_A_THREAD if team > 1 else 1), LARGEST_CHUNK)
    cdef Chunk* chunk
    while stack.regions.size:
        size = size_of(last_region(stack))
        spend(budget, size * BOX_COST)
        if size > most and listed < MOST_LISTED * boxes:
            if cut_last(stack, &job.boxes, min(team, size // SHARE + 1), budget) == CUT:
                continue
        chunk = <Chunk*>append_zeros(chunks, sizeof(Chunk))
        chunk.region = last_region(stack)[0]
        memcpy(
            append(members, size * sizeof(uint32_t)), members_of(stack, &chunk.region, 0),
            size * sizeof(uint32_t),
        )
        chunk.region.first = listed
        listed += size
        stack.regions.size -= sizeof(Region)
    job.chunks, job.members = <Chunk*>chunks.data, <uint32_t*>members.data
    return 0


cdef TaskStatus write_chunk(void* data, Task* task) noexcept nogil:
    cdef const Job* job = <Job*>data
    cdef Chunk chunk = job.chunks[task.index]
    cdef const uint32_t* kept = <uint32_t*>chunk.kept.data
    cdef Py_ssize_t n
    if chunk.end > max(job.kept_pairs, chunk.first):
        return search_chunk(data, task)
    for n in range(chunk.end - chunk.first):
        write_pair(
            job[0], chunk.place + n, kept[2 * (chunk.first + n)], kept[2 * (chunk.first + n) + 1]
        )
    task.allowance -= (chunk.end - chunk.first) * BOX_COST
    return FINISHED


cdef inline void write_pair(Job job, int64_t place, uint32_t i, uint32_t j) noexcept nogil:
    cdef bint is_one_set = job.boxes.edges[0] == job.boxes.edges[1]
    job.out[0][place] = min(i, j) if is_one_set else i
    job.out[1][place] = max(i, j) if is_one_set else j


cdef TaskStatus search_chunk(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Chunk* chunk = &job.chunks[task.index]
    cdef Worker worker = job.workers[task.worker]  # Threads would slow each other side by side.
    cdef bint is_well = worker.stack.regions.size or start_chunk(job, chunk, &worker)
    cdef int outcome
    while is_well and worker.stack.regions.size and task.allowance > 0:
        if worker.is_whole:
            is_well = test_block(job, &worker, task) and worker.found <= job.most_pairs
        else:
            task.allowance -= size_of(last_region(worker.stack)) * BOX_COST
            outcome = cut_last(worker.stack, &job.boxes, 1, NULL)
            is_well = outcome != NO_MEMORY
            worker.is_whole, worker.row, worker.column = outcome != CUT, 0, 0
    job.workers[task.worker] = worker
    if not is_well:
        job.failed = True
        return STOPPED
    if not job.out[0]:
        chunk.end = worker.found
    return UNFINISHED if worker.stack.regions.size else FINISHED


cdef bint start_chunk(const Job* job, Chunk* chunk, Worker* worker) noexcept nogil:
    """Copy it to the worker's stack. False without memory."""
    cdef Stack stack = worker.stack
    cdef size_t size = size_of(&chunk.region) * sizeof(uint32_t)
    if not (try_reserve(stack.regions, 1, sizeof(Region)) and try_reserve(stack.members, size, 1)):
        return False
    stack.regions.size = sizeof(Region)
    last_region(stack)[0] = chunk.region
    last_region(stack).first = 0
    memcpy(stack.members.data, job.members + chunk.region.first, size)
    if job.out[0]:
        worker.found = chunk.place
    else:
        chunk.kept, chunk.first = worker.kept, worker.found
    return True


cdef bint test_block(const Job* job, Worker* worker, Task* task) noexcept nogil:
    """Test the last region's next rows and columns. The smaller set gives the columns."""
    cdef const Region* region = last_region(worker.stack)
    cdef int across = region.sets == 2 and region.counts[1] <= region.counts[0]
    cdef int down = region.sets - 1 - across, diagonal = ROWS, count = 0
    cdef Py_ssize_t height = region.counts[down], width = region.counts[across]
    cdef Hit[ROWS] hits
    if region.sets == 1:  # A row meets only later columns.
        height, diagonal = min(height, worker.column + BLOCK), worker.column - worker.row
    cdef Choice rows = Choice(
        job.boxes.edges[down], members_of(worker.stack, region, down) + worker.row,
        min(height - worker.row, ROWS), job.boxes.axes,
    )
    cdef Choice columns = Choice(
        job.boxes.edges[across], members_of(worker.stack, region, across) + worker.column,
        min(width - worker.column, BLOCK), job.boxes.axes,
    )
    if columns.count:
        count = job.boxes.kernels.meet(&rows, &columns, diagonal, hits)
    cdef int64_t before = worker.found
    if not record(job[0], worker, hits, count, columns.members, down):
        return False
    task.allowance -= (2 * rows.count + worker.found - before) * BOX_COST
    worker.row += ROWS
    if worker.row >= height:
        worker.row, worker.column = 0, worker.column + BLOCK
    if worker.column >= width:
        worker.is_whole = False
        worker.stack.regions.size -= sizeof(Region)
    return True


cdef inline bint record(
    Job job, Worker* worker, const Hit* hits, int count, const uint32_t* columns, int down
) noexcept nogil:
    """Count the pairs, and write or keep them. `down` is the rows' set. False without memory."""
    cdef int64_t place = worker.found, n
    cdef uint32_t* kept = NULL
    cdef uint32_t row, column
    cdef uint64_t bits
    for n in range(count):
        worker.found += popcount64(hits[n].columns)
    if not job.out[0]:
        if worker.found > job.kept_pairs:
            return True
        kept = <uint32_t*>try_reserve(worker.kept, worker.found + 1, 2 * sizeof(uint32_t))
        if not kept:
            return False
    for n in range(count):
        row, bits = hits[n].row, hits[n].columns
        while bits:
            column = columns[lowest_bit(bits)] & INDEX
            if kept:
                kept[2 * place + down], kept[2 * place + 1 - down] = row, column
            else:
                write_pair(job, place, column if down else row, row if down else column)
            bits &= bits - 1
            place += 1
    return True
