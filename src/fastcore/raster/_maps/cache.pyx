"""A map's tiles, and a cache of the composites that they form in cells, each flattened once.

Flattened texels never move or change, so a queued command need only keep their `CellCache` alive. A
call borrows a `CellCache` for itself, and a second thread makes another, so there is no lock.
"""

cimport cython
from libc.math cimport INFINITY, fmod
from libc.stdint cimport int16_t, uint32_t
from libc.string cimport memset

from fastcore.raster._maps.compositing cimport INDEX_MASK, Placement, Size, blend_tile, shrink
from fastcore.raster._scene.types cimport ALPHA_BITS, GROUP
from fastcore.raster.sprite cimport Sprite
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.buffer cimport Arena, append, discard
from fastcore.runtime._native.table cimport close_table, intern, open_table, table_bytes


cdef enum:
    KEPT_BYTES = 64 << 20
    FEW_COMPOSITES = 256
    SMALL_TEXELS = 32  # A cell of up to this many shares a block with others.
    BLOCK_TEXELS = 1024
    SHRUNK = 0x7FFFFFFF  # In place of a tile: the composite beneath, at the size (x, y).


@cython.final
cdef class TileSet:
    """Its arguments have been checked. An animation is a sequence of (tile, milliseconds)."""

    def __cinit__(self, tuple sprites, tuple cell, dict offsets, dict animations):
        cdef Tile* tile
        cdef Py_ssize_t i
        cdef int side
        self.sprites, self.count, self.arena, self.idle = sprites, len(sprites), Arena(), []
        self.cell = Size(cell[0], cell[1])
        self.reach = Extent(0, 0, self.cell.width, self.cell.height)
        self.tiles = <Tile*>self.arena.zeros(self.count, sizeof(Tile))
        self.uniform = self.cell.width == self.cell.height
        for i in range(self.count):
            tile = &self.tiles[i]
            tile.image = &(<Sprite?>sprites[i]).image
            tile.x, tile.y = offsets.get(i, (0, 0))
            tile.fits = sprites[i].size == cell and tile.x == tile.y == 0
            tile.opaque = tile.image.opaque
            self.uniform &= tile.fits
            side = max(tile.image.width, tile.image.height)
            self.reach = Extent(
                min(self.reach.left, tile.x),
                min(self.reach.top, tile.y + self.cell.height - side),
                max(self.reach.right, tile.x + side),
                max(self.reach.bottom, tile.y + self.cell.height),
            )
        self.animation_count = len(animations)
        self.animations = <Animation*>self.arena.unset(len(animations), sizeof(Animation))
        for i, (animated, steps) in enumerate(animations.items()):
            self.animations[i] = Animation(animated, len(steps), _read_steps(self.arena, steps))

    cdef CellCache borrow(self):
        try:
            return self.idle.pop()
        except IndexError:
            return CellCache(self)

    cdef int give_back(self, CellCache cache) except -1:
        """A cache is dropped once it is large, and twice what its first call needed."""
        cdef size_t size = cache.texel_bytes + table_bytes(cache.table.stride, cache.table.room)
        if not cache.most_bytes:
            cache.most_bytes = max(<size_t>KEPT_BYTES, 2 * size)
        if cache.numbers.capacity > KEPT_BYTES // 16:
            discard(cache.numbers)
        if size <= cache.most_bytes:
            cache.borrowed_bytes = cache.texel_bytes
            self.idle.append(cache)
        return 0


cdef const Step* _read_steps(Arena arena, steps) except NULL:
    cdef Step* read = <Step*>arena.unset(len(steps), sizeof(Step))
    cdef double end = 0
    cdef Py_ssize_t i
    for i, (tile, duration) in enumerate(steps):
        end += duration or INFINITY  # As in Tiled, an animation stops at a step of no length.
        read[i] = Step(tile, end)
    return read


