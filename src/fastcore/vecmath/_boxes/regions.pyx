"""`regions.pxd` describes this."""

from libc.math cimport INFINITY, fabs
from libc.string cimport memmove, memset

from fastcore.runtime._native.buffer cimport try_reserve
from fastcore.runtime._native.random cimport mix64
from fastcore.runtime._system.parallel cimport FINISHED, Task, TaskStatus, parallel_for
from fastcore.vecmath._particles.extremes cimport larger, smaller


cdef enum:
    # Boxes of the smaller set:
    A_CELL = 40  # what a grid aims at,
    FEWEST_FOR_GRID = 2 * BLOCK  # and what repays each kind of cut.
    FEWEST_FOR_MEDIAN = 4 * BLOCK

    NARROWEST_CELL = 2  # In mean sides of a box.
    MOST_COPIES = 8
    GRID_SAMPLES = 32
    MEDIAN_SAMPLES = 9
    LONGEST_RUN = 1 << 16  # The members that a task shares out.


cdef int cut_last(Stack stack, const Boxes* boxes, int team, Budget* budget) except -1 nogil:
    cdef Region whole = last_region(stack)[0]
    if fewest_in(&whole) <= FEWEST_FOR_GRID or whole.axis == boxes.axes:
        return WHOLE
    cdef int outcome = cut_by_grid(stack, &whole, boxes, team, budget)
    if outcome == WHOLE and fewest_in(&whole) > FEWEST_FOR_MEDIAN:
        return cut_at_median(stack, &whole, boxes)
    return outcome


cdef inline Py_ssize_t fewest_in(const Region* region) noexcept nogil:
    return min(region.counts[0], region.counts[region.sets - 1])


cdef inline double tests_in(const Region* region) noexcept nogil:
    return <double>region.counts[0] * region.counts[region.sets - 1]


cdef inline const double* edges_at(
    const Boxes* boxes, const Region* region, const uint32_t* members, Py_ssize_t place
) noexcept nogil:
    cdef size_t box = members[place] & INDEX
    return boxes.edges[place >= region.counts[0]] + box * 2 * boxes.axes


cdef uint32_t* room_after(Stack stack, const Region* whole, Py_ssize_t count) noexcept nogil:
    """For the members of a region's parts, or NULL. There is then room for the parts too."""
    if (
        try_reserve(stack.members, whole.first + size_of(whole) + count + 1, sizeof(uint32_t))
        and try_reserve(stack.regions, stack.regions.size + MOST_CELLS * sizeof(Region), 1)
    ):
        return members_of(stack, whole, 0) + size_of(whole)
    return NULL


cdef int replace(Stack stack, const Region* whole, Region* parts, int count) noexcept nogil:
    """Put the parts in the region's place. Their members follow its own, part after part."""
    cdef Py_ssize_t first = whole.first, n
    stack.regions.size -= sizeof(Region)
    for n in range(count):
        parts[n].first = first
        first += size_of(&parts[n])
        if fewest_in(&parts[n]):
            stack.regions.size += sizeof(Region)
            last_region(stack)[0] = parts[n]
    cdef uint32_t* members = members_of(stack, whole, 0)
    memmove(members, members + size_of(whole), (first - whole.first) * sizeof(uint32_t))
    return CUT


# A grid


# A counting sort. Each task takes a run of one set's members, and has a tally for each cell.
cdef struct Sharing:
    Stack stack
    const Region* whole
    const Boxes* boxes
    BoxGrid grid
    Py_ssize_t runs  # Of each set.
    Py_ssize_t* tallies
    uint8_t* cells  # Of each member's edges.
    uint32_t* out  # NULL while they count.


cdef int cut_by_grid(
    Stack stack, const Region* whole, const Boxes* boxes, int team, Budget* budget
) except -1 nogil:
    """Unless it would leave over half of the tests, or make too many copies."""
    cdef double[MOST_WALLS][3] walls
    cdef BoxGrid grid = plan_grid(stack, whole, boxes, walls)
    cdef int cells = grid.cells[0] * grid.cells[1] * grid.cells[2], cell, which
    cdef Py_ssize_t size = size_of(whole), total = 0, task
    cdef Py_ssize_t* tally
    cdef Region[MOST_CELLS] parts
    cdef double tests = 0
    if cells == 1:
        return WHOLE
    cdef Sharing job
    job.stack, job.whole, job.boxes, job.grid, job.out = stack, whole, boxes, grid, NULL
    job.runs = size // LONGEST_RUN + 2 * team - 1
    cdef Py_ssize_t tasks = whole.sets * job.runs, tallies = tasks * MOST_CELLS
    if not try_reserve(stack.notes, tallies * sizeof(Py_ssize_t) + size * 2 * boxes.axes, 1):
        return NO_MEMORY
    job.tallies = <Py_ssize_t*>stack.notes.data
    job.cells = <uint8_t*>(job.tallies + tallies)
    parallel_for(share_run, &job, tasks, team, budget)
    for cell in range(cells):
        parts[cell] = whole[0]
        for which in range(whole.sets):
            parts[cell].counts[which] = -total
            for task in range(which * job.runs, (which + 1) * job.runs):
                tally = &job.tallies[task * MOST_CELLS + cell]
                tally[0], total = total, total + tally[0]
            parts[cell].counts[which] += total
        tests += tests_in(&parts[cell])
    cdef double copies = whole.copies * total / size
    if tests > tests_in(whole) / 2 or copies > MOST_COPIES:
        return WHOLE
    for cell in range(cells):
        parts[cell].copies = copies
    job.out = room_after(stack, whole, total)
    if not job.out:
        return NO_MEMORY
    parallel_for(share_run, &job, tasks, team, budget)
    return replace(stack, whole, parts, cells)


