"""Layers whose tiles are drawn as sprites: objects, and the cells of a map that is not orthogonal.

Each finds the tiles that touch a window, in a time that does not grow with the rest of the layer.
"""

cimport cython
from libc.math cimport ceil, floor
from libc.stdint cimport int32_t, int64_t, uint32_t

from fastcore.raster._maps.cache cimport Extent, Tile, TileSet
from fastcore.raster._maps.compositing cimport (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    INDEX_MASK,
    Size,
    flipped_size,
)
from fastcore.raster._maps.sorting cimport Keyed, merge_sort
from fastcore.raster._scene.scene cimport Pose
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.budget cimport spend
from fastcore.runtime._native.buffer cimport append, reserve

from fastcore.raster._maps.object_tree import object_tree


cdef enum:
    MAX_IN_VIEW = 1 << 22  # Of one layer's tiles.
    FAR = 1 << 20  # In steps. No cell is so far from the first.


cdef class SpriteLayer:
    """`look` is a `MapLayer`."""

    def __cinit__(self, TileSet tileset, look, *_):
        self.tileset = tileset
        self.x, self.y = look.offset
        self.parallax_x, self.parallax_y = look.parallax
        self.tint = [channel / 255.0 for channel in (*look.tint, look.alpha)]

    cdef int find(self, const Search* search) except -1 nogil:
        return 0

    cdef Pose pose(self, Found found) noexcept nogil:
        """Where the tile's centre is from the layer's origin, and how it is turned and scaled."""
        return Pose(0, 0, 0, 1, 1, 0)


@cython.final
cdef class CellSprites(SpriteLayer):
    """`cells` has shape (B, H, W), where B is 1 if all frames have the same.

    On each `Grid`, cells lie like the black squares of a chessboard, i steps across and j down.
    """

    def __cinit__(self, TileSet tileset, look, const int32_t[:, :, :] cells, grid):
        self.arrays, self.cells = (cells,), &cells[0, 0, 0]
        self.rows, self.columns, self.varies = cells.shape[1], cells.shape[2], cells.shape[0] > 1
        self.frame_step = cells.strides[0] // 4 if self.varies else 0
        self.isometric = grid.orientation == "isometric"
        self.staggers_columns, self.staggers_even = grid.staggers_columns, grid.staggers_even
        self.step_x, self.step_y = grid.steps
        self.first_left, self.first_bottom = grid.first_corner

    cdef int find(self, const Search* search) except -1 nogil:
        cdef const int32_t* cells = self.cells + search.frame * self.frame_step
        cdef Extent near = _steps_in_reach(self, search.window)
        cdef size_t most = search.found.size + MAX_IN_VIEW * sizeof(Found)
        cdef int64_t i, j, last, x, y
        cdef uint32_t value
        cdef Found found
        cdef Bounds bounds
        for j in range(near.top, near.bottom + 1):
            i, last = near.left, near.right
            if self.isometric:
                i = max(i, -j, j - 2 * (self.rows - 1))
                last = min(last, j, 2 * (self.columns - 1) - j)
            i += (i + j + self.staggers_even) & 1
            spend(search.budget, 10 + 5 * max(last - i, 0))
            while i <= last:
                if self.isometric:
                    x, y = (j + i) >> 1, (j - i) >> 1
                elif self.staggers_columns:
                    x, y = i, j >> 1
                else:
                    x, y = i >> 1, j
                value, i = cells[y * self.columns + x], i + 2
                if (value & INDEX_MASK) >= self.tileset.count:
                    continue
                found = Found(_shown(search, value), <uint32_t>(y << 16 | x))
                bounds = _cell_bounds(self, found)
                if _overlap(&bounds, &search.window):
                    (<Found*>append(search.found, sizeof(Found)))[0] = found
            if search.found.size > most:
                with gil:
                    raise ValueError(
                        f"a frame cannot show over {<int>MAX_IN_VIEW:,} tiles of a layer of this "
                        "map at once; zoom in"
                    )
        return 0

    cdef Pose pose(self, Found found) noexcept nogil:
        cdef Bounds box = _cell_bounds(self, found)
        return _flipped(
            Pose((box.left + box.right) / 2, (box.top + box.bottom) / 2, 0, 1, 1, 0), found.tile
        )


