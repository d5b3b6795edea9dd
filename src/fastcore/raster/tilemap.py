"""Layers of tiles, which `Canvas.draw_map` and `Batch.draw_map` draw."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from fastcore.raster._map_input import cells as limits
from fastcore.raster._map_input.cells import integer_array
from fastcore.raster._map_input.extras import Extras, LayersWithExtras, copied
from fastcore.raster._map_input.options import (
    Options,
    point,
    read_animations,
    read_offsets,
    read_tile_size,
    read_tiles,
)
from fastcore.raster._map_input.tiles import Tiles
from fastcore.raster._maps.contents import Contents
from fastcore.raster._maps.copies import read_only_copy
from fastcore.raster.layers import MapLayer, MapObject
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import choice, integer
from fastcore.runtime.files import StrPath
from fastcore.runtime.pickling import attributes_of, set_attributes

_ORDERS = ("right-down", "right-up", "left-down", "left-up")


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
        options = Options(
            read_tile_size(tile_size, sprites),
            read_animations(animations, len(sprites)),
            read_offsets(tile_offsets, len(sprites)),
            point("parallax_origin", parallax_origin),
            choice("order", order, _ORDERS),
            background,
        )
        self._contents = Contents(sprites, layers, options)

    @classmethod
    def load(cls, path: StrPath) -> "TileMap":
        """Read a Tiled map, in XML (.tmx) or JSON (.tmj), with its tilesets and templates.

        It may be orthogonal, isometric, staggered or hexagonal. A tile's index is its global number
        in Tiled, less 1. A tile that cannot be read is refused only if a cell holds it, and a
        hidden layer only when drawn. An object whose tile or template is missing gives a warning.
        """
        from fastcore.raster._tiled.documents import within
        from fastcore.raster._tiled.maps import read_map

        with within(str(Path(path))):
            arguments, problems = read_map(Path(path))
            tilemap = cls(**arguments)
        for problem in problems:
            warnings.warn(problem, stacklevel=2)
        return tilemap

    @property
    def tiles(self) -> tuple[Sprite, ...]:
        """The sprites that cells pick from."""
        return self._contents.tiles

    @property
    def layers(self) -> tuple[MapLayer, ...]:
        """From the bottom up. A layer's `cells` are read-only, and follow changes to the map."""
        return self._contents.layers

    @property
    def objects(self) -> dict[str, list[MapObject]]:
        """A Tiled map's objects, by their layer's name. A change to a list is not drawn."""
        return self._contents.objects

    @property
    def properties(self) -> dict[str, Any]:
        """A Tiled map's custom properties, by name."""
        return self._contents.extras.properties

    @property
    def layer_properties(self) -> dict[str, dict[str, Any]]:
        """The custom properties of every layer and group, object layers too, by its name."""
        return self._contents.layer_properties

    def tile_properties(self, index: int) -> dict[str, Any]:
        """A copy of a tile's custom properties. `index` may be any cell, even an empty one."""
        return copied(self._contents.extras.tile_properties.get(self._tile(index), {}))

    def tile_type(self, index: int) -> str:
        """A tile's type or class in Tiled, or else "". `index` may be any cell."""
        return self._contents.extras.tile_types.get(self._tile(index), "")

    def tile_shapes(self, index: int) -> tuple[MapObject, ...]:
        """A tile's collision shapes, from the top left corner of its unflipped picture."""
        return self._contents.extras.tile_shapes.get(self._tile(index), ())

    def _tile(self, cell: int) -> int:
        if (cell := integer("index", cell, low=-1, high=2**31 - 1)) < 0:
            return cell
        return integer("index", cell & limits.INDEX_MASK, low=0, high=len(self.tiles) - 1)

    @property
    def tile_size(self) -> tuple[int, int]:
        """A cell's (width, height) in pixels."""
        return self._contents.options.tile_size

    @property
    def shape(self) -> tuple[int, int]:
        """The (rows, columns) of the largest tile layer, or those in Tiled if there is none."""
        shapes = [cells.shape for cells in self._contents.cells.values()]
        rows, columns = zip(*shapes or [self._contents.extras.grid.shape], strict=True)
        return max(rows), max(columns)

    @property
    def size(self) -> tuple[int, int]:
        """The (width, height) of that many cells, in pixels."""
        return self._contents.extras.grid.size(*self.shape)

    @property
    def animations(self) -> Mapping[int, tuple[tuple[int, float], ...]]:
        """For each animated tile, its steps as (index, milliseconds)."""
        return MappingProxyType(self._contents.options.animations)

    @property
    def parallax_origin(self) -> tuple[float, float]:
        """The point of the map at which the camera sees every layer in its place."""
        return self._contents.options.parallax_origin

    @property
    def background(self) -> Any:
        """The background colour that the map was given, such as RGBA from Tiled, or None."""
        return self._contents.options.background

    def __getitem__(self, key: Any) -> Any:
        """A read-only copy of the cells of `tilemap[layer]`, or of `tilemap[layer, y, x]`."""
        cells, place = self._contents.locate(key)
        found = cells[place]
        return read_only_copy(found) if found.ndim else int(found)

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Change cells. `y` and `x` are as in NumPy, so they may be slices, arrays or one mask."""
        cells, place = self._contents.locate(key)
        cells[place] = self._contents.checked("a cell", integer_array("a cell", value))

    def __getstate__(self) -> dict[str, Any]:
        arguments = {"tiles": self.tiles, "layers": self.layers, **vars(self._contents.options)}
        attributes = attributes_of(self, without=["_contents"])
        return {
            "arguments": arguments,
            "faults": self._contents.tiles.faults,
            "extras": self._contents.extras.state(),
            "attributes": attributes,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        tiles = Tiles(state["arguments"]["tiles"], state.get("faults", ()))
        layers = state["arguments"]["layers"]
        if "extras" in state:
            layers = LayersWithExtras(layers, Extras.from_state(state["extras"]))
        TileMap.__init__(self, **state["arguments"] | {"tiles": tiles, "layers": layers})
        set_attributes(self, state["attributes"])

    def __repr__(self) -> str:
        (rows, columns), (width, height), count = self.shape, self.tile_size, len(self.layers)
        return f"<TileMap {columns}x{rows} of {width}x{height}, {count} layer{'s' * (count != 1)}>"
