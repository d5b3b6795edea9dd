"""Lists the boxes that overlap. Each chunk of the work is a region, which one thread cuts further.

The first round counts the pairs, and keeps them if they are few. The second writes them out.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastcore.runtime._native.bits cimport lowest_bit, popcount64
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport (
    Arena, Buffer, append, append_zeros, reserve, try_reserve,
)
from fastcore.runtime._simd.dispatch cimport isa_in_use
from fastcore.runtime._system.parallel cimport (
    FINISHED, STOPPED, UNFINISHED, Task, TaskStatus, parallel_for,
)
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._boxes.regions cimport (
    CUT, NO_MEMORY, Boxes, Outcome, Region, Stack, cut_last, last_region, members_of, size_of,
)
from fastcore.vecmath._particles.cloud cimport address, refuse, table_of
from fastcore.vecmath._particles.extremes cimport larger, smaller
from fastcore.vecmath._particles.scratch cimport Scratch
from fastcore.vecmath._particles.sorting cimport Table

import numpy as np


cdef extern from "fastcore/vecmath/_boxes/overlaps.h" nogil:
    enum:
        BLOCK

    ctypedef struct Choice:
        const double* edges
        const uint32_t* chosen
        int count

    ctypedef struct Hit:
        uint64_t columns, row

    ctypedef struct OverlapKernels:
        int (*meet)(const Choice*, const Choice*, int, const double*, Hit*) noexcept nogil

    const OverlapKernels* overlap_kernels(int isa)


cdef enum:
    KEPT_PAIRS = 1 << 22  # The first round keeps this many. A chunk with more searches again.
    ROWS = 1024  # That meet a block of columns in one call.
    SHARE = 4000  # The boxes that repay waking a thread.
    CHUNKS_A_THREAD = 4
    BOX_COST = 5  # The nanoseconds to pass a box by a cut, or to write a pair.


ctypedef fused number:
    int32_t
    double


cdef struct Chunk:
    Region region
    const uint32_t* members
    Stack stack
    bint is_whole  # Whether the last region is being tested, up to this row and column.
    Py_ssize_t row, column
    Buffer* kept  # The indices of each pair, side by side.
    int64_t found
    Py_ssize_t* out[2]  # In the second round, where its pairs go.


cdef struct Job:
    Boxes boxes
    Chunk* chunks
    int64_t kept_pairs, most_pairs  # For each chunk.
    bint failed


def list_overlaps(boxes, others, threads, int64_t most_pairs):
    """The arrays are contiguous float64 or int32. Raises MemoryError past `most_pairs`."""
    cdef Scratch scratch = Scratch()
    cdef Arena arena = scratch.arena
    cdef Stack stack = Stack(arena.buffer(), arena.buffer())
    cdef Region* root = <Region*>append_zeros(stack.regions, sizeof(Region))
    cdef Buffer* chunks = arena.buffer()
    cdef Budget budget = start_budget()
    cdef Job job
    cdef Py_ssize_t n, count
    cdef int64_t total = 0
    root.corner[0] = root.corner[1] = root.corner[2] = -INFINITY
    job.boxes.sets, job.most_pairs, job.failed = 0, most_pairs, False
    add_set(&job.boxes, stack, "boxes", boxes, scratch)
    if others is not None:
        add_set(&job.boxes, stack, "others", others, scratch)
    cdef int team = team_size(threads, size_of(root) / SHARE)
    with nogil:
        make_chunks(chunks, stack, &job.boxes, team, arena, &budget)
        job.chunks, count = <Chunk*>chunks.data, chunks.size // sizeof(Chunk)
        job.kept_pairs = KEPT_PAIRS // count
        parallel_for(search_chunk, &job, count, team, &budget)
    for n in range(count):
        total += job.chunks[n].found
    if total > most_pairs:
        raise MemoryError(
            f"there are more than {most_pairs:,} pairs, which would fill half of the memory"
        )
    if not job.failed:
        pairs = np.empty((2, total), np.intp)
        plan_writing(&job, count, <Py_ssize_t*>address(pairs), total)
        with nogil:
            parallel_for(write_chunk, &job, count, team if total > SHARE else 1, &budget)
        if not job.failed:
            return pairs[0], pairs[1]
    raise MemoryError("there is no memory to search for the pairs")


cdef int add_set(Boxes* boxes, Stack stack, str name, array, Scratch scratch) except -1:
    """Work out the edges, and make a member of the root of each box that is not empty."""
    cdef Table table = table_of(array)
    cdef Region* root = last_region(stack)
    cdef double* edges = <double*>scratch.unset(table.rows + 1, table.columns * sizeof(double))
    reserve(stack.members, root.counts[0] + table.rows + 1, sizeof(uint32_t))
    cdef uint32_t* members = members_of(stack, root, boxes.sets)
    cdef Py_ssize_t count
    cdef bint is_whole = array.dtype.kind == "i"
    with nogil:
        if is_whole:
            count = find_edges(<const int32_t*>table.data, table, edges, members)
        else:
            count = find_edges(<const double*>table.data, table, edges, members)
    if count < 0:
        refuse(name, array)
    boxes.edges[boxes.sets], root.counts[boxes.sets] = edges, count
    boxes.sets, boxes.axes = boxes.sets + 1, table.columns // 2
    return 0


cdef Py_ssize_t find_edges(
    const number* given, Table table, double* edges, uint32_t* members
) noexcept nogil:
    """Returns the count of members, or -1 if a number is not finite."""
    cdef Py_ssize_t kept = 0, width = table.columns, i
    cdef bint is_solid, finite = True
    for i in range(table.rows):
        if width == 4:
            is_solid = set_edges(given, edges, 2, &finite)
            is_solid &= set_edges(given + 1, edges + 1, 2, &finite)
        else:
            is_solid = set_edges(given, edges, 3, &finite)
            is_solid &= set_edges(given + 1, edges + 1, 3, &finite)
            is_solid &= set_edges(given + 2, edges + 2, 3, &finite)
        members[kept] = i
        kept += is_solid
        given, edges = given + width, edges + width
    return kept if finite else -1


cdef inline bint set_edges(
    const number* given, double* edges, int axes, bint* finite
) noexcept nogil:
    """Along one axis. Returns whether the box has any length there."""
    cdef double start = given[0], side = given[axes], end = start + side
    edges[0], edges[axes] = smaller(start, end), larger(start, end)
    if number is double:
        finite[0] &= start - start == side - side  # Each is 0, or else NaN.
    return start != end


cdef int make_chunks(
    Buffer* chunks, Stack stack, const Boxes* boxes, int team, Arena arena, Budget* budget
) except -1 nogil:
    """The cuts are those that a chunk would make, so the team changes no pair's place."""
    cdef Py_ssize_t most = size_of(last_region(stack)), size
    cdef Chunk* chunk
    cdef void* members
    if team > 1:
        most //= team * CHUNKS_A_THREAD
    while stack.regions.size:
        size = size_of(last_region(stack))
        spend(budget, size * BOX_COST)
        if size > most and cut_last(stack, boxes) == CUT:
            continue
        chunk = <Chunk*>append_zeros(chunks, sizeof(Chunk))
        chunk.region, members = last_region(stack)[0], arena.unset(size + 1, sizeof(uint32_t))
        memcpy(members, members_of(stack, &chunk.region, 0), size * sizeof(uint32_t))
        chunk.members, chunk.region.first = <uint32_t*>members, 0
        chunk.stack, chunk.kept = Stack(arena.buffer(), arena.buffer()), arena.buffer()
        start_chunk(chunk)
        stack.regions.size -= sizeof(Region)
    return 0


