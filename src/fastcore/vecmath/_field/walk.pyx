# fastcore: hot loops
"""Walks down the tree of targets, and settles each cell of sources as early as its error allows.

What a target gets depends only on the path to it from the root, so threads share no sums.
"""

from cython cimport floating
from libc.float cimport DBL_MIN
from libc.math cimport fabs, ldexp, sqrt
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy, memset

from fastcore.runtime._native.budget cimport start_budget
from fastcore.runtime._native.buffer cimport Buffer, reserve, try_reserve
from fastcore.runtime._native.hints cimport prefetch
from fastcore.runtime._simd.dispatch cimport cost_of_fused, isa_in_use
from fastcore.runtime._system.parallel cimport (
    FINISHED, STOPPED, UNFINISHED, Task, TaskStatus, parallel_for,
)
from fastcore.runtime._system.threads cimport team_size
from fastcore.vecmath._field.pull cimport BODY_PADDING, GAIN32, GAIN64, Pull, Strip, pull_in_use
from fastcore.vecmath._field.tree cimport (
    LEAF, TERMS, Bodies, Cell, Source, Tree, build, item, squared,
)
from fastcore.vecmath._particles.cloud cimport address, table_of
from fastcore.vecmath._particles.extremes cimport larger, smaller
from fastcore.vecmath._particles.scratch cimport Scratch
from fastcore.vecmath._particles.sorting cimport Table, Team
from fastcore.vecmath._roots.kernels cimport Method


cdef extern from "fastcore/vecmath/_roots/kernels.h" nogil:
    const Method EXACT


cdef extern from "fastcore/vecmath/_field/walk.h" nogil:
    enum:
        MOST_CELLS

    ctypedef struct Local:
        double[3] centre
        double radius
        bint is_field
        double[TERMS] terms

    ctypedef struct WalkKernels:
        double (*add_cells)(Local*, const Source*, const uint32_t*, int, double) noexcept nogil
        void (*hand_down)(const Local*, Local*) noexcept nogil
        void (*evaluate)(const Local*, const double*, int, double*) noexcept nogil

    const WalkKernels* walk_kernels(int isa)


cdef enum:
    BATCH = 64  # The source cells that are judged in one loop.
    NEAR = 1024  # The most columns that wait for the direct sum.
    NEAR_STRIDE = NEAR + 3 * LEAF
    SHARE = 500  # The bodies that repay waking a thread.
    CHUNKS_A_THREAD = 32
    CELL_COST = 30  # The nanoseconds to judge and expand a source cell.
    FUSED_A_CELL = 150
    FUSED_A_PAIR = 6
    CROWDS = 64  # A cell with over 1 / CROWDS of the targets is a crowd.

# Two cells are apart if their radii add up to less than this fraction of their distance.
cdef double WIDEST_ANGLE = 0.9
# Cells whose radii overlap need this fraction of their distance between their boxes.
cdef double LEAST_GAP = 0.05
# A crowd may share one error, so it is allowed only this fraction of the usual.
cdef double CROWD_LIMIT = 0.25


# A cell on the path from the root of the targets.
cdef struct Frame:
    const Cell* cell
    Py_ssize_t first, end  # In `kept`: the source cells that it leaves to its children.
    double settled  # The sum of the lengths of the terms in `local`.
    Local local


cdef struct Worker:
    Frame* frames  # The first stands above the roots, and the one at `depth` is the latest.
    Py_ssize_t depth
    Buffer* kept
    Buffer* pending  # The source cells that are still to be judged.
    int64_t cost
    # The direct sum of a leaf, and the arrays that it points to.
    Strip strip
    double[4 * NEAR_STRIDE] room
    double[3 * LEAF] sums


cdef struct Job:
    Tree sources, targets
    const WalkKernels* kernels
    Pull pull
    double softening_squared
    double expansion_limit, monopole_limit
    double expansion_angle, monopole_angle  # The most θ² for a source that gives the whole sum.
    # The share of the lesser radius that is added to two cells' radii: for a source that is not
    # round, whose bodies reach as far as its radius says, and for one that is.
    double[2] margins
    Worker* workers
    Py_ssize_t chunks
    Py_ssize_t* done  # The targets of each chunk that have their results.
    double* field
    int components
    double gain  # What the direct sum's results are multiplied by.


