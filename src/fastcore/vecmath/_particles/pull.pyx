"""Cuts the direct sum into strips, and shares them among threads.

The cuts, and the order in which their sums are added, depend on the counts of bodies alone.
"""

from cython cimport floating
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastcore.runtime._native.budget cimport start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._simd.dispatch cimport cost_of_fused, isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._roots.kernels cimport Method, Recipe


cdef extern from "fastcore/vecmath/_particles/pull.h" nogil:
    enum:
        BODY_PADDING
        MOST_TERMS

    ctypedef struct Strip:
        const void* rows
        const void* columns
        Py_ssize_t row_stride, column_stride
        int row_count, column_count, dimensions
        double softening_squared
        bint guarded
        Recipe recipe
        double* field
        void* reaction
        Py_ssize_t reaction_stride

    ctypedef struct PullKernels:
        void (*pull32)(const Strip*) noexcept nogil
        void (*pull64)(const Strip*) noexcept nogil

    const PullKernels* pull_kernels(int isa)


cdef enum:
    SHARE = 1 << 18  # The pairs that repay waking a thread.
    SIDE = 4096  # A block has up to this many columns and SIDE**2 pairs.
    STAGGER = 80  # Keeps the lines of reactions from competing for the same sets of the cache.
    ROW_COST = 32  # What a row costs by itself, in pairs.
    FUSED_A_PAIR = 9  # The fused operations, in 3-D.

PADDING = BODY_PADDING


cdef struct Job:
    const Strip* block
    size_t item_size
    int* rows_done  # Of each strip.
    double* column_field  # The field of the block's columns, which the reactions go to.


def add_fields(
    const floating[:, ::1] sources, const floating[:, ::1] targets, double[:, ::1] field,
    double softening, int method, int steps, threads,
):
    """Add the field at each target to `field`. With None, the sources are the targets.

    The bodies are laid out as pull.h says, and scaled as field.py does.
    """
    cdef bint mutual = targets is None
    if mutual:
        targets = sources
    cdef Py_ssize_t rows = targets.shape[1], columns = sources.shape[1]
    cdef int team = team_size(threads, <double>rows * (columns + ROW_COST) / SHARE)
    cdef Py_ssize_t width = min(columns, <Py_ssize_t>SIDE), top = 0, left
    cdef Py_ssize_t height = SIDE if mutual else SIDE * SIDE // (width + ROW_COST) // 8 * 8
    cdef Strip block = Strip(
        NULL, NULL, rows, columns, 0, 0, field.shape[1], softening * softening, softening < 1,
        Recipe(<Method>method, steps), NULL, NULL, width + STAGGER,
    )
    cdef Arena arena = Arena()
    if mutual:
        block.reaction = arena.unset(
            (width // MOST_TERMS + 1) * block.reaction_stride, 3 * sizeof(floating)
        )
    cdef Job job = Job(
        &block, sizeof(floating), <int*>arena.unset(height // MOST_TERMS + 1, sizeof(int)), NULL
    )
    budget = start_budget()
    with nogil:
        while top < rows:
            block.rows, block.field = &targets[0, top], &field[top, 0]
            block.row_count = min(height, rows - top)
            left = 0
            while left < (top + 1 if mutual else columns):
                block.columns = &sources[0, left]
                block.column_count = min(width, columns - left)
                memset(job.rows_done, 0, strips_of(&block) * sizeof(int))
                parallel_for(add_strip, &job, strips_of(&block), team, &budget)
                if mutual:
                    job.column_field = &field[left, 0]
                    parts = (block.column_count + MOST_TERMS - 1) // MOST_TERMS
                    parallel_for(add_reactions, &job, parts, team, &budget)
                left += width
            top += height


cdef inline int strips_of(const Strip* block) noexcept nogil:
    return (block.row_count + MOST_TERMS - 1) // MOST_TERMS


cdef inline int shared_columns(const Strip* block, int strip) noexcept nogil:
    """The columns on which a strip reacts. On the diagonal, they end where its own bodies begin."""
    return strip * MOST_TERMS if block.rows == block.columns else block.column_count


cdef TaskStatus add_strip(void* data, Task* task) noexcept nogil:
    """Add as many of a strip's rows as the allowance pays for. Where it pauses changes no sum."""
    cdef const Job* job = <Job*>data
    cdef const Strip* block = job.block
    cdef Strip strip = block[0]
    cdef int number = strips_of(block) - 1 - task.index  # The longest go first.
    cdef int top = number * MOST_TERMS, done = job.rows_done[number], axis
    cdef int height = min(<int>MOST_TERMS, block.row_count - top)
    cdef size_t line = block.reaction_stride * job.item_size
    kernels = pull_kernels(isa_in_use())
    pull = kernels.pull32 if job.item_size == sizeof(float) else kernels.pull64
    if block.reaction:
        strip.reaction = <char*>block.reaction + number * block.dimensions * line
        strip.column_count = shared_columns(block, number)
        if not done:
            for axis in range(block.dimensions):
                memset(<char*>strip.reaction + axis * line, 0, strip.column_count * job.item_size)
    cdef int64_t row_cost = (strip.column_count + ROW_COST) * (1 + cost_of_fused(FUSED_A_PAIR))
    strip.rows = <const char*>block.rows + (top + done) * job.item_size
    strip.field += (top + done) * block.dimensions
    strip.row_count = min(height - done, task.allowance // row_cost // 2 * 2 + 2)
    pull(&strip)
    if block.reaction and block.rows == block.columns:
        strip.columns = <const char*>block.rows + top * job.item_size
        strip.column_count, strip.reaction = height, NULL
        pull(&strip)
    task.allowance -= strip.row_count * row_cost
    job.rows_done[number] += strip.row_count
    return FINISHED if job.rows_done[number] == height else UNFINISHED


cdef TaskStatus add_reactions(void* data, Task* task) noexcept nogil:
    cdef const Job* job = <Job*>data
    cdef int first = task.index * MOST_TERMS
    if job.item_size == sizeof(float):
        add_reactions_from(job.block, <float*>job.block.reaction, job.column_field, first)
    else:
        add_reactions_from(job.block, <double*>job.block.reaction, job.column_field, first)
    task.allowance -= strips_of(job.block) * MOST_TERMS
    return FINISHED


cdef void add_reactions_from(
    const Strip* block, const floating* reactions, double* field, int first
) noexcept nogil:
    cdef double[MOST_TERMS] total
    cdef const floating* line
    cdef int count = min(<int>MOST_TERMS, block.column_count - first), axis, strip, i
    for axis in range(block.dimensions):
        memset(total, 0, sizeof(total))
        for strip in range(strips_of(block)):
            if first < shared_columns(block, strip):
                line = reactions + (strip * block.dimensions + axis) * block.reaction_stride + first
                for i in range(count):
                    total[i] += line[i]
        for i in range(count):
            field[(first + i) * block.dimensions + axis] += total[i]