cdef int start_chunk(Chunk* chunk) except -1 nogil:
    cdef Py_ssize_t size = size_of(&chunk.region)
    (<Region*>append(chunk.stack.regions, sizeof(Region)))[0] = chunk.region
    reserve(chunk.stack.members, size + 1, sizeof(uint32_t))
    memcpy(chunk.stack.members.data, chunk.members, size * sizeof(uint32_t))
    chunk.found = 0
    return 0


cdef int plan_writing(Job* job, Py_ssize_t count, Py_ssize_t* out, int64_t total) except -1:
    cdef Chunk* chunk
    cdef Py_ssize_t n
    for n in range(count):
        chunk = &job.chunks[n]
        chunk.out[0], chunk.out[1] = out, out + total
        out += chunk.found
        if chunk.found > job.kept_pairs:
            start_chunk(chunk)
    return 0


cdef TaskStatus write_chunk(void* data, Task* task) noexcept nogil:
    cdef Chunk* chunk = &(<Job*>data).chunks[task.index]
    cdef const uint32_t* kept = <uint32_t*>chunk.kept.data
    cdef Py_ssize_t n
    if chunk.stack.regions.size:
        return search_chunk(data, task)
    for n in range(chunk.found):
        chunk.out[0][n], chunk.out[1][n] = kept[2 * n], kept[2 * n + 1]
    task.allowance -= chunk.found * BOX_COST
    return FINISHED