# A batch of source cells, by what is to become of each.
cdef struct Verdicts:
    uint32_t* opened  # Their children are judged in turn.
    uint32_t* expanded
    uint32_t* kept  # For the target's children, or in a leaf for the direct sum.
    uint32_t* monopoles


def set_fields(
    sources, Py_ssize_t source_count, targets, field, double softening, double tolerance, threads
):
    """As `add_fields` in pull.pyx. `field` has no rows of padding, and is NaN if out of range."""
    cdef Table out = table_of(field)
    cdef Scratch scratch = Scratch()
    cdef Team team = Team(team_size(threads, max(out.rows, source_count) / SHARE), start_budget())
    cdef Bodies columns = bodies_of(sources, source_count)
    cdef Bodies rows = columns if targets is None else bodies_of(targets, out.rows)
    cdef bint mutual = targets is None, in_range, failed = False
    cdef Job job
    job.kernels, job.pull = walk_kernels(isa_in_use()), pull_in_use(columns.single)
    job.field, job.components = <double*>address(field), out.columns
    job.gain = ldexp(1, GAIN32 if columns.single else GAIN64) if out.columns == 1 else 1
    job.softening_squared = softening * softening
    set_limits(&job, tolerance)
    job.chunks = min(out.rows // SHARE + 1, team.size * CHUNKS_A_THREAD)
    with nogil:
        in_range = build(&job.sources, columns, True, &team, scratch)
        job.targets = job.sources
        if in_range and (mutual or build(&job.targets, rows, False, &team, scratch)):
            start_workers(&job, team.size, scratch)
            failed = parallel_for(walk_chunk, &job, job.chunks, team.size, &team.budget)
        else:
            in_range = False
    if failed:
        raise MemoryError("there is no memory to walk the tree")
    if not in_range:
        field.fill(float("nan"))


cdef void set_limits(Job* job, double tolerance) noexcept:
    """A small tolerance is shared among more terms. The tests hold the shapes that set these."""
    job.expansion_limit = 0.27 * tolerance * min(sqrt(sqrt(tolerance / 1e-3)), 1.6)
    job.monopole_limit = 0.7 * tolerance * tolerance * min(sqrt(tolerance / 1e-2), 1.0)
    job.expansion_angle, job.monopole_angle = sqrt(tolerance / 6), tolerance / 4
    job.margins[0], job.margins[1] = 0.4, -0.7 if tolerance >= 1e-2 else 0


cdef Bodies bodies_of(lines, Py_ssize_t count) except *:
    cdef Table table = table_of(lines)
    return Bodies(<void*>table.data, count, table.columns, table.rows - 1, table.single)


cdef int start_workers(Job* job, int count, Scratch scratch) except -1 nogil:
    cdef Worker* worker
    cdef uint32_t* roots
    cdef int n
    job.done = <Py_ssize_t*>scratch.arena.zeros(job.chunks, sizeof(Py_ssize_t))
    job.workers = <Worker*>scratch.arena.zeros(count, sizeof(Worker))
    for n in range(count):
        worker = &job.workers[n]
        worker.frames = <Frame*>scratch.arena.zeros(job.targets.levels + 1, sizeof(Frame))
        worker.frames[0].end = job.sources.roots
        worker.kept, worker.pending = scratch.arena.buffer(), scratch.arena.buffer()
        roots = <uint32_t*>reserve(worker.kept, 2, sizeof(uint32_t))
        roots[0], roots[1] = 0, 1
        worker.strip.columns, worker.strip.column_stride = worker.room, NEAR_STRIDE
        worker.strip.row_stride, worker.strip.field = job.targets.bodies.stride, worker.sums
        worker.strip.dimensions = job.targets.bodies.dimensions
        worker.strip.components, worker.strip.recipe.method = job.components, EXACT
        worker.strip.softening_squared = job.softening_squared
        worker.strip.guarded = job.softening_squared < 1
    return 0


cdef TaskStatus walk_chunk(void* data, Task* task) noexcept nogil:
    """Do the leaves that begin among a chunk of the sorted targets."""
    cdef const Job* job = <Job*>data
    cdef Worker* worker = &job.workers[task.worker]
    cdef Py_ssize_t first = job.targets.bodies.count * task.index // job.chunks
    cdef Py_ssize_t end = job.targets.bodies.count * (task.index + 1) // job.chunks
    cdef Py_ssize_t body = first + job.done[task.index]
    cdef const Cell* cell
    worker.cost = 0
    while body < end and worker.cost < task.allowance:
        while worker.depth and not holds(worker.frames[worker.depth].cell, body):
            worker.depth -= 1
        cell = job.targets.cells
        if worker.depth:
            cell += worker.frames[worker.depth].cell.child
        cell += not holds(cell, body)
        if (cell.child or cell.first == body) and not visit(job, worker, cell):
            return STOPPED
        if cell.child:
            worker.depth += 1
        else:
            body = cell.first + cell.count
    task.allowance -= worker.cost
    job.done[task.index] = body - first
    return FINISHED if body >= end else UNFINISHED


cdef inline bint holds(const Cell* cell, Py_ssize_t body) noexcept nogil:
    return cell.first <= body < cell.first + cell.count


cdef bint visit(const Job* job, Worker* worker, const Cell* cell) noexcept nogil:
    """Settle what a child of the latest frame can, and finish a leaf. False without memory."""
    cdef const Frame* parent = &worker.frames[worker.depth]
    cdef Frame* frame = &worker.frames[worker.depth + 1]
    cdef double[3 * LEAF] places
    cdef int i
    frame.cell, frame.settled = cell, parent.settled
    frame.first = frame.end = parent.end
    place_expansion(&frame.local, cell, &job.targets.bodies, places)
    if worker.depth:
        job.kernels.hand_down(&parent.local, &frame.local)
    else:
        frame.local.is_field = job.components > 1
        memset(frame.local.terms, 0, sizeof(frame.local.terms))
    if cell.child:
        return settle(job, worker, parent, frame)
    cdef size_t size = sizeof(float) if job.targets.bodies.single else sizeof(double)
    worker.strip.rows = <char*>job.targets.bodies.lines + cell.first * size
    worker.strip.row_count = (distinct(cell) + 1) // 2 * 2
    memset(worker.sums, 0, sizeof(worker.sums))
    for i in range(distinct(cell)):  # The results lie anywhere, and can arrive meanwhile.
        prefetch(job.field + <size_t>job.targets.index[cell.first + i] * job.components)
    if not settle(job, worker, parent, frame):
        return False
    write_results(job, worker, frame, places)
    return True


cdef inline int distinct(const Cell* leaf) noexcept nogil:
    """The targets to work out. Those of a larger leaf coincide, so the first serves for all."""
    return leaf.count if leaf.count <= LEAF else 1


cdef void place_expansion(
    Local* local, const Cell* cell, const Bodies* bodies, double* places
) noexcept nogil:
    """Centre it in the cell's box. A leaf's targets also get their places, for `evaluate`."""
    cdef double[3] way
    cdef double farthest = 0, inverse
    cdef int i, k
    for k in range(3):
        local.centre[k] = (cell.low[k] + cell.high[k]) / 2
        way[k] = max(cell.high[k] - local.centre[k], local.centre[k] - cell.low[k])
    if cell.child:
        local.radius = sqrt(squared(way))
        return
    memset(places, 0, 3 * LEAF * sizeof(double))
    for i in range(distinct(cell)):
        for k in range(3):
            if k < bodies.dimensions:
                places[k * LEAF + i] = way[k] = item(bodies, k, cell.first + i) - local.centre[k]
        farthest = max(farthest, squared(way))
    local.radius = sqrt(farthest)
    inverse = 1 / local.radius if local.radius else 0
    for i in range(3 * LEAF):
        places[i] *= inverse


cdef bint settle(const Job* job, Worker* worker, const Frame* parent, Frame* frame) noexcept nogil:
    """Judge the source cells that the parent kept, and the children of those that are opened."""
    cdef Py_ssize_t waiting = parent.end - parent.first, count
    cdef uint32_t[MOST_CELLS] expanded
    cdef uint32_t[BATCH] batch, near, monopoles
    cdef uint32_t* pending = room(worker.pending, waiting)
    cdef Verdicts to = Verdicts(NULL, &expanded[0], NULL, NULL)
    if not pending:
        return False
    memcpy(pending, <uint32_t*>worker.kept.data + parent.first, waiting * sizeof(uint32_t))
    cdef double lengths = parent.settled + sum_of_lengths(job, &frame.local, pending, waiting)
    while waiting:
        count = min(waiting, BATCH)
        pending = room(worker.pending, waiting + BATCH)
        if not pending or not room(worker.kept, frame.end + BATCH):
            return False
        memcpy(batch, pending + waiting - count, count * sizeof(uint32_t))
        to.opened = pending + waiting - count
        if frame.cell.child:
            to.kept = <uint32_t*>worker.kept.data + frame.end
            judge(job, frame, lengths, batch, count, &to, False)
            frame.end = to.kept - <uint32_t*>worker.kept.data
        else:
            to.kept, to.monopoles = near, monopoles
            judge(job, frame, lengths, batch, count, &to, True)
            if job.sources.bodies.single:
                gather(job, worker, <float*>worker.room, near, monopoles, &to, to.opened == pending)
            else:
                gather(job, worker, worker.room, near, monopoles, &to, to.opened == pending)
        waiting = to.opened - pending
        worker.cost += count * (CELL_COST + cost_of_fused(FUSED_A_CELL))
        if to.expanded - &expanded[0] > (MOST_CELLS - BATCH if waiting else 0):
            frame.settled += job.kernels.add_cells(
                &frame.local, job.sources.sources, expanded, to.expanded - &expanded[0],
                job.softening_squared,
            )
            to.expanded = expanded
    return True


cdef inline uint32_t* room(Buffer* buffer, Py_ssize_t count) noexcept nogil:
    return <uint32_t*>try_reserve(buffer, count, sizeof(uint32_t))


cdef inline double squared_distance(const double* a, const double* b) noexcept nogil:
    cdef double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2]
    return x * x + y * y + z * z


