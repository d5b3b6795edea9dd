"""Layers of tiles, which `Canvas.draw_map` and `Batch.draw_map` draw."""

import dataclasses
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.raster._maps import cells as limits
from fastcore.raster._maps.cells import check_extent, integer_array, point
from fastcore.raster._maps.copies import read_only_copy
from fastcore.raster._maps.options import read_animations, read_offsets, read_tile_size, read_tiles
from fastcore.raster._maps.planes import Plane
from fastcore.raster._maps.stacks import TileSet
from fastcore.raster._maps.tiles import Tiles
from fastcore.raster.layers import ImageLayer, MapLayer, TileLayer
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief, choice, integer
from fastcore.runtime.files import StrPath
from fastcore.runtime.pickling import attributes_of, set_attributes

_ORDERS = ("right-down", "right-up", "left-down", "left-up")
_PLAIN = MapLayer()
_KEPT_CHOICES = 64  # How many choices of layers a map remembers its planes for.


class TileMap:
    """A grid of tiles in layers. Drawing it costs only as much as the part that shows.

    A cell holds an index into `tiles`, or -1 if it is empty. To flip a tile, combine its index with
    flags, as in `3 | TileMap.FLIP_X`. `FLIP_X` mirrors it from left to right, `FLIP_Y` from top to
    bottom, and `FLIP_DIAGONAL` swaps its x and y before either. `cell & TileMap.INDEX_MASK` is the
    index alone. `tilemap[layer, y, x]` reads and changes cells.

    Args:
        tiles: A list of Sprites.
        layers: Indexes of shape (H, W) or (L, H, W), from the bottom layer up. In a list, any layer
            may be a `TileLayer` or an `ImageLayer`. The map keeps its own copy of the indexes.
        tile_size: A cell's (width, height) in pixels, which is needed if the tiles differ in size.
            A tile of another size stands on its cell's bottom left corner.
        animations: For a tile's index, the steps that it loops through, as (index, milliseconds).
            An animation stops at a step of 0 milliseconds.
        tile_offsets: For a tile's index, how many pixels it is moved by, as (x, y).
        parallax_origin: The point of the map at which the camera sees every layer in its place.
        order: The order in which a layer's tiles overlap: "right-down", "right-up", "left-down" or
            "left-up".
        background: A colour to keep with the map. Drawing does not use it.

    >>> from fastcore.raster import Canvas, Sprite, TileMap
    >>> tilemap = TileMap([Sprite([[10, 20]])], [[0, -1, 0]])
    >>> tilemap[0, 0, 2] |= TileMap.FLIP_X
    >>> canvas = Canvas(6, 1)
    >>> canvas.draw_map(tilemap)
    >>> canvas.to_array()[..., 0].tolist()
    [[10, 20, 0, 0, 20, 10]]
    """

    FLIP_X: ClassVar[int] = limits.FLIP_X
    FLIP_Y: ClassVar[int] = limits.FLIP_Y
    FLIP_DIAGONAL: ClassVar[int] = limits.FLIP_DIAGONAL
    INDEX_MASK: ClassVar[int] = limits.INDEX_MASK

    def __init__(
        self,
        tiles: Iterable[Sprite],
        layers: ArrayLike | MapLayer | Sequence[ArrayLike | MapLayer] = (),
        *,
        tile_size: int | tuple[int, int] | None = None,
        animations: Mapping[int, Iterable[tuple[int, float]]] | None = None,
        tile_offsets: Mapping[int, tuple[int, int]] | None = None,
        parallax_origin: tuple[float, float] = (0, 0),
        order: str = "right-down",
        background: Any = None,
    ) -> None:
        sprites = read_tiles(tiles)
        options: dict[str, Any] = {
            "tile_size": read_tile_size(tile_size, sprites),
            "animations": read_animations(animations, len(sprites)),
            "tile_offsets": read_offsets(tile_offsets, len(sprites)),
            "parallax_origin": point("parallax_origin", parallax_origin),
            "order": choice("order", order, _ORDERS),
            "background": background,
        }
        self._layers, self._cells = _copy_layers(_as_layers(layers), sprites)
        self._tiles, self._options = sprites, options
        self._tileset = TileSet(
            tuple(sprites), options["tile_size"], options["tile_offsets"], options["animations"]
        )
        self._planes: dict[object, list[Plane]] = {}

    @classmethod
    def load(cls, path: StrPath) -> "TileMap":
        """Read an orthogonal Tiled map, in XML (.tmx) or JSON (.tmj), with its tilesets.

        A tile's index is its global number in Tiled, less 1. Object layers are left out. A tile
        that cannot be read is refused only if a cell holds it, and a hidden layer only when drawn.
        """
        from fastcore.raster._maps.documents import within
        from fastcore.raster._maps.tiled import read_map

        with within(str(Path(path))):
            return cls(**read_map(Path(path)))

    @property
    def tiles(self) -> tuple[Sprite, ...]:
        """The sprites that cells pick from."""
        return self._tiles

    @property
    def layers(self) -> tuple[MapLayer, ...]:
        """From the bottom up. A layer's `cells` are read-only, and follow changes to the map."""
        return self._layers

    @property
    def tile_size(self) -> tuple[int, int]:
        """A cell's (width, height) in pixels."""
        width, height = self._options["tile_size"]
        return width, height

    @property
    def shape(self) -> tuple[int, int]:
        """The (rows, columns) of the largest tile layer."""
        rows, columns = zip((0, 0), *(cells.shape for cells in self._cells.values()), strict=True)
        return max(rows), max(columns)

    @property
    def size(self) -> tuple[int, int]:
        """The (width, height) of that many cells, in pixels."""
        (rows, columns), (width, height) = self.shape, self.tile_size
        return columns * width, rows * height

    @property
    def animations(self) -> Mapping[int, tuple[tuple[int, float], ...]]:
        """For each animated tile, its steps as (index, milliseconds)."""
        return MappingProxyType(self._options["animations"])

    @property
    def parallax_origin(self) -> tuple[float, float]:
        """The point of the map at which the camera sees every layer in its place."""
        x, y = self._options["parallax_origin"]
        return x, y

    @property
    def background(self) -> Any:
        """The background colour that the map was given, such as RGBA from Tiled, or None."""
        return self._options["background"]

    def __getitem__(self, key: Any) -> Any:
        """A read-only copy of the cells of `tilemap[layer]`, or of `tilemap[layer, y, x]`."""
        cells, place = self._locate(key)
        found = cells[place]
        return read_only_copy(found) if found.ndim else int(found)

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Change cells. `y` and `x` are as in NumPy, so they may be slices, arrays or one mask."""
        cells, place = self._locate(key)
        cells[place] = self._tiles.checked("a cell", integer_array("a cell", value))

    def __getstate__(self) -> dict[str, Any]:
        own = ("_tiles", "_layers", "_cells", "_options", "_tileset", "_planes")
        arguments = {"tiles": self._tiles, "layers": self._layers, **self._options}
        attributes = attributes_of(self, without=own)
        return {"arguments": arguments, "faults": self._tiles.faults, "attributes": attributes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        TileMap.__init__(self, **state["arguments"])
        self._tiles = Tiles(self._tiles, state.get("faults", ()))
        set_attributes(self, state["attributes"])

    def __repr__(self) -> str:
        (rows, columns), (width, height), count = self.shape, self.tile_size, len(self._layers)
        return f"<TileMap {columns}x{rows} of {width}x{height}, {count} layer{'s' * (count != 1)}>"

    def _locate(self, key: Any) -> tuple[NDArray[np.int32], Any]:
        layer, *place = key if isinstance(key, tuple) and key else (key,)
        if len(place) == 1 and np.ndim(place[0]) != 2:
            raise TypeError("a cell is tilemap[layer, y, x], and a row is tilemap[layer, y, :]")
        if isinstance(layer, str):
            found = [i for i in self._cells if self._layers[i].name == layer]
        else:
            found = [i for i in self._find(layer) if i in self._cells]
        if len(found) > 1:
            raise ValueError(
                f"{len(found)} layers are named {brief(layer)}; use a number, from {brief(found)}"
            )
        if not found:
            self._find(layer)
            raise ValueError(f"layer {brief(layer)} is a picture or a group, so it has no cells")
        return self._cells[found[0]], tuple(place)

    def _find(self, layer: object) -> list[int]:
        """The layers that a number or a name stands for. A group stands for its visible ones."""
        count = len(self._layers)
        if not isinstance(layer, str):
            number = integer("a layer that is not a name", layer)
            if not -count <= number < count:
                raise ValueError(f"there is no layer {brief(number)}, as the map has {count}")
            return [number % count]
        names = [name for each in self._layers for name in (*each.groups, each.name)]
        if layer not in names:
            known = ", ".join(map(brief, list(dict.fromkeys(filter(None, names)))[:20])) or "none"
            raise ValueError(f"there is no layer {brief(layer)}; the map's names are {known}")
        return [
            i
            for i, each in enumerate(self._layers)
            if each.name == layer or (each.visible and layer in each.groups)
        ]

    def _planes_of(self, layers: Any) -> list[Plane]:
        if layers is not None:
            single = isinstance(layers, str) or not isinstance(layers, Iterable)
            layers = tuple(i for each in ([layers] if single else layers) for i in self._find(each))
        planes = self._planes.get(layers)
        if planes is None:
            visible = [i for i, layer in enumerate(self._layers) if layer.visible]
            runs = itertools.groupby(visible if layers is None else layers, self._motion)
            planes = [self._plane(list(run)) for _, run in runs]
            if len(self._planes) >= _KEPT_CHOICES:
                self._planes = {}
            self._planes[layers] = planes
        return planes

    def _motion(self, number: int) -> object:
        """Neighbouring layers for which this is equal are flattened together."""
        layer = self._layers[number]
        if number not in self._cells:
            return object()
        return layer.parallax, layer.offset[0] % 1, layer.offset[1] % 1

    def _plane(self, numbers: list[int]) -> Plane:
        first, order = self._layers[numbers[0]], self._options["order"]
        for layer in (self._layers[i] for i in numbers):
            if layer.fault:
                raise ValueError(f"layer {brief(layer.name)} cannot be drawn: {layer.fault}")
        if isinstance(first, ImageLayer):
            width, height = first.sprite.size
            picture = TileSet((first.sprite,), (max(width, 1), max(height, 1)), {}, {})
            cell = np.zeros((min(width, 1), min(height, 1)), np.int32)
            return Plane(picture, [(first, cell)], order, first.repeat)
        layers = [(self._layers[i], self._cells[i]) for i in numbers]
        return Plane(self._tileset, layers, order, (False, False))

    def _plane_of_cells(self, cells: ArrayLike, frames: int | None) -> Plane:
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
        checked = self._tiles.checked("cells", array)
        layers = [(_PLAIN, checked[:, i]) for i in range(count)] or [(_PLAIN, checked)]
        return Plane(self._tileset, layers, self._options["order"], (False, False))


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
