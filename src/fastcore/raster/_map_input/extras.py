"""What a Tiled map has besides the public arguments of `TileMap`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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
    groups: tuple[Any, ...] = ()  # MapLayers.
    properties: dict[str, Any] = field(default_factory=dict)
    tile_properties: dict[int, dict[str, Any]] = field(default_factory=dict)
    tile_types: dict[int, str] = field(default_factory=dict)
    tile_shapes: dict[int, tuple[Any, ...]] = field(default_factory=dict)  # MapObjects.

    def state(self) -> dict[str, Any]:
        """For a pickle, which must name no private class."""
        layers = [vars(layer) for layer in self.object_layers]
        return vars(self) | {"grid": vars(self.grid), "object_layers": layers}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        layers = tuple(ObjectLayer(**layer) for layer in state["object_layers"])
        return replace(cls(**state), grid=Grid(**state["grid"]), object_layers=layers)


class LayersWithExtras(list[Any]):
    """The `layers` of a loaded map. So the extras pass through a subclass's `__init__` too."""

    def __init__(self, layers: Iterable[Any], extras: Extras) -> None:
        super().__init__(layers)
        self.extras = extras


def copied(properties: dict[str, Any]) -> dict[str, Any]:
    """They share no list or class with the original, so that a game may change them."""
    return {name: _copy(value) for name, value in properties.items()}


def _copy(value: Any) -> Any:
    if isinstance(value, list):
        return [_copy(item) for item in value]
    return copied(value) if isinstance(value, dict) else value
