from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._maps.cache import TileSet
from fastcore.raster.layers import MapLayer

@final
class MergedLayers:
    def __new__(
        cls,
        tileset: TileSet,
        layers: list[tuple[MapLayer, NDArray[np.int32]]],
        order: str,
        repeat: tuple[bool, bool],
    ) -> MergedLayers: ...

def narrow_cells(cells: NDArray[np.int64], copy: NDArray[np.int32], tile_count: int) -> bool: ...
