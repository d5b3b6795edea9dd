"""A plane is some neighbouring layers that move as one. It finds the stack in each of its cells."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t
from libc.string cimport memset

from fastcore.raster._maps.pieces cimport (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    INDEX_MASK,
    Piece,
    Size,
    flipped_size,
)
from fastcore.raster._maps.stacks cimport Extent, Stack, Stacks, Tile, TileSet, push, stack_at
from fastcore.raster._scene.scene cimport pack_color
from fastcore.raster._scene.types cimport ALPHA_BITS, WHITE
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.buffer cimport Arena, reserve


cdef int64_t ENDLESS = 1LL << 60


@cython.final
cdef class Plane:
    """`layers` holds pairs of a `MapLayer` and its cells: (H, W), or (B, H, W) for B frames.

    The first layer gives the origin and the parallax, and the others are whole pixels from it. A
    plane that repeats has one cell.
    """

    def __cinit__(self, TileSet tileset, list layers, str order, tuple repeat):
        cdef const int32_t[:, :, :] cells
        cdef Grid* grid
        self.tileset, self.arena, self.arrays = tileset, Arena(), []
        self.grids = <Grid*>self.arena.unset(len(layers), sizeof(Grid))
        self.x, self.y = layers[0][0].offset
        self.parallax_x, self.parallax_y = layers[0][0].parallax
        self.repeats_x, self.repeats_y = repeat
        self.leftwards, self.upwards = order.startswith("left"), order.endswith("up")
        self.extent = Extent(ENDLESS, ENDLESS, -ENDLESS, -ENDLESS)
        for layer, array in layers:
            grid = &self.grids[self.count]
            red, green, blue = layer.tint
            grid.tint = pack_color(red, green, blue, layer.alpha)
            if not (grid.tint and array.size):
                continue
            cells = array if array.ndim == 3 else array.reshape(1, *array.shape)
            self.arrays.append(array)
            grid.cells, grid.rows, grid.columns = &cells[0, 0, 0], cells.shape[1], cells.shape[2]
            grid.frame_step = cells.strides[0] // 4 if cells.shape[0] > 1 else 0
            grid.x, grid.y = round(layer.offset[0] - self.x), round(layer.offset[1] - self.y)
            self.extent = join(self.extent, _reach_of(grid, tileset.reach, tileset.cell))
            self.varies |= grid.frame_step != 0
            self.count += 1
        if any(repeat):
            self.extent = Extent(0, 0, 1, 1)
        if self.repeats_x:
            self.extent.left, self.extent.right = -ENDLESS, ENDLESS
        if self.repeats_y:
            self.extent.top, self.extent.bottom = -ENDLESS, ENDLESS
        self.simple = (
            self.count == 1 and tileset.uniform and not any(repeat) and self.grids[0].tint == WHITE
            and self.grids[0].x == self.grids[0].y == 0
        )

    cdef int fill(
        self, Stacks stacks, Extent window, Size size, Py_ssize_t frame, const uint32_t** table,
        double pixels, Budget* budget,
    ) except -1 nogil:
        """Point to each cell's texels at this size, row by row. Returns OPAQUE if all of them are.

        If sampling that many `pixels` is the lesser job, it only fills in `stacks.numbers`.
        """
        cdef bint whole = size.width == stacks.cell.width and size.height == stacks.cell.height
        if self.simple and whole:
            return _fill_simply(
                self, stacks, _in_frame(self.grids[0], frame), window, table, budget
            )
        cdef Py_ssize_t i, row, columns = window.right - window.left
        cdef const uint32_t* numbers = _stack_up(self, stacks, window, frame, budget)
        cdef const Stack* stack
        cdef bint opaque = True
        if stacks.outgrows(<Py_ssize_t>area_of(window), pixels, budget):
            return TOO_MANY_STACKS
        for row in range(window.bottom - window.top):
            for i in range(row * columns, (row + 1) * columns):
                stack = stack_at(stacks, numbers[i])
                if not (whole and stack.texels):
                    stack = stacks.flatten(numbers[i], size, budget)
                table[i] = stack.texels
                opaque &= stack.opaque
            spend(budget, 5 * columns)
        return OPAQUE if opaque else TRANSLUCENT


cdef int _fill_simply(
    Plane plane, Stacks stacks, Grid grid, Extent window, const uint32_t** table, Budget* budget
) except -1 nogil:
    """One look-up a cell, which is most of the work for a batch of small grids."""
    cdef int64_t x, y, columns = window.right - window.left, rows = window.bottom - window.top
    cdef uint32_t count = <uint32_t>plane.tileset.count
    cdef const uint32_t** solids = stacks.solids
    cdef const uint32_t* texels
    cdef const int32_t* cells
    cdef const Stack* stack
    cdef bint opaque = True
    if columns == grid.columns and columns * rows <= 4096:  # Its rows follow on, as one.
        columns, rows = columns * rows, 1
    for y in range(window.top, window.top + rows):
        cells = grid.cells + y * grid.columns + window.left
        for x in range(_look_up(solids, count, cells, table, columns), columns):
            texels = solids[min(<uint32_t>cells[x], count)]
            if not texels:
                stack = _lone_stack(stacks, cells[x], count, budget)
                texels, opaque = stack.texels, opaque & stack.opaque
            table[x] = texels
        table += columns
        spend(budget, 2 * columns)
    return OPAQUE if opaque else TRANSLUCENT


cdef inline int64_t _look_up(
    const uint32_t** solids, uint32_t count, const int32_t* cells, const uint32_t** table, int64_t n
) noexcept nogil:
    """Take cells four at a time, until one is not a known opaque tile. Returns how many it took."""
    cdef const uint32_t* texels
    cdef int64_t i, x = 0
    cdef bint known = True
    while x + 4 <= n:
        for i in range(4):
            texels = table[x + i] = solids[min(<uint32_t>cells[x + i], count)]
            known &= texels != NULL
        if not known:
            break
        x += 4
    return x


cdef const Stack* _lone_stack(
    Stacks stacks, uint32_t value, uint32_t count, Budget* budget
) except NULL nogil:
    if (value & INDEX_MASK) >= count:
        return stack_at(stacks, 0)
    cdef Piece piece = Piece(_shown(stacks, value), WHITE, 0, 0)
    cdef uint32_t number = <uint32_t>push(stacks, 0, &piece)
    cdef const Stack* stack = stack_at(stacks, number)
    if not stack.texels:
        stack = stacks.flatten(number, stacks.cell, budget)
    if stack.opaque and value < count:
        stacks.solids[value] = stack.texels
    return stack


cdef inline uint32_t _shown(Stacks stacks, uint32_t value) noexcept nogil:
    """A cell's tile at this step of its animation, with the cell's flips."""
    return stacks.shown[value & INDEX_MASK] | value & (FLIP_DIAGONAL | FLIP_Y | FLIP_X)


cdef const uint32_t* _stack_up(
    Plane plane, Stacks stacks, Extent window, Py_ssize_t frame, Budget* budget
) except NULL nogil:
    """The number of the stack in each cell of a window."""
    cdef Py_ssize_t i, count = <Py_ssize_t>area_of(window)
    cdef uint32_t* numbers = <uint32_t*>reserve(stacks.numbers, count, sizeof(uint32_t))
    memset(numbers, 0, count * sizeof(uint32_t))
    if plane.repeats_x or plane.repeats_y:
        _add_grid(plane, stacks, plane.grids[0], Extent(0, 0, 1, 1), numbers, budget)
        for i in range(count):
            numbers[i] = numbers[0]
    else:
        for i in range(plane.count):
            _add_grid(plane, stacks, _in_frame(plane.grids[i], frame), window, numbers, budget)
    return numbers


cdef inline Grid _in_frame(Grid grid, Py_ssize_t frame) noexcept nogil:
    grid.cells += frame * grid.frame_step
    return grid


cdef Extent _reach_of(const Grid* grid, Extent reach, Size cell) noexcept nogil:
    reach.right += (grid.columns - 1) * cell.width
    reach.bottom += (grid.rows - 1) * cell.height
    return cells_under(
        Extent(
            reach.left + grid.x, reach.top + grid.y, reach.right + grid.x, reach.bottom + grid.y
        ),
        cell,
    )


cdef inline Extent _cells_in_reach(
    const Grid* grid, Extent window, Extent reach, Size cell
) noexcept nogil:
    """The grid's cells whose tiles might touch the window."""
    cdef Extent pixels = Extent(
        (window.left + 1) * cell.width - grid.x - reach.right,
        (window.top + 1) * cell.height - grid.y - reach.bottom,
        window.right * cell.width - grid.x - reach.left,
        window.bottom * cell.height - grid.y - reach.top,
    )
    return meet(cells_under(pixels, cell), Extent(0, 0, grid.columns, grid.rows))


