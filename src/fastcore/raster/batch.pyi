from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster.options import Blend, Color, Filter, Pair, Rectangle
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
    anchor: Pair = (0, 0),
    tint: ArrayLike = (255, 255, 255),
    alpha: ArrayLike = 255,
    blend: Blend = "over",
    filter: Filter = "nearest",
    clip: Rectangle | None = None,
    out: NDArray[np.uint8] | None = None,
    threads: int | None = None,
) -> NDArray[np.uint8]: ...

@final
class Batch: ...
