"""The immutable picture that commands draw."""

cimport cython
from cpython.buffer cimport PyBUF_STRIDED_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t, uintptr_t
from libc.string cimport memset

from fastcore.raster._input.arguments cimport read_rectangle
from fastcore.raster._scene.types cimport GROUP, MAX_SPRITE_SIDE, STRIP_HEIGHT, Box, Cut, Image
from fastcore.raster._targets.target cimport (
    Target,
    array_target,
    is_plain,
    mask_image,
    own_target,
    read_image,
    read_surface,
    settings_of,
    straight_copy,
)
from fastcore.runtime._native.bits cimport highest_bit, lowest_bit
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena
from fastcore.runtime._native.hints cimport CACHE_LINE

from os import PathLike

import numpy as np

from fastcore.raster._pictures import sizes
from fastcore.raster._pictures.pillow import load_pixels
from fastcore.raster._pictures.sources import pixels_of
from fastcore.raster._targets.surfaces import checked_owner, is_surface
from fastcore.runtime.checks import integer


cdef enum:
    LINE_TEXELS = CACHE_LINE // 4
    CELL_NANOSECONDS = 500

assert sizes.MAX_SIDE == MAX_SPRITE_SIDE  # The kernels' limit.

cdef object UNSET = object()  # In place of pixels, for a sprite that this module fills in.


cdef int _allocate(Arena arena, Image* image, int width, int height) except -1:
    """One block holds the texels and both masks, with the margins that types.h asks for.

    Only the margins and masks are zeroed, since zeroing a frame costs half as much as copying it.
    """
    # A sheet's rows are padded if a region's would otherwise crowd into few cache sets.
    image.pitch = width + (LINE_TEXELS if width % 64 == 0 and width >= 128 else 0)
    image.width, image.height = width, height
    cdef size_t texels = <size_t>image.pitch * (height + 1) + GROUP
    cdef size_t size = CACHE_LINE + 4 * texels + _mask_bytes(image)
    cdef size_t end = CACHE_LINE + <size_t>4 * image.pitch * height
    cdef uint8_t* block = <uint8_t*>arena.unset(size + CACHE_LINE, 1)
    block += (0 - <uintptr_t>block) % CACHE_LINE
    memset(block, 0, CACHE_LINE)
    memset(block + end, 0, size - end)
    # The first margin is a whole cache line, so that a tile's rows straddle as few as they can.
    image.texels = <uint32_t*>(block + CACHE_LINE)
    _place_masks(image, <uint8_t*>(image.texels + texels))
    return 0


