from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastcore.raster._map_input.grids import Grid
from fastcore.raster._maps.cache import TileSet
from fastcore.raster.layers import MapLayer

@disjoint_base
class SpriteLayer: ...

@final
class CellSprites(SpriteLayer):
    def __new__(
        cls, tileset: TileSet, look: MapLayer, cells: NDArray[np.int32], grid: Grid
    ) -> CellSprites: ...

@final
class ObjectSprites(SpriteLayer):
    def __new__(
        cls, tileset: TileSet, look: MapLayer, sprites: NDArray[np.float64]
    ) -> ObjectSprites: ...
