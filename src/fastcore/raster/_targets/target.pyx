# distutils: sources = src/fastcore/raster/_targets/convert.c
"""Finds the pixels of arrays and Surfaces, and carries them to and from our own format.

A Surface's settings say what its bytes mean. They are a tuple of its masks, colour key and alpha.
"""

cimport numpy as cnp
from cpython.buffer cimport PyBUF_STRIDED, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t, uintptr_t
from libc.string cimport memset

from fastcore.raster._scene.types cimport ALPHA_BITS, GROUP, MAX_FRAME_SIDE, STRIP_WIDTH, Box, Image
from fastcore.raster._targets.convert cimport ConvertKernels, Keying, PixelFormat, convert_kernels
from fastcore.runtime._native.budget cimport Budget, spend, start_budget
from fastcore.runtime._simd.dispatch cimport isa_in_use

import numpy as np

from fastcore.raster._targets.surfaces import (
    bytes_of,
    channel_offsets,
    checked_owner,
    is_surface,
    lock_pixels,
)

cnp.import_array()


cdef enum:
    RLEACCEL = 0x4000
    FEW_PIXELS = 100_000  # Reading no more than these does not repay releasing the GIL.


cdef inline Target _target(
    void* pixels, Py_ssize_t pitch, Py_ssize_t width, Py_ssize_t height, PixelFormat format,
    bint direct,
) noexcept nogil:
    cdef Target target
    target.pixels, target.pitch = <uint8_t*>pixels, pitch
    target.width, target.height = <int>width, <int>height
    target.clip = Box(0, 0, target.width, target.height)
    target.format, target.direct = format, direct
    return target


cdef Target own_target(void* pixels, Py_ssize_t pitch, int width, int height) noexcept nogil:
    return _target(pixels, pitch, width, height, PixelFormat(4, 2, 1, 0, 3, True), True)


cdef Target array_target(const Py_buffer* view) noexcept nogil:
    """The last three axes of an array of bytes, as rows of RGB or RGBA with straight alpha."""
    cdef const Py_ssize_t* shape = view.shape + view.ndim - 3
    cdef const Py_ssize_t* strides = view.strides + view.ndim - 3
    cdef Py_ssize_t channel = strides[2]
    cdef PixelFormat format = PixelFormat(
        strides[1], 0, channel, 2 * channel, 3 * channel, shape[2] == 4
    )
    cdef uint8_t* pixels = <uint8_t*>view.buf
    if channel == -1 and not format.has_alpha:  # A view of BGR, which has a fast path as such.
        pixels, format.red, format.green, format.blue = pixels - 2, 2, 1, 0
    return _target(pixels, strides[0], shape[1], shape[0], format, False)


cdef Target grey_target(const Py_buffer* view) noexcept nogil:
    """The last two axes of an array of bytes, as rows of grey."""
    cdef const Py_ssize_t* shape = view.shape + view.ndim - 2
    cdef const Py_ssize_t* strides = view.strides + view.ndim - 2
    cdef PixelFormat format = PixelFormat(strides[1], 0, 0, 0, 0, False)
    return _target(view.buf, strides[0], shape[1], shape[0], format, False)


cdef int lock_target(object owner, Py_buffer* view, Target* target) except -1:
    """Describe an array or a Surface, whose pixels stay in place until `view` is released."""
    cdef PixelFormat format
    cdef Box clip
    if cnp.PyArray_Check(owner):
        _check_array(owner)
        _check_size(cnp.PyArray_DIM(owner, 1), cnp.PyArray_DIM(owner, 0))
        PyObject_GetBuffer(owner, view, PyBUF_STRIDED)
        target[0] = array_target(view)
    elif is_surface(owner):
        format.red, format.green, format.blue, format.alpha = channel_offsets(owner)
        _check_size(owner.get_width(), owner.get_height())
        area = owner.get_clip()
        clip = Box(area.left, area.top, area.right, area.bottom)
        PyObject_GetBuffer(lock_pixels(owner), view, PyBUF_STRIDED)
        format.step, format.has_alpha = view.strides[0], format.alpha >= 0
        target[0] = _target(
            view.buf, view.strides[1], view.shape[0], view.shape[1], format,
            format.step == 4 and format.red == 2 and format.blue == 0 and not format.has_alpha,
        )
        target.clip = clip
    else:
        raise TypeError(
            f"target must be a pygame Surface or a NumPy array, not {type(owner).__name__}"
        )
    return 0


