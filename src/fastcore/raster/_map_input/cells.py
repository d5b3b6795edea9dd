"""What a cell of a map holds, and the limits on a map's size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.checks import brief

# A cell is -1, or a tile's index with any of these bits. _maps/compositing.pxd has the same layout.
FLIP_DIAGONAL, FLIP_Y, FLIP_X = 1 << 28, 1 << 29, 1 << 30
INDEX_MASK = FLIP_DIAGONAL - 1

MAX_TILES = 1 << 20
MAX_LAYERS = 4096
MAX_CELLS = 1 << 26  # In all layers together.
MAX_SIDE = 65_536  # In cells.
MAX_TILE_SIDE = 4096  # Of a cell, in pixels.
MAX_OFFSET = 10**9


def check_extent(layers: int, width: int, height: int, cells: int) -> None:
    if layers > MAX_LAYERS:
        raise ValueError(f"a map may have at most {MAX_LAYERS:,} layers, not {layers:,}")
    if max(width, height) > MAX_SIDE:
        raise ValueError(
            f"a map may be at most {MAX_SIDE:,} cells each way, not {width:,} by {height:,}"
        )
    if cells > MAX_CELLS:
        raise ValueError(
            f"a map may have at most {MAX_CELLS:,} cells in all its layers, not {cells:,}"
        )


def integer_array(name: str, value: Any) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length, not {brief(value)}") from None
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    return array


def checked_cells(name: str, array: NDArray[Any], tile_count: int) -> NDArray[np.int32]:
    """A copy as int32, once every cell is known to be empty or to name a tile."""
    if array.size:
        low, high = int(array.min()), int(array.max())
        if FLIP_DIAGONAL <= high < 2 * FLIP_X:
            high = int(np.max(array & INDEX_MASK, where=array >= 0, initial=0))
        if low < -1 or high >= tile_count:
            raise ValueError(
                f"{name} must hold indexes below {tile_count:,}, the number of tiles, or -1 for "
                f"an empty cell, not {low if low < -1 else high:,}"
            )
    return array.astype(np.int32, order="C")
