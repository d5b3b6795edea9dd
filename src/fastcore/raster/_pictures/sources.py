"""Turns what a sprite can be made from into an array of RGB or straight RGBA bytes."""

import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._pictures.pillow import image_pixels
from fastcore.raster._pictures.sizes import check_size
from fastcore.raster._targets.surfaces import is_surface, surface_pixels
from fastcore.runtime.checks import brief


def pixels_of(source: Any) -> NDArray[np.uint8]:
    """An (H, W, 3) or (H, W, 4) array, which may be a view of `source`."""
    read: Callable[[Any], NDArray[np.uint8]]
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(source, pillow.Image):
        (width, height), read = source.size, image_pixels
    elif is_surface(source):
        (width, height), read = source.get_size(), surface_pixels
    elif hasattr(source, "to_sprite"):  # A Canvas.
        return _array_pixels(source.to_array())
    else:
        return _array_pixels(source)
    check_size(width, height)
    return read(source) if width and height else _empty(width, height)


def _empty(width: int, height: int) -> NDArray[np.uint8]:
    return np.empty((height, width, 4), np.uint8)


def _array_pixels(source: object) -> NDArray[np.uint8]:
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
    check_size(array.shape[1], array.shape[0])
    if array.size == 0:
        return _empty(array.shape[1], array.shape[0])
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
