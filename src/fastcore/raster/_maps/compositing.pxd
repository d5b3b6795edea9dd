"""Blends the part of a tile that falls in a cell, and shrinks the result for a mipmap."""

from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t

from fastcore.raster._scene.types cimport ALPHA_BITS, WHITE, Image
from fastcore.runtime._native.budget cimport Budget, spend


# The layout of a cell, as in _map_input/cells.py.
cdef enum:
    INDEX_BITS = 28
    FLIP_DIAGONAL = 1 << INDEX_BITS
    FLIP_Y = 2 << INDEX_BITS
    FLIP_X = 4 << INDEX_BITS
    INDEX_MASK = FLIP_DIAGONAL - 1


cdef struct Placement:
    uint32_t tile  # With its flips.
    uint32_t tint
    int16_t x, y  # The flipped tile's top left corner, from the cell's.


cdef struct Size:
    int width, height


cdef inline Size flipped_size(const Image* image, uint32_t tile) noexcept nogil:
    if tile & FLIP_DIAGONAL:
        return Size(image.height, image.width)
    return Size(image.width, image.height)


cdef inline int blend_tile(
    uint32_t* texels, Size cell, const Image* image, Placement placed, Budget* budget
) except -1 nogil:
    """The diagonal flip swaps the tile's axes, and the other two then mirror the result."""
    cdef Size size = flipped_size(image, placed.tile)
    cdef Py_ssize_t across = image.pitch if placed.tile & FLIP_DIAGONAL else 1
    cdef Py_ssize_t down = 1 if placed.tile & FLIP_DIAGONAL else image.pitch
    cdef const uint32_t* corner = image.texels
    cdef uint32_t source
    cdef uint32_t* row
    cdef int x, y
    if placed.tile & FLIP_X:
        corner, across = corner + (size.width - 1) * across, -across
    if placed.tile & FLIP_Y:
        corner, down = corner + (size.height - 1) * down, -down
    for y in range(max(placed.y, 0), min(placed.y + size.height, cell.height)):
        row = texels + y * cell.width
        for x in range(max(placed.x, 0), min(placed.x + size.width, cell.width)):
            source = corner[(y - placed.y) * down + (x - placed.x) * across]
            if placed.tint != WHITE:
                source = _tinted(source, placed.tint)
            if source >= ALPHA_BITS:
                row[x] = source
            elif source:
                row[x] = blend_over(source, row[x])
        spend(budget, 3 * cell.width)
    return 0


cdef inline uint32_t placed_texel(
    const Image* image, Placement placed, int x, int y
) noexcept nogil:
    """The texel that `blend_tile` blends at one point of the cell."""
    cdef Size size = flipped_size(image, placed.tile)
    x, y = x - placed.x, y - placed.y
    if not (0 <= x < size.width and 0 <= y < size.height):
        return 0
    if placed.tile & FLIP_X:
        x = size.width - 1 - x
    if placed.tile & FLIP_Y:
        y = size.height - 1 - y
    if placed.tile & FLIP_DIAGONAL:
        x, y = y, x
    cdef uint32_t texel = image.texels[<Py_ssize_t>y * image.pitch + x]
    return texel if placed.tint == WHITE else _tinted(texel, placed.tint)


cdef inline uint32_t blend_over(uint32_t source, uint32_t beneath) noexcept nogil:
    return source + _scaled(beneath, 255 - (source >> 24))


cdef inline uint32_t _scaled(uint32_t pixel, uint32_t gain) noexcept nogil:
    """round(channel * gain / 255), for the four channels at once in lanes of 16 bits."""
    cdef uint64_t low_bytes = 0x00FF00FF00FF00FFULL
    cdef uint64_t lanes = ((pixel | <uint64_t>pixel << 24) & low_bytes) * gain
    lanes += 0x0080008000800080ULL
    lanes = (lanes + (lanes >> 8 & low_bytes)) >> 8 & low_bytes
    return <uint32_t>(lanes | lanes >> 24)


cdef inline uint32_t _tinted(uint32_t pixel, uint32_t tint) noexcept nogil:
    cdef uint32_t result = 0
    cdef int shift
    for shift in range(0, 32, 8):
        result |= ((pixel >> shift & 255) * (tint >> shift & 255) + 127) // 255 << shift
    return result


cdef inline int shrink(
    uint32_t* to, Size small, const uint32_t* texels, Size cell, Budget* budget
) except -1 nogil:
    """Each new texel is the exact mean of the area that it covers, rounded."""
    cdef uint64_t[4] sums
    cdef uint64_t weight, total = <uint64_t>cell.width * cell.height
    cdef uint32_t texel
    cdef int x, y, u, v, channel
    for y in range(small.height):
        for x in range(small.width):
            sums[0] = sums[1] = sums[2] = sums[3] = total // 2
            v = y * cell.height // small.height
            while v * small.height < (y + 1) * cell.height:
                u = x * cell.width // small.width
                while u * small.width < (x + 1) * cell.width:
                    weight = _overlap(x, cell.width, u, small.width)
                    weight *= _overlap(y, cell.height, v, small.height)
                    texel = texels[v * cell.width + u]
                    for channel in range(4):
                        sums[channel] += weight * (texel >> 8 * channel & 255)
                    u += 1
                spend(budget, 4 * (cell.width // small.width))
                v += 1
            texel = 0
            for channel in range(4):
                texel |= <uint32_t>(sums[channel] // total) << 8 * channel
            to[y * small.width + x] = texel
    return 0


cdef inline int64_t _overlap(int i, int step, int j, int other_step) noexcept nogil:
    """The length that interval i of length `step` shares with interval j of `other_step`."""
    return min((i + 1) * step, (j + 1) * other_step) - max(i * step, j * other_step)
