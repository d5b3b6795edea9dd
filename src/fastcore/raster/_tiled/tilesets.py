"""Reads the tilesets of a Tiled map. What is wrong with a tile matters only if a cell holds it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastcore.raster._map_input.cells import MAX_OFFSET, MAX_TILES
from fastcore.raster._map_input.tiles import Fault, Tiles
from fastcore.raster._tiled.documents import Documents, Node, within
from fastcore.raster._tiled.pictures import NO_PICTURE, Pictures, find_file, has_picture
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief

MAX_TILESETS = 65_536
IN_NO_TILESET = "no tileset has it"


class Tilesets:
    """A map's tiles, each at its gid less one. `NO_PICTURE` fills the gaps."""

    def __init__(
        self, document: Node, folder: Path, documents: Documents, pictures: Pictures
    ) -> None:
        self.offsets: dict[int, tuple[int, int]] = {}
        self.animations: dict[int, list[tuple[int, int]]] = {}
        self._sprites: dict[int, Sprite] = {}
        self._faults: list[Fault] = []
        self._pictures = pictures
        self._cell = document.whole("tilewidth"), document.whole("tileheight")
        listed = document.children("tilesets")
        if len(listed) > MAX_TILESETS:
            raise ValueError(f"a map may have at most {MAX_TILESETS:,} tilesets")
        entries = {entry.whole("firstgid", low=1) - 1: entry for entry in listed}
        firsts = sorted(entries)
        for first, end in zip(firsts, [*firsts[1:], 2**32], strict=False):
            entry, room = entries[first], range(first, end)
            with self._noting_fault(room, ""):
                if "source" in entry:
                    path = find_file(folder, entry.text("source"), "tileset")
                    with within(str(path)):
                        self._add(documents.read(path, "tileset"), path.parent, room, str(path))
                else:
                    place = f"tileset {brief(entry.text('name', ''))}"
                    with within(place):
                        self._add(entry, folder, room, place)

    def tiles(self) -> Tiles:
        indexes = sorted(self._sprites)
        gaps = [
            (before + 1, after, IN_NO_TILESET)
            for before, after in zip([-1, *indexes], indexes, strict=False)
            if before + 1 < after
        ]
        count = max(indexes, default=-1) + 1
        return Tiles((self._sprites.get(i, NO_PICTURE) for i in range(count)), self._faults + gaps)

    @contextmanager
    def _noting_fault(self, tiles: range, place: str) -> Iterator[None]:
        try:
            with within(place):
                yield
        except (ValueError, OSError) as error:
            self._faults.append((tiles.start, tiles.stop, str(error)))

    def _add(self, tileset: Node, folder: Path, room: range, place: str) -> None:
        """A tileset that has grown since the map was saved yields to the next, as in Tiled."""
        described = {n: tile for n, tile in _described_tiles(tileset).items() if n < len(room)}
        shift = Node(tileset.get("tileoffset", {}))
        x, y = (shift.whole(axis, 0, low=-MAX_OFFSET, high=MAX_OFFSET) for axis in "xy")
        to_grid = tileset.text("tilerendersize", "tile") == "grid"
        sprites = {}
        if has_picture(tileset):
            sprites = self._cut_sheet(tileset, self._pictures.of(tileset, folder), room)
        else:
            for number, tile in described.items():
                with self._noting_fault(room[number : number + 1], place):
                    if has_picture(tile):
                        _check_count(room[number] + 1)
                        sprites[number] = self._cut_picture(tile, self._pictures.of(tile, folder))
        for number, sprite in sprites.items():
            self._sprites[room[number]] = sprite
            if x or y:
                self.offsets[room[number]] = x, y
            if to_grid and sprite.size != self._cell:
                cause = 'scaling tiles to the grid (tilerendersize="grid") is not supported'
                self._faults.append((room[number], room[number] + 1, f"{place}: {cause}"))
            if number in described:
                with self._noting_fault(room[number : number + 1], place):
                    self._animate(number, described[number].children("animation"), sprites, room)

    def _animate(
        self, number: int, frames: list[Node], sprites: dict[int, Sprite], room: range
    ) -> None:
        steps = [(frame.whole("tileid"), frame.whole("duration")) for frame in frames]
        for shown, _ in steps:
            if shown not in sprites:
                raise ValueError(
                    f"the animation of tile {number} shows a tile that is missing or has no "
                    f"picture that can be read, {shown}"
                )
            if sprites[shown].size != sprites[number].size:
                raise ValueError("an animation whose frames differ in size is not supported")
        if steps:
            self.animations[room[number]] = [(room[shown], duration) for shown, duration in steps]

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
        tileset = Node({"tiles": [Node(tile).fields | {"id": key} for key, tile in tiles.items()]})
    return {tile.whole("id"): tile for tile in tileset.children("tiles")}


def _check_count(count: int) -> None:
    if count > MAX_TILES:
        raise ValueError(f"a map's tile numbers may reach {MAX_TILES:,}, not {count:,}")
