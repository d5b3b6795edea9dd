"""All that a `TileMap` holds, and how its layers are found and merged for drawing."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster._map_input.cells import FLIP_DIAGONAL, check_extent, integer_array
from fastcore.raster._map_input.extras import Extras, LayersWithExtras
from fastcore.raster._map_input.grids import TURNED_HEXAGONS, Grid
from fastcore.raster._map_input.options import Options
from fastcore.raster._map_input.tiles import Tiles
from fastcore.raster._maps.cache import TileSet
from fastcore.raster._maps.merging import MergedLayers, narrow_cells
from fastcore.raster._maps.sprite_layers import CellSprites, ObjectSprites, SpriteLayer
from fastcore.raster.layers import ImageLayer, MapLayer, MapObject, TileLayer
from fastcore.runtime.checks import brief, integer

_PLAIN = MapLayer()
_KEPT_CHOICES = 64  # A map remembers the merged layers of this many values of `layers=`.


class Contents:
    """`cells` has each tile layer's writable cells, by its number. `layers` has views of them.

    Object layers have no public numbers. Here they count down from -1.
    """

    def __init__(self, tiles: Tiles, layers: Any, options: Options) -> None:
        self.tiles, self.options = tiles, options
        self.layers, self.cells = _copy_layers(_as_layers(layers), tiles)
        self._tileset = TileSet(
            tuple(tiles), options.tile_size, options.tile_offsets, options.animations
        )
        self._merged: dict[object, list[MergedLayers | SpriteLayer]] = {}
        loaded = isinstance(layers, LayersWithExtras)
        self.extras: Extras = layers.extras if loaded else Extras(Grid(options.tile_size))
        self._grid = self.extras.grid
        self.objects: dict[str, list[MapObject]] = {}
        self._object_sprites: dict[int, ObjectSprites] = {}
        stack = [(i + 0.5, i, layer) for i, layer in enumerate(self.layers)]
        for i, layer in enumerate(self.extras.object_layers):
            stack.append((layer.place, ~i, layer.look))
            self.objects.setdefault(layer.look.name, []).extend(layer.objects)
            if len(layer.sprites):
                self._object_sprites[~i] = ObjectSprites(self._tileset, layer.look, layer.sprites)
        stack.sort(key=lambda entry: entry[0])
        self._looks = {number: look for _, number, look in stack}  # From the bottom up.
        self.layer_properties: dict[str, dict[str, Any]] = {}
        for look in (*self.extras.groups, *self._looks.values()):
            self.layer_properties.setdefault(look.name, {}).update(look.properties)

    def locate(self, key: Any) -> tuple[NDArray[np.int32], Any]:
        """The cells of the layer that a key of `tilemap[key]` names, and the rest of the key."""
        layer, *place = key if isinstance(key, tuple) and key else (key,)
        if len(place) == 1 and np.ndim(place[0]) != 2:
            raise TypeError("a cell is tilemap[layer, y, x], and a row is tilemap[layer, y, :]")
        if isinstance(layer, str):
            found = [i for i in self.cells if self.layers[i].name == layer]
        else:
            found = [i for i in self._find(layer) if i in self.cells]
        if len(found) > 1:
            raise ValueError(
                f"{len(found)} layers are named {brief(layer)}; use a number, from {brief(found)}"
            )
        if not found:
            self._find(layer)
            kind = "an object layer" if layer in self.objects else "a picture or a group"
            raise ValueError(f"layer {brief(layer)} is {kind}, so it has no cells")
        return self.cells[found[0]], tuple(place)

    def checked(self, name: str, cells: NDArray[Any]) -> NDArray[np.int32]:
        """A copy as int32, once every cell is known to be empty or to hold what can be drawn."""
        copy = self.tiles.checked(name, cells)
        if self._grid.orientation == "hexagonal" and np.any(copy & FLIP_DIAGONAL, where=copy >= 0):
            raise ValueError(f"{name} cannot hold FLIP_DIAGONAL: {TURNED_HEXAGONS}")
        return copy

    def _find(self, layer: object) -> list[int]:
        """The layers that a number or a name stands for. A group stands for its visible ones."""
        count = len(self.layers)
        if not isinstance(layer, str):
            number = integer("a layer that is not a name", layer)
            if not -count <= number < count:
                raise ValueError(f"there is no layer {brief(number)}, as the map has {count}")
            return [number % count]
        names = [name for each in self._looks.values() for name in (*each.groups, each.name)]
        if layer not in names:
            known = ", ".join(map(brief, list(dict.fromkeys(filter(None, names)))[:20])) or "none"
            raise ValueError(f"there is no layer {brief(layer)}; the map's names are {known}")
        return [
            i
            for i, each in self._looks.items()
            if each.name == layer or (each.visible and layer in each.groups)
        ]

    def merged_layers(self, layers: Any) -> list[MergedLayers | SpriteLayer]:
        """What `draw_map(layers=...)` draws, from the bottom up."""
        if layers is not None:
            single = isinstance(layers, str) or not isinstance(layers, Iterable)
            layers = tuple(i for each in ([layers] if single else layers) for i in self._find(each))
        merged = self._merged.get(layers)
        if merged is None:
            visible = [i for i, layer in self._looks.items() if layer.visible]
            chosen = visible if layers is None else layers
            # An object layer with nothing to draw does not part the tile layers around it.
            drawn = [i for i in chosen if i >= 0 or i in self._object_sprites]
            merged = [self._merge(list(run)) for _, run in itertools.groupby(drawn, self._motion)]
            if len(self._merged) >= _KEPT_CHOICES:
                self._merged = {}
            self._merged[layers] = merged
        return merged

    def _motion(self, number: int) -> object:
        """Neighbouring layers for which this is equal are merged."""
        layer = self._looks[number]
        if number not in self.cells or self._grid.orientation != "orthogonal":
            return object()
        return layer.parallax, layer.offset[0] % 1, layer.offset[1] % 1

    def _merge(self, numbers: list[int]) -> MergedLayers | SpriteLayer:
        first, order = self._looks[numbers[0]], self.options.order
        for layer in (self._looks[i] for i in numbers):
            if layer.fault:
                raise ValueError(f"layer {brief(layer.name)} cannot be drawn: {layer.fault}")
        if numbers[0] < 0:
            return self._object_sprites[numbers[0]]
        if isinstance(first, ImageLayer):
            width, height = first.sprite.size
            picture = TileSet((first.sprite,), (max(width, 1), max(height, 1)), {}, {})
            cell = np.zeros((min(width, 1), min(height, 1)), np.int32)
            return MergedLayers(picture, [(first, cell)], order, first.repeat)
        return self._merge_tiles([(self.layers[i], self.cells[i]) for i in numbers])[0]

    def _merge_tiles(
        self, layers: list[tuple[MapLayer, NDArray[np.int32]]]
    ) -> list[MergedLayers | SpriteLayer]:
        if self._grid.orientation == "orthogonal" or not layers[0][1].size:
            return [MergedLayers(self._tileset, layers, self.options.order, (False, False))]
        return [
            CellSprites(self._tileset, look, cells if cells.ndim == 3 else cells[None], self._grid)
            for look, cells in layers
        ]

    def merged_cells(
        self, cells: ArrayLike, frames: int | None
    ) -> list[MergedLayers | SpriteLayer]:
        """What `draw_map(cells=...)` draws. `frames` is None for a canvas.

        A batch of grid worlds has so little to do in each frame that every step shows. Its six
        shortcuts earn 1.3x together, and docs/internals/raster-maps.md lists them.
        """
        array = given = integer_array("cells", cells)
        if frames is None or array.ndim == 2:
            array = array[None]
        if array.ndim == 3:
            array = array[:, None]
        if array.ndim != 4 or len(array) not in (1, frames):
            lead = "" if frames is None else f"{frames}, "
            raise ValueError(
                f"cells must have shape ({lead}H, W) or ({lead}L, H, W), not {given.shape}"
            )
        _, count, height, width = array.shape
        check_extent(count, width, height, count * width * height)
        checked = self._checked_quickly(array)
        layers = [(_PLAIN, checked[:, i]) for i in range(count)] or [(_PLAIN, checked)]
        return self._merge_tiles(layers)

    def _checked_quickly(self, cells: NDArray[Any]) -> NDArray[np.int32]:
        """NumPy takes three passes over its usual integers, which shows in a batch of grids."""
        if cells.dtype == np.int64 and cells.flags.aligned and not self.tiles.faults:
            copy = np.empty(cells.shape, np.int32)
            if narrow_cells(cells.ravel(), copy.reshape(-1), len(self.tiles)):
                return copy
        return self.checked("cells", cells)


def _as_layers(layers: Any) -> list[MapLayer]:
    if isinstance(layers, MapLayer):
        return [layers]
    listed = isinstance(layers, list | tuple)
    if not (listed and all(map(_is_layer, layers))):
        array = integer_array("layers", layers)
        if array.ndim not in (2, 3):
            raise ValueError(f"layers must have shape (H, W) or (L, H, W), not {array.shape}")
        layers = array if array.ndim == 3 else [array]
    check_extent(len(layers), 0, 0, 0)
    return [layer if isinstance(layer, MapLayer) else TileLayer(layer) for layer in layers]


def _is_layer(item: Any) -> bool:
    """Whether an item of a list is a whole layer, and not one row."""
    if isinstance(item, list | tuple):
        return bool(item) and hasattr(item[0], "__len__")
    return isinstance(item, MapLayer) or getattr(item, "ndim", 0) >= 2


def _copy_layers(
    layers: list[MapLayer], tiles: Tiles
) -> tuple[tuple[MapLayer, ...], dict[int, NDArray[np.int32]]]:
    """Layers with read-only views of new cells, and those cells by the layer's number."""
    if not all(isinstance(layer, TileLayer | ImageLayer) for layer in layers):
        raise TypeError("a layer must be an array, a TileLayer or an ImageLayer")
    grids = {i: layer for i, layer in enumerate(layers) if isinstance(layer, TileLayer)}
    total = sum(layer.cells.size for layer in grids.values())
    copies = {}
    for i, layer in grids.items():
        check_extent(len(layers), layer.cells.shape[1], layer.cells.shape[0], total)
        copies[i] = tiles.checked(f"layer {i}", layer.cells)
        view = copies[i].view()
        view.flags.writeable = False
        layers[i] = dataclasses.replace(layer, cells=view)
    return tuple(layers), copies
