"""Cuts the direct sum into blocks, strips and pieces, and shares the pieces among threads.

The cuts, and the order in which their sums are added, depend on the counts of bodies alone.
"""

from cython cimport floating
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastcore.runtime._native.budget cimport start_budget
from fastcore.runtime._native.sizes cimport divide_up, round_up
from fastcore.runtime._simd.dispatch cimport cost_of_fused, isa_in_use
from fastcore.runtime._system.parallel cimport FINISHED, UNFINISHED, Task, TaskStatus, parallel_for
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._particles.scratch cimport Scratch
from fastcore.vecmath._roots.kernels cimport Method, Recipe


cdef extern from "fastcore/vecmath/_field/pull.h" nogil:
    ctypedef struct PullKernels:
        void (*pull32)(const Strip*) noexcept nogil
        void (*pull64)(const Strip*) noexcept nogil

    const PullKernels* pull_kernels(int isa)


cdef enum:
    SHARE = 1 << 16  # The pairs that repay waking a thread.
    PIECE = 1024  # The columns of a piece.
    SIDE = 6 * PIECE  # The most rows and columns of a block, if the sources are the targets.
    MOST_PIECES = 512  # In any other block.
    STAGGER = 80  # Keeps the lines of reactions from competing for the same sets of the cache.
    ROW_COST = 32  # What a row costs by itself, in pairs.
    FUSED_A_PAIR = 9  # The fused operations, in 3-D.

PADDING = BODY_PADDING
GAINS = {4: GAIN32, 8: GAIN64}  # For each size of float.


cdef struct Job:
    const Strip* block
    size_t item_size
    int* rows_done  # Of each piece.
    double* piece_fields  # What each piece finds at its rows.
    double* column_field  # The field of the block's columns, which the reactions go to.


cdef Pull pull_in_use(bint single) noexcept nogil:
    kernels = pull_kernels(isa_in_use())
    return kernels.pull32 if single else kernels.pull64


