"""Finds a frame's pixels one by one, where the composites in view would not fit in memory."""

from libc.math cimport floor
from libc.stdint cimport int64_t, uint32_t

from fastcore.raster._maps.cache cimport CellCache, Composite, Extent, composite_at
from fastcore.raster._maps.compositing cimport INDEX_MASK, Size, blend_over, placed_texel
from fastcore.raster._maps.viewports cimport Viewport
from fastcore.raster._scene.types cimport ALPHA_BITS, GROUP, KIND_GRID_BLIT, Box
from fastcore.raster._tilegrid.tilegrid cimport GridAxis, TileGrid
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.buffer cimport Arena, append


cdef inline int sample_viewport(
    Viewport* viewport, CellCache cache, Extent window, Arena arena, Budget* budget
) except -1 nogil:
    """Turn a viewport into a blit of the pixels that the "nearest" kernel would pick.

    `cache.numbers` holds the window's composites. Each cell of the new grid is a row of pixels.
    """
    cdef Box box = viewport.bounds
    cdef int x, y, width = box.right - box.left, height = box.bottom - box.top
    cdef uint32_t* row = <uint32_t*>arena.zeros(<size_t>width * height + GROUP, sizeof(uint32_t))
    cdef const uint32_t** rows = <const uint32_t**>arena.unset(height, sizeof(void*))
    cdef const uint32_t* numbers = <const uint32_t*>cache.numbers.data
    cdef Size cell = cache.cell
    cdef int64_t columns = window.right - window.left, u, v, row_u, row_v
    cdef int64_t u_end = columns * cell.width, v_end = (window.bottom - window.top) * cell.height
    cdef GridAxis across = GridAxis(65536, 0, 0, 0), down = GridAxis(0, 65536, 0, 0)
    if viewport.kind != KIND_GRID_BLIT:
        across, down = viewport.view.u, viewport.view.v
    for y in range(height):
        row_u = _term(box.top + y, viewport.view.y, across.by_y) - window.left * cell.width * 65536
        row_v = _term(box.top + y, viewport.view.y, down.by_y) - window.top * cell.height * 65536
        for x in range(width):
            u = (_term(box.left + x, viewport.view.x, across.by_x) + row_u) >> 16
            v = (_term(box.left + x, viewport.view.x, down.by_x) + row_v) >> 16
            if 0 <= u < u_end and 0 <= v < v_end:
                row[x] = _composite_texel(
                    cache, numbers[v // cell.height * columns + u // cell.width],
                    <int>(u % cell.width), <int>(v % cell.height), budget,
                )
        rows[y] = row
        row += width
        spend(budget, 5 * width)
    viewport.view.grid = TileGrid(rows, NULL, 1, height, width, 1, NULL)
    viewport.view.x, viewport.view.y, viewport.kind = box.left, box.top, KIND_GRID_BLIT
    return 0


cdef inline int64_t _term(int pixel, double origin, double slope) noexcept nogil:
    """A pixel's share of a texel coordinate, as in coordinates.h."""
    return <int64_t>floor((pixel + (0.5 + 1.0 / (1 << 24)) - origin) * slope)


cdef inline int64_t _composite_texel(
    CellCache cache, uint32_t number, int x, int y, Budget* budget
) except -1 nogil:
    """Gather texels from the top down to the first opaque one, and blend them from there up."""
    cdef const Composite* composite
    cdef uint32_t texel = 0
    cache.pending.size = 0
    while number and texel < ALPHA_BITS:
        composite = composite_at(cache, number)
        texel = placed_texel(
            cache.tiles[composite.placed.tile & INDEX_MASK].image, composite.placed, x, y
        )
        (<uint32_t*>append(cache.pending, sizeof(uint32_t)))[0] = texel
        number = composite.beneath
    spend(budget, 8 * cache.pending.size)
    texel = 0
    while cache.pending.size:
        cache.pending.size -= sizeof(uint32_t)
        texel = blend_over((<uint32_t*>(cache.pending.data + cache.pending.size))[0], texel)
    return texel
