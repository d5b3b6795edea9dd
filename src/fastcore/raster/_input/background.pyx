"""What each frame of a batch starts as."""

cimport cython
from cpython.buffer cimport PyBUF_STRIDED_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t

from fastcore.raster._input.columns cimport ONE_CANVAS, Columns, Field, color_at
from fastcore.raster._input.source cimport Source
from fastcore.raster._input.view cimport View
from fastcore.raster._scene.scene cimport Pose, Scene, Style, add_blit, add_fill
from fastcore.raster._scene.types cimport (
    ALPHA_BITS,
    BLEND_COPY,
    FILTER_NEAREST,
    GROUP,
    MAX_FRAME_SIDE,
    MAX_SPRITE_SIDE,
    WHITE,
    Box,
    Image,
)
from fastcore.raster._targets.target cimport Target, array_target, stage
from fastcore.raster.sprite cimport Sprite, as_sprite
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._native.buffer cimport Arena

import numpy as np

from fastcore.raster._pictures.sizes import check_size


@cython.final
cdef class Background(Source):
    """A colour, a sprite or an array of pixels: one for all the frames, or one for each."""

    def __cinit__(self, str name, value, Py_ssize_t frames, tuple size):
        self.arena, self.count = Arena(), 1
        if _is_picture(value):
            given = _read_sprites(self, name, (as_sprite(name, value),), size)
        elif isinstance(value, (list, tuple)) and value and _is_picture(value[0]):
            sprites = [as_sprite(f"{name}[{i}]", item) for i, item in enumerate(value)]
            given = _read_sprites(self, name, tuple(sprites), size)
        elif getattr(value, "ndim", 0) > 2:
            given = _read_pixels(self, name, np.asarray(value), size)
        elif getattr(value, "ndim", 0) == 2 and value.shape[1] not in (3, 4):
            raise _wrong_shape(name, value, size)
        else:
            given = _read_colors(self, name, value)
        if given not in (1, frames):
            raise ValueError(f"{name} is for {given:,} frames, but there are {frames:,}")
        self.shared = given == 1

    cdef void add_to(
        self, Scene* scene, Py_ssize_t frame, const View* view, Py_ssize_t first, Py_ssize_t last
    ) noexcept nogil:
        cdef Py_ssize_t entry = 0 if self.shared else frame
        cdef Pose pose = Pose(0, 0, 0, 1, 1, WHITE)
        cdef Style style = Style(
            0, 0, Box(0, 0, MAX_FRAME_SIDE, MAX_FRAME_SIDE), BLEND_COPY, FILTER_NEAREST
        )
        if self.colors:
            add_fill(scene, self.colors[entry])
        elif self.images[entry].width and self.images[entry].height:
            add_blit(scene, &self.images[entry], &pose, &style)
        else:
            add_fill(scene, ALPHA_BITS)


cdef bint _is_picture(value) except -1:
    """This takes in Surfaces and Pillow's images, so that their error can say what to do."""
    return hasattr(value, "width")


cdef object _wrong_shape(str name, array, tuple size):
    return ValueError(
        f"{name} must have shape (B, 3) for colours or (B, {size[1]}, {size[0]}, 3) for pictures, "
        f"with or without the B, not {array.shape}"
    )


cdef Py_ssize_t _read_colors(Background self, str name, value) except -1:
    cdef Columns columns = Columns(ONE_CANVAS, False)
    cdef Field[4] channels
    cdef Py_ssize_t i
    columns.colors(name, value, channels)
    for i in range(4):
        if columns.find_outside(&channels[i], 0, 255) >= 0:
            raise ValueError(f"{name} must have channels from 0 to 255")
    self.colors = <uint32_t*>self.arena.unset(columns.count, sizeof(uint32_t))
    for i in range(columns.count):
        self.colors[i] = color_at(channels, 0, i)
    return columns.count


cdef Py_ssize_t _read_sprites(Background self, str name, tuple sprites, tuple size) except -1:
    cdef Py_ssize_t i
    self.sprites, self.images = sprites, <Image*>self.arena.unset(len(sprites), sizeof(Image))
    for i, sprite in enumerate(sprites):
        if sprite.size != size and 0 not in sprite.size:
            raise ValueError(f"{name} must have the frames' size, {size}, not {sprite.size}")
        self.images[i] = (<Sprite>sprite).image
    return len(sprites)


cdef Py_ssize_t _read_pixels(Background self, str name, array, tuple size) except -1:
    """The pictures are only ever copied whole, so they need no masks."""
    cdef int y, width = size[0], height = size[1]
    cdef Py_ssize_t i, count
    cdef Budget budget = start_budget()
    cdef Py_buffer view
    cdef Target source
    cdef Box row
    pictures = np.expand_dims(array, 0) if array.ndim == 3 else array
    if pictures.shape[1:] not in ((height, width, 3), (height, width, 4)):
        raise _wrong_shape(name, array, size)
    if array.dtype != np.uint8:
        raise TypeError(f"{name} must have dtype uint8, not {array.dtype}")
    check_size(width, height, MAX_SPRITE_SIDE)
    count = len(pictures)
    # A kernel may read a group before the texels, and one after.
    cdef uint32_t* texels = <uint32_t*>self.arena.unset(count * width * height + 2 * GROUP, 4)
    self.images = <Image*>self.arena.zeros(count, sizeof(Image))
    PyObject_GetBuffer(pictures, &view, PyBUF_STRIDED_RO)
    try:
        with nogil:
            source, texels = array_target(&view), texels + GROUP
            for i in range(count):
                self.images[i].texels, self.images[i].height = texels, height
                self.images[i].width = self.images[i].pitch = width
                for y in range(height):
                    row = Box(0, y, width, y + 1)
                    stage(&source, &row, <uint8_t*>texels, 0)
                    texels += width
                    spend(&budget, width)
                source.pixels += view.strides[0]
    finally:
        PyBuffer_Release(&view)
    return count