def add_fields(
    const floating[:, ::1] sources, const floating[:, ::1] targets, double[:, ::1] field,
    double softening, int method, int steps, threads,
):
    """Add the field at each target to `field`. With None, the sources are the targets.

    The bodies are laid out as pull.h says, and scaled as field.py does. A `field` of one column
    gets the potential.
    """
    cdef bint mutual = targets is None
    if mutual:
        targets = sources
    cdef Py_ssize_t rows = targets.shape[1], columns = sources.shape[1]
    cdef double pairs = <double>rows * (columns / (1.0 + mutual) + ROW_COST)
    cdef int team = team_size(threads, pairs * sizeof(floating) / sizeof(float) / SHARE)
    cdef Py_ssize_t width, height, top = 0, left
    if mutual:
        width = height = even_cut(columns, SIDE, MOST_TERMS)
    else:
        width = even_cut(columns, MOST_PIECES * PIECE, PIECE)
        height = even_cut(rows, MOST_PIECES // divide_up(width, PIECE) * MOST_TERMS, MOST_TERMS)
    cdef Py_ssize_t strips = divide_up(height, MOST_TERMS)
    cdef Py_ssize_t pieces = strips * divide_up(width, PIECE)
    cdef Strip block = Strip(
        NULL, NULL, rows, columns, 0, 0, sources.shape[0] - 1, field.shape[1],
        softening * softening, softening < 1,
        Recipe(<Method>method, steps), NULL, NULL, width + STAGGER,
    )
    cdef Scratch scratch = Scratch()
    cdef Job job = Job(
        &block, sizeof(floating), <int*>scratch.unset(pieces, sizeof(int)),
        <double*>scratch.unset(pieces * MOST_TERMS, block.components * sizeof(double)), NULL,
    )
    if mutual:
        block.reaction = scratch.unset(
            strips * block.reaction_stride, block.components * sizeof(floating)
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
                strips = strips_of(&block)
                pieces = strips * pieces_a_strip(&block)
                memset(job.rows_done, 0, pieces * sizeof(int))
                parallel_for(sum_piece, &job, pieces, team, &budget)
                if mutual:
                    job.column_field = &field[left, 0]
                    strips = max(strips, divide_up(block.column_count, MOST_TERMS))
                parallel_for(collect, &job, strips, team, &budget)
                left += width
            top += height


cdef inline Py_ssize_t even_cut(Py_ssize_t count, Py_ssize_t most, Py_ssize_t unit) noexcept nogil:
    """The size that cuts `count` into the fewest parts of up to `most`, alike to within units."""
    return min(round_up(divide_up(count, divide_up(count, most)), unit), count)


cdef inline int strips_of(const Strip* block) noexcept nogil:
    return divide_up(block.row_count, MOST_TERMS)


cdef inline int pieces_a_strip(const Strip* block) noexcept nogil:
    return divide_up(block.column_count, PIECE)


cdef inline bint on_diagonal(const Strip* block) noexcept nogil:
    return block.reaction != NULL and block.rows == block.columns


cdef inline int shared_columns(const Strip* block, int strip) noexcept nogil:
    """The columns on which a strip reacts. On the diagonal, they end where its own bodies begin."""
    return strip * MOST_TERMS if on_diagonal(block) else block.column_count


cdef inline int pieces_in_use(const Strip* block, int strip) noexcept nogil:
    """On the diagonal, the last of them holds the strip's own bodies."""
    return strip * MOST_TERMS // PIECE + 1 if on_diagonal(block) else pieces_a_strip(block)


cdef inline double* field_of(const Job* job, int strip, int piece) noexcept nogil:
    cdef Py_ssize_t number = strip * pieces_a_strip(job.block) + piece
    return job.piece_fields + number * MOST_TERMS * job.block.components


cdef TaskStatus sum_piece(void* data, Task* task) noexcept nogil:
    """Sum as many of a piece's rows as the allowance pays for. Where it pauses changes no sum."""
    cdef const Job* job = <Job*>data
    cdef const Strip* block = job.block
    cdef Strip strip = block[0]
    cdef int number = strips_of(block) - 1 - task.index // pieces_a_strip(block)  # Longest first.
    cdef int piece = task.index % pieces_a_strip(block), left = piece * PIECE
    cdef int top = number * MOST_TERMS, done = job.rows_done[task.index], axis
    cdef int height = min(<int>MOST_TERMS, block.row_count - top)
    cdef size_t line = block.reaction_stride * job.item_size
    if piece >= pieces_in_use(block, number):
        return FINISHED
    pull = pull_in_use(job.item_size == sizeof(float))
    strip.columns = <const char*>block.columns + left * job.item_size
    strip.column_count = min(<int>PIECE, shared_columns(block, number) - left)
    if block.reaction:
        strip.reaction = (
            <char*>block.reaction + number * block.components * line + left * job.item_size
        )
        if not done:
            for axis in range(block.components):
                memset(<char*>strip.reaction + axis * line, 0, strip.column_count * job.item_size)
    cdef int64_t row_cost = (strip.column_count + ROW_COST) * (1 + cost_of_fused(FUSED_A_PAIR))
    strip.rows = <const char*>block.rows + (top + done) * job.item_size
    strip.row_count = min(height - done, task.allowance // row_cost // 2 * 2 + 2)
    strip.field = field_of(job, number, piece) + done * block.components
    memset(strip.field, 0, strip.row_count * block.components * sizeof(double))
    pull(&strip)
    if on_diagonal(block) and piece == pieces_in_use(block, number) - 1:
        strip.columns = <const char*>block.rows + top * job.item_size
        strip.column_count, strip.reaction = height, NULL
        pull(&strip)
    task.allowance -= strip.row_count * row_cost
    job.rows_done[task.index] += strip.row_count
    return FINISHED if job.rows_done[task.index] == height else UNFINISHED


cdef TaskStatus collect(void* data, Task* task) noexcept nogil:
    """Add what the pieces found to the field of a strip's rows, and of as many columns."""
    cdef const Job* job = <Job*>data
    cdef const Strip* block = job.block
    cdef int first = task.index * MOST_TERMS, piece, i
    cdef double* field
    cdef const double* found
    if first < block.row_count:
        field = block.field + first * block.components
        for piece in range(pieces_in_use(block, task.index)):
            found = field_of(job, task.index, piece)
            for i in range(min(<int>MOST_TERMS, block.row_count - first) * block.components):
                field[i] += found[i]
    if block.reaction and first < block.column_count:
        if job.item_size == sizeof(float):
            add_reactions_from(block, <float*>block.reaction, job.column_field, first)
        else:
            add_reactions_from(block, <double*>block.reaction, job.column_field, first)
    task.allowance -= (strips_of(block) + pieces_a_strip(block)) * MOST_TERMS
    return FINISHED


cdef void add_reactions_from(
    const Strip* block, const floating* reactions, double* field, int first
) noexcept nogil:
    cdef double[MOST_TERMS] total
    cdef const floating* line
    cdef int count = min(<int>MOST_TERMS, block.column_count - first), axis, strip, i
    for axis in range(block.components):
        memset(total, 0, sizeof(total))
        for strip in range(strips_of(block)):
            if first < shared_columns(block, strip):
                line = reactions + (strip * block.components + axis) * block.reaction_stride + first
                for i in range(count):
                    total[i] += line[i]
        for i in range(count):
            field[(first + i) * block.components + axis] += total[i]
