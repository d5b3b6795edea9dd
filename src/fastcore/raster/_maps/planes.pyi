from typing import final

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._maps.stacks import TileSet
from fastcore.raster.layers import MapLayer

@final
class Plane:
    def __new__(
        cls,
        tileset: TileSet,
        layers: list[tuple[MapLayer, NDArray[np.int32]]],
        order: str,
        repeat: tuple[bool, bool],
    ) -> Plane: ...