cdef tuple target_size(object owner):
    """The (width, height) of what `lock_target` has accepted, without the cost of a lock."""
    if not cnp.PyArray_Check(owner):
        return tuple(owner.get_size())
    if cnp.PyArray_NDIM(owner) != 3:  # Its shape has been assigned since.
        _check_array(owner)
    return cnp.PyArray_DIM(owner, 1), cnp.PyArray_DIM(owner, 0)


cdef _check_array(array):
    if cnp.PyArray_TYPE(array) != cnp.NPY_UINT8:
        raise TypeError(f"target must have dtype uint8, not {array.dtype}")
    if cnp.PyArray_NDIM(array) != 3 or cnp.PyArray_DIM(array, 2) not in (3, 4):
        raise ValueError(f"target must have shape (H, W, 3) or (H, W, 4), not {array.shape}")
    if not cnp.PyArray_ISWRITEABLE(array):
        raise ValueError("target is read-only; wrap a writable copy of it")


cdef _check_size(Py_ssize_t width, Py_ssize_t height):
    if not (1 <= width <= MAX_FRAME_SIDE and 1 <= height <= MAX_FRAME_SIDE):
        raise ValueError(
            f"target must be 1 to {<int>MAX_FRAME_SIDE:,} pixels each way, not {width} by {height}"
        )


cdef inline uint8_t* _pixel(const Target* target, int x, int y) noexcept nogil:
    return target.pixels + y * target.pitch + x * target.format.step


cdef void stage(const Target* target, const Box* box, uint8_t* to, Py_ssize_t pitch) noexcept nogil:
    """Convert `box` to our format, in rows that have room for a whole number of groups."""
    cdef const ConvertKernels* kernels = convert_kernels(isa_in_use())
    cdef int y, width = box.right - box.left
    for y in range(box.top, box.bottom):
        kernels.read(&target.format, _pixel(target, box.left, y), <uint32_t*>to, width)
        if target.format.has_alpha and not target.direct:
            kernels.premultiply(<uint32_t*>to, width)
        to += pitch


cdef void unstage(
    const Target* target, const Box* box, const uint8_t* drawn, Py_ssize_t pitch
) noexcept nogil:
    """Write `box` back. With alpha the trip loses colour, so only changed pixels make it."""
    cdef const ConvertKernels* kernels = convert_kernels(isa_in_use())
    cdef uint32_t[STRIP_WIDTH] straight
    cdef int x, y, count, width = box.right - box.left, height = box.bottom - box.top
    cdef uint8_t* pixels = _pixel(target, box.left, box.top)
    if not target.format.has_alpha:
        kernels.write(&target.format, pixels, target.pitch, drawn, pitch, width, height)
        return
    for y in range(height):
        x = 0
        while x < width:
            count = min(width - x, STRIP_WIDTH)
            pixels = _pixel(target, box.left + x, box.top + y)
            kernels.read(&target.format, pixels, straight, count)
            kernels.update(straight, <const uint32_t*>(drawn + y * pitch) + x, count)
            kernels.write(&target.format, pixels, 0, straight, 0, count, 1)
            x += count


