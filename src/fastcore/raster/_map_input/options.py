"""Checks the tiles of a `TileMap`, and the options that describe them and its layers."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from fastcore.raster._map_input.cells import MAX_OFFSET, MAX_TILE_SIDE, MAX_TILES
from fastcore.raster._map_input.tiles import Tiles
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief, integer, number, pair
from fastcore.runtime.colors import named_color


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `TileMap`, once they are checked."""

    tile_size: tuple[int, int]
    animations: dict[int, tuple[tuple[int, float], ...]]
    tile_offsets: dict[int, tuple[int, ...]]
    parallax_origin: tuple[float, float]
    order: str
    background: Any


def one_or_two(name: str, value: Any) -> tuple[Any, Any]:
    """A value for each axis. A single one stands for both."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return value, value
    return pair(name, value, "one value or two")


def point(name: str, value: Any) -> tuple[float, float]:
    x, y = (
        number(name, each, low=-MAX_OFFSET, high=MAX_OFFSET) for each in one_or_two(name, value)
    )
    return x, y


def read_tiles(tiles: Any) -> Tiles:
    if isinstance(tiles, Tiles):
        return tiles
    if not isinstance(tiles, Iterable):
        raise TypeError(f"tiles must be a list of Sprites, not {brief(tiles)}; see Sprite.split")
    sprites = tuple(itertools.islice(tiles, MAX_TILES + 1))
    if len(sprites) > MAX_TILES:
        raise ValueError(f"a map may have at most {MAX_TILES:,} tiles")
    return Tiles(read_sprite(f"tile {i}", sprite) for i, sprite in enumerate(sprites))


def read_sprite(name: str, value: Any) -> Sprite:
    """A sprite itself, or a canvas as it is at this moment."""
    sprite = value.to_sprite() if hasattr(value, "to_sprite") else value
    if not isinstance(sprite, Sprite):
        raise TypeError(f"{name} must be a Sprite, not {type(value).__name__}; use Sprite(...)")
    return sprite


def read_tint(tint: Any) -> tuple[float, ...]:
    channels = named_color("tint", tint) if isinstance(tint, str) else tint
    if not hasattr(channels, "__len__") or len(channels) not in (3, 4):
        raise ValueError(f"tint must be a colour's name or (red, green, blue), not {brief(tint)}")
    values = tuple(number("tint", value, low=0, high=255) for value in channels)
    if values[3:] not in ((), (255,)):
        raise ValueError(f"tint must be opaque, not {brief(tint)}; fade a layer with alpha=")
    return values[:3]


def read_tile_size(size: Any, tiles: tuple[Sprite, ...]) -> tuple[int, int]:
    if size is None:
        sizes = {tile.size for tile in tiles if 0 not in tile.size}
        if len(sizes) != 1:
            cause = "the tiles differ in size" if sizes else "no tile has any pixels"
            raise ValueError(f"{cause}; give a cell's (width, height) as tile_size")
        (size,) = sizes
    width, height = one_or_two("tile_size", size)
    return (
        integer("a cell's width", width, low=1, high=MAX_TILE_SIDE),
        integer("a cell's height", height, low=1, high=MAX_TILE_SIDE),
    )


def read_animations(animations: Any, count: int) -> dict[int, tuple[tuple[int, float], ...]]:
    read = {}
    for tile, steps in _by_tile("animations", animations, count).items():
        try:
            pairs = [(shown, duration) for shown, duration in steps]
        except (TypeError, ValueError):
            pairs = []
        if not pairs:
            raise ValueError(
                f"the animation of tile {tile} must be a list of (index, milliseconds), "
                f"not {brief(steps)}"
            )
        read[tile] = tuple(
            (
                integer("an animation's index", shown, low=0, high=count - 1),
                number("an animation's milliseconds", duration, low=0, high=2**31),
            )
            for shown, duration in pairs
        )
    return read


def read_offsets(offsets: Any, count: int) -> dict[int, tuple[int, ...]]:
    return {
        tile: tuple(
            integer("a tile's offset", value, low=-MAX_OFFSET, high=MAX_OFFSET)
            for value in one_or_two("a tile's offset", offset)
        )
        for tile, offset in _by_tile("tile_offsets", offsets, count).items()
    }


def _by_tile(name: str, values: Any, count: int) -> dict[int, Any]:
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise TypeError(f"{name} must be a dict with tiles' indexes as keys, not {brief(values)}")
    return {
        integer(f"an index in {name}", tile, low=0, high=count - 1): value
        for tile, value in values.items()
    }
