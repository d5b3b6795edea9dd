# fastcore: hot loops
"""Splits the cells a level at a time, and then finds their moments from the leaves up."""

from cython cimport floating
from libc.float cimport DBL_MAX, FLT_MAX
from libc.math cimport fabs, sqrt
from libc.string cimport memcpy, memset

from fastcore.runtime._native.buffer cimport Buffer, append, reserve
from fastcore.runtime._system.parallel cimport (
    FINISHED, Task, TaskFunction, TaskStatus, parallel_for,
)


cdef extern from "fastcore/vecmath/_field/moments.h" nogil:
    void add_body(double* moments, const double* way, double share)
    void add_child(double* moments, const double* way, double share, const float* own, double ratio)
    void set_moments(Source* cell, const double* moments)


cdef enum:
    RECORD = 4  # While it is sorted, a body is x, y, z and then the bits of its index.
    LANES = 4 * RECORD  # The items whose bounds are found side by side.
    CHUNK = 4096  # About as many bodies make a task.
    BODY_COST = 10  # Nanoseconds in each pass, where the cache is too small.

# The square of a shorter length would lose digits.
cdef double LEAST_SIDE = 2.0**-500


cdef struct Level:
    Py_ssize_t first, end  # Its cells.
    Py_ssize_t bodies


cdef struct Job:
    Tree* tree
    Bodies given
    void* records
    Level level
    Py_ssize_t tasks


