"""What we need to know of pygame's Surfaces. pygame is never imported here."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SRCALPHA = 0x10000


def is_surface(candidate: object) -> bool:
    surface_type = getattr(sys.modules.get("pygame"), "Surface", None)
    return surface_type is not None and isinstance(candidate, surface_type)


def channel_offsets(surface: Any) -> tuple[int, int, int, int]:
    """The bytes of red, green, blue and alpha within a pixel. Without alpha, its byte is -1."""
    offsets = {0xFF << 8 * byte: byte for byte in range(surface.get_bytesize())}
    red, green, blue, alpha = (offsets.get(mask & 0xFFFFFFFF, -1) for mask in surface.get_masks())
    if min(red, green, blue) < 0:
        raise ValueError(
            f"target must have 8 bits a channel, which this {surface.get_bitsize()}-bit Surface "
            "has not; wrap surface.convert(32)"
        )
    return red, green, blue, alpha if surface.get_flags() & _SRCALPHA else -1


def surface_pixels(surface: Any) -> NDArray[np.uint8]:
    """Straight RGBA as a blit would show it: with the colour key and the Surface's alpha."""
    pygame = sys.modules["pygame"]
    key, opacity = surface.get_colorkey(), surface.get_alpha()
    # Exporting a keyed Surface would replace its alpha channel, so the key is applied here.
    plain = surface.copy()
    plain.set_colorkey(None)
    data = bytearray(pygame.image.tobytes(plain, "RGBA"))
    pixels = np.frombuffer(data, np.uint8).reshape(surface.get_height(), surface.get_width(), 4)
    if opacity is None:
        pixels[..., 3] = 255
    elif opacity < 255:
        pixels[..., 3] = (pixels[..., 3].astype(np.uint16) * opacity + 127) // 255
    if key is not None and surface.get_bytesize() >= 3:
        pixels[(pixels[..., :3] == key[:3]).all(axis=2), 3] = 0
    elif key is not None:  # Colours may repeat in a palette, and only one entry is the key.
        keyed = np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8)
        pixels[keyed.reshape(pixels.shape)[..., 3] == 0, 3] = 0
    return pixels