cdef inline double squared_gap(const Cell* a, const Cell* b) noexcept nogil:
    cdef double[3] gap
    cdef int k
    for k in range(3):
        gap[k] = larger(larger(a.low[k] - b.high[k], b.low[k] - a.high[k]), 0)
    return squared(gap)


cdef double sum_of_lengths(
    const Job* job, const Local* local, const uint32_t* chosen, Py_ssize_t count
) noexcept nogil:
    """A low estimate. A cell that may hold a target is left out, as no body pulls on itself."""
    cdef const Source* source
    cdef double total = 0, square, inverse, reach, length
    cdef double floor = job.softening_squared + local.radius * local.radius
    cdef Py_ssize_t i
    for i in range(count):
        source = &job.sources.sources[chosen[i]]
        square, reach = squared_distance(source.centre, local.centre), source.radius + local.radius
        inverse = 1 / (square + floor + source.spread + DBL_MIN)
        length = inverse * (square * inverse) if local.is_field else sqrt(inverse)
        total += fabs(source.strength) * (length * (square > reach * reach))
    return total


cdef inline void judge(
    const Job* job, const Frame* frame, double lengths, const uint32_t* batch, Py_ssize_t count,
    Verdicts* out, bint in_leaf,
) noexcept nogil:
    """Each cell is written to every list, and only one list grows, so no branch is mispredicted.

    docs/internals/vecmath.md derives the tests.
    """
    cdef Verdicts to = out[0]
    cdef Cell box = frame.cell[0]
    cdef const Source* sources = job.sources.sources
    cdef const Source* source
    cdef double[3] gap, centre
    cdef double radius = frame.local.radius, softening = job.softening_squared
    cdef double care = CROWD_LIMIT if box.count > job.targets.bodies.count // CROWDS else 1
    cdef double limit = care * job.expansion_limit, monopole_limit = care * job.monopole_limit
    cdef double expansion_angle = job.expansion_angle, monopole_angle = job.monopole_angle
    cdef double widest = WIDEST_ANGLE * WIDEST_ANGLE, least_gap = LEAST_GAP * LEAST_GAP
    cdef double[2] margins = [job.margins[0], job.margins[1]]
    cdef double square, inverse, reach, padded, own, other, weight, error
    cdef bint is_field = frame.local.is_field, apart, expands, opens, as_point = False, rest
    cdef Py_ssize_t i, k
    cdef uint32_t number
    memcpy(centre, frame.local.centre, sizeof(centre))
    for i in range(count):
        number = batch[i]
        source = &sources[number]
        square = squared_distance(source.centre, centre)
        reach = source.radius + radius
        padded = reach + margins[source.is_round] * smaller(source.radius, radius)
        apart = padded * padded < widest * square
        if margins[1] < 0:  # Boxes that all but touch may hold a close pair, such as a binary star.
            apart &= (reach * reach < widest * square) | (
                squared_gap(&box, &job.sources.cells[number]) > least_gap * square
            )
        inverse = 1 / (square + softening)
        own, other = radius * radius * inverse, source.radius * source.radius * inverse
        weight = fabs(source.strength) * (inverse if is_field else sqrt(inverse))
        error = (own + other) * (own + other)
        expands = apart & (
            (error < limit) | (weight * error * larger(own, other) < limit * lengths * other)
        )
        expands &= weight * (reach * reach * inverse) < expansion_angle * larger(weight, lengths)
        if in_leaf:
            for k in range(3):
                gap[k] = larger(box.low[k] - source.centre[k], source.centre[k] - box.high[k])
                gap[k] = larger(gap[k], 0)
            square = squared(gap)
            inverse = 1 / (square + softening)
            error = source.spread * inverse
            error = error * error + 4 * source.slack * source.slack * inverse
            weight = fabs(source.strength) * (inverse if is_field else sqrt(inverse))
            other = source.radius * source.radius
            as_point = (source.radius == 0) | (
                (other < widest * square)
                & (weight * (other * inverse) < monopole_angle * larger(weight, lengths))
                & ((error < monopole_limit) | (weight * error < monopole_limit * lengths))
            )
            expands &= not as_point
        rest = (source.strength != 0) & (not expands) & (not as_point)
        opens = rest & (source.child != 0) & (in_leaf | (source.radius > radius))
        to.opened[0], to.opened[1] = source.child, source.child + 1
        to.expanded[0] = to.kept[0] = number
        to.opened += 2 * opens
        to.expanded += expands
        to.kept += rest & (not opens)
        if in_leaf:
            to.monopoles[0] = number
            to.monopoles += as_point
    out[0] = to


