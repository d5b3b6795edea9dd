from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster.options import Blend, Color, Filter, Rectangle
from fastcore.raster.sprite import Sprite

def render_batch(
    sprites: Sequence[Sprite],
    index: ArrayLike,
    x: ArrayLike,
    y: ArrayLike,
    *,
    size: tuple[int, int],
    background: Color | Sprite = (0, 0, 0),
    angle: ArrayLike = 0,
    scale: ArrayLike = 1,
    anchor: ArrayLike = (0, 0),
    tint: ArrayLike = (255, 255, 255),
    alpha: ArrayLike = 255,
    blend: Blend = "over",
    filter: Filter = "nearest",
    clip: Rectangle | None = None,
    out: NDArray[np.uint8] | None = None,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Draw B frames of N commands each, as a (B, H, W, 3) uint8 array.

    Any argument that is not listed here is that of `Canvas.draw_many`, and arrays broadcast
    against (B, N) as in NumPy. At least one of them must have the axis of frames.

    Args:
        sprites: The sprites that `index` picks from.
        index: Shape (B, N). An index of -1 draws nothing.
        size: Each frame's (width, height).
        background: A colour, or a `Sprite` of that size.
        out: An array to fill and return, in place of a new one. It may have any strides.
        threads: How many threads to use. By default, this follows the amount of work.

    >>> from fastcore.raster import Sprite, render_batch
    >>> frames = render_batch([Sprite([[255]])], [[0], [0], [-1]], [[0], [1], [0]], 0, size=(2, 1))
    >>> frames[:, 0, :, 0].tolist()
    [[255, 0], [0, 255], [0, 0]]
    """