cdef inline Extent _steps_in_reach(CellSprites layer, Bounds window) noexcept nogil:
    """The least and the greatest i and j of the cells whose tiles might touch the window."""
    cdef Extent reach = layer.tileset.reach
    cdef Extent whole = Extent(0, 0, 2 * layer.columns - 1, layer.rows - 1)
    cdef double left = layer.first_left, top = layer.first_bottom - layer.tileset.cell.height
    if layer.isometric:
        whole = Extent(1 - layer.rows, 0, layer.columns - 1, layer.columns + layer.rows - 2)
    elif layer.staggers_columns:
        whole = Extent(0, 0, layer.columns - 1, 2 * layer.rows - 1)
    return Extent(
        max(whole.left, _near(ceil((window.left - left - reach.right) / layer.step_x))),
        max(whole.top, _near(ceil((window.top - top - reach.bottom) / layer.step_y))),
        min(whole.right, _near(floor((window.right - left - reach.left) / layer.step_x))),
        min(whole.bottom, _near(floor((window.bottom - top - reach.top) / layer.step_y))),
    )


cdef inline int64_t _near(double steps) noexcept nogil:
    return <int64_t>min(steps, <double>FAR) if steps > -<double>FAR else -<int64_t>FAR


cdef inline Bounds _cell_bounds(CellSprites layer, Found found) noexcept nogil:
    """A tile stands on the bottom left corner of the box around its cell."""
    cdef const Tile* tile = &layer.tileset.tiles[found.tile & INDEX_MASK]
    cdef Size size = flipped_size(tile.image, found.tile)
    cdef int i, j, x = found.number & 0xFFFF, y = found.number >> 16
    if layer.isometric:
        i, j = x - y, x + y
    elif layer.staggers_columns:
        i, j = x, 2 * y + ((x + layer.staggers_even) & 1)
    else:
        i, j = 2 * x + ((y + layer.staggers_even) & 1), y
    cdef double left = layer.first_left + i * layer.step_x + tile.x
    cdef double bottom = layer.first_bottom + j * layer.step_y + tile.y
    return Bounds(left, bottom - size.height, left + size.width, bottom)


@cython.final
cdef class ObjectSprites(SpriteLayer):
    """`sprites` is that of an `ObjectLayer`, and is not empty."""

    def __cinit__(self, TileSet tileset, look, sprites):
        cdef const double[:, ::1] rows = sprites, tree
        cdef const int64_t[::1] numbers
        tree, numbers = object_tree(sprites)
        self.arrays, self.leaves = (rows, tree, numbers), tree.shape[0] // 2
        self.sprites, self.tree = <const ObjectSprite*>&rows[0, 0], <const Bounds*>&tree[0, 0]
        self.numbers = &numbers[0]

    cdef int find(self, const Search* search) except -1 nogil:
        search.scratch.size = 0
        _descend(self, 1, search)
        cdef Py_ssize_t i, count = search.scratch.size // sizeof(Keyed)
        cdef Keyed* order = <Keyed*>reserve(search.scratch, 2 * count, sizeof(Keyed))
        cdef Found* found = <Found*>append(search.found, count * sizeof(Found))
        cdef uint32_t number
        order = merge_sort(order, order + count, count, search.budget)
        for i in range(count):
            number = <uint32_t>order[i].number
            found[i] = Found(_shown(search, <uint32_t>self.sprites[number].tile), number)
        return 0

    cdef Pose pose(self, Found found) noexcept nogil:
        cdef const ObjectSprite* sprite = &self.sprites[found.number]
        cdef const Image* image = self.tileset.tiles[found.tile & INDEX_MASK].image
        cdef double across = sprite.width / image.width, down = sprite.height / image.height
        return _flipped(Pose(sprite.x, sprite.y, sprite.angle, across, down, 0), found.tile)


cdef int _descend(ObjectSprites layer, Py_ssize_t node, const Search* search) except -1 nogil:
    cdef int64_t number
    if not _overlap(&layer.tree[node], &search.window):
        return 0
    spend(search.budget, 20)
    if node < layer.leaves:
        _descend(layer, 2 * node, search)
        return _descend(layer, 2 * node + 1, search)
    number = layer.numbers[node - layer.leaves]
    (<Keyed*>append(search.scratch, sizeof(Keyed)))[0] = Keyed(<double>number, number)
    return 0


cdef inline bint _overlap(const Bounds* a, const Bounds* b) noexcept nogil:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


cdef inline uint32_t _shown(const Search* search, uint32_t value) noexcept nogil:
    return search.shown[value & INDEX_MASK] | value & (FLIP_DIAGONAL | FLIP_Y | FLIP_X)


cdef inline Pose _flipped(Pose pose, uint32_t tile) noexcept nogil:
    """Swapping a tile's axes is mirroring it, and then turning it by a quarter."""
    cdef double across = -1 if tile & FLIP_X else 1, down = -1 if tile & FLIP_Y else 1
    if tile & FLIP_DIAGONAL:
        pose.angle += 90
        across, down = -down, across
    pose.scale_x *= across
    pose.scale_y *= down
    return pose
