"""Stored pickles name this module and its function, so neither may change."""

import numpy as np

from fastcore.raster.sprite import Sprite


def sprite_from_rgba(width: int, height: int, pixels: bytes) -> Sprite:
    return Sprite(np.frombuffer(pixels, np.uint8).reshape(height, width, 4))
