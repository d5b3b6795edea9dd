"""Sprites that hold what a Surface showed at the moment of a blit.

pygame does not tell when a Surface changes. So a snapshot keeps the bytes that it was made from,
and is used again only if the Surface still has those very bytes, which is quicker to check than to
convert them. That earns 2.2x where sprites are queued one `blit` at a time.
"""

cimport cython
from libc.stdint cimport uint8_t, uintptr_t
from libc.string cimport memcmp, memcpy

from fastcore.raster._scene.types cimport Box, area
from fastcore.raster._targets.target cimport Memory, find_memory, is_opaque, is_plain, read_surface
from fastcore.raster.sprite cimport Sprite, blank_sprite
from fastcore.runtime._native.buffer cimport discard, set_capacity

from fastcore.raster._targets.surfaces import surface_pixels


cdef enum:
    SMALL_PIXELS = 256 * 256  # A larger opaque picture is as quick to copy as to compare.
    MOST_PIXELS = 1 << 22  # Nothing larger is kept, as comparing it would hold the GIL for long.
    GENERATION_BYTES = 16 << 20
    OVERHEAD_BYTES = 512  # A snapshot's objects.


@cython.final
cdef class Snapshot:
    def __dealloc__(self):
        discard(&self.source)


@cython.final
cdef class Watch:
    """Tells whether a Surface is still as in the snapshot just taken of it, faster than `take`.

    The snapshot must be of the whole Surface, with its bytes kept and with no palette.
    """

    def __cinit__(self, surface, owner, Snapshot snapshot):
        self.snapshot, self.memory = snapshot, snapshot.memory
        self.owner, self.address, self.size = owner, owner._pixels_address, owner.get_size()
        self.get_size = owner.get_size
        self.get_alpha, self.get_colorkey = surface.get_alpha, surface.get_colorkey

    cdef bint is_unchanged(self, bint pixels) except -1:
        """Its pixels are compared only if `pixels` is set."""
        cdef tuple settings = self.snapshot.settings
        if self.owner._pixels_address != self.address or self.get_size() != self.size:
            return False
        if self.get_colorkey() != settings[1] or self.get_alpha() != settings[2]:
            return False
        return not pixels or _has_bytes(self.snapshot, self.memory)


@cython.final
cdef class Snapshots:
    """Two generations of snapshots. One that is not used while a generation fills is dropped."""

    def __cinit__(self):
        self.recent, self.older = {}, {}

    cdef Snapshot take(self, object surface, object owner, tuple settings, Box part, bint masks):
        """A part of the Surface. Unless `masks` is set, a large opaque one's sprite has none."""
        cdef Memory memory = find_memory(surface, owner)
        cdef Py_ssize_t width = part.right - part.left, height = part.bottom - part.top
        cdef Py_ssize_t y, pixels = area(&part), row = width * memory.step
        cdef bint copied = pixels > SMALL_PIXELS and not masks and is_opaque(settings)
        cdef Snapshot snapshot
        if copied or pixels > MOST_PIXELS or <Py_ssize_t>part.right * memory.step > memory.pitch:
            self.new_bytes += 4 * pixels
            snapshot = Snapshot.__new__(Snapshot)
            snapshot.sprite = _convert(surface, settings, part, not copied)
            return snapshot
        indexed = memory.step == 1 and not settings[0][0]
        meaning = (*settings, surface.get_palette()) if indexed else settings
        memory.pixels += part.top * memory.pitch + part.left * memory.step
        # Any number would serve as the key, since what it finds is checked.
        key = <uintptr_t>memory.pixels + (height << 16 | width) * 0x9E3779B1 + masks
        snapshot = self.recent.get(key)
        if snapshot is not None and _matches(snapshot, meaning, memory, width, height):
            snapshot.memory = memory
            return snapshot
        snapshot = self.older.pop(key, None)
        if snapshot is None or not _matches(snapshot, meaning, memory, width, height):
            snapshot = Snapshot.__new__(Snapshot)
            set_capacity(&snapshot.source, row * height)
            for y in range(height):
                memcpy(snapshot.source.data + y * row, memory.pixels + y * memory.pitch, row)
            snapshot.settings, snapshot.sprite = meaning, _convert(surface, settings, part, True)
            self.new_bytes += 4 * pixels + OVERHEAD_BYTES
        self.recent[key] = snapshot
        self.recent_bytes += 8 * pixels + OVERHEAD_BYTES
        snapshot.memory = memory
        return snapshot

    cdef void age(self) noexcept:
        """Call this between frames, so that all that one frame uses stays."""
        self.new_bytes = 0
        if self.recent_bytes > GENERATION_BYTES:
            self.older.clear()
            self.recent, self.older, self.recent_bytes = self.older, self.recent, 0


cdef bint _matches(
    Snapshot snapshot, tuple settings, Memory memory, Py_ssize_t width, Py_ssize_t height
) except -1:
    if snapshot.sprite.image.width != width or snapshot.sprite.image.height != height:
        return False
    if snapshot.source.capacity != <size_t>(width * memory.step * height):
        return False
    return _has_bytes(snapshot, memory) and snapshot.settings == settings


cdef bint _has_bytes(Snapshot snapshot, Memory memory) noexcept:
    cdef const uint8_t* kept = <uint8_t*>snapshot.source.data
    cdef Py_ssize_t y, row = snapshot.sprite.image.width * memory.step
    cdef Py_ssize_t height = snapshot.sprite.image.height
    if row == memory.pitch:
        row, height = row * height, 1
    for y in range(height):
        if memcmp(kept + y * row, memory.pixels + y * memory.pitch, row):
            return False
    return True


cdef Sprite _convert(surface, tuple settings, Box part, bint masks):
    cdef int width = part.right - part.left, height = part.bottom - part.top
    cdef Sprite sprite
    if is_plain(settings):
        sprite = blank_sprite(width, height)
        if read_surface(surface, settings, part, &sprite.image, masks):
            return sprite
    return Sprite(surface_pixels(surface, (part.left, part.top, width, height)))
