"""Checks the tiles of a `TileMap`, and the options that describe them."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from fastcore.raster._maps.cells import MAX_OFFSET, MAX_TILE_SIDE, MAX_TILES, number, pair
from fastcore.raster.sprite import Sprite
from fastcore.runtime.checks import brief, integer


def read_tiles(tiles: Any) -> tuple[Sprite, ...]:
    if not isinstance(tiles, Iterable):
        raise TypeError(f"tiles must be a list of Sprites, not {brief(tiles)}; see Sprite.split")
    sprites = tuple(itertools.islice(tiles, MAX_TILES + 1))
    if len(sprites) > MAX_TILES:
        raise ValueError(f"a map may have at most {MAX_TILES:,} tiles")
    for i, sprite in enumerate(sprites):
        if not isinstance(sprite, Sprite):
            raise TypeError(
                f"tile {i} must be a Sprite, not {type(sprite).__name__}; use Sprite(...)"
            )
    return sprites


def read_tile_size(size: Any, tiles: tuple[Sprite, ...]) -> tuple[int, int]:
    if size is None:
        sizes = {tile.size for tile in tiles if 0 not in tile.size}
        if len(sizes) != 1:
            cause = "the tiles differ in size" if sizes else "no tile has any pixels"
            raise ValueError(f"{cause}; give a cell's (width, height) as tile_size")
        (size,) = sizes
    width, height = pair("tile_size", size)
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
                number("an animation's milliseconds", duration, 0, 2**31),
            )
            for shown, duration in pairs
        )
    return read


def read_offsets(offsets: Any, count: int) -> dict[int, tuple[int, ...]]:
    return {
        tile: tuple(
            integer("a tile's offset", value, low=-MAX_OFFSET, high=MAX_OFFSET)
            for value in pair("a tile's offset", offset)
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
