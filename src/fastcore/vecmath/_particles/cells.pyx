"""Plans the grid, and lists a group's candidates. docs/internals/vecmath.md explains both."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from libc.string cimport memset

# Cells are this much wider than the radius, which outweighs all rounding.
cdef double SLACK = 1.00001
# Below this, squares lose digits, and a pair may count though it is farther apart than the radius.
cdef double LEAST_RADIUS = 2.0**-510
# Fractions whose multiples spread evenly: the golden ratio's, and the plastic number's.
cdef double SPREAD_2D = 0.6180339887, SPREAD_Y = 0.7548776662, SPREAD_Z = 0.5698402910


cdef enum:
    KEYS_A_POINT = 8  # A hashed grid has from this many keys to twice as many.


cdef Grid plan_grid(
    int dimensions, const Bounds* bounds, const double* box, double radius, Py_ssize_t count
) noexcept nogil:
    """The grid for `count` points within these bounds. An open world has infinite sides."""
    cdef Grid grid
    cdef Layout* layout = &grid.layout
    cdef double[3] cells = [1, 1, 1]
    cdef double width = max(radius, LEAST_RADIUS) * SLACK, fine
    cdef int axis
    memset(&grid, 0, sizeof(grid))
    layout.dimensions, layout.radius_squared = dimensions, radius * radius
    if layout.radius_squared == INFINITY:
        width = INFINITY
    for axis in range(dimensions):
        fine = FINE if axis == 0 else 1
        layout.vast |= bounds.high[axis] - bounds.low[axis] == INFINITY
        # A difference across the seam is rounded to the side's last digit.
        layout.reach[axis] = width + box[axis] * 2.0**-50
        if box[axis] < INFINITY and bounds.high[axis] >= box[axis] - layout.reach[axis]:
            layout.wraps, layout.side[axis] = True, box[axis]
            cells[axis] = max(floor(box[axis] / layout.reach[axis] * fine), 1.0)
            grid.origin[axis] = 0
            grid.scale[axis] = cells[axis] / box[axis] if cells[axis] > 1 else 0
        else:
            layout.side[axis], layout.reach[axis] = INFINITY, -INFINITY
            grid.origin[axis] = bounds.low[axis] if width < INFINITY else 0
            grid.scale[axis] = fine / width
            cells[axis] = floor((bounds.high[axis] - grid.origin[axis]) * grid.scale[axis]) + 1

    # With two rows to a plane, the nine rows around a cell have ascending keys.
    cdef double plane = cells[0] * max(cells[1], dimensions - 1.0)
    layout.hashed = plane * cells[2] > 2.0 * KEYS_A_POINT * max(count, 4)
    for axis in range(dimensions):
        if layout.hashed and layout.side[axis] == INFINITY:
            layout.cells[axis] = INT64_MAX
        else:
            layout.cells[axis] = <int64_t>cells[axis]
    layout.stride[0] = 1
    if layout.hashed:
        layout.keys = 64
        while layout.keys < KEYS_A_POINT * count:
            layout.keys *= 2
        layout.stride[1] = <int64_t>(layout.keys * (SPREAD_2D if dimensions == 2 else SPREAD_Y)) | 1
        layout.stride[2] = <int64_t>(layout.keys * SPREAD_Z) | 1
    else:
        layout.keys = <int64_t>(plane * cells[2])
        layout.stride[1], layout.stride[2] = <int64_t>cells[0], <int64_t>plane
    return grid


cdef void rough_in_radii(Grid* grid, double radius) noexcept nogil:
    """Plan for float32 copies of the coordinates, if they can settle nearly every distance."""
    if grid.layout.hashed or not LEAST_RADIUS < radius < 1 / LEAST_RADIUS:
        return
    cdef double extent = 0, doubt
    cdef int axis
    for axis in range(grid.layout.dimensions):
        if grid.scale[axis] == 0:
            return
        extent = max(extent, grid.layout.cells[axis] / grid.scale[axis] / radius)
    # Each coordinate is out by up to extent / 2**24, and a unit square by 4 * sqrt(3) times that.
    doubt = (8 * extent + 16) * 2.0**-24
    if doubt < 2.0**-8:
        grid.layout.doubt, grid.rough_scale = doubt, 1 / radius
        grid.rough_origin = grid.origin


cdef void find_candidates(const Search* search, uint32_t least, Candidates* near) noexcept nogil:
    """List the candidates from the point `least` on, which is 0 or past the group's first."""
    cdef const Layout* layout = search.layout
    cdef int64_t low = <int64_t>search.points.key[search.first] - FINE
    cdef int64_t high = <int64_t>search.points.key[search.first + search.size - 1] + FINE + 1
    cdef int seams = seams_near(search) if layout.wraps else 0
    near.wraps = seams != 0 or layout.vast
    if seams or layout.hashed:
        list_any_rows(search, low, high, seams, near)
    elif layout.dimensions == 2:
        list_plain_rows(search, low, high, 4 if least else 3, 6, near)
    else:
        list_plain_rows(search, low, high, 4 if least else 0, 9, near)

    # Clip each run to what those before it have left, and drop the empty ones.
    cdef int kept = 0, i
    cdef int64_t points = 0
    cdef uint32_t first
    for i in range(near.count):
        first = max(near.runs[i].first, least)
        least = max(near.runs[i].end, first)
        near.runs[kept] = Run(first, least)
        kept += least > first
        points += least - first
    near.count, near.points = kept, points


