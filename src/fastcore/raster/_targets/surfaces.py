"""What we need to know of pygame's Surfaces. This does not import pygame."""

import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_RLEACCELOK, _RLEACCEL, _SRCALPHA = 0x2000, 0x4000, 0x10000


def is_surface(candidate: object) -> bool:
    surface_type = getattr(sys.modules.get("pygame"), "Surface", None)
    return surface_type is not None and isinstance(candidate, surface_type)


def channel_offsets(surface: Any) -> tuple[int, int, int, int]:
    """The bytes of red, green, blue and alpha within a pixel. Without alpha, its byte is -1."""
    red, green, blue, alpha = bytes_of(surface.get_masks())
    if min(red, green, blue) < 0:
        raise ValueError(
            f"target must have 8 bits a channel, which this {surface.get_bitsize()}-bit Surface "
            "has not; wrap surface.convert(32)"
        )
    return red, green, blue, alpha if surface.get_flags() & _SRCALPHA else -1


@cache
def bytes_of(masks: tuple[int, ...]) -> tuple[int, ...]:
    """The byte that each mask selects, or -1 if it is not one whole byte."""
    offsets = {0xFF << 8 * byte: byte for byte in range(4)}
    return tuple(offsets.get(mask & 0xFFFFFFFF, -1) for mask in masks)


def lock_pixels(surface: Any) -> memoryview:
    """A Surface's pixels, indexed [x, y]. It stays locked for as long as the view lives."""
    owner = checked_owner(surface)
    _lock(owner)
    try:
        return memoryview(_in_place(surface, owner).get_view("2"))
    finally:
        owner.unlock()


def surface_pixels(surface: Any, part: Sequence[int] | None = None) -> NDArray[np.uint8]:
    """Straight RGBA as a blit would show it: with the colour key and the Surface's alpha."""
    key, opacity, owner = surface.get_colorkey(), surface.get_alpha(), checked_owner(surface)
    _lock(owner)
    try:
        unblended = _twin(surface, owner, part or (0, 0, *surface.get_size()))
        unblended.set_alpha(None)
        pixels = _blitted(unblended, (0, 0, 0, 0))
        if opacity is None:  # Its alpha is ignored, so only what a blit skips is clear.
            skipped = key is not None and (pixels != _blitted(unblended, (1, 1, 1, 1))).any(axis=2)
            pixels[..., 3] = np.where(skipped, 0, 255)
    finally:
        owner.unlock()
    if opacity is not None and opacity < 255:
        pixels[..., 3] = pixels[..., 3].astype(np.uint16) * opacity // 255
    return pixels


def _lock(owner: Any) -> None:
    """A run-length encoded Surface has pixels only while it is locked."""
    translucent = owner.get_flags() & _RLEACCEL and owner.get_alpha() not in (None, 255)
    if translucent and not owner.get_locked():
        owner.copy()  # This decodes it. A lock would too, but would blend its key into its colours.
    owner.lock()


def _blitted(surface: Any, background: tuple[int, int, int, int]) -> NDArray[np.uint8]:
    """Only a blit knows every depth: pygame's exports leave channels of under 8 bits too dim."""
    pixels = np.empty((surface.get_height(), surface.get_width(), 4), np.uint8)
    target = sys.modules["pygame"].image.frombuffer(pixels, surface.get_size(), "RGBA")
    target.fill(background)
    target.blit(surface, (0, 0))
    return pixels


def _twin(surface: Any, owner: Any, part: Sequence[int]) -> Any:
    """A Surface with a part's pixels, palette and key, whose settings we are free to change."""
    twin = _in_place(surface, owner).subsurface(part)
    if not any(surface.get_masks()) and twin.get_palette() != surface.get_palette():
        twin.set_palette(surface.get_palette())
    if twin.get_colorkey() != surface.get_colorkey():
        twin.set_colorkey(surface.get_colorkey())
    return twin


def checked_owner(surface: Any) -> Any:
    """The Surface that owns the pixels. A display may have changed since a subsurface was cut."""
    owner = surface.get_abs_parent()
    if owner is surface:
        return owner
    if owner._pixels_address is None:
        raise ValueError("this subsurface's display has been closed; cut one from the new display")
    (left, top), (width, height) = surface.get_abs_offset(), surface.get_size()
    if (
        left + width > owner.get_width()
        or top + height > owner.get_height()
        or (owner.get_pitch(), owner.get_masks()) != (surface.get_pitch(), surface.get_masks())
    ):
        raise ValueError("this subsurface's display has changed its size or mode; cut a new one")
    return owner


def _in_place(surface: Any, owner: Any) -> Any:
    """`surface`, or a new cut of the same place if its locked owner's pixels have moved.

    A subsurface keeps the address that it was cut at, though that memory may have been freed.
    """
    if owner is surface:
        return surface
    left, top = surface.get_abs_offset()
    address = owner._pixels_address + top * owner.get_pitch() + left * owner.get_bytesize()
    if surface._pixels_address == address:
        return surface
    return owner.subsurface((left, top), surface.get_size())


def copy_of_part(surface: Any, part: Sequence[int]) -> Any:
    """One that blits alike. pygame's own copy would fold a key into an alpha channel."""
    owner, has_alpha = checked_owner(surface), surface.get_masks()[3]
    encoded = surface.get_flags() & _RLEACCELOK
    _lock(owner)
    try:
        twin = _twin(surface, owner, part)
        if has_alpha:
            twin.set_colorkey(None)
        made = twin.copy()
    finally:
        owner.unlock()
    if has_alpha:
        made.set_colorkey(surface.get_colorkey())
    # SDL ignores the key of a Surface with an alpha channel if it is run-length encoded.
    made.set_alpha(surface.get_alpha(), _RLEACCEL if has_alpha and encoded else 0)
    return made
