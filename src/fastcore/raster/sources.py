"""Turns what a sprite can be made from into an array of RGB or straight RGBA bytes."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fastcore.raster.surfaces import is_surface, surface_pixels
from fastcore.runtime.checks import brief
from fastcore.runtime.files import StrPath

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows more formats, but hands some of them to other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "QOI", "PPM", "ICO", "PCX", "TGA")
# Pillow cannot turn the first into RGBA, and leaves the second's alpha at 0.
_DETOURS = {"La": "LA", "LAB": "RGB"}


def pixels_of(source: Any, max_side: int) -> NDArray[np.uint8]:
    """An (H, W, 3) or (H, W, 4) array, which may be a view of `source`."""
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(source, pillow.Image):
        _check_size(source.width, source.height, max_side)
        return _image_pixels(source, _color_key(source))
    if is_surface(source):
        _check_size(source.get_width(), source.get_height(), max_side)
        return surface_pixels(source)
    return _array_pixels(source, max_side)


def load_pixels(path: StrPath, max_side: int) -> NDArray[np.uint8]:
    """The first frame of a picture file, turned as its EXIF data says."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    with Path(path).open("rb") as file:
        try:
            with Image.open(file, formats=_FORMATS) as image:
                _check_size(*image.size, max_side)
                key = _color_key(image)
                ImageOps.exif_transpose(image, in_place=True)
                return _image_pixels(image, key)
        except UnidentifiedImageError:
            raise ValueError(f"{path}: is not a picture that can be read; save it as PNG") from None
        except MemoryError:
            raise
        except Exception as error:  # Pillow's decoders raise a dozen kinds on a damaged file.
            raise ValueError(f"{path}: cannot be used as a sprite: {error}") from None


def _check_size(width: int, height: int, max_side: int) -> None:
    if not (1 <= width <= max_side and 1 <= height <= max_side):
        raise ValueError(
            f"a sprite must be 1 to {max_side:,} pixels each way, not {width:,} by {height:,}"
        )


def _array_pixels(source: object, max_side: int) -> NDArray[np.uint8]:
    if isinstance(source, str | os.PathLike):
        raise TypeError(f"pixels must be a picture, not {brief(source)}; use Sprite.load(path)")
    try:
        array = np.asarray(source)
    except ValueError:
        raise ValueError(f"pixels must have rows of equal length, not {brief(source)}") from None
    if array.ndim == 0:
        raise TypeError(
            f"pixels must be an array, a Pillow image or a pygame Surface, not {brief(source)}"
        )
    if array.ndim != 2 and array.shape[2:] not in ((3,), (4,)):
        raise ValueError(
            f"pixels must have shape (H, W, 4), (H, W, 3) or (H, W), not {array.shape}"
        )
    _check_size(array.shape[1], array.shape[0], max_side)
    if array.dtype != np.uint8:
        if array.dtype.kind not in "iu":
            raise TypeError(
                f"pixels must be integers from 0 to 255, not {array.dtype}; "
                "scale them to that range and use .astype(np.uint8)"
            )
        if array.min() < 0 or array.max() > 255:
            raise ValueError(f"pixels must be from 0 to 255, not {array.min()} to {array.max()}")
    array = array.astype(np.uint8, copy=False)
    return np.broadcast_to(array[..., None], (*array.shape, 3)) if array.ndim == 2 else array


def _color_key(image: "Image") -> Any:
    """The transparent colour, if any. Pillow scales a PNG's pixels to 8 bits, but not its key."""
    key = image.info.get("transparency")
    tiles = getattr(image, "tile", None)  # Empty once the pixels are loaded.
    stored_as = tiles[0][3] if tiles and image.format == "PNG" and key is not None else None
    if stored_as == "RGB;16B":
        return tuple(channel >> 8 for channel in image.info["transparency"])
    gain = {"1": 255, "L;2": 85, "L;4": 17}.get(str(stored_as))
    # Newer versions of Pillow have scaled a one-bit key already.
    return min(image.info["transparency"] * gain, 255) if gain else key


def _image_pixels(image: "Image", key: Any) -> NDArray[np.uint8]:
    if image.mode == "F":
        raise ValueError("floating-point pixels have no fixed range; convert the image to 8 bits")
    if image.mode.startswith("I"):
        return _deep_grey_pixels(image)
    if image.mode in _DETOURS:
        image = image.convert(_DETOURS[image.mode])
    if key != image.info.get("transparency"):
        image = image.copy()
        image.info["transparency"] = key
    return np.asarray(image.convert("RGBA"))


def _deep_grey_pixels(image: "Image") -> NDArray[np.uint8]:
    """Pillow's own conversion would clip 16-bit grey at 255, where it must be scaled."""
    deep = np.asarray(image).astype(np.int64)
    if deep.min() < 0 or deep.max() > 65535:
        raise ValueError("32-bit pixels have no fixed range; convert the image to 8 or 16 bits")
    pixels = np.empty((*deep.shape, 4), np.uint8)
    pixels[..., :3] = ((deep + 128) // 257)[..., None]
    pixels[..., 3] = np.where(deep == image.info.get("transparency", -1), 0, 255)
    return pixels
