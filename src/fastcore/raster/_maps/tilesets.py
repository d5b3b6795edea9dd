"""Reads the tilesets and pictures that a Tiled map refers to."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fastcore.raster._maps.cells import MAX_TILES
from fastcore.raster._maps.documents import Node, read_document
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief

NO_TILE = Sprite(np.zeros((0, 0, 4), np.uint8))


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {str(error).removeprefix(place + ': ')}") from None
    except RecursionError:
        raise ValueError(f"{place}: is nested too deeply") from None


def read_color(node: Node, key: str) -> tuple[int, int, int, int] | None:
    """Tiled's #RRGGBB or #AARRGGBB, as RGBA."""
    if not (text := node.text(key, "")):
        return None
    if not (found := re.fullmatch(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})", text)):
        raise ValueError(f"{key} must be a colour such as #ff00ff, not {brief(text)}")
    red, green, blue, alpha = bytes.fromhex(found[2] + (found[1] or "ff"))
    return red, green, blue, alpha


class Pictures:
    """Loads each picture once, however often a map names it."""

    def __init__(self) -> None:
        self.loaded: dict[object, Sprite] = {}

    def of(self, node: Node, folder: Path) -> Sprite:
        path, key = (
            _find(folder, node.text("image"), "picture"),
            read_color(node, "transparentcolor"),
        )
        identity = path.resolve(), key
        if identity not in self.loaded:
            sprite = Sprite.load(path)
            if key:
                pixels = sprite.to_array()
                pixels[(pixels == key).all(axis=2)] = 0
                sprite = Sprite(pixels)
            self.loaded[identity] = sprite
        return self.loaded[identity]


class Tilesets:
    """A map's tiles, each at its gid less one. `NO_TILE` fills the gaps."""

    def __init__(self, document: Node, folder: Path, pictures: Pictures) -> None:
        self.tiles: list[Sprite] = []
        self.offsets: dict[int, tuple[int, int]] = {}
        self.animations: dict[int, list[tuple[int, int]]] = {}
        self.unsupported: dict[int, str] = {}  # Refused only if a layer uses the tile.
        self._pictures = pictures
        self._cell = document.whole("tilewidth"), document.whole("tileheight")
        entries = {
            entry.whole("firstgid", low=1) - 1: entry for entry in document.children("tilesets")
        }
        firsts = sorted(entries)
        for first, end in zip(firsts, [*firsts[1:], 2**32], strict=False):
            entry = entries[first]
            if "source" in entry:
                path = _find(folder, entry.text("source"), "tileset")
                with within(str(path)):
                    self._add(read_document(path, "tileset"), path.parent, range(first, end))
            else:
                with within(f"tileset {brief(entry.text('name', ''))}"):
                    self._add(entry, folder, range(first, end))

    def _add(self, tileset: Node, folder: Path, room: range) -> None:
        """A tileset that has grown since the map was saved yields to the next, as in Tiled."""
        described = _described_tiles(tileset)
        if tileset.text("image", ""):
            sprites = _cut_sheet(tileset, self._pictures.of(tileset, folder), room)
        else:
            sprites = {
                number: _cut_picture(tile, self._pictures.of(tile, folder))
                for number, tile in described.items()
                if tile.text("image", "") and number < len(room)
            }
        count = room.start + max(sprites, default=-1) + 1
        _check_count(count)
        self.tiles += [NO_TILE] * (count - len(self.tiles))
        shift = Node(tileset.get("tileoffset", {}))
        offset = shift.whole("x", 0, low=-(2**31)), shift.whole("y", 0, low=-(2**31))
        to_grid = tileset.text("tilerendersize", "tile") == "grid"
        for number, sprite in sprites.items():
            self.tiles[room[number]] = sprite
            if any(offset):
                self.offsets[room[number]] = offset
            if to_grid and sprite.size != self._cell:
                self.unsupported[room[number]] = 'scaling tiles to the grid (tilerendersize="grid")'
            if number in described and (frames := described[number].children("animation")):
                self._animate(number, frames, sprites, room)

    def _animate(
        self, number: int, frames: list[Node], sprites: dict[int, Sprite], room: range
    ) -> None:
        steps = [(frame.whole("tileid"), frame.whole("duration")) for frame in frames]
        for shown, _ in steps:
            if shown not in sprites:
                raise ValueError(f"the animation of tile {number} shows a missing tile, {shown}")
            if sprites[shown].size != sprites[number].size:
                self.unsupported[room[number]] = "an animation whose frames differ in size"
        self.animations[room[number]] = [(room[shown], duration) for shown, duration in steps]


def _described_tiles(tileset: Node) -> dict[int, Node]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict):  # JSON from before Tiled 1.2.
        tileset = Node({"tiles": [Node(tile).fields | {"id": key} for key, tile in tiles.items()]})
    return {tile.whole("id"): tile for tile in tileset.children("tiles")}


def _cut_sheet(tileset: Node, sheet: Sprite, room: range) -> dict[int, Sprite]:
    """As in Tiled, the picture's own size decides how many columns there are."""
    width, height = tileset.whole("tilewidth", low=1), tileset.whole("tileheight", low=1)
    margin, spacing = tileset.whole("margin", 0), tileset.whole("spacing", 0)
    lefts = range(margin, sheet.width - width + 1, width + spacing)
    tops = range(margin, sheet.height - height + 1, height + spacing)
    count = min(len(lefts) * len(tops), len(room))
    _check_count(room.start + count)
    return {
        i: sheet.region(lefts[i % len(lefts)], tops[i // len(lefts)], width, height)
        for i in range(count)
    }


def _cut_picture(tile: Node, picture: Sprite) -> Sprite:
    width, height = tile.whole("width", picture.width), tile.whole("height", picture.height)
    return picture.region(tile.whole("x", 0), tile.whole("y", 0), width, height)


def _check_count(count: int) -> None:
    if count > MAX_TILES:
        raise ValueError(f"a map's tile numbers may reach {MAX_TILES:,}, not {count:,}")


def _find(folder: Path, name: str, kind: str) -> Path:
    path = folder / name.replace("\\", "/")
    try:
        found = name.isprintable() and path.is_file()
    except OSError:  # Such as a name that is too long.
        found = False
    if not found:
        raise ValueError(f"the {kind} {str(path)[:1000]!r} is missing")
    return path