cdef TaskStatus share_run(void* data, Task* task) noexcept nogil:
    cdef const Sharing* job = <Sharing*>data
    cdef Py_ssize_t which = task.index // job.runs, run = task.index % job.runs
    cdef Py_ssize_t count = job.whole.counts[which], first = count * run // job.runs
    cdef Py_ssize_t* tallies = job.tallies + task.index * MOST_CELLS
    cdef uint8_t* cells = job.cells + (which * job.whole.counts[0] + first) * 2 * job.boxes.axes
    cdef Choice boxes = Choice(
        job.boxes.edges[which], members_of(job.stack, job.whole, which) + first,
        count * (run + 1) // job.runs - first, job.boxes.axes,
    )
    if not job.out:
        memset(tallies, 0, MOST_CELLS * sizeof(Py_ssize_t))
        job.boxes.kernels.locate(&boxes, &job.grid, cells)
    job.boxes.kernels.share(&boxes, &job.grid, cells, tallies, job.out)
    task.allowance -= boxes.count * BOX_COST
    return FINISHED


cdef BoxGrid plan_grid(
    Stack stack, const Region* region, const Boxes* boxes, double (*walls)[3]
) noexcept nogil:
    """It spans the low edges of some samples, and its cells have about their shape.

    If the samples crowd together, the cells are uneven, and `walls` is room for their walls.
    """
    cdef const uint32_t* members = members_of(stack, region, 0)
    cdef const double* samples[GRID_SAMPLES]
    cdef uint64_t[GRID_SAMPLES] places
    cdef double[3] extent = [0, 0, 0], room = [0, 0, 0]  # The latter is in mean sides.
    cdef double low, high, sides
    cdef double[3][GRID_SAMPLES] lows  # Of the samples that begin in the region.
    cdef int[3] counts = [0, 0, 0]
    cdef bint is_uneven = False
    cdef BoxGrid grid
    cdef int axis, best, n
    grid.wall_count, grid.walls = 0, walls
    for axis in range(3):
        grid.origin[axis], grid.scale[axis], grid.cells[axis] = 0, 0, 1
    for n in range(GRID_SAMPLES):  # Multiples of the golden ratio follow no pattern of the boxes.
        places[n] = <uint32_t>((n + 1) * 0x9E3779B9U) * <uint64_t>size_of(region) >> 32
        samples[n] = edges_at(boxes, region, members, places[n])
    for axis in range(region.axis, boxes.axes):
        low, high, sides = INFINITY, -INFINITY, 0
        for n in range(GRID_SAMPLES):
            if not members[places[n]] & EARLY << axis:
                low, high = smaller(low, samples[n][axis]), larger(high, samples[n][axis])
                lows[axis][counts[axis]] = samples[n][axis]
                counts[axis] += 1
        for n in range(GRID_SAMPLES):
            sides += larger(
                smaller(samples[n][boxes.axes + axis], high) - larger(samples[n][axis], low), 0
            )
        if 0 < high - low < INFINITY:
            grid.origin[axis], extent[axis] = low, high - low
            room[axis] = extent[axis] / sides * GRID_SAMPLES
            is_uneven |= is_crowded(lows[axis], counts[axis], extent[axis])
    cdef Py_ssize_t most = min(fewest_in(region) // A_CELL, <Py_ssize_t>MOST_CELLS), cells = 1
    while True:
        best = 0
        for axis in range(1, boxes.axes):
            if room[axis] * grid.cells[best] > room[best] * grid.cells[axis]:
                best = axis
        cells += cells // grid.cells[best]
        if cells > most or room[best] < NARROWEST_CELL * (grid.cells[best] + 1):
            break
        grid.cells[best] += 1
        grid.scale[best] = grid.cells[best] / extent[best]
    for axis in range(boxes.axes if is_uneven else 0):
        grid.cells[axis] = min(grid.cells[axis], MOST_WALLS + 1)
        grid.wall_count = max(grid.wall_count, grid.cells[axis] - 1)
        set_walls(walls, axis, grid.cells[axis], lows[axis], counts[axis])
    return grid


cdef bint is_crowded(const double* lows, int count, double extent) noexcept nogil:
    """Whether over three quarters are within a tenth of the extent from their mean."""
    cdef double total = 0
    cdef int near = 0, n
    for n in range(count):
        total += lows[n]
    for n in range(count):
        near += fabs(lows[n] - total / count) < extent / 10
    return near > count * 3 // 4


cdef void set_walls(
    double (*walls)[3], int axis, int cells, double* lows, int count
) noexcept nogil:
    """Sort the low edges, and give each cell an equal share. It earns 2× on log-uniform ones."""
    cdef int n, rank
    for n in range(1, count):
        rank = n
        while rank and lows[rank] < lows[rank - 1]:
            lows[rank - 1], lows[rank] = lows[rank], lows[rank - 1]
            rank -= 1
    for n in range(1, MOST_WALLS + 1):
        walls[n - 1][axis] = lows[count * n // cells] if n < cells else INFINITY


# A step down a segment tree


# What a member does on the axis of the cut. It may do several.
cdef enum:
    BEGINS = 1  # Within the region.
    SPANS = 2  # It begins before all those, and ends after they have all begun.
    LOWER = 4  # It does not span them, and reaches into this part,
    UPPER = 8  # or this.


cdef int cut_at_median(Stack stack, const Region* whole, const Boxes* boxes) noexcept nogil:
    """Halve the boxes that begin here. Those that span them go apart, and on to the next axis."""
    cdef Py_ssize_t size = size_of(whole), beginners = 0, place
    cdef uint32_t* out = room_after(stack, whole, 3 * size)
    cdef uint8_t* roles = <uint8_t*>try_reserve(stack.notes, size, 1)
    if not out or not roles:
        return NO_MEMORY
    cdef const uint32_t* members = members_of(stack, whole, 0)
    cdef const double* box
    cdef uint32_t early = EARLY << whole.axis
    cdef double last = -INFINITY
    for place in range(size):
        out[beginners] = place
        beginners += not members[place] & early
    if not beginners:
        return replace(stack, whole, NULL, 0)
    for place in range(beginners):
        last = larger(edges_at(boxes, whole, members, out[place])[whole.axis], last)

    cdef Edge median = median_of(boxes, whole, members, out, beginners)
    cdef bint is_early, is_lower
    for place in range(size):
        box = edges_at(boxes, whole, members, place) + whole.axis
        is_early = members[place] & early != 0
        is_lower = is_early | precedes(Edge(box[0], place), median)
        roles[place] = SPANS if is_early & (box[boxes.axes] > last) else (
            (not is_early) * BEGINS | is_lower * LOWER | (box[boxes.axes] > median.at) * UPPER
        )

    cdef Region[4] parts
    cdef int[4][2] wanted = [[UPPER, UPPER], [LOWER, LOWER], [SPANS, BEGINS], [BEGINS, SPANS]]
    cdef int part, which, source
    for part in range(2 + whole.sets):
        parts[part] = whole[0]
        if part >= 2:
            parts[part].sets, parts[part].axis = 2, whole.axis + 1
        for which in range(parts[part].sets):
            source = min(which, whole.sets - 1)
            parts[part].counts[which] = select(
                members_of(stack, whole, source), roles + source * whole.counts[0],
                whole.counts[source], wanted[part][which], 0 if part else early, out,
            )
            out += parts[part].counts[which]
    return replace(stack, whole, parts, 2 + whole.sets)


cdef Py_ssize_t select(
    const uint32_t* members, const uint8_t* roles, Py_ssize_t count, int role, uint32_t early,
    uint32_t* out,
) noexcept nogil:
    """Copy the members with a role, and count them. Those of the lower part get the bit `early`."""
    cdef Py_ssize_t kept = 0, i
    for i in range(count):
        out[kept] = members[i] | (roles[i] & LOWER != 0) * early
        kept += roles[i] & role != 0
    return kept


# A low edge. Its member's place settles ties, so that even equal boxes can be halved.
cdef struct Edge:
    double at
    Py_ssize_t place


cdef inline bint precedes(Edge a, Edge b) noexcept nogil:
    return (a.at < b.at) | (a.at == b.at) & (a.place < b.place)


cdef Edge median_of(
    const Boxes* boxes, const Region* region, const uint32_t* members, const uint32_t* places,
    Py_ssize_t count,
) noexcept nogil:
    """Of some samples of the members at these places. Of two or more, it is never the first."""
    cdef Edge[MEDIAN_SAMPLES] edges
    cdef Edge edge
    cdef Py_ssize_t samples = min(count, <Py_ssize_t>MEDIAN_SAMPLES), first, end, n, rank
    for n in range(samples):
        # Even steps could land on the first box of each row of a lattice, cut after cut.
        first, end = count * n // samples, count * (n + 1) // samples
        edge.place, rank = places[first + mix64(count + first) % <uint64_t>(end - first)], n
        edge.at = edges_at(boxes, region, members, edge.place)[region.axis]
        while rank and precedes(edge, edges[rank - 1]):
            edges[rank] = edges[rank - 1]
            rank -= 1
        edges[rank] = edge
    return edges[samples // 2]
