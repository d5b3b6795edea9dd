"""What a Tiled map has besides the public arguments of `TileMap`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._map_input.grids import Grid


@dataclass(frozen=True, eq=False)
class ObjectLayer:
    look: Any  # A MapLayer.
    place: int  # How many tile and image layers are beneath it.
    objects: tuple[Any, ...]  # MapObjects.
    # What is drawn, in order. Each row is a tile with its flips, its centre's x and y from the
    # layer's offset, its width and height, and its angle, counter-clockwise.
    sprites: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Extras:
    grid: Grid
    object_layers: tuple[ObjectLayer, ...] = ()
    properties: dict[str, Any] = field(default_factory=dict)
    tile_properties: dict[int, dict[str, Any]] = field(default_factory=dict)

    def state(self) -> dict[str, Any]:
        """For a pickle, which must name no private class."""
        layers = [vars(layer) for layer in self.object_layers]
        return vars(self) | {"grid": vars(self.grid), "object_layers": layers}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        layers = tuple(ObjectLayer(**layer) for layer in state["object_layers"])
        return cls(Grid(**state["grid"]), layers, state["properties"], state["tile_properties"])


class LayersWithExtras(list[Any]):
    """The `layers` of a loaded map. So the extras pass through a subclass's `__init__` too."""

    def __init__(self, layers: Iterable[Any], extras: Extras) -> None:
        super().__init__(layers)
        self.extras = extras