cdef inline size_t _mask_size(const Image* image) noexcept:
    return <size_t>((image.width + GROUP - 1) // GROUP) * image.height


cdef inline size_t _mask_bytes(const Image* image) noexcept:
    return 2 * (_mask_size(image) + image.height + STRIP_HEIGHT)


cdef inline void _place_masks(Image* image, uint8_t* block) noexcept:
    image.visible = block + image.height + STRIP_HEIGHT
    image.solid = image.visible + _mask_size(image)


cdef int _find_cuts(Image* image) except -1 nogil:
    """Find the sides and corners that are transparent enough to be worth cutting off."""
    cdef int[8] by_u = [1, 1, 0, -1, -1, -1, 0, 1]
    cdef int[8] by_v = [0, 1, 1, 1, 0, -1, -1, -1]
    cdef int[8] limits
    cdef int i, y, first, last, whole, columns = (image.width + GROUP - 1) // GROUP
    cdef const uint8_t* row
    cdef Budget budget = start_budget()
    if image.opaque:
        return 0
    for i in range(8):
        limits[i] = -2 * MAX_SPRITE_SIDE
    for y in range(image.height):
        spend(&budget, columns + 8)
        row, first, last = image.visible + y, 0, columns - 1
        while first <= last and not row[first * image.height]:
            first += 1
        if first > last:
            continue
        while not row[last * image.height]:
            last -= 1
        first = first * GROUP + lowest_bit(row[first * image.height])
        last = last * GROUP + highest_bit(row[last * image.height])
        for i in range(8):
            limits[i] = max(limits[i], _furthest(by_u[i], by_v[i], first, y, last + 1, y + 1))
    for i in range(8):
        whole = _furthest(by_u[i], by_v[i], 0, 0, image.width, image.height)
        # A cut costs time in every draw, so it must take off at least four texels.
        if whole - limits[i] >= 4 * (abs(by_u[i]) + abs(by_v[i])):
            image.cuts[image.cut_count] = Cut(by_u[i], by_v[i], limits[i])
            image.cut_count += 1
    return 0


cdef inline int _furthest(
    int by_u, int by_v, int left, int top, int right, int bottom
) noexcept nogil:
    return max(by_u * left, by_u * right) + max(by_v * top, by_v * bottom)


@cython.final
cdef class Sprite:
    """Sprite(pixels)\n--\n
    A picture to draw. It keeps its own copy of the pixels, and never changes.

    `pixels` is a Pillow image, a pygame Surface, or a uint8 array of shape (H, W, 4) with straight
    alpha, (H, W, 3) or (H, W). A sprite with no width or no height draws nothing.

    >>> from fastcore.raster import Sprite
    >>> Sprite([[(255, 0, 0, 255), (0, 255, 0, 128)]])
    <Sprite 2x1>
    """

    def __cinit__(self, pixels):
        cdef Py_buffer view
        cdef Target source
        self.arena, self.image.owner = Arena(), <void*>self
        if pixels is UNSET:
            return
        if is_surface(pixels) and _read_plain_surface(self, pixels):
            return
        array = pixels_of(pixels)
        PyObject_GetBuffer(array, &view, PyBUF_STRIDED_RO)
        try:
            source = array_target(&view)
            _read(self, &source)
        finally:
            PyBuffer_Release(&view)

    def __reduce__(self):
        # Nothing is lost: premultiplying undoes unpremultiplying exactly.
        return sprite_from_rgba, (self.width, self.height, self.to_array().tobytes())

    def __repr__(self):
        return f"<Sprite {self.image.width}x{self.image.height}>"

    @staticmethod
    def load(path):
        """Read a picture file: PNG, JPEG, GIF, BMP, WebP, TGA, TIFF, QOI, PCX, ICO or Netpbm."""
        return Sprite(load_pixels(path))

    @property
    def width(self):
        """The width in pixels."""
        return self.image.width

    @property
    def height(self):
        """The height in pixels."""
        return self.image.height

    @property
    def size(self):
        """The (width, height) in pixels."""
        return self.image.width, self.image.height

    def to_array(self):
        """An (H, W, 4) copy with straight alpha. The fainter a pixel, the coarser its colour."""
        cdef const Image* image = &self.image
        cdef Target texels = own_target(image.texels, 4 * image.pitch, image.width, image.height)
        return straight_copy(&texels)

    def region(self, x, y=None, width=None, height=None):
        """A rectangle of this sprite, as a sprite that no neighbouring texel can bleed into.

        In place of the four numbers, it takes two pairs, or one rectangle such as a pygame Rect.

        >>> import numpy as np
        >>> from fastcore.raster import Sprite
        >>> Sprite(np.zeros((32, 64, 4), np.uint8)).region(16, 0, 24, 8)
        <Sprite 24x8>
        """
        if width is None and height is None:
            x, y, width, height = read_rectangle("a region", x if y is None else (x, y))
        x, y = integer("x", x, low=0), integer("y", y, low=0)
        width, height = integer("width", width, low=0), integer("height", height, low=0)
        if x + width > self.image.width or y + height > self.image.height:
            raise ValueError(
                f"the region of {width} by {height} at ({x}, {y}) must lie inside the sprite, "
                f"which is {self.image.width} by {self.image.height}"
            )
        return self.view(x, y, width, height)

    def split(self, cell_width, cell_height):
        """The cells of a sprite sheet, row by row.

        >>> import numpy as np
        >>> from fastcore.raster import Sprite
        >>> len(Sprite(np.zeros((32, 64, 4), np.uint8)).split(16, 16))
        8
        """
        width = integer("cell_width", cell_width, low=1)
        height = integer("cell_height", cell_height, low=1)
        if self.width % width or self.height % height:
            raise ValueError(
                f"cells of {width} by {height} do not divide a sheet of {self.width} by "
                f"{self.height}; cut off its margin with region() first"
            )
        cdef Budget budget = start_budget()
        cells = []
        for y in range(0, self.height, height):
            for x in range(0, self.width, width):
                cells.append(self.view(x, y, width, height))
                spend(&budget, CELL_NANOSECONDS + width * height)
        return cells

    cdef Sprite view(self, int x, int y, int width, int height):
        """A sprite that shares these texels, which must lie inside this one."""
        cdef Sprite part = Sprite.__new__(Sprite, UNSET)
        cdef Image* image = &part.image
        part.sheet = self if self.sheet is None else self.sheet
        image.texels = self.image.texels + y * self.image.pitch + x
        image.width, image.height, image.pitch = width, height, self.image.pitch
        _place_masks(image, <uint8_t*>part.arena.aligned_zeros(_mask_bytes(image), 1))
        if width and height:
            with nogil:
                mask_image(image)
                _find_cuts(image)
        return part


cdef Sprite as_sprite(str name, object value):
    """A sprite itself, or a canvas as it is at this moment."""
    sprite = value.to_sprite() if hasattr(value, "to_sprite") else value
    if type(sprite) is not Sprite:
        maker = "Sprite.load(path)" if isinstance(value, (str, PathLike)) else "Sprite(...)"
        raise TypeError(f"{name} must be a Sprite, not {type(value).__name__}; use {maker}")
    return sprite


cdef bint _read_plain_surface(Sprite sprite, surface) except -1:
    """Returns False, with the sprite as it was, if it takes pygame to read this Surface."""
    checked_owner(surface)
    cdef tuple settings = settings_of(surface)
    cdef Image image = sprite.image
    cdef Arena arena = Arena()
    width, height = surface.get_size()
    if not (width and height and is_plain(settings)):
        return False
    sizes.check_size(width, height)
    _allocate(arena, &image, width, height)
    if not read_surface(surface, settings, Box(0, 0, width, height), &image, True):
        return False
    with nogil:
        _find_cuts(&image)
    sprite.image, sprite.arena = image, arena
    return True


cdef Sprite blank_sprite(int width, int height):
    """A sprite whose texels are not set, for `read_surface` to fill in."""
    cdef Sprite sprite = Sprite.__new__(Sprite, UNSET)
    _allocate(sprite.arena, &sprite.image, width, height)
    return sprite


cdef Sprite sprite_of(const Target* source):
    """A copy of a frame."""
    cdef Sprite sprite = Sprite.__new__(Sprite, UNSET)
    sizes.check_size(source.width, source.height)
    _read(sprite, source)
    return sprite


cdef int _read(Sprite sprite, const Target* source) except -1:
    _allocate(sprite.arena, &sprite.image, source.width, source.height)
    if source.width and source.height:
        with nogil:
            read_image(source, &sprite.image)
            _find_cuts(&sprite.image)
    return 0


def sprite_from_rgba(width, height, pixels):
    """A sprite made from raw bytes: rows of red, green, blue and straight alpha, with no padding.

    >>> from fastcore.raster import sprite_from_rgba
    >>> sprite_from_rgba(2, 1, bytes([255, 0, 0, 255, 0, 0, 255, 255]))
    <Sprite 2x1>
    """
    width, height = integer("width", width, low=0), integer("height", height, low=0)
    array = np.frombuffer(pixels, np.uint8)
    if array.size != 4 * width * height:
        raise ValueError(
            f"pixels must have {4 * width * height:,} bytes for {width} by {height}, "
            f"not {array.size:,}"
        )
    return Sprite(array.reshape(height, width, 4))