@cython.final
cdef class CellCache:
    """Until it is given back, its `TileSet` must live. Afterwards its texels stand alone."""

    def __cinit__(self, TileSet tileset):
        cdef size_t texels = <size_t>tileset.cell.width * tileset.cell.height
        cdef Py_ssize_t i
        self.arena, self.tiles, self.cell = Arena(), tileset.tiles, tileset.cell
        open_table(&self.table, KEY_WORDS, sizeof(Composite) - 8 * KEY_WORDS, 256)
        self.shown = <uint32_t*>self.arena.unset(tileset.count, sizeof(uint32_t))
        self.blank = <uint32_t*>self.arena.zeros(texels + GROUP, sizeof(uint32_t))
        self.solids = <const uint32_t**>self.arena.zeros(tileset.count + 1, sizeof(void*))
        self.pending, self.numbers = self.arena.buffer(), self.arena.buffer()
        self.alone = <uint32_t*>self.arena.zeros(tileset.count, sizeof(uint32_t))
        composite_at(self, 0).texels = self.blank
        for i in range(tileset.count):
            self.shown[i] = <uint32_t>i

    def __dealloc__(self):
        close_table(&self.table)

    cdef void animate(
        self, const Animation* animations, Py_ssize_t count, double time
    ) noexcept nogil:
        cdef const Step* step
        cdef double period, phase
        cdef Py_ssize_t i
        for i in range(count):
            step = animations[i].steps
            period = step[animations[i].count - 1].end
            phase = fmod(time, period)
            if phase < 0 and period < INFINITY:
                phase += period
            while step.end <= phase and step.end < period:
                step += 1
            self.shown[animations[i].tile], self.solids[animations[i].tile] = step.tile, NULL

    cdef bint outgrows(self, Py_ssize_t count, double pixels, Budget* budget) except -1 nogil:
        """Whether the composites in `numbers` are too many to flatten for so few pixels.

        They are if this call would add over KEPT_BYTES, and they take twice what the pixels do.
        A few large cells, as of an image layer, are always worth keeping.
        """
        cdef const uint32_t* numbers = <const uint32_t*>self.numbers.data
        cdef double left = KEPT_BYTES - <double>(self.texel_bytes - self.borrowed_bytes)
        cdef double room = max(left / 4, 2 * pixels) / self.cell.width / self.cell.height
        cdef Composite* composite
        cdef Py_ssize_t i
        if count <= room or self.table.count <= max(room, <double>FEW_COMPOSITES):
            return False
        self.countings += 1
        for i in range(count):
            composite = composite_at(self, numbers[i])
            room -= not composite.texels and composite.counted != self.countings
            composite.counted = self.countings
            if room < 0:
                return True
            spend(budget, 5)
        return False

    cdef const Composite* flatten(
        self, uint32_t number, Size size, Budget* budget
    ) except NULL nogil:
        """A composite with its texels, at the cell's size or less. The next call may move it."""
        cdef bint whole = size.width == self.cell.width and size.height == self.cell.height
        cdef Composite key
        key.beneath = number
        key.placed = Placement(SHRUNK, 0, <int16_t>size.width, <int16_t>size.height)
        cdef Composite* composite = composite_at(
            self, number if whole or not number else <uint32_t>intern(&self.table, &key)
        )
        cdef size_t i, count = <size_t>size.width * size.height
        cdef uint32_t* texels
        cdef uint32_t common = ALPHA_BITS
        if composite.texels:
            return composite
        texels = _new_texels(self, count)
        if whole:
            _blend_tiles(self, number, texels, budget)
        else:
            _blend_tiles(self, number, _cleared_cell(self), budget)
            shrink(texels, size, self.full_size, self.cell, budget)
        for i in range(count):
            common &= texels[i]
        composite.texels, composite.opaque = texels, common == ALPHA_BITS
        return composite


cdef uint32_t* _new_texels(CellCache cache, size_t count) except NULL nogil:
    """They are clear, and a group may be read past them."""
    if count > SMALL_TEXELS:
        cache.texel_bytes += (count + 4 * GROUP) * sizeof(uint32_t)  # With the block's overhead.
        return <uint32_t*>cache.arena.aligned_zeros(count + GROUP, sizeof(uint32_t))
    if cache.spare_texels < count:
        cache.spare = <uint32_t*>cache.arena.aligned_zeros(BLOCK_TEXELS + GROUP, sizeof(uint32_t))
        cache.spare_texels = BLOCK_TEXELS
        cache.texel_bytes += BLOCK_TEXELS * sizeof(uint32_t)
    cache.spare_texels -= count
    return cache.spare + cache.spare_texels


cdef uint32_t* _cleared_cell(CellCache cache) except NULL nogil:
    cdef size_t count = <size_t>cache.cell.width * cache.cell.height
    if not cache.full_size:
        cache.full_size = <uint32_t*>cache.arena.unset(count, sizeof(uint32_t))
    return <uint32_t*>memset(cache.full_size, 0, count * sizeof(uint32_t))


cdef int _blend_tiles(
    CellCache cache, uint32_t number, uint32_t* texels, Budget* budget
) except -1 nogil:
    """A composite is linked from the top down, and blended from the bottom up."""
    cdef Placement placed
    cache.pending.size = 0
    while number:
        placed = composite_at(cache, number).placed
        (<Placement*>append(cache.pending, sizeof(Placement)))[0] = placed
        number = composite_at(cache, number).beneath
    while cache.pending.size:
        cache.pending.size -= sizeof(Placement)
        placed = (<Placement*>(cache.pending.data + cache.pending.size))[0]
        blend_tile(texels, cache.cell, cache.tiles[placed.tile & INDEX_MASK].image, placed, budget)
    return 0