cdef TaskStatus search_chunk(void* data, Task* task) noexcept nogil:
    cdef Job* job = <Job*>data
    cdef Chunk chunk = job.chunks[task.index]  # Threads would slow each other side by side.
    cdef Outcome outcome
    while chunk.stack.regions.size and task.allowance > 0 and chunk.found <= job.most_pairs:
        if chunk.is_whole:
            if not test_block(job, &chunk, task):
                job.failed = True
        else:
            task.allowance -= size_of(last_region(chunk.stack)) * BOX_COST
            outcome = cut_last(chunk.stack, &job.boxes)
            chunk.is_whole, chunk.row, chunk.column = outcome != CUT, 0, 0
            if outcome == NO_MEMORY:
                job.failed = True
        if job.failed:
            return STOPPED
    job.chunks[task.index] = chunk
    if chunk.found > job.most_pairs:
        return STOPPED
    return UNFINISHED if chunk.stack.regions.size else FINISHED


cdef bint test_block(const Job* job, Chunk* chunk, Task* task) noexcept nogil:
    """Test the last region's next rows and columns. The smaller set gives the columns."""
    cdef const Region* region = last_region(chunk.stack)
    cdef int across = job.boxes.sets == 2 and region.counts[1] <= region.counts[0]
    cdef int down = job.boxes.sets - 1 - across
    cdef Py_ssize_t height = region.counts[down], width = region.counts[across]
    cdef Hit[ROWS] hits
    if job.boxes.sets == 1:  # A row meets only later columns.
        height = min(height, chunk.column + BLOCK)
    cdef Choice rows = Choice(
        job.boxes.edges[down], members_of(chunk.stack, region, down) + chunk.row,
        min(height - chunk.row, ROWS),
    )
    cdef Choice columns = Choice(
        job.boxes.edges[across], members_of(chunk.stack, region, across) + chunk.column,
        min(width - chunk.column, BLOCK),
    )
    cdef int count = 0
    if columns.count:
        count = overlap_kernels(isa_in_use()).meet(
            &rows, &columns, job.boxes.axes, region.corner, hits
        )
    cdef int64_t before = chunk.found
    if not record(job, chunk, hits, count, columns.chosen, down):
        return False
    task.allowance -= rows.count * 2 * BOX_COST + (chunk.found - before) * BOX_COST
    chunk.row += ROWS
    if chunk.row >= height:
        chunk.row, chunk.column = 0, chunk.column + BLOCK
    if chunk.column >= width:
        chunk.is_whole = False
        chunk.stack.regions.size -= sizeof(Region)
    return True


cdef inline bint record(
    const Job* job, Chunk* chunk, const Hit* hits, int count, const uint32_t* columns, int down
) noexcept nogil:
    """Count the pairs, and write or keep them. `down` is the rows' set. False without memory."""
    cdef int64_t place = chunk.found, n
    cdef uint32_t* kept = NULL
    cdef uint64_t bits
    for n in range(count):
        chunk.found += popcount64(hits[n].columns)
    if not chunk.out[0]:
        if chunk.found > job.kept_pairs:
            return True
        kept = <uint32_t*>try_reserve(chunk.kept, chunk.found + 1, 2 * sizeof(uint32_t))
        if not kept:
            return False
    for n in range(count):
        bits = hits[n].columns
        while bits:
            if kept:
                kept[2 * place + down] = hits[n].row
                kept[2 * place + 1 - down] = columns[lowest_bit(bits)]
            else:
                chunk.out[down][place] = hits[n].row
                chunk.out[1 - down][place] = columns[lowest_bit(bits)]
            bits &= bits - 1
            place += 1
    return True
