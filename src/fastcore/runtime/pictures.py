"""Saving arrays as pictures. Pillow is imported on first use."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.files import StrPath, write_file

if TYPE_CHECKING:
    from PIL.Image import Image

_WITH_ALPHA = {"PNG", "TIFF", "WEBP", "AVIF", "TGA", "QOI", "DDS", "JPEG2000", "ICO", "ICNS"}
# The least and the most pixels a side. Pillow would scale an icon of another size.
_SIDES = {
    "ICO": (1, 256),
    "ICNS": (1024, 1024),
    "WEBP": (1, 16_383),
    "AVIF": (1, 32_768),
    **dict.fromkeys(("JPEG", "MPO", "PDF"), (1, 65_500)),
    **dict.fromkeys(("GIF", "TGA", "SGI"), (1, 65_535)),
    "PCX": (1, 65_534),
}
_BARE_CODESTREAMS = (".j2k", ".j2c", ".jpc")


def check_picture(path: StrPath, size: tuple[int, int]) -> None:
    """Refuse a suffix whose format cannot hold a colour picture, of this (width, height)."""
    from PIL import Image

    _encode(Image.new("RGB", (16, 16)), path, _format_for(path, size))


def save_picture(pixels: NDArray[np.uint8], path: StrPath) -> None:
    """Save an (H, W, 3) or (H, W, 4) array at its own size, in the format that the suffix names."""
    from PIL import Image

    picture = Image.fromarray(pixels)
    kind = _format_for(path, picture.size)
    if kind not in _WITH_ALPHA and picture.mode == "RGBA":
        if pixels[..., 3].min() < 255:
            raise ValueError(f"{path}: {kind} cannot hold this picture's transparency; use .png")
        picture = picture.convert("RGB")
    write_file(path, [_encode(picture, path, kind)])


def png_bytes(pixels: NDArray[np.uint8]) -> bytes:
    """The content of the .png file that `save_picture` would write."""
    from PIL import Image

    return bytes(_encode(Image.fromarray(pixels), "", "PNG"))


def _format_for(path: StrPath, size: tuple[int, int]) -> str:
    from PIL import Image

    kind = Image.registered_extensions().get(Path(path).suffix.lower())
    if kind is None or kind not in Image.SAVE:
        raise ValueError(f"{path}: the suffix names no picture format; use .png, for one")
    if kind == "PCX" and size[0] == 1:  # Pillow 10 would write a damaged file.
        raise ValueError(f"{path}: a PCX picture must be at least 2 pixels wide; use .png")
    if kind in _SIDES:
        least, most = _SIDES[kind]
        if not least <= min(size) <= max(size) <= most:
            raise ValueError(
                f"{path}: {kind} holds {'exactly' if least == most else 'at most'} {most:,} pixels "
                f"a side, and this picture is {size[0]:,} by {size[1]:,}; use .png"
            )
    return kind


def _encode(picture: "Image", path: StrPath, kind: str) -> memoryview:
    """In memory, as some formats seek, which a pipe cannot."""
    options: dict[str, Any] = {}
    if kind == "ICO":
        options["sizes"] = [picture.size]
    elif kind == "JPEG2000":
        options["no_jp2"] = Path(path).suffix.lower() in _BARE_CODESTREAMS
    content = BytesIO()
    try:
        picture.save(content, kind, **options)
    except MemoryError:
        raise
    except Exception as error:  # Pillow's encoders refuse with half a dozen kinds.
        raise ValueError(f"{path}: {kind} cannot hold this picture ({error}); use .png") from None
    return content.getbuffer()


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
    if Path(path).suffix.lower() != ".gif":
        raise ValueError(f"{path}: an animation is saved as a GIF; use the suffix .gif")
    write_file(path, gif_chunks(frames, delay_ms, palette))


def gif_chunks(
    frames: Iterable[NDArray[np.uint8]], delay_ms: int, palette: NDArray[np.uint8] | None
) -> Iterator[bytes]:
    """The file of `save_animation`, piece by piece."""
    # Image.save would hold every frame in memory, and merge those that are alike.
    from PIL import GifImagePlugin, Image

    before = None
    for number, pixels in enumerate(frames):
        rows, columns = _changed(before, pixels)
        before = None if palette is None else pixels.copy()
        frame = Image.fromarray(pixels[rows, columns])
        if palette is None:
            frame = frame.quantize()
        else:
            frame.putpalette(palette.tobytes())
        if not number:
            yield from GifImagePlugin.getheader(frame, info={"loop": 0})[0]
        yield from GifImagePlugin.getdata(
            frame,
            (columns.start, rows.start),
            duration=delay_ms,
            include_color_table=palette is None,
        )
    yield b";"


def _changed(before: NDArray[np.uint8] | None, pixels: NDArray[np.uint8]) -> list[slice]:
    """The rows and columns that a GIF must draw again, which are never none."""
    if before is None:
        return [slice(0, None)] * 2
    differs = before != pixels
    lines = (np.flatnonzero(differs.any(axis)).tolist() or [0] for axis in (1, 0))
    return [slice(changed[0], changed[-1] + 1) for changed in lines]
