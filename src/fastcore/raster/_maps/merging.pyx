"""Merges neighbouring layers that move as one, by finding the composite in each of their cells.

Drawing three layers merged is 2.2x as fast as drawing each in turn, and 4x at zoom 0.5.
"""
# fastcore: hot loops

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from fastcore.raster._maps.cache cimport (
    CellCache,
    Composite,
    Extent,
    Tile,
    TileSet,
    composite_at,
    push,
)
from fastcore.raster._maps.compositing cimport (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    INDEX_MASK,
    Placement,
    Size,
    flipped_size,
)
from fastcore.raster._scene.scene cimport pack_color
from fastcore.raster._scene.types cimport ALPHA_BITS, WHITE
from fastcore.runtime._native.bits cimport lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.buffer cimport Arena, reserve


cdef int64_t ENDLESS = 1LL << 60


@cython.final
cdef class MergedLayers:
    """`layers` holds pairs of a `MapLayer` and its cells: (H, W), or (B, H, W) for B frames.

    The first layer gives the origin and the parallax, and the others are whole pixels from it. A
    layer that repeats has one cell.
    """

    def __cinit__(self, TileSet tileset, list layers, str order, tuple repeat):
        cdef const int32_t[:, :, :] cells
        cdef CellLayer* layer
        self.tileset, self.arena, self.arrays = tileset, Arena(), []
        self.layers = <CellLayer*>self.arena.unset(len(layers), sizeof(CellLayer))
        self.x, self.y = layers[0][0].offset
        self.parallax_x, self.parallax_y = layers[0][0].parallax
        self.repeats_x, self.repeats_y = repeat
        self.leftwards, self.upwards = order.startswith("left"), order.endswith("up")
        self.extent = Extent(ENDLESS, ENDLESS, -ENDLESS, -ENDLESS)
        for given, array in layers:
            layer = &self.layers[self.count]
            red, green, blue = given.tint
            layer.tint = pack_color(red, green, blue, given.alpha)
            if not (layer.tint and array.size):
                continue
            cells = array if array.ndim == 3 else array.reshape(1, *array.shape)
            self.arrays.append(array)
            layer.cells, layer.rows, layer.columns = &cells[0, 0, 0], cells.shape[1], cells.shape[2]
            layer.frame_step = cells.strides[0] // 4 if cells.shape[0] > 1 else 0
            layer.x, layer.y = round(given.offset[0] - self.x), round(given.offset[1] - self.y)
            self.extent = join(self.extent, _reach_of(layer, tileset.reach, tileset.cell))
            self.varies |= layer.frame_step != 0
            self.count += 1
        if any(repeat):
            self.extent = Extent(0, 0, 1, 1)
        if self.repeats_x:
            self.extent.left, self.extent.right = -ENDLESS, ENDLESS
        if self.repeats_y:
            self.extent.top, self.extent.bottom = -ENDLESS, ENDLESS
        self.simple = (
            self.count == 1 and tileset.uniform and not any(repeat) and self.layers[0].tint == WHITE
            and self.layers[0].x == self.layers[0].y == 0
        )

    cdef int fill(
        self, CellCache cache, Extent window, Size size, Py_ssize_t frame, const uint32_t** table,
        double pixels, Budget* budget,
    ) except -1 nogil:
        """Point to each cell's texels at this size, row by row. Returns OPAQUE if all of them are.

        If sampling that many `pixels` is the lesser job, it only fills in `cache.numbers`.
        """
        cdef bint whole = size.width == cache.cell.width and size.height == cache.cell.height
        if self.simple and whole:
            return _fill_simply(
                self, cache, _in_frame(self.layers[0], frame), window, table, budget
            )
        cdef Py_ssize_t i, row, columns = window.right - window.left
        cdef const uint32_t* numbers = _find_composites(self, cache, window, frame, budget)
        cdef const Composite* composite
        cdef bint opaque = True
        if cache.outgrows(<Py_ssize_t>area_of(window), pixels, budget):
            return TOO_MANY_COMPOSITES
        for row in range(window.bottom - window.top):
            for i in range(row * columns, (row + 1) * columns):
                composite = composite_at(cache, numbers[i])
                if not (whole and composite.texels):
                    composite = cache.flatten(numbers[i], size, budget)
                table[i] = composite.texels
                opaque &= composite.opaque
            spend(budget, 5 * columns)
        return OPAQUE if opaque else TRANSLUCENT