cdef int build(
    Tree* tree, Bodies given, bint as_sources, Team* team, Scratch scratch
) except -1 nogil:
    cdef size_t size = sizeof(float) if given.single else sizeof(double)
    cdef Buffer* cells = scratch.arena.buffer()
    cdef Buffer* levels = scratch.arena.buffer()
    cdef Job job = Job(tree, given, scratch.unset(given.count, RECORD * size), Level(0, 0, 0), 0)
    cdef Py_ssize_t n
    cdef double most = FLT_MAX if given.single else DBL_MAX
    allocate_bodies(tree, given, size, scratch)
    tree.cells = <Cell*>reserve(cells, given.count // 4 + 2, sizeof(Cell))
    if given.single:
        plant_roots(tree, &given, as_sources, <float*>job.records)
    else:
        plant_roots(tree, &given, as_sources, <double*>job.records)
    cdef Level level = Level(0, tree.roots, given.count)
    while level.first < level.end:
        job.level = (<Level*>append(levels, sizeof(Level)))[0] = level
        level = Level(level.end, level.end, 0)
        for n in range(job.level.first, job.level.end):
            if tree.cells[n].count > LEAF and longest_side(&tree.cells[n]) > 0:
                if longest_side(&tree.cells[n]) < LEAST_SIDE:
                    return False
                tree.cells[n].child = level.end
                level.end += 2
                level.bodies += tree.cells[n].count
        tree.cells = <Cell*>reserve(cells, level.end, sizeof(Cell))
        for_each_cell(split_cells, &job, team)
    tree.levels, tree.sources = levels.size // sizeof(Level), NULL
    if not as_sources:
        return True
    tree.sources = <Source*>scratch.unset(level.end, sizeof(Source))
    for n in range(tree.levels - 1, -1, -1):
        job.level = (<Level*>levels.data)[n]
        for_each_cell(weigh_cells, &job, team)
    return fabs(tree.sources[0].strength) + fabs(tree.sources[tree.roots - 1].strength) < most


cdef int allocate_bodies(Tree* tree, Bodies given, size_t size, Scratch scratch) except -1 nogil:
    cdef int line
    tree.bodies = given
    tree.bodies.stride = given.count + 2 * LEAF
    tree.bodies.lines = scratch.unset(tree.bodies.stride, (given.dimensions + 1) * size)
    for line in range(given.dimensions + 1):
        memset(
            <char*>tree.bodies.lines + (line * tree.bodies.stride + given.count) * size, 0,
            2 * LEAF * size,
        )
    tree.index = <uint32_t*>scratch.unset(given.count, sizeof(uint32_t))
    return 0


cdef int for_each_cell(TaskFunction function, Job* job, Team* team) except -1 nogil:
    job.tasks = min(job.level.end - job.level.first, job.level.bodies // CHUNK + 1)
    return parallel_for(function, job, job.tasks, team.size, &team.budget)


cdef inline Py_ssize_t first_cell(const Job* job, Py_ssize_t task) noexcept nogil:
    return job.level.first + (job.level.end - job.level.first) * task // job.tasks


cdef void plant_roots(
    Tree* tree, const Bodies* given, bint by_sign, floating* records
) noexcept nogil:
    """Mixed signs have no centre of mass, so the negative strengths go to the end."""
    cdef const floating* lines = <const floating*>given.lines
    cdef Py_ssize_t stride = given.stride, front = 0, back = given.count
    cdef int axes = given.dimensions
    cdef floating* record
    cdef uint32_t i
    cdef bint negative
    for i in range(given.count):
        negative = by_sign & (lines[axes * stride + i] < 0)
        back -= negative
        record = records + RECORD * (back if negative else front)
        front += not negative
        record[0], record[1] = lines[i], lines[stride + i]
        record[2], record[3] = lines[2 * stride + i] if axes == 3 else 0, 0
        memcpy(record + 3, &i, sizeof(i))
    tree.roots = 1 + (0 < front < given.count)
    enclose(&tree.cells[0], records, 0, front if tree.roots == 2 else given.count)
    if tree.roots == 2:
        enclose(&tree.cells[1], records, front, given.count - front)


cdef inline void enclose(
    Cell* cell, const floating* records, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Make a leaf of these bodies. Some may be read twice, which changes no bound."""
    cdef floating[LANES] low, high
    cdef const floating* four
    cdef Py_ssize_t i, k
    records += RECORD * first
    for i in range(4):
        memcpy(&low[RECORD * i], records + RECORD * min(i, count - 1), RECORD * sizeof(floating))
    memcpy(high, low, sizeof(low))
    for i in range(4, count, 4):
        four = records + RECORD * min(i, count - 4)
        for k in range(LANES):
            low[k], high[k] = min(four[k], low[k]), max(four[k], high[k])
    for k in range(3):
        cell.low[k] = min(low[k], low[RECORD + k], low[2 * RECORD + k], low[3 * RECORD + k])
        cell.high[k] = max(high[k], high[RECORD + k], high[2 * RECORD + k], high[3 * RECORD + k])
    cell.child, cell.first, cell.count = 0, first, count


cdef TaskStatus split_cells(void* data, Task* task) noexcept nogil:
    cdef const Job* job = <Job*>data
    cdef Py_ssize_t n
    cdef const Cell* cell
    for n in range(first_cell(job, task.index), first_cell(job, task.index + 1)):
        cell = &job.tree.cells[n]
        if cell.child and job.given.single:
            split(cell, &job.tree.cells[cell.child], <float*>job.records)
        elif cell.child:
            split(cell, &job.tree.cells[cell.child], <double*>job.records)
        elif job.given.single:
            write_leaf(job, cell, <float*>job.records)
        else:
            write_leaf(job, cell, <double*>job.records)
        task.allowance -= <Py_ssize_t>cell.count * BODY_COST
    return FINISHED


cdef void split(const Cell* cell, Cell* children, floating* records) noexcept nogil:
    """Lomuto's partition. Swapping every body leaves no branch to mispredict."""
    cdef int axis = 0
    while cell.high[axis] - cell.low[axis] < longest_side(cell):
        axis += 1
    cdef floating middle = (cell.low[axis] + cell.high[axis]) / 2
    if middle == cell.low[axis]:
        middle = cell.high[axis]
    cdef floating[RECORD] held, other
    cdef floating* own = records + RECORD * <Py_ssize_t>cell.first
    cdef Py_ssize_t below = 0, i
    cdef bint is_below
    for i in range(cell.count):
        is_below = own[RECORD * i + axis] < middle
        memcpy(held, own + RECORD * i, sizeof(held))
        memcpy(other, own + RECORD * below, sizeof(held))
        memcpy(own + RECORD * i, other, sizeof(held))
        memcpy(own + RECORD * below, held, sizeof(held))
        below += is_below
    enclose(&children[0], records, cell.first, below)
    enclose(&children[1], records, cell.first + below, cell.count - below)


cdef void write_leaf(const Job* job, const Cell* cell, const floating* records) noexcept nogil:
    cdef int axes = job.given.dimensions
    cdef const floating* strengths = <floating*>job.given.lines + axes * job.given.stride
    cdef floating* lines = <floating*>job.tree.bodies.lines
    cdef Py_ssize_t stride = job.tree.bodies.stride, i
    cdef uint32_t index = 0
    for i in range(cell.first, cell.first + cell.count):
        memcpy(&index, records + RECORD * i + 3, sizeof(index))
        job.tree.index[i] = index
        lines[i], lines[stride + i] = records[RECORD * i], records[RECORD * i + 1]
        lines[2 * stride + i] = records[RECORD * i + 2]
        lines[axes * stride + i] = strengths[index]


cdef TaskStatus weigh_cells(void* data, Task* task) noexcept nogil:
    cdef const Job* job = <Job*>data
    cdef Py_ssize_t n
    cdef const Cell* cell
    cdef Source* source
    for n in range(first_cell(job, task.index), first_cell(job, task.index + 1)):
        cell, source = &job.tree.cells[n], &job.tree.sources[n]
        source.child, source.first, source.count = cell.child, cell.first, cell.count
        if cell.child:
            weigh_parent(source, cell, &job.tree.sources[cell.child], job.given.single)
        elif job.given.single:
            weigh_leaf(source, cell, &job.tree.bodies, <float*>job.records)
        else:
            weigh_leaf(source, cell, &job.tree.bodies, <double*>job.records)
        task.allowance -= LEAF * BODY_COST
    return FINISHED


cdef inline void set_centre(
    Source* source, const Cell* cell, const double* offset, bint single
) noexcept nogil:
    """The offset is from the cell's low corner, which keeps its digits far from the origin."""
    cdef int k
    for k in range(3):
        source.centre[k] = <float>(cell.low[k] + offset[k]) if single else cell.low[k] + offset[k]
        source.rest[k] = offset[k] - (source.centre[k] - cell.low[k])
    source.slack = sqrt(squared(source.rest))


cdef inline double set_radius(Source* source, const Cell* cell, double farthest) noexcept nogil:
    """From the farthest that a body can be from the true centre. Returns the inverse, or 0."""
    source.radius = max(farthest + source.slack, LEAST_SIDE) if longest_side(cell) else 0
    return 1 / source.radius if source.radius else 0


cdef void weigh_leaf(
    Source* source, const Cell* cell, const Bodies* bodies, const floating* records
) noexcept nogil:
    cdef const floating* strengths = <floating*>bodies.lines + bodies.dimensions * bodies.stride
    cdef double[LEAF][3] ways
    cdef double[LEAF] shares
    cdef double[TERMS] moments
    cdef double[3] offset = [0, 0, 0]
    cdef double total = 0, farthest = 0
    cdef Py_ssize_t count = min(<Py_ssize_t>cell.count, LEAF), first = cell.first, i, k
    for i in range(cell.count):
        total += strengths[first + i]
    cdef double inverse = 1 / total if total else 0
    for i in range(count):
        shares[i] = strengths[first + i] * inverse
        for k in range(3):
            ways[i][k] = cell.low[k] - records[RECORD * (first + i) + k]
            offset[k] -= shares[i] * ways[i][k]
    for i in range(count):
        for k in range(3):
            ways[i][k] += offset[k]
        farthest = max(farthest, squared(ways[i]))
    source.strength = total
    set_centre(source, cell, offset, floating is float)
    inverse = set_radius(source, cell, sqrt(farthest))
    memset(moments, 0, sizeof(moments))
    for i in range(count):
        for k in range(3):
            offset[k] = ways[i][k] * inverse
        add_body(moments, offset, shares[i])
    moments[0] = 1  # Only some of many coinciding bodies were added.
    set_moments(source, moments)


cdef void weigh_parent(
    Source* source, const Cell* cell, const Source* children, bint single
) noexcept nogil:
    cdef double[2][3] ways
    cdef double[2] shares
    cdef double[TERMS] moments
    cdef double[3] corner, offset = [0, 0, 0]
    cdef double farthest = 0
    cdef int i, k
    source.strength = children[0].strength + children[1].strength
    for i in range(2):
        shares[i] = children[i].strength / source.strength if source.strength else 0
        for k in range(3):
            ways[i][k] = cell.low[k] - children[i].centre[k] - children[i].rest[k]
            offset[k] -= shares[i] * ways[i][k]
    for k in range(3):
        corner[k] = max(offset[k], cell.high[k] - cell.low[k] - offset[k])
    for i in range(2):
        for k in range(3):
            ways[i][k] += offset[k]
        farthest = max(farthest, sqrt(squared(ways[i])) + children[i].radius)
    set_centre(source, cell, offset, single)
    cdef double inverse = set_radius(source, cell, min(farthest, sqrt(squared(corner))))
    memset(moments, 0, sizeof(moments))
    for i in range(2):
        for k in range(3):
            ways[i][k] *= inverse
        add_child(moments, ways[i], shares[i], children[i].moments, children[i].radius * inverse)
    set_moments(source, moments)
