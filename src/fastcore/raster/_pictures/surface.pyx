"""Reads a Surface of 8 bits a channel straight from its memory, as a blit would show it.

A Surface's look is what its bytes mean: a tuple of its masks, its colour key and its alpha.
"""

from libc.stdint cimport uint8_t, uintptr_t

from fastcore.raster._scene.types cimport ALPHA_BITS, Box, Image
from fastcore.raster._targets.convert cimport Keying, PixelFormat
from fastcore.raster._targets.target cimport Target, read_keyed

from fastcore.raster._targets.surfaces import bytes_of, checked_owner


cdef enum:
    RLEACCEL = 0x4000
    FEW_PIXELS = 100_000  # Reading no more than these does not repay releasing the GIL.


cdef Memory find_memory(object surface, object owner) except *:
    """`owner` is the Surface's `get_abs_parent()`."""
    cdef Memory memory = Memory(NULL, owner.get_pitch(), owner.get_bytesize())
    cdef Py_ssize_t left = 0, top = 0
    if owner is not surface:
        checked_owner(surface)
        left, top = surface.get_abs_offset()
    if <unsigned long>owner.get_flags() & RLEACCEL and not owner.get_locked():
        owner.copy()  # This decodes it until pygame next blits it. A lock would do so every time.
    memory.pixels = <uint8_t*><uintptr_t>owner._pixels_address
    memory.pixels += top * memory.pitch + left * memory.step
    return memory


cdef tuple look_of(object surface):
    return surface.get_masks(), surface.get_colorkey(), surface.get_alpha()


cdef bint is_plain(tuple look) except -1:
    """Whether `read_surface` can read it. Only pygame knows how a key and an alpha channel mix."""
    masks, key, _ = look
    red, green, blue, alpha = bytes_of(masks)
    return min(red, green, blue) >= 0 and (not masks[3] or alpha >= 0 and key is None)


cdef bint is_opaque(tuple look) except -1:
    masks, key, opacity = look
    return key is None and (opacity is None or opacity == 255 and not masks[3])


cdef bint read_surface(object surface, tuple look, Box part, Image* image, bint masks) except -1:
    """Fill in the texels of an image as large as `part`, and perhaps its masks.

    Returns False if only pygame can read it after all. SDL compares a key with a pixel's spare byte
    too, and pygame does not tell what the key has there.
    """
    cdef PixelFormat format
    cdef Target source
    cdef Keying keying = Keying(False, 0, ALPHA_BITS, 255)
    channel_masks, key, opacity = look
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
        return read_keyed(&source, &keying, image, masks)
    owner.lock()
    try:
        with nogil:
            return read_keyed(&source, &keying, image, masks)
    finally:
        owner.unlock()