cdef int _fill_simply(
    MergedLayers merged,
    CellCache cache,
    CellLayer layer,
    Extent window,
    const uint32_t** table,
    Budget* budget,
) except -1 nogil:
    """A lone layer of plain tiles needs one look-up a cell: 1.9x on a batch of grid worlds."""
    cdef int64_t x, y, columns = window.right - window.left, rows = window.bottom - window.top
    cdef uint32_t count = <uint32_t>merged.tileset.count
    cdef const uint32_t** solids = cache.solids
    cdef const uint32_t* texels
    cdef const int32_t* cells
    cdef const Composite* composite
    cdef bint opaque = True
    if columns == layer.columns and columns * rows <= 4096:  # Its rows follow on, as one.
        columns, rows = columns * rows, 1
    for y in range(window.top, window.top + rows):
        cells = layer.cells + y * layer.columns + window.left
        for x in range(columns):
            texels = solids[min(<uint32_t>cells[x], count)]
            if not texels:
                composite = _single_tile(cache, cells[x], count, budget)
                texels, opaque = composite.texels, opaque & composite.opaque
            table[x] = texels
        table += columns
        spend(budget, 2 * columns)
    return OPAQUE if opaque else TRANSLUCENT


cdef const Composite* _single_tile(
    CellCache cache, uint32_t value, uint32_t count, Budget* budget
) except NULL nogil:
    if (value & INDEX_MASK) >= count:
        return composite_at(cache, 0)
    cdef Placement placed = Placement(_shown(cache, value), WHITE, 0, 0)
    cdef uint32_t number = <uint32_t>push(cache, 0, &placed)
    cdef const Composite* composite = composite_at(cache, number)
    if not composite.texels:
        composite = cache.flatten(number, cache.cell, budget)
    if composite.opaque and value < count:
        cache.solids[value] = composite.texels
    return composite


cdef inline uint32_t _shown(CellCache cache, uint32_t value) noexcept nogil:
    """A cell's tile at this step of its animation, with the cell's flips."""
    return cache.shown[value & INDEX_MASK] | value & (FLIP_DIAGONAL | FLIP_Y | FLIP_X)


cdef const uint32_t* _find_composites(
    MergedLayers merged, CellCache cache, Extent window, Py_ssize_t frame, Budget* budget
) except NULL nogil:
    """The number of the composite in each cell of a window."""
    cdef Py_ssize_t i, count = <Py_ssize_t>area_of(window)
    cdef uint32_t* numbers = <uint32_t*>reserve(cache.numbers, count, sizeof(uint32_t))
    memset(numbers, 0, count * sizeof(uint32_t))
    if merged.repeats_x or merged.repeats_y:
        _add_layer(merged, cache, merged.layers[0], Extent(0, 0, 1, 1), numbers, False, budget)
        for i in range(count):
            numbers[i] = numbers[0]
    else:
        for i in range(merged.count):
            _add_layer(
                merged, cache, _in_frame(merged.layers[i], frame), window, numbers, i == 0, budget
            )
    return numbers


cdef inline CellLayer _in_frame(CellLayer layer, Py_ssize_t frame) noexcept nogil:
    layer.cells += frame * layer.frame_step
    return layer


cdef Extent _reach_of(const CellLayer* layer, Extent reach, Size cell) noexcept nogil:
    reach.right += (layer.columns - 1) * cell.width
    reach.bottom += (layer.rows - 1) * cell.height
    return cells_under(
        Extent(
            reach.left + layer.x, reach.top + layer.y, reach.right + layer.x, reach.bottom + layer.y
        ),
        cell,
    )


cdef inline Extent _cells_in_reach(
    const CellLayer* layer, Extent window, Extent reach, Size cell
) noexcept nogil:
    """The layer's cells whose tiles might touch the window."""
    cdef Extent pixels = Extent(
        (window.left + 1) * cell.width - layer.x - reach.right,
        (window.top + 1) * cell.height - layer.y - reach.bottom,
        window.right * cell.width - layer.x - reach.left,
        window.bottom * cell.height - layer.y - reach.top,
    )
    return meet(cells_under(pixels, cell), Extent(0, 0, layer.columns, layer.rows))


