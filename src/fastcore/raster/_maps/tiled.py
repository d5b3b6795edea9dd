"""Turns a Tiled map into the arguments of `TileMap`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._maps.cells import INDEX_MASK, check_extent
from fastcore.raster._maps.documents import Node, read_document
from fastcore.raster._maps.gids import read_cells
from fastcore.raster._maps.tilesets import NO_TILE, Pictures, Tilesets, read_color, within
from fastcore.raster.layers import ImageLayer, MapLayer, TileLayer
from fastcore.runtime.checks import brief


@dataclass(frozen=True)
class Area:
    """A rectangle of cells."""

    left: int
    top: int
    width: int
    height: int


def read_map(path: Path) -> dict[str, Any]:
    document = read_document(path, "map")
    if (orientation := document.text("orientation")) != "orthogonal":
        raise ValueError(f"{brief(orientation)} maps are not supported, only orthogonal ones")
    cell = document.whole("tilewidth", low=1), document.whole("tileheight", low=1)
    found = list(_flatten(document, MapLayer(), ()))
    grids = [node for node, _ in found if node.text("type") == "tilelayer"]
    infinite = document.flag("infinite", False)
    area = _chunks_area(grids) if infinite else _area_of(document)
    check_extent(len(found), area.width, area.height, len(grids) * area.width * area.height)

    pictures = Pictures()
    tilesets = Tilesets(document, path.parent, pictures)
    usable = np.array([tile is not NO_TILE for tile in tilesets.tiles] + [False])
    usable[list(tilesets.unsupported)] = False
    layers: list[MapLayer] = []
    for node, look in found:
        with within(f"layer {brief(look.name)}"):
            options = dict(vars(look))
            if node.text("type") == "tilelayer":
                cells = _join_chunks(node, area) if infinite else _whole_layer(node, area)
                _check_tiles(cells, usable, tilesets, area)
                left, top = area.left, area.top
                if not infinite:
                    left, top = node.number("x", 0), node.number("y", 0)  # type: ignore[assignment]
                options["offset"] = look.offset[0] + left * cell[0], look.offset[1] + top * cell[1]
                layers.append(TileLayer(cells, **options))
            else:
                sprite = pictures.of(node, path.parent) if node.text("image", "") else NO_TILE
                if "offsetx" not in node:  # Before Tiled 0.15, a picture had a position instead.
                    x, y = look.offset
                    options["offset"] = x + node.number("x", 0), y + node.number("y", 0)
                repeat = node.flag("repeatx", False), node.flag("repeaty", False)
                layers.append(ImageLayer(sprite, repeat=repeat, **options))
    return {
        "tiles": tilesets.tiles,
        "layers": layers,
        "tile_size": cell,
        "animations": tilesets.animations,
        "tile_offsets": tilesets.offsets,
        "parallax_origin": [document.number(f"parallaxorigin{axis}", 0) for axis in "xy"],
        "order": document.text("renderorder", "right-down"),
        "background": read_color(document, "backgroundcolor"),
    }


def _flatten(
    group: Node, outer: MapLayer, groups: tuple[str, ...]
) -> Iterator[tuple[Node, MapLayer]]:
    """The tile and image layers from the bottom up, each with the look that its groups give it."""
    for node in group.children("layers"):
        name = node.text("name", "")
        with within(f"layer {brief(name)}"):
            kind = node.text("type")
            if kind == "objectgroup":
                continue
            if kind not in ("tilelayer", "imagelayer", "group"):
                raise ValueError(f"layers of the type {brief(kind)} are not supported")
            if (mode := node.text("mode", "normal")) != "normal":
                raise ValueError(f"the blend mode {brief(mode)} is not supported")
            look = _look(node, outer, groups)
        if kind == "group":
            yield from _flatten(node, look, (*groups, name))
        else:
            yield node, look


def _look(node: Node, outer: MapLayer, groups: tuple[str, ...]) -> MapLayer:
    red, green, blue, alpha = (value / 255 for value in read_color(node, "tintcolor") or [255] * 4)
    (x, y), (across, down) = outer.offset, outer.parallax
    return MapLayer(
        name=node.text("name", ""),
        groups=groups,
        visible=outer.visible and node.flag("visible", True),
        offset=(x + node.number("offsetx", 0), y + node.number("offsety", 0)),
        parallax=(across * node.number("parallaxx", 1), down * node.number("parallaxy", 1)),
        tint=(outer.tint[0] * red, outer.tint[1] * green, outer.tint[2] * blue),
        alpha=outer.alpha * alpha * min(max(node.number("opacity", 1), 0), 1),
    )


def _area_of(node: Node) -> Area:
    left, top = (node.whole(axis, 0, low=-(2**31)) for axis in "xy")
    return Area(left, top, node.whole("width"), node.whole("height"))


def _chunks_area(layers: list[Node]) -> Area:
    """The rectangle that holds every chunk of an infinite map."""
    areas = [_area_of(chunk) for layer in layers for chunk in layer.children("chunks")]
    check_extent(0, 0, 0, sum(area.width * area.height for area in areas))
    if not areas:
        return Area(0, 0, 0, 0)
    left, top = min(area.left for area in areas), min(area.top for area in areas)
    right = max(area.left + area.width for area in areas)
    bottom = max(area.top + area.height for area in areas)
    return Area(left, top, right - left, bottom - top)


def _join_chunks(layer: Node, whole: Area) -> NDArray[np.int32]:
    if "chunks" not in layer and str(layer.get("data", "") or "").strip():
        raise ValueError("has no chunks, though the map is infinite")
    cells = np.full((whole.height, whole.width), -1, np.int32)
    for chunk in layer.children("chunks"):
        area = _area_of(chunk)
        x, y = area.left - whole.left, area.top - whole.top
        part = read_cells(layer, chunk.get("data"), area.width, area.height)
        cells[y : y + area.height, x : x + area.width] = part
    return cells


def _whole_layer(layer: Node, area: Area) -> NDArray[np.int32]:
    width, height = layer.whole("width", area.width), layer.whole("height", area.height)
    if width > area.width or height > area.height:
        raise ValueError(
            f"is {width:,} by {height:,} cells, but the map is {area.width:,} by {area.height:,}"
        )
    return read_cells(layer, layer.get("data"), width, height)


def _check_tiles(
    cells: NDArray[np.int32], usable: NDArray[np.bool_], tilesets: Tilesets, area: Area
) -> None:
    """The last of `usable` stands for every index past the tiles."""
    bad = (cells >= 0) & ~usable[np.minimum(cells & INDEX_MASK, len(usable) - 1)]
    if bad.any():
        y, x = divmod(int(bad.argmax()), cells.shape[1])
        index = int(cells[y, x]) & INDEX_MASK
        cause = tilesets.unsupported.get(index)
        raise ValueError(
            f"the cell at ({x + area.left}, {y + area.top}) holds tile {index + 1}, "
            + (f"but {cause} is not supported" if cause else "which no tileset has")
        )