cdef int _add_grid(
    Plane plane, Stacks stacks, Grid grid, Extent window, uint32_t* numbers, Budget* budget
) except -1 nogil:
    cdef Size cell = stacks.cell
    cdef Extent near = _cells_in_reach(&grid, window, plane.tileset.reach, cell)
    cdef int64_t columns = window.right - window.left, rows = window.bottom - window.top
    cdef int64_t i, j, x, y, column, row, found
    cdef const int32_t* cells
    cdef int64_t shift_x = grid.x // cell.width - window.left
    cdef int64_t shift_y = grid.y // cell.height - window.top
    cdef bint aligned = grid.x % cell.width == 0 and grid.y % cell.height == 0
    cdef bint leftwards = plane.leftwards, solid = grid.tint >= ALPHA_BITS
    cdef uint32_t misfit = 0 if cell.width == cell.height else FLIP_DIAGONAL
    cdef uint32_t value, beneath, count = <uint32_t>plane.tileset.count
    cdef Piece piece = Piece(0, grid.tint, 0, 0)
    cdef const Tile* tile
    cdef uint32_t* number
    cdef int32_t* filled = <int32_t*>reserve(stacks.filled, max(near.right - near.left, 1), 4)
    for j in range(near.bottom - near.top):
        y = near.bottom - 1 - j if plane.upwards else near.top + j
        row, cells = y + shift_y, grid.cells + y * grid.columns
        # Listing the cells that are not empty takes no branch, which a sparse layer would upset.
        found = 0
        for x in range(near.left, near.right):
            filled[found] = <int32_t>x
            found += cells[x] >= 0
        for i in range(found):
            x = filled[found - 1 - i if leftwards else i]
            value = cells[x]
            if (value & INDEX_MASK) >= count:
                continue
            piece.tile = _shown(stacks, value)
            tile, column = &stacks.tiles[piece.tile & INDEX_MASK], x + shift_x
            if not (aligned and tile.fits and not value & misfit):
                _add_pieces(
                    stacks, piece, grid.x + x * cell.width, grid.y + (y + 1) * cell.height,
                    window, numbers, budget,
                )
            elif 0 <= column < columns and 0 <= row < rows:
                number = &numbers[row * columns + column]
                beneath = 0 if solid and tile.opaque else number[0]
                number[0] = <uint32_t>push(stacks, beneath, &piece)
        spend(budget, 5 * (near.right - near.left))
    return 0


cdef int _add_pieces(
    Stacks stacks,
    Piece piece,
    int64_t left,
    int64_t bottom,
    Extent window,
    uint32_t* numbers,
    Budget* budget,
) except -1 nogil:
    """Cut up a tile that is not exactly one cell. It stands on its cell's bottom left corner."""
    cdef const Tile* tile = &stacks.tiles[piece.tile & INDEX_MASK]
    cdef Size cell = stacks.cell, size = flipped_size(tile.image, piece.tile)
    cdef int64_t x, y, top = bottom + tile.y - size.height
    cdef uint32_t* number
    left += tile.x
    cdef Extent covered = meet(
        cells_under(Extent(left, top, left + size.width, top + size.height), cell), window
    )
    if not (size.width and size.height and area_of(covered)):
        return 0
    for y in range(covered.top, covered.bottom):
        piece.y = <int16_t>(top - y * cell.height)
        for x in range(covered.left, covered.right):
            piece.x = <int16_t>(left - x * cell.width)
            number = &numbers[(y - window.top) * (window.right - window.left) + x - window.left]
            number[0] = <uint32_t>push(stacks, number[0], &piece)
        spend(budget, 20 * (covered.right - covered.left))
    return 0