cdef inline void list_plain_rows(
    const Search* search, int64_t low, int64_t high, int first, int end, Candidates* near
) noexcept nogil:
    """Some of the nine rows of cells around the keys from `low` to `high`. Row 4 is their own."""
    cdef int64_t shift
    cdef int row
    for row in range(first, end):
        shift = (row % 3 - 1) * search.layout.stride[1] + (row // 3 - 1) * search.layout.stride[2]
        near.runs[row - first] = run_of(search, low + shift, high + shift)
    near.count = end - first


cdef inline Run run_of(const Search* search, int64_t low, int64_t high) noexcept nogil:
    cdef const uint32_t* start = search.others.start
    cdef int64_t keys = search.layout.keys
    return Run(start[min(max(low, 0), keys)], start[min(max(high, 0), keys)])


cdef inline int seams_near(const Search* search) noexcept nogil:
    """Two bits an axis: whether a point of the group is near its low end, and near its high end."""
    cdef const Layout* layout = search.layout
    cdef int seams = 0, axis, lane
    cdef double x
    for axis in range(layout.dimensions):
        for lane in range(search.size):
            x = search.points.axes[axis][search.first + lane]
            seams |= (
                (x <= layout.reach[axis]) | (x >= layout.side[axis] - layout.reach[axis]) << 1
            ) << 2 * axis
    return seams


cdef void list_any_rows(
    const Search* search, int64_t low, int64_t high, int seams, Candidates* near
) noexcept nogil:
    """The rows around those keys and across these seams, sorted by their first points."""
    cdef const Layout* layout = search.layout
    cdef uint64_t[3][5] shifts  # Unsigned, since a hashed grid's may overflow.
    cdef int[3] counts
    cdef uint64_t stride, across
    cdef int64_t first
    cdef int axis, x, y, z
    for axis in range(3):
        shifts[axis][0], counts[axis] = 0, 1
        if axis == layout.dimensions:
            break
        stride = layout.stride[axis]
        across = layout.cells[axis] * stride
        if axis:
            shifts[axis][0], shifts[axis][1], shifts[axis][2] = 0 - stride, 0, stride
            counts[axis] = 3
            across -= stride
        if seams >> 2 * axis & 1:
            shifts[axis][counts[axis]] = across
            counts[axis] += 1
        if seams >> 2 * axis & 2:
            shifts[axis][counts[axis]] = 0 - across
            counts[axis] += 1

    near.count = 0
    for z in range(counts[2]):
        for y in range(counts[1]):
            for x in range(counts[0]):
                first = <int64_t>(low + shifts[0][x] + shifts[1][y] + shifts[2][z])
                if layout.hashed:
                    first &= layout.keys - 1
                    if first + high - low > layout.keys:
                        insert(near, run_of(search, 0, first + high - low - layout.keys))
                insert(near, run_of(search, first, first + high - low))


cdef inline void insert(Candidates* near, Run run) noexcept nogil:
    cdef int place = near.count
    if run.first == run.end:
        return
    while place and near.runs[place - 1].first > run.first:
        near.runs[place] = near.runs[place - 1]
        place -= 1
    near.runs[place] = run
    near.count += 1
