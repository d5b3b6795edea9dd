"""Finds a frame's pixels one by one, where flattening every stack in view would take too much."""

from libc.math cimport floor
from libc.stdint cimport int64_t, uint32_t

from fastcore.raster._maps.pieces cimport INDEX_MASK, Size, laid_over, piece_texel
from fastcore.raster._maps.sights cimport Sight
from fastcore.raster._maps.stacks cimport Extent, Stack, Stacks, stack_at
from fastcore.raster._paint.mosaic cimport Mosaic, MosaicAxis
from fastcore.raster._scene.types cimport ALPHA_BITS, GROUP, KIND_MOSAIC_BLIT, Box
from fastcore.runtime._native.budget cimport Budget, spend
from fastcore.runtime._native.buffer cimport Arena, append


cdef inline int sample_sight(
    Sight* sight, Stacks stacks, Extent window, Arena arena, Budget* budget
) except -1 nogil:
    """Turn a sight into a blit of the pixels that the "nearest" kernel would pick.

    `stacks.numbers` holds the window's stacks. Each cell of the new mosaic is a row of pixels.
    """
    cdef Box box = sight.bounds
    cdef int x, y, width = box.right - box.left, height = box.bottom - box.top
    cdef uint32_t* row = <uint32_t*>arena.zeros(<size_t>width * height + GROUP, sizeof(uint32_t))
    cdef const uint32_t** rows = <const uint32_t**>arena.unset(height, sizeof(void*))
    cdef const uint32_t* numbers = <const uint32_t*>stacks.numbers.data
    cdef Size cell = stacks.cell
    cdef int64_t columns = window.right - window.left, u, v, row_u, row_v
    cdef int64_t u_end = columns * cell.width, v_end = (window.bottom - window.top) * cell.height
    cdef MosaicAxis across = MosaicAxis(65536, 0, 0, 0), down = MosaicAxis(0, 65536, 0, 0)
    if sight.kind != KIND_MOSAIC_BLIT:
        across, down = sight.view.u, sight.view.v
    for y in range(height):
        row_u = _term(box.top + y, sight.view.y, across.by_y) - window.left * cell.width * 65536
        row_v = _term(box.top + y, sight.view.y, down.by_y) - window.top * cell.height * 65536
        for x in range(width):
            u = (_term(box.left + x, sight.view.x, across.by_x) + row_u) >> 16
            v = (_term(box.left + x, sight.view.x, down.by_x) + row_v) >> 16
            if 0 <= u < u_end and 0 <= v < v_end:
                row[x] = _stack_texel(
                    stacks, numbers[v // cell.height * columns + u // cell.width],
                    <int>(u % cell.width), <int>(v % cell.height), budget,
                )
        rows[y] = row
        row += width
        spend(budget, 5 * width)
    sight.view.mosaic = Mosaic(rows, NULL, NULL, 1, height, width, 1)
    sight.view.x, sight.view.y, sight.kind = box.left, box.top, KIND_MOSAIC_BLIT
    return 0


cdef inline int64_t _term(int pixel, double origin, double slope) noexcept nogil:
    """A pixel's share of a texel coordinate, as in mosaic_terms.h."""
    return <int64_t>floor((pixel + (0.5 + 1.0 / (1 << 24)) - origin) * slope)


cdef inline int64_t _stack_texel(
    Stacks stacks, uint32_t number, int x, int y, Budget* budget
) except -1 nogil:
    """Gather texels from the top down to the first opaque one, and lay them from there up."""
    cdef const Stack* stack
    cdef uint32_t texel = 0
    stacks.pieces.size = 0
    while number and texel < ALPHA_BITS:
        stack = stack_at(stacks, number)
        texel = piece_texel(stacks.tiles[stack.piece.tile & INDEX_MASK].image, stack.piece, x, y)
        (<uint32_t*>append(stacks.pieces, sizeof(uint32_t)))[0] = texel
        number = stack.beneath
    spend(budget, 8 * stacks.pieces.size)
    texel = 0
    while stacks.pieces.size:
        stacks.pieces.size -= sizeof(uint32_t)
        texel = laid_over((<uint32_t*>(stacks.pieces.data + stacks.pieces.size))[0], texel)
    return texel
