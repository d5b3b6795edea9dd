"""The layers that a tile map is made of, and the objects of a Tiled map."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from numpy.typing import NDArray

from fastcore.raster._map_input.cells import integer_array
from fastcore.raster._map_input.options import one_or_two, point, read_sprite, read_tint
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief, flag, number
from fastcore.runtime.pickling import set_attributes


@dataclass(frozen=True, eq=False, kw_only=True)
class MapLayer:
    """What a `TileLayer` and an `ImageLayer` share.

    Attributes:
        name: What `draw_map(layers=...)` and `tilemap[name]` know the layer by.
        groups: The names of the Tiled groups that it is in, from the outermost.
        visible: Whether it is drawn when `draw_map` is given no `layers`.
        offset: Where its top left corner is, in pixels from the map's.
        parallax: How fast it scrolls with the camera, across and down: 1 is with the world, 0.5
            looks far away, and 0 stays on the screen.
        tint: (red, green, blue) from 0 to 255, which multiply its colours. A name may be given.
        alpha: From 0 to 255, which multiplies its opacity.
        fault: Why it cannot be drawn, for a hidden layer of a Tiled map. It is usually empty.
        properties: Its custom properties from Tiled, by name.
    """

    name: str = ""
    groups: tuple[str, ...] = ()
    visible: bool = True
    offset: tuple[float, float] = (0, 0)
    parallax: tuple[float, float] = (1, 1)
    tint: tuple[float, float, float] = (255, 255, 255)
    alpha: float = 255
    fault: str = ""
    properties: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise TypeError(f"name must be a string, not {brief(self.name)}")
        if not isinstance(self.properties, Mapping):
            raise TypeError(f"properties must be a dict, not {brief(self.properties)}")
        checked = {
            "groups": (self.groups,) if isinstance(self.groups, str) else tuple(self.groups),
            "visible": flag("visible", self.visible),
            "offset": point("offset", self.offset),
            "parallax": point("parallax", self.parallax),
            "tint": read_tint(self.tint),
            "alpha": number("alpha", self.alpha, low=0, high=255),
            "properties": dict(self.properties),
        }
        set_attributes(self, checked)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # In the pickles of 0.2.0, `visible` may be any true or false value, and there are no
        # properties.
        set_attributes(self, {"properties": {}} | state | {"visible": bool(state["visible"])})


@dataclass(frozen=True, eq=False)
class TileLayer(MapLayer):
    """A grid of tiles, with the options of `MapLayer` as keywords.

    Attributes:
        cells: (H, W) indexes into the map's tiles. -1 is an empty cell.

    >>> from fastcore.raster import TileLayer
    >>> TileLayer([[0, -1]], name="clouds", parallax=0.5).parallax
    (0.5, 0.5)
    """

    cells: NDArray[Any]

    def __post_init__(self) -> None:
        super().__post_init__()
        cells = integer_array("cells", self.cells)
        if cells.ndim != 2:
            raise ValueError(f"a layer's cells must have shape (H, W), not {cells.shape}")
        set_attributes(self, {"cells": cells})


@dataclass(frozen=True, eq=False)
class ImageLayer(MapLayer):
    """One picture, such as a sky, with the options of `MapLayer` as keywords.

    Attributes:
        sprite: The picture.
        repeat: Whether it repeats without end, across and down.
    """

    sprite: Sprite
    _: KW_ONLY
    repeat: tuple[bool, bool] = (False, False)

    def __post_init__(self) -> None:
        super().__post_init__()
        repeat = tuple(flag("repeat", each) for each in one_or_two("repeat", self.repeat))
        set_attributes(self, {"sprite": read_sprite("sprite", self.sprite), "repeat": repeat})


@dataclass(frozen=True, kw_only=True)
class MapObject:
    """An object of a Tiled map, as `TileMap.objects` gives it.

    It takes what it lacks from its template, and then its type and properties from its tile.

    Attributes:
        id: Its number in Tiled, by which other objects' properties link to it.
        name: It may be empty.
        type: Its type, which some versions of Tiled call its class.
        x: Where Tiled shows its origin, in pixels from the map's left edge.
        y: Likewise, from the top edge.
        width: As in Tiled. A tile object with no size has its tile's.
        height: Likewise.
        rotation: Degrees about its origin. As in Tiled, they are clockwise.
        visible: Whether the object itself is shown, whatever its layer says.
        shape: "tile", "rect", "ellipse", "capsule", "point", "polygon", "polyline" or "text".
        points: A polygon's or a polyline's (x, y), turned and placed in the map. Otherwise None.
        tile: A tile object's index with its flips, as in a cell. Otherwise None.
        text: A text object's words. Otherwise None.
        properties: Its custom properties, by name.
    """

    id: int
    name: str
    type: str
    x: float
    y: float
    width: float
    height: float
    rotation: float
    visible: bool
    shape: str
    points: tuple[tuple[float, float], ...] | None
    tile: int | None
    text: str | None
    properties: dict[str, Any] = field(hash=False)


def _inherit_descriptions(*classes: type[MapLayer]) -> None:
    """Have `help` describe the fields that a layer shares too."""
    heading = "Attributes:\n"
    shared = (MapLayer.__doc__ or "").partition(heading)[2].rstrip(" ")
    for cls in classes:
        cls.__doc__ = (cls.__doc__ or "").replace(heading, heading + shared)


_inherit_descriptions(TileLayer, ImageLayer)