cdef int _add_layer(
    MergedLayers merged,
    CellCache cache,
    CellLayer layer,
    Extent window,
    uint32_t* numbers,
    bint lowest,
    Budget* budget,
) except -1 nogil:
    cdef Size cell = cache.cell
    cdef Extent near = _cells_in_reach(&layer, window, merged.tileset.reach, cell)
    cdef int64_t columns = window.right - window.left, rows = window.bottom - window.top
    cdef int64_t j, x, y, column, row, done, start = 0
    cdef const int32_t* cells
    cdef int64_t shift_x = layer.x // cell.width - window.left
    cdef int64_t shift_y = layer.y // cell.height - window.top
    cdef bint aligned = layer.x % cell.width == 0 and layer.y % cell.height == 0
    cdef bint leftwards = merged.leftwards, solid = layer.tint >= ALPHA_BITS
    cdef uint32_t misfit = 0 if cell.width == cell.height else FLIP_DIAGONAL
    cdef uint32_t value, beneath, count = <uint32_t>merged.tileset.count
    cdef Placement placed = Placement(0, layer.tint, 0, 0)
    cdef const Tile* tile
    cdef uint32_t* number
    cdef int64_t step = -1 if leftwards else 1, width = near.right - near.left
    cdef uint64_t filled
    cdef bint ground = lowest and aligned and merged.tileset.uniform and layer.tint == WHITE
    for j in range(near.bottom - near.top):
        y = near.bottom - 1 - j if merged.upwards else near.top + j
        row, cells = y + shift_y, layer.cells + y * layer.columns
        done, filled = 0, 0
        if ground and _look_up_row(
            cache, cells + near.left, count, numbers + row * columns + near.left + shift_x, width
        ):
            done = width
        while filled or done < width:
            if not filled:
                start = near.right - 1 - done if leftwards else near.left + done
                filled = _filled_cells(cells + start, step, <int>min(width - done, 64))
                done += 64
                continue
            x = start + step * lowest_bit(filled)
            filled &= filled - 1
            value = cells[x]
            if (value & INDEX_MASK) >= count:
                continue
            placed.tile = _shown(cache, value)
            tile, column = &cache.tiles[placed.tile & INDEX_MASK], x + shift_x
            if not (aligned and tile.fits and not value & misfit):
                _add_overlapping(
                    cache, placed, layer.x + x * cell.width, layer.y + (y + 1) * cell.height,
                    window, numbers, budget,
                )
            elif 0 <= column < columns and 0 <= row < rows:
                number = &numbers[row * columns + column]
                # An opaque tile hides all below it: 4.5x on the first frame of two full layers.
                beneath = 0 if solid and tile.opaque else number[0]
                number[0] = <uint32_t>_push_whole(cache, beneath, &placed)
        spend(budget, 5 * width)
    return 0


cdef inline bint _look_up_row(
    CellCache cache, const int32_t* cells, uint32_t count, uint32_t* numbers, int64_t width
) noexcept nogil:
    """For a row with nothing beneath. Returns False, with no change, unless every tile is known."""
    cdef const uint32_t* alone = cache.alone
    cdef const uint32_t* shown = cache.shown
    cdef int64_t x
    for x in range(width):
        numbers[x] = alone[shown[cells[x]]] if <uint32_t>cells[x] < count else 0
        if not numbers[x] and cells[x] >= 0:
            memset(numbers, 0, x * sizeof(uint32_t))
            return False
    return True


cdef inline uint64_t _filled_cells(const int32_t* cells, int64_t step, int count) noexcept nogil:
    """A bit for each that is not empty. That takes no branch, which a sparse layer would upset."""
    cdef uint64_t filled = 0
    cdef int64_t i
    for i in range(count):
        filled |= <uint64_t>(cells[i * step] >= 0) << i
    return filled


cdef inline int64_t _push_whole(
    CellCache cache, uint32_t beneath, const Placement* placed
) except -1 nogil:
    """Most cells have a plain tile at the bottom, whose composite takes no hashing to find."""
    if beneath or placed.tint != WHITE or placed.tile > INDEX_MASK:
        return push(cache, beneath, placed)
    if not cache.alone[placed.tile]:
        cache.alone[placed.tile] = <uint32_t>push(cache, 0, placed)
    return cache.alone[placed.tile]


cdef int _add_overlapping(
    CellCache cache,
    Placement placed,
    int64_t left,
    int64_t bottom,
    Extent window,
    uint32_t* numbers,
    Budget* budget,
) except -1 nogil:
    """Cut up a tile that is not exactly one cell. It stands on its cell's bottom left corner."""
    cdef const Tile* tile = &cache.tiles[placed.tile & INDEX_MASK]
    cdef Size cell = cache.cell, size = flipped_size(tile.image, placed.tile)
    cdef int64_t x, y, top = bottom + tile.y - size.height
    cdef uint32_t* number
    left += tile.x
    cdef Extent covered = meet(
        cells_under(Extent(left, top, left + size.width, top + size.height), cell), window
    )
    if not (size.width and size.height and area_of(covered)):
        return 0
    for y in range(covered.top, covered.bottom):
        placed.y = <int16_t>(top - y * cell.height)
        for x in range(covered.left, covered.right):
            placed.x = <int16_t>(left - x * cell.width)
            number = &numbers[(y - window.top) * (window.right - window.left) + x - window.left]
            number[0] = <uint32_t>push(cache, number[0], &placed)
        spend(budget, 20 * (covered.right - covered.left))
    return 0


def narrow_cells(const int64_t[::1] cells, int32_t[::1] copy, uint64_t tile_count):
    """Copy and check in one pass. Returns whether every cell is empty, or a tile with no flips."""
    cdef uint64_t outside = 0, shifted
    cdef Py_ssize_t i
    with nogil:
        for i in range(cells.shape[0]):
            # The top bit of one term or the other is set unless 0 <= shifted <= tile_count.
            shifted = <uint64_t>cells[i] + 1
            outside |= shifted | (tile_count - shifted)
            copy[i] = <int32_t>cells[i]
    return outside >> 63 == 0
