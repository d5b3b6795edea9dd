from typing import final

from fastcore.raster.sprite import Sprite

@final
class TileSet:
    def __new__(
        cls,
        sprites: tuple[Sprite, ...],
        cell: tuple[int, int],
        offsets: dict[int, tuple[int, ...]],
        animations: dict[int, tuple[tuple[int, float], ...]],
    ) -> TileSet: ...

@final
class CellCache: ...
