from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster.options import Blend, Color, Filter, Pair, Partition, Rectangle
from fastcore.raster.sprite import Sprite
from fastcore.runtime.files import StrPath

@final
class Canvas:
    def __init__(self, width: int, height: int, *, color: Color = (0, 0, 0, 255)) -> None: ...
    @staticmethod
    def wrap(target: Any) -> Canvas: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def size(self) -> tuple[int, int]: ...
    def clear(self, color: Color = (0, 0, 0, 255)) -> None: ...
    def draw(
        self,
        sprite: Sprite,
        x: float,
        y: float,
        *,
        angle: float = 0,
        scale: float | Pair = 1,
        anchor: Pair = (0, 0),
        tint: Color = (255, 255, 255),
        alpha: float = 255,
        blend: Blend = "over",
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None: ...
    def draw_many(
        self,
        sprites: Sequence[Sprite],
        index: ArrayLike,
        x: ArrayLike,
        y: ArrayLike,
        *,
        angle: ArrayLike = 0,
        scale: ArrayLike = 1,
        anchor: Pair = (0, 0),
        tint: ArrayLike = (255, 255, 255),
        alpha: ArrayLike = 255,
        blend: Blend = "over",
        filter: Filter = "nearest",
        clip: Rectangle | None = None,
    ) -> None: ...
    def render(self, *, threads: int | None = None, partition: Partition = "bands") -> None: ...
    def to_array(self) -> NDArray[np.uint8]: ...
    def save(self, path: StrPath) -> None: ...