cdef void gather(
    const Job* job, Worker* worker, floating* columns, const uint32_t* leaves,
    const uint32_t* monopoles, const Verdicts* ends, bint is_last,
) noexcept nogil:
    """Add bodies and monopoles to the direct sum. A whole LEAF is copied, which needs no loop."""
    cdef const floating* lines = <floating*>job.sources.bodies.lines
    cdef Py_ssize_t stride = job.sources.bodies.stride, count = worker.strip.column_count, k
    cdef int axes = job.sources.bodies.dimensions
    cdef const Source* source
    while leaves < ends.kept or monopoles < ends.monopoles:
        while leaves < ends.kept and count < NEAR:
            source = &job.sources.sources[leaves[0]]
            for k in range(axes + 1):
                memcpy(
                    columns + k * NEAR_STRIDE + count, lines + k * stride + source.first,
                    LEAF * sizeof(floating),
                )
            count += source.count
            leaves += 1
        while monopoles < ends.monopoles and count < NEAR:
            source = &job.sources.sources[monopoles[0]]
            for k in range(3):
                columns[k * NEAR_STRIDE + count] = source.centre[k]
            columns[axes * NEAR_STRIDE + count] = source.strength
            count += 1
            monopoles += 1
        if count >= NEAR:
            sum_directly(job, worker, columns, count)
            count = 0
    if is_last and count:
        sum_directly(job, worker, columns, count)
    worker.strip.column_count = 0 if is_last else count


