"""Saving arrays as pictures. Pillow is imported on first use."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.files import StrPath, replacing

_FORMATS_WITH_ALPHA = {"PNG", "TIFF", "WEBP", "AVIF", "TGA", "QOI", "DDS", "JPEG2000", "ICO"}


def save_picture(pixels: NDArray[np.uint8], path: StrPath) -> None:
    """Save an (H, W, 3) or (H, W, 4) array, in the format that the suffix names."""
    from PIL import Image

    kind = Image.registered_extensions().get(Path(path).suffix.lower())
    if kind is None or kind not in Image.SAVE:
        raise ValueError(f"{path}: the suffix names no picture format; use .png, for one")
    picture = Image.fromarray(pixels)
    if kind not in _FORMATS_WITH_ALPHA and picture.mode == "RGBA":
        if pixels[..., 3].min() < 255:
            raise ValueError(f"{path}: {kind} cannot hold this picture's transparency; use .png")
        picture = picture.convert("RGB")
    with replacing(path) as file:
        picture.save(file, kind)


def save_animation(
    frames: Iterable[NDArray[np.uint8]],
    path: StrPath,
    *,
    delay_ms: int,
    palette: NDArray[np.uint8] | None = None,
) -> None:
    """Save one or more frames as a GIF that loops. Each is written as it comes.

    A frame is (H, W, 3), and gets 256 colours of its own; or (H, W), of rows of `palette`.
    """
    # Image.save would hold every frame in memory, and merge those that are alike.
    from PIL import GifImagePlugin, Image

    if Path(path).suffix.lower() != ".gif":
        raise ValueError(f"{path}: an animation is saved as a GIF; use the suffix .gif")
    with replacing(path) as file:
        for number, pixels in enumerate(frames):
            frame = Image.fromarray(pixels)
            if palette is None:
                frame = frame.quantize()
            else:
                frame.putpalette(palette.tobytes())
            if not number:
                file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0})[0])
            pieces = GifImagePlugin.getdata(
                frame, duration=delay_ms, include_color_table=palette is None
            )
            file.writelines(pieces)
        file.write(b";")
