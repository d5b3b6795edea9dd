cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from fastcore.raster._maps.compositing cimport Placement, Size
from fastcore.raster._scene.types cimport Image
from fastcore.runtime._native.budget cimport Budget
from fastcore.runtime._native.buffer cimport Arena, Buffer
from fastcore.runtime._native.table cimport Table, find, hash_key, intern, row_at


cdef enum:
    KEY_WORDS = 2  # A composite's `beneath` and `placed`.


cdef struct Tile:
    const Image* image
    int64_t x, y  # Its offset.
    bint fits  # Whether it is exactly one cell, if it is not flipped diagonally.
    bint opaque


# A step of an animation, which lasts until `end`.
cdef struct Step:
    uint32_t tile
    double end


cdef struct Animation:
    uint32_t tile
    Py_ssize_t count
    const Step* steps


cdef struct Extent:
    int64_t left, top, right, bottom


@cython.final
cdef class TileSet:
    cdef tuple sprites
    cdef Arena arena
    cdef Tile* tiles
    cdef Animation* animations
    cdef Py_ssize_t count, animation_count
    cdef Size cell
    cdef Extent reach  # What a tile can cover, in pixels from its cell's top left corner.
    cdef bint uniform  # Whether every tile is exactly one cell, however it is flipped.
    cdef list idle

    cdef CellCache borrow(self)
    cdef int give_back(self, CellCache cache) except -1


# A composite is a placed tile on top of another composite. Composite 0 is empty.
cdef struct Composite:
    uint32_t beneath
    Placement placed
    const uint32_t* texels  # NULL until it is flattened.
    bint opaque
    uint32_t counted  # The last call of `outgrows` that met it.


@cython.final
cdef class CellCache:
    cdef Arena arena
    cdef Table table
    cdef const Tile* tiles
    cdef Size cell
    cdef uint32_t* shown  # For each tile, the one that its animation shows.
    # For each tile, its texels if they are opaque and known, or NULL. One more NULL follows.
    cdef const uint32_t** solids
    cdef uint32_t* alone  # For each tile, the composite of it alone, or 0 if that is not known.
    cdef const uint32_t* blank
    cdef uint32_t* full_size  # Room to flatten a composite that is then shrunk.
    cdef Buffer* pending  # Room for the tiles or the texels of one composite.
    cdef Buffer* numbers  # Room for the composites of one window.
    cdef uint32_t* spare  # What is left of the block that small cells are cut from.
    cdef size_t spare_texels, texel_bytes, most_bytes
    cdef size_t borrowed_bytes  # What `texel_bytes` was at the start of this call.
    cdef uint32_t countings

    cdef void animate(
        self, const Animation* animations, Py_ssize_t count, double time
    ) noexcept nogil
    cdef bint outgrows(self, Py_ssize_t count, double pixels, Budget* budget) except -1 nogil
    cdef const Composite* flatten(
        self, uint32_t number, Size size, Budget* budget
    ) except NULL nogil


cdef inline Composite* composite_at(CellCache cache, uint32_t number) noexcept nogil:
    return <Composite*>row_at(&cache.table, number)


cdef inline int64_t push(
    CellCache cache, uint32_t beneath, const Placement* placed
) except -1 nogil:
    """The number of the composite that has this tile on top of another."""
    # The key is a `Composite`'s first bytes. Written field by field, it would be slow to read back.
    cdef uint64_t[<int>KEY_WORDS] key
    key[0] = beneath | <uint64_t>placed.tile << 32
    key[1] = placed.tint | <uint64_t><uint16_t>placed.x << 32 | <uint64_t><uint16_t>placed.y << 48
    # With a constant width of key, this is quicker than the search in `intern`.
    cdef uint32_t number = find(&cache.table, key, KEY_WORDS, hash_key(key, KEY_WORDS))
    return number if number else intern(&cache.table, key)