cdef void sum_directly(
    const Job* job, Worker* worker, floating* columns, Py_ssize_t count
) noexcept nogil:
    """The padding stands at the last column's place, with a strength of 0."""
    cdef int axes = worker.strip.dimensions, i, k
    cdef floating last
    for k in range(axes + 1):
        last = columns[k * NEAR_STRIDE + count - 1] if k < axes else 0
        for i in range(BODY_PADDING):
            columns[k * NEAR_STRIDE + count + i] = last
    worker.strip.column_count = (count + BODY_PADDING - 1) // BODY_PADDING * BODY_PADDING
    job.pull(&worker.strip)
    worker.cost += count * worker.strip.row_count * (1 + cost_of_fused(FUSED_A_PAIR))


cdef void write_results(
    const Job* job, const Worker* worker, const Frame* frame, const double* places
) noexcept nogil:
    cdef double[3 * LEAF] far
    cdef const Cell* cell = frame.cell
    cdef Py_ssize_t width = job.components, i, k, row
    job.kernels.evaluate(&frame.local, places, distinct(cell), far)
    for i in range(cell.count):
        row = i if cell.count <= LEAF else 0
        for k in range(width):
            job.field[job.targets.index[cell.first + i] * width + k] = (
                far[k * LEAF + row] * job.gain + worker.sums[row * width + k]
            )
