"""Turns a Tiled map into the arguments of `TileMap`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._map_input.cells import MAX_LAYERS, check_extent
from fastcore.raster._map_input.extras import Extras, LayersWithExtras
from fastcore.raster._map_input.grids import ORIENTATIONS, TURNED_HEXAGONS, Grid
from fastcore.raster._map_input.tiles import Tiles
from fastcore.raster._tiled.documents import Documents, Node, escaped, within
from fastcore.raster._tiled.gids import HEXAGON_TURNS, cells_of, read_gids
from fastcore.raster._tiled.objects import Objects
from fastcore.raster._tiled.pictures import NO_PICTURE, Pictures, has_picture
from fastcore.raster._tiled.properties import read_properties
from fastcore.raster._tiled.tilesets import IN_NO_TILESET, Tilesets
from fastcore.raster.layers import ImageLayer, MapLayer, TileLayer
from fastcore.runtime.checks import brief, choice

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Area:
    """A rectangle of cells."""

    left: int
    top: int
    width: int
    height: int


def read_map(path: Path) -> tuple[dict[str, Any], list[str]]:
    """The arguments, and what to warn of."""
    documents, pictures = Documents(), Pictures()
    problems: list[str] = []
    document = documents.read(path, "map")
    grid = _read_grid(document)
    _check_layer_count(document)
    found = list(_flatten(document, MapLayer(), (), problems))
    grids = [node for node, _ in found if node.text("type") == "tilelayer"]
    infinite = document.flag("infinite", False)
    area = _chunks_area(grids, grid) if infinite else _area_of(document)
    check_extent(0, area.width, area.height, len(grids) * area.width * area.height)
    grid = replace(grid, shape=(area.height, area.width))

    tilesets = Tilesets(document, path.parent, documents, pictures, problems)
    tiles, objects = tilesets.tiles(), Objects(grid, path.parent, documents, tilesets, problems)
    layers: list[MapLayer] = []
    object_layers, groups = [], []
    for node, look in found:
        with within(f"layer {brief(look.name)}"):
            if node.text("type") == "group":
                groups.append(look)
                continue
            if node.text("type") == "objectgroup":
                object_layers.append(objects.layer(node, look, len(layers)))
                continue
            if node.text("type") == "tilelayer":
                layers.append(_tile_layer(node, look, grid, area, infinite, tiles))
            else:
                layers.append(_image_layer(node, look, path.parent, pictures))
            if look.visible and layers[-1].fault:
                raise ValueError(layers[-1].fault)
    extras = Extras(
        grid,
        tuple(object_layers),
        tuple(groups),
        read_properties(document, problems),
        tilesets.properties,
        tilesets.types,
        objects.tile_shapes(),
    )
    arguments = {
        "tiles": tilesets.tiles() if tilesets.has_grown else tiles,
        "layers": LayersWithExtras(layers, extras),
        "tile_size": grid.cell,
        "animations": tilesets.animations,
        "tile_offsets": tilesets.offsets,
        "parallax_origin": [document.number(f"parallaxorigin{axis}", 0) for axis in "xy"],
        "order": document.text("renderorder", "right-down"),
        "background": document.color("backgroundcolor"),
    }
    return arguments, _warnings(path, problems)


def _warnings(path: Path, problems: list[str]) -> list[str]:
    counts = Counter(problems)
    lines = [text + f" ({count:,} times)" * (count > 1) for text, count in counts.items()]
    if len(lines) > _MOST_WARNINGS:
        lines[_MOST_WARNINGS:] = [f"has {len(lines) - _MOST_WARNINGS:,} more such problems"]
    return [escaped(f"{path}: {line}") for line in lines]


def _read_grid(document: Node) -> Grid:
    orientation = document.text("orientation")
    if orientation not in ORIENTATIONS:
        raise ValueError(
            f"{brief(orientation)} maps are not supported, only {', '.join(ORIENTATIONS)} ones"
        )
    staggered = orientation in ("staggered", "hexagonal")
    width, height = (document.whole(key, low=1 + staggered) for key in ("tilewidth", "tileheight"))
    if orientation == "isometric":
        return Grid((width, height), orientation, apex=document.whole("height") * width // 2)
    if not staggered:
        return Grid((width, height))
    axis = choice("staggeraxis", document.text("staggeraxis", "y"), ("x", "y"))
    index = choice("staggerindex", document.text("staggerindex", "odd"), ("odd", "even"))
    side = document.whole("hexsidelength", 0) if orientation == "hexagonal" else 0
    return Grid(
        (width, height),
        orientation,
        staggers_columns=axis == "x",
        staggers_even=index == "even",
        side=side,
    )


def _tile_layer(
    node: Node, look: MapLayer, grid: Grid, area: Area, infinite: bool, tiles: Tiles
) -> TileLayer:
    gids = _join_chunks(node, area) if infinite else _whole_layer(node, area)
    cells = cells_of(gids)
    _check_tiles(cells, tiles, area)
    if grid.orientation == "hexagonal" and np.any(gids & HEXAGON_TURNS, where=cells >= 0):
        look = replace(look, fault=TURNED_HEXAGONS)
    first = (area.left, area.top) if infinite else (node.number("x", 0), node.number("y", 0))
    right, down = grid.shift(*first)
    offset = look.offset[0] + right, look.offset[1] + down
    return TileLayer(cells, **vars(replace(look, offset=offset)))


def _check_layer_count(document: Node) -> None:
    nodes = document.children("layers")
    for node in nodes:  # The list grows as it is read.
        nodes += node.children("layers")
    kinds = Counter(node.text("type", "") for node in nodes)
    for kind, name in (("group", "groups"), ("objectgroup", "object layers")):
        if kinds[kind] > MAX_LAYERS:
            raise ValueError(f"a map may have at most {MAX_LAYERS:,} {name}, not {kinds[kind]:,}")
    check_extent(kinds["tilelayer"] + kinds["imagelayer"], 0, 0, 0)


def _flatten(
    group: Node, outer: MapLayer, groups: tuple[str, ...], problems: list[str]
) -> Iterator[tuple[Node, MapLayer]]:
    """The layers and groups from the bottom up, each with the look that its groups give it."""
    for node in group.children("layers"):
        name = node.text("name", "")
        with within(f"layer {brief(name)}"):
            kind = node.text("type")
            if kind not in ("tilelayer", "imagelayer", "objectgroup", "group"):
                raise ValueError(f"layers of the type {brief(kind)} are not supported")
            try:
                look = _look(node, outer, groups)
            except ValueError as error:
                if kind != "objectgroup":
                    raise
                problems.append(f"the object layer {brief(name)} is left out: {error}")
                continue
        yield node, replace(look, properties=read_properties(node, problems))
        if kind == "group":
            yield from _flatten(node, look, (*groups, name), problems)


def _look(node: Node, outer: MapLayer, groups: tuple[str, ...]) -> MapLayer:
    red, green, blue, alpha = (value / 255 for value in node.color("tintcolor") or [255] * 4)
    (x, y), (across, down) = outer.offset, outer.parallax
    mode = node.text("mode", "normal")
    return MapLayer(
        name=node.text("name", ""),
        groups=groups,
        visible=outer.visible and node.flag("visible", True),
        offset=(x + node.number("offsetx", 0), y + node.number("offsety", 0)),
        parallax=(across * node.number("parallaxx", 1), down * node.number("parallaxy", 1)),
        tint=(outer.tint[0] * red, outer.tint[1] * green, outer.tint[2] * blue),
        alpha=outer.alpha * alpha * min(max(node.number("opacity", 1), 0), 1),
        fault=outer.fault if mode == "normal" else f"the blend mode {brief(mode)} is not supported",
    )


def _image_layer(node: Node, look: MapLayer, folder: Path, pictures: Pictures) -> ImageLayer:
    try:
        with within(""):
            sprite = pictures.of(node, folder) if has_picture(node) else NO_PICTURE
    except (ValueError, OSError) as error:
        sprite, look = NO_PICTURE, replace(look, fault=str(error))
    x, y = look.offset
    if "offsetx" not in node:  # Before Tiled 0.15, a picture had a position instead.
        x, y = x + node.number("x", 0), y + node.number("y", 0)
    repeat = node.flag("repeatx", False), node.flag("repeaty", False)
    return ImageLayer(sprite, repeat=repeat, **vars(replace(look, offset=(x, y))))


def _area_of(node: Node) -> Area:
    left, top = (node.whole(axis, 0, low=-(2**31)) for axis in "xy")
    return Area(left, top, node.whole("width"), node.whole("height"))


def _chunks_area(layers: list[Node], grid: Grid) -> Area:
    """The rectangle that holds every chunk of an infinite map."""
    areas = [_area_of(chunk) for layer in layers for chunk in layer.children("chunks")]
    check_extent(0, 0, 0, sum(area.width * area.height for area in areas))
    if not areas:
        return Area(0, 0, 0, 0)
    left, top = min(area.left for area in areas), min(area.top for area in areas)
    if grid.orientation != "orthogonal":  # From an even cell, the same rows or columns are shifted.
        left, top = left & ~1, top & ~1
    right = max(area.left + area.width for area in areas)
    bottom = max(area.top + area.height for area in areas)
    return Area(left, top, right - left, bottom - top)


def _join_chunks(layer: Node, whole: Area) -> NDArray[np.uint32]:
    if "chunks" not in layer and str(layer.get("data", "") or "").strip():
        raise ValueError("has no chunks, though the map is infinite")
    gids = np.zeros((whole.height, whole.width), np.uint32)
    for chunk in layer.children("chunks"):
        area = _area_of(chunk)
        x, y = area.left - whole.left, area.top - whole.top
        part = read_gids(layer, chunk.get("data"), area.width, area.height)
        gids[y : y + area.height, x : x + area.width] = part
    return gids


def _whole_layer(layer: Node, area: Area) -> NDArray[np.uint32]:
    width, height = layer.whole("width", area.width), layer.whole("height", area.height)
    if width > area.width or height > area.height:
        raise ValueError(
            f"is {width:,} by {height:,} cells, but the map is {area.width:,} by {area.height:,}"
        )
    return read_gids(layer, layer.get("data"), width, height)


def _check_tiles(cells: NDArray[np.int32], tiles: Tiles, area: Area) -> None:
    if found := tiles.first_unusable(cells):
        place, index, cause = found
        y, x = divmod(place, cells.shape[1])
        raise ValueError(
            f"the cell at ({x + area.left}, {y + area.top}) holds tile {index + 1}, which "
            + ("no tileset has" if cause in ("", IN_NO_TILESET) else f"cannot be drawn: {cause}")
        )