cdef void _start_opaque(Image* image) noexcept nogil:
    """Give an image the masks and flags of an opaque one, for `mask_row` to correct."""
    cdef size_t whole = <size_t>(image.width // GROUP) * image.height
    cdef size_t rest = image.height if image.width % GROUP else 0
    cdef int last_bits = (1 << image.width % GROUP) - 1
    image.opaque, image.has_solid, image.cutout = True, False, True
    memset(image.visible, 0xFF, whole)
    memset(image.solid, 0xFF, whole)
    memset(image.visible + whole, last_bits, rest)
    memset(image.solid + whole, last_bits, rest)


cdef int read_image(const Target* source, Image* image) except -1 nogil:
    """Fill in an image's texels, masks and flags."""
    cdef Budget budget = start_budget()
    cdef Box row
    cdef int y
    _start_opaque(image)
    image.has_solid = not source.format.has_alpha
    for y in range(image.height):
        row = Box(0, y, image.width, y + 1)
        stage(source, &row, <uint8_t*>(image.texels + y * image.pitch), 0)
        if source.format.has_alpha:
            convert_kernels(isa_in_use()).mask_row(image, y)
        spend(&budget, image.width)
    return 0


cdef bint _read_keyed(
    const Target* source, const Keying* keying, Image* image, bint masks
) except -1 nogil:
    """Likewise, unless `apply_keying` returns False. Without `masks`, it must be opaque."""
    cdef const ConvertKernels* kernels = convert_kernels(isa_in_use())
    cdef Budget budget = start_budget()
    cdef uint32_t* row
    cdef int y
    _start_opaque(image)
    image.has_solid = not masks
    for y in range(image.height):
        row = image.texels + <Py_ssize_t>y * image.pitch
        kernels.read(&source.format, _pixel(source, 0, y), row, image.width)
        if not kernels.apply_keying(keying, row, image.width):
            return False
        if masks:
            kernels.mask_row(image, y)
        spend(&budget, image.width)
    return True


cdef int mask_image(Image* image) except -1 nogil:
    """Fill in the masks and flags of an image whose texels are there already."""
    cdef Budget budget = start_budget()
    cdef int y
    _start_opaque(image)
    for y in range(image.height):
        convert_kernels(isa_in_use()).mask_row(image, y)
        spend(&budget, image.width)
    return 0


cdef object straight_copy(const Target* source):
    """A new (H, W, 4) array of RGBA with straight alpha."""
    cdef const ConvertKernels* kernels = convert_kernels(isa_in_use())
    cdef Budget budget = start_budget()
    cdef uint32_t[STRIP_WIDTH] row
    cdef Py_buffer view
    cdef Target copy
    cdef int x, y, count
    array = np.empty((source.height, source.width, 4), np.uint8)
    PyObject_GetBuffer(array, &view, PyBUF_STRIDED)
    try:
        with nogil:
            copy = array_target(&view)
            for y in range(source.height):
                x = 0
                while x < source.width:
                    count = min(source.width - x, STRIP_WIDTH)
                    kernels.read(&source.format, _pixel(source, x, y), row, count)
                    if source.direct:
                        kernels.unpremultiply(row, count)
                    kernels.write(&copy.format, _pixel(&copy, x, y), 0, row, 0, count, 1)
                    x += count
                spend(&budget, source.width)
    finally:
        PyBuffer_Release(&view)
    return array


cdef Memory find_memory(object surface, object owner) except *:
    """`owner` is the Surface's `get_abs_parent()`."""
    cdef Memory memory = Memory(NULL, owner.get_pitch(), owner.get_bytesize())
    cdef Py_ssize_t left = 0, top = 0
    if owner is not surface:
        checked_owner(surface)
        left, top = surface.get_abs_offset()
    if <long long>owner.get_flags() & RLEACCEL and not owner.get_locked():
        owner.copy()  # This decodes it until pygame next blits it. A lock would do so every time.
    memory.pixels = <uint8_t*><uintptr_t>owner._pixels_address
    memory.pixels += top * memory.pitch + left * memory.step
    return memory


cdef tuple settings_of(object surface):
    return surface.get_masks(), surface.get_colorkey(), surface.get_alpha()


cdef bint is_plain(tuple settings) except -1:
    """Whether `read_surface` can read it. Only pygame knows how a key and an alpha channel mix."""
    masks, key, _ = settings
    red, green, blue, alpha = bytes_of(masks)
    return min(red, green, blue) >= 0 and (not masks[3] or alpha >= 0 and key is None)


cdef bint is_opaque(tuple settings) except -1:
    masks, key, opacity = settings
    return key is None and (opacity is None or opacity == 255 and not masks[3])


cdef bint read_surface(
    object surface, tuple settings, Box part, Image* image, bint masks
) except -1:
    """Fill in the texels of an image as large as `part`, and perhaps its masks.

    Returns False if only pygame can read it after all. SDL compares a key with a pixel's spare byte
    too, and pygame does not tell what the key has there.
    """
    cdef PixelFormat format
    cdef Target source
    cdef Keying keying = Keying(False, 0, ALPHA_BITS, 255)
    channel_masks, key, opacity = settings
    owner = surface.get_abs_parent()
    cdef Memory memory = find_memory(surface, owner)
    format.red, format.green, format.blue, _ = bytes_of(channel_masks)
    format.step, format.has_alpha = memory.step, memory.step == 4
    format.alpha = 6 - format.red - format.green - format.blue
    if opacity is not None:
        keying.opacity, keying.fixed_alpha = opacity, 0 if channel_masks[3] else ALPHA_BITS
    if key is not None:
        keying.keyed, keying.key = True, key[0] << 16 | key[1] << 8 | key[2]
        keying.key |= 0 if format.has_alpha else ALPHA_BITS
    source.pixels = memory.pixels + part.top * memory.pitch + part.left * memory.step
    source.pitch, source.format = memory.pitch, format
    if <Py_ssize_t>image.width * image.height <= FEW_PIXELS:
        return _read_keyed(&source, &keying, image, masks)
    owner.lock()
    try:
        with nogil:
            return _read_keyed(&source, &keying, image, masks)
    finally:
        owner.unlock()
