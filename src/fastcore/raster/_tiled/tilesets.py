"""Reads the tilesets of a Tiled map. What is wrong with a tile matters only if a cell holds it."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastcore.raster._map_input.cells import MAX_OFFSET, MAX_TILES
from fastcore.raster._map_input.tiles import Tiles
from fastcore.raster._tiled.documents import Documents, Node, within
from fastcore.raster._tiled.pictures import NO_PICTURE, Pictures, find_file, has_picture
from fastcore.raster._tiled.properties import read_properties
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief

MAX_TILESETS = 65_536
IN_NO_TILESET = "no tileset has it"

# The point of a tile object that is its origin, in fractions of its size.
_ALIGNMENTS = {
    row + column or "center": (x, y)
    for row, y in (("top", 0), ("", 0.5), ("bottom", 1))
    for column, x in (("left", 0), ("", 0.5), ("right", 1))
}


@dataclass
class Tileset:
    room: range  # The indexes that its tiles may have.
    alignment: tuple[float, float] | None = None
    keeps_aspect: bool = False


class Tilesets:
    """A map's tiles, each at its gid less one. `NO_PICTURE` fills the gaps."""

    def __init__(
        self,
        document: Node,
        folder: Path,
        documents: Documents,
        pictures: Pictures,
        problems: list[str],
    ) -> None:
        self.offsets: dict[int, tuple[int, int]] = {}
        self.animations: dict[int, list[tuple[int, int]]] = {}
        self._sprites: dict[int, Sprite] = {}
        self.properties: dict[int, dict[str, Any]] = {}
        self.types: dict[int, str] = {}
        self.collisions: list[tuple[int, Node, Path]] = []  # A tile, its shapes and their folder.
        self._free = 0  # The first index past all that the tilesets have named.
        self._faults: dict[range, str] = {}  # Of one tile, or of a tileset's whole room.
        self._only_objects: set[int] = set()  # Tiles whose faults do not matter to an object.
        self._tilesets: list[Tileset] = []
        self._by_file: dict[str, Tileset] = {}
        self._documents, self._pictures, self._problems = documents, pictures, problems
        self._cell = document.whole("tilewidth"), document.whole("tileheight")
        listed = document.children("tilesets")
        if len(listed) > MAX_TILESETS:
            raise ValueError(f"a map may have at most {MAX_TILESETS:,} tilesets")
        entries = {entry.whole("firstgid", low=1) - 1: entry for entry in listed}
        firsts = sorted(entries)
        for first, end in zip(firsts, [*firsts[1:], 2**31], strict=False):
            entry, room = entries[first], range(first, end)
            self._open(room)
            with self._noting_fault(room, ""):
                if "source" in entry:
                    self._add_file(find_file(folder, entry.text("source"), "tileset"), room)
                else:
                    place = f"tileset {brief(entry.text('name', ''))}"
                    with within(place):
                        self._add(entry, folder, room, place)
        self.has_grown = False  # Whether a template has added a tileset.
        self._listed, self._last = self._free, self._tilesets[-1:]  # Before templates add any.

    def sprite(self, index: int) -> Sprite:
        return self._sprites.get(index, NO_PICTURE)

    def of(self, index: int) -> Tileset:
        place = bisect_right(self._tilesets, index, key=lambda tileset: tileset.room.start)
        return self._tilesets[place - 1] if place else Tileset(range(0))

    def fault(self, index: int) -> str:
        """Why an object cannot show a tile of the map's own tilesets. It is usually empty."""
        if not self.is_added(index):
            return self._cause(index, self.of(index))
        cause = self._last and self._faults.get(self._last[0].room)
        return cause or f"no tileset has tile {index + 1}"

    def is_added(self, index: int) -> bool:
        """Whether only a template's tileset can have it, so that no gid of the map means it."""
        return index >= self._listed

    def find(self, path: Path, number: int) -> tuple[int, str]:
        """A template's tile, as an index or -1, and its fault. The map may lack its tileset."""
        if (file := os.path.realpath(path)) not in self._by_file:
            self._append(path)
        tileset = self._by_file[file]
        if not 0 <= number < len(tileset.room) or tileset.room[number] not in self._sprites:
            return -1, self._faults.get(tileset.room, f"{path} has no tile {number} to draw")
        return tileset.room[number], self._cause(tileset.room[number], tileset)

    def _cause(self, index: int, tileset: Tileset) -> str:
        cause = self._faults.get(range(index, index + 1)) or self._faults.get(tileset.room, "")
        if 0 in self.sprite(index).size:
            return cause or f"no tileset has tile {index + 1}"
        return "" if index in self._only_objects else cause

    def _append(self, path: Path) -> None:
        """The last tileset gives up the room that it does not use."""
        room = range(self._free, 2**31)
        for last in self._tilesets[-1:]:
            whole, last.room = last.room, range(last.room.start, room.start)
            if whole in self._faults:
                self._faults[last.room] = self._faults.pop(whole)
        self._open(room)
        self.has_grown = True
        with self._noting_fault(room, ""):
            self._add_file(path, room)

    def _open(self, room: range) -> None:
        self._tilesets.append(Tileset(room))
        self._free = room.start + 1

    def _add_file(self, path: Path, room: range) -> None:
        self._by_file.setdefault(os.path.realpath(path), self._tilesets[-1])
        with within(str(path)):
            self._add(self._documents.read(path, "tileset"), path.parent, room, str(path))

    def tiles(self) -> Tiles:
        indexes = sorted(self._sprites)
        gaps = [
            (before + 1, after, IN_NO_TILESET)
            for before, after in zip([-1, *indexes], indexes, strict=False)
            if before + 1 < after
        ]
        count = max(indexes, default=-1) + 1
        faults = [(tiles.start, tiles.stop, cause) for tiles, cause in self._faults.items()]
        return Tiles(map(self.sprite, range(count)), faults + gaps)

    @contextmanager
    def _noting_fault(self, tiles: range, place: str) -> Iterator[None]:
        try:
            with within(place):
                yield
        except (ValueError, OSError) as error:
            self._faults.setdefault(tiles, str(error))

    def _add(self, tileset: Node, folder: Path, room: range, place: str) -> None:
        """A tileset that has grown since the map was saved yields to the next, as in Tiled."""
        described = {n: tile for n, tile in _described_tiles(tileset).items() if n < len(room)}
        shift = Node(tileset.get("tileoffset", {}))
        x, y = (shift.whole(axis, 0, low=-MAX_OFFSET, high=MAX_OFFSET) for axis in "xy")
        to_grid = tileset.text("tilerendersize", "tile") == "grid"
        self._describe(tileset, described, folder, room)
        sprites = {}
        if has_picture(tileset):
            sprites = self._cut_sheet(tileset, self._pictures.of(tileset, folder), room)
        else:
            for number, tile in described.items():
                with self._noting_fault(room[number : number + 1], place):
                    if has_picture(tile):
                        _check_count(room[number] + 1)
                        sprites[number] = self._cut_picture(tile, self._pictures.of(tile, folder))
        self._free = max(self._free, room.start + max(sprites, default=0) + 1)
        for number, sprite in sprites.items():
            self._sprites[room[number]] = sprite
            if x or y:
                self.offsets[room[number]] = x, y
            if to_grid and sprite.size != self._cell:
                cause = 'scaling tiles to the grid (tilerendersize="grid") is not supported'
                self._refuse_in_cells(room[number], f"{place}: {cause}")
            if number in described:
                with self._noting_fault(room[number : number + 1], place):
                    frames = described[number].children("animation")
                    if self._animate(number, frames, sprites, room) != {sprite.size}:
                        cause = "an animation whose frames differ in size is not supported"
                        self._refuse_in_cells(room[number], f"{place}: {cause}")

    def _describe(
        self, tileset: Node, described: dict[int, Node], folder: Path, room: range
    ) -> None:
        """Note what objects and games need to know. None of it can stop a tile being drawn."""
        self._tilesets[-1].alignment = _ALIGNMENTS.get(str(tileset.get("objectalignment", "")))
        self._tilesets[-1].keeps_aspect = tileset.get("fillmode", "") == "preserve-aspect-fit"
        for number, tile in described.items():
            self._free = max(self._free, room[number] + 1)
            if isinstance(group := tile.get("objectgroup", ""), dict):
                self.collisions.append((room[number], Node(group), folder))
            if properties := read_properties(tile, self._problems):
                self.properties[room[number]] = properties
            if kind := tile.get("type", "") or tile.get("class", ""):
                self.types[room[number]] = str(kind)

    def _refuse_in_cells(self, index: int, cause: str) -> None:
        """An object has a size of its own, so it can show such a tile."""
        self._faults.setdefault(range(index, index + 1), cause)
        self._only_objects.add(index)

    def _animate(
        self, number: int, frames: list[Node], sprites: dict[int, Sprite], room: range
    ) -> set[tuple[int, int]]:
        """Returns the sizes of the tile and its frames."""
        steps = [(frame.whole("tileid"), frame.whole("duration")) for frame in frames]
        for shown, _ in steps:
            if 0 in sprites.get(shown, NO_PICTURE).size:
                raise ValueError(
                    f"the animation of tile {number} shows a tile that is missing or has no "
                    f"picture that can be read, {shown}"
                )
        if steps:
            self.animations[room[number]] = [(room[shown], duration) for shown, duration in steps]
        return {sprites[number].size, *(sprites[shown].size for shown, _ in steps)}

    def _cut_sheet(self, tileset: Node, sheet: Sprite, room: range) -> dict[int, Sprite]:
        """As in Tiled, the picture's own size decides how many columns there are."""
        width, height = tileset.whole("tilewidth", low=1), tileset.whole("tileheight", low=1)
        margin, spacing = tileset.whole("margin", 0), tileset.whole("spacing", 0)
        lefts = range(margin, sheet.width - width + 1, width + spacing)
        tops = range(margin, sheet.height - height + 1, height + spacing)
        count = min(len(lefts) * len(tops), len(room))
        _check_count(room.start + count)
        cut = self._pictures.cut
        return {
            i: cut(sheet, lefts[i % len(lefts)], tops[i // len(lefts)], width, height)
            for i in range(count)
        }

    def _cut_picture(self, tile: Node, picture: Sprite) -> Sprite:
        width, height = tile.whole("width", picture.width), tile.whole("height", picture.height)
        return self._pictures.cut(picture, tile.whole("x", 0), tile.whole("y", 0), width, height)


def _described_tiles(tileset: Node) -> dict[int, Node]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict):  # JSON from before Tiled 1.2.
        tiles = [Node(tile).fields | {"id": key} for key, tile in tiles.items()]
    described = {tile.whole("id"): tile for tile in Node({"tiles": tiles}).children("tiles")}
    by_tile = Node(tileset.get("tileproperties", {}) or {})  # Likewise.
    for key, properties in by_tile.fields.items():
        tile = Node({"id": key})
        described.setdefault(tile.whole("id"), tile).fields["properties"] = properties
    return described


def _check_count(count: int) -> None:
    if count > MAX_TILES:
        raise ValueError(f"a map's tile numbers may reach {MAX_TILES:,}, not {count:,}")
