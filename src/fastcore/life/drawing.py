"""`draw`: from cells to pixels."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import OLDEST, as_numbers, as_states, check_shape, contiguous
from fastcore.life._pictures.paint import paint
from fastcore.runtime.checks import brief, integer

MAX_PIXELS = 2**32

_BACKGROUND = (12, 14, 24)
# From birth to old age, like an ember that cools.
_EMBER = ((255, 250, 220), (255, 196, 64), (244, 104, 62), (196, 62, 140), (70, 110, 220))


def draw(cells: ArrayLike, *, palette: ArrayLike | None = None, zoom: int = 1) -> NDArray[np.uint8]:
    """An RGB picture, (H × zoom, W × zoom, 3), of cells that hold 0 to 255. A batch gives a batch.

    `palette` has an (r, g, b) for each value that the cells hold. By default 0 is nearly black, 1
    is nearly white, and ages or states cool through orange to blue at 15 and over.

    >>> draw([[0, 1]], palette=[(0, 0, 0), (0, 255, 0)]).tolist()
    [[[0, 0, 0], [0, 255, 0]]]
    >>> draw(np.eye(4), zoom=10).shape
    (40, 40, 3)
    """
    colors = as_palette(palette)
    zoom = integer("zoom", zoom, low=1)
    array = as_numbers(cells)
    check_shape(array.shape)
    if max(array.size, 1) * zoom**2 > MAX_PIXELS:
        raise ValueError(
            f"cells of shape {array.shape} at zoom {brief(zoom)} pass the limit of "
            f"{MAX_PIXELS:,} pixels; draw a part, or zoom less"
        )
    *batch, height, width = array.shape
    states = as_states(array, len(colors), "the values that the palette has colours for")
    padded = np.zeros((256, 4), np.uint8)
    padded[: len(colors), :3] = colors
    picture = np.empty((*batch, height * zoom, width * zoom, 3), np.uint8)
    rows = contiguous(states).reshape(-1, width)
    paint(rows, padded, zoom, picture.reshape(-1, width * zoom * 3))
    return picture


def as_palette(palette: ArrayLike | None, *, states: int = 2) -> NDArray[np.uint8]:
    """`palette` as (N, 3) bytes. The default one runs its course over a Generations rule's
    `states`, or with two over the ages."""
    if palette is None:
        return _default_palette(states if states > 2 else OLDEST + 1)
    colors = np.asarray(palette)
    wanted = "palette must be 1 to 256 colours, each an (r, g, b) of integers from 0 to 255"
    if colors.dtype.kind not in "iu" and colors.size:
        raise TypeError(f"{wanted}, not {brief(palette)}")
    fits = colors.shape[1:] == (3,) and 1 <= len(colors) <= 256
    if not (fits and colors.min() >= 0 and colors.max() <= 255):
        raise ValueError(f"{wanted}, not {brief(palette)}")
    return colors.astype(np.uint8)


@cache
def _default_palette(states: int) -> NDArray[np.uint8]:
    # Most cells die young, so the colours change fastest at first.
    along = np.sqrt(np.arange(255) / max(states - 2, 1)) * (len(_EMBER) - 1)
    channels = [np.interp(along, range(len(_EMBER)), channel) for channel in np.transpose(_EMBER)]
    colors = np.vstack([_BACKGROUND, np.transpose(channels).round()]).astype(np.uint8)
    colors.flags.writeable = False
    return colors
