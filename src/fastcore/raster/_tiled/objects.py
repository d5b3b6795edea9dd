"""Reads the object layers of a Tiled map. An object that is broken does not stop the map."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from fastcore.raster._map_input.cells import FLIP_DIAGONAL, INDEX_MASK, MAX_OFFSET
from fastcore.raster._map_input.extras import ObjectLayer, copied
from fastcore.raster._map_input.grids import TURNED_HEXAGONS, Grid
from fastcore.raster._tiled.documents import Documents, Node, within
from fastcore.raster._tiled.gids import HEXAGON_TURNS, cell_of
from fastcore.raster._tiled.pictures import find_file
from fastcore.raster._tiled.properties import read_properties, value_count
from fastcore.raster._tiled.tilesets import Tilesets
from fastcore.raster.layers import MapLayer, MapObject
from fastcore.runtime.checks import brief

MAX_OBJECT_VALUES = 8_000_000  # Points and properties, with those of templates and tiles.

_SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")

Point = tuple[float, float]


@dataclass(frozen=True)
class Description:
    """What an object says of itself, or a template of its objects."""

    fields: dict[str, Any]
    type: str = ""
    shape: str = ""
    points: tuple[Point, ...] = ()
    properties: Any = ()
    text: str = ""
    tile: int | None = None
    fault: str = ""  # Why it is not drawn.


_NO_TEMPLATE = Description({})


class Objects:
    """It adds to `problems` what it leaves out, or will not draw."""

    def __init__(
        self,
        grid: Grid,
        folder: Path,
        documents: Documents,
        tilesets: Tilesets,
        problems: list[str],
    ) -> None:
        self._grid, self._folder, self._documents = grid, folder, documents
        self._tilesets, self._problems = tilesets, problems
        self._by_name: dict[tuple[Path, str], Description] = {}
        self._by_file: dict[str, Description] = {}
        self._values = 0

    def layer(self, node: Node, look: MapLayer, place: int) -> ObjectLayer:
        objects, rows, stored_ys = [], [], []
        where = f"layer {brief(look.name)}"
        for child, found, fault in self._each(node, where, self._folder, self._grid, look.offset):
            objects.append(found)
            if look.fault and found.visible and found.tile is not None:
                fault = f"{where}: {look.fault}"
            if fault:
                self._problems.append(f"an object is not drawn: {fault}")
            elif found.visible and found.tile is not None:
                rows.append(self._sprite(found, found.tile, look.offset))
                stored_ys.append(child.number("y", 0))
        sprites = np.array(rows, np.float64).reshape(-1, 6)
        if node.get("draworder", "topdown") != "index":
            sprites = sprites[np.argsort(stored_ys, kind="stable")]
        return ObjectLayer(look, place, tuple(objects), sprites)

    def tile_shapes(self) -> dict[int, tuple[MapObject, ...]]:
        """Each tile's collision shapes, from its own top left corner."""
        grid, shapes = Grid(self._grid.cell), {}
        for index, group, folder in self._tilesets.collisions:  # A template may add to the list.
            listed = self._each(group, f"the shapes of tile {index + 1}", folder, grid, (0, 0))
            shapes[index] = tuple(found for _, found, _ in listed)
        return shapes

    def _each(
        self, group: Node, where: str, folder: Path, grid: Grid, offset: Point
    ) -> Iterator[tuple[Node, MapObject, str]]:
        """The objects that can be read, each with its fault."""
        listed = group.get("objects", [])
        for fields in listed if isinstance(listed, list) else [listed]:
            try:
                found, fault = self._object(node := Node(fields), folder, grid, offset)
            except ValueError as error:
                self._problems.append(f"an object in {where} is left out: {error}")
                continue
            if self._values > MAX_OBJECT_VALUES:
                raise ValueError(
                    f"a map's objects may have at most {MAX_OBJECT_VALUES:,} points and "
                    "properties in all, with those of their templates and tiles"
                )
            yield node, found, fault

    def _object(self, node: Node, folder: Path, grid: Grid, offset: Point) -> tuple[MapObject, str]:
        own, template = self._describe(node), self._template(folder, node.text("template", ""))
        number = node.whole("id", 0)
        name = node.text("name", "") or Node(template.fields).text("name", "")
        merged = Node(template.fields | node.fields) if template.fields else node
        visible = merged.flag("visible", True)
        tiled, shaped = own if "gid" in node else template, own if own.shape else template
        x, y = grid.project(_pixels(node, "x"), _pixels(node, "y"))
        x, y, rotation = x + offset[0], y + offset[1], merged.number("rotation", 0)
        width, height = _pixels(merged, "width"), _pixels(merged, "height")
        kind, shape, points = own.type or template.type, shaped.shape or "rect", None
        properties: dict[str, Any] = {}
        if tiled.tile is not None:
            index, shape = tiled.tile & INDEX_MASK, "tile"
            if not (tiled is own and self._tilesets.is_added(index)):
                natural = self._tilesets.sprite(index).size
                width, height = width or float(natural[0]), height or float(natural[1])
                kind = kind or self._tilesets.types.get(index, "")
                properties.update(self._tilesets.properties.get(index, ()))
        elif shape in ("polygon", "polyline"):
            points = _placed(shaped.points, grid, x, y, rotation)
        properties.update(template.properties)
        properties.update(own.properties)
        self._values += value_count(properties) + len(points or ())
        found = MapObject(
            id=number,
            name=name,
            type=kind,
            x=x,
            y=y,
            width=width,
            height=height,
            rotation=rotation,
            visible=visible,
            shape=shape,
            points=points,
            tile=tiled.tile,
            text=shaped.text if shape == "text" else None,
            properties=copied(properties),
        )
        return found, tiled.fault or ("" if template.fields else template.fault)

    def _describe(self, node: Node, tileset: tuple[Path, int] | None = None) -> Description:
        """A template's gid counts from the `firstgid` of its own `tileset`."""
        shapes = (name for name in _SHAPES if node.fields.get(name) not in (None, False))
        shape, tile, fault = next(shapes, ""), None, ""
        gid = node.whole("gid", 0, low=-(2**31), high=2**32 - 1) % 2**32
        if gid & INDEX_MASK:
            index = (gid & INDEX_MASK) - 1
            if tileset:
                index, fault = self._tilesets.find(tileset[0], index + 1 - tileset[1])
            else:
                fault = self._tilesets.fault(index)
            tile = cell_of(gid, index) if index >= 0 else None
            if self._grid.orientation == "hexagonal" and gid & HEXAGON_TURNS:
                fault = TURNED_HEXAGONS
        return Description(
            node.fields,
            node.text("type", "") or node.text("class", ""),
            shape,
            _read_points(node, shape) if shape in ("polygon", "polyline") else (),
            read_properties(node, self._problems),
            _read_text(node) if shape == "text" else "",
            tile,
            fault,
        )

    def _template(self, folder: Path, name: str) -> Description:
        """One that cannot be read has a fault, and no fields."""
        if not name:
            return _NO_TEMPLATE
        if (folder, name) not in self._by_name:
            file = name
            try:
                path = find_file(folder, name, "template")
                if (file := os.path.realpath(path)) not in self._by_file:
                    with within(str(path)):
                        self._by_file[file] = self._read_template(path)
            except (ValueError, OSError) as error:
                self._by_file[file] = Description({}, fault=str(error))
            self._by_name[folder, name] = self._by_file[file]
        return self._by_name[folder, name]

    def _read_template(self, path: Path) -> Description:
        document = self._documents.read(path, "template")
        node, tileset, fault = Node(document.get("object")), None, ""
        if node.number("gid", 0):
            entry = Node(document.get("tileset"))
            source, first = entry.text("source"), entry.whole("firstgid", low=1)
            try:
                tileset = find_file(path.parent, source, "tileset"), first
            except ValueError as error:
                node, fault = Node(node.fields | {"gid": 0}), str(error)
        kept = ("name", "width", "height", "rotation", "visible")
        fields = {key: node.fields.get(key) for key in kept}
        described = self._describe(node, tileset)
        return replace(described, fields=fields, fault=fault or described.fault)

    def _sprite(self, found: MapObject, tile: int, offset: Point) -> tuple[float, ...]:
        """The object's row in `ObjectLayer.sprites`. A tile's offset is scaled with it."""
        index, width, height = tile & INDEX_MASK, found.width, found.height
        sprite, tileset = self._tilesets.sprite(index), self._tilesets.of(index)
        usual = 0.5 if self._grid.orientation == "isometric" else 0, 1
        anchor = tileset.alignment or usual
        centre = complex((0.5 - anchor[0]) * width, (0.5 - anchor[1]) * height)
        if tile & FLIP_DIAGONAL:  # Its bottom left corner stays where it was.
            centre += (height - width) / 2 * (1 + 1j)
        if tileset.keeps_aspect:
            scale = min(width / sprite.width, height / sprite.height)
            width, height = scale * sprite.width, scale * sprite.height
        right, down = self._tilesets.offsets.get(index, (0, 0))
        centre += complex(right * width / sprite.width, down * height / sprite.height)
        centre = centre * _turn(found.rotation) + complex(found.x - offset[0], found.y - offset[1])
        return tile, centre.real, centre.imag, width, height, -found.rotation


