"""Saving arrays as pictures. Pillow is imported on first use."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.files import StrPath, replacing

_OPAQUE_FORMATS = {"JPEG", "PPM"}


def save_picture(pixels: NDArray[np.uint8], path: StrPath) -> None:
    """Save an (H, W, 3) or (H, W, 4) array, in the format that the suffix names."""
    from PIL import Image

    kind = Image.registered_extensions().get(Path(path).suffix.lower())
    if kind is None or kind not in Image.SAVE:
        raise ValueError(f"{path}: the suffix names no picture format; use .png, for one")
    picture = Image.fromarray(pixels)
    if kind in _OPAQUE_FORMATS and picture.mode == "RGBA":
        if pixels[..., 3].min() < 255:
            raise ValueError(f"{path}: {kind} cannot hold this picture's transparency; use .png")
        picture = picture.convert("RGB")
    with replacing(path) as file:
        picture.save(file, kind)


def save_animation(frames: Iterable[NDArray[np.uint8]], path: StrPath, *, delay_ms: int) -> None:
    """Save one or more (H, W, 3) frames as a GIF that loops."""
    from PIL import Image

    if Path(path).suffix.lower() != ".gif":
        raise ValueError(f"{path}: an animation is saved as a GIF; use the suffix .gif")
    pictures = map(Image.fromarray, frames)
    with replacing(path) as file:
        next(pictures).save(
            file, "GIF", save_all=True, append_images=pictures, duration=delay_ms, loop=0
        )