def _placed(
    points: tuple[Point, ...], grid: Grid, x: float, y: float, rotation: float
) -> tuple[Point, ...]:
    turn = _turn(rotation)
    turned = ((complex(*grid.project(*point)) - grid.apex) * turn for point in points)
    return tuple((x + point.real, y + point.imag) for point in turned)


def _read_text(node: Node) -> str:
    """Tiled's JSON keeps the words beside their font."""
    text = node.get("text")
    return text if isinstance(text, str) else Node(text).text("text", "")


def _pixels(node: Node, key: str) -> float:
    if abs(value := node.number(key, 0)) > MAX_OFFSET:
        raise ValueError(f"{key} must be from {-MAX_OFFSET:,} to {MAX_OFFSET:,}, not {value:g}")
    return value


def _turn(degrees: float) -> complex:
    """Clockwise. It is exact at quarter turns, and rounded so that platforms agree."""
    radians = math.radians(degrees % 360)
    return complex(round(math.cos(radians), 12), round(math.sin(radians), 12)) if degrees else 1


def _read_points(node: Node, shape: str) -> tuple[Point, ...]:
    if isinstance(text := node.get(shape), str):
        pairs = (each.partition(",") for each in text.split())
        points = [Node({"x": x, "y": y}) for x, _, y in pairs]
    else:
        points = node.children(shape)
    return tuple((_pixels(point, "x"), _pixels(point, "y")) for point in points)
