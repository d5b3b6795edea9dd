"""Tile maps: paint every tile on one large picture, and then look at that through the camera."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pyref.raster import (
    CENTRE,
    Camera,
    Fragment,
    Picture,
    Pixel,
    Point,
    Source,
    blend,
    divide,
    overlaps,
    premultiply,
    snap,
    tinted,
    turn,
    weighted,
)

FLIP_DIAGONAL, FLIP_Y, FLIP_X = 1 << 28, 1 << 29, 1 << 30
CLEAR = (0, 0, 0, 0)
WIDEST_BOX = 32  # Texels of the smallest mipmap, which has one for each cell.

Size = tuple[int, int]
Texels = dict[tuple[int, int], Pixel]  # By (x, y). What is not there is clear.


@dataclass(frozen=True)
class Layer:
    """It has `cells`, or else a straight picture as its `sprite`."""

    cells: Sequence[Sequence[int]] = ()
    sprite: Picture | None = None
    repeat: tuple[bool, bool] = (False, False)
    offset: Point = (0, 0)
    parallax: Point = (1, 1)
    tint: Sequence[float] = (255, 255, 255)
    alpha: float = 255


@dataclass(frozen=True)
class TileMap:
    tiles: Sequence[Picture]
    layers: Sequence[Layer]
    tile_size: Size
    animations: Mapping[int, Sequence[tuple[int, float]]] = field(default_factory=dict)
    tile_offsets: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    parallax_origin: Point = (0, 0)
    order: str = "right-down"


@dataclass(frozen=True)
class DrawMap(Source):
    """The arguments of `Canvas.draw_map`, and the camera. All the map's layers are drawn."""

    tilemap: TileMap
    x: float = 0
    y: float = 0
    time: float = 0
    tint: Sequence[float] = (255, 255, 255)
    alpha: float = 255
    filter: str = "nearest"
    clip: Sequence[int] | None = None
    camera: Camera | None = None

    def fragments(self, width: int, height: int) -> Iterator[Fragment]:
        left, top, clip_width, clip_height = self.clip or (0, 0, width, height)
        columns = range(max(left, 0), min(left + clip_width, width))
        rows = range(max(top, 0), min(top + clip_height, height))
        for _, run in itertools.groupby(self.tilemap.layers, motion):
            merged = MergedLayers(self, list(run), (width, height))
            for y, x in itertools.product(rows, columns):
                yield x, y, tinted(merged.sample(x, y), premultiply((*self.tint, self.alpha))), 255


def motion(layer: Layer) -> object:
    """Neighbouring tile layers that move alike, whole pixels apart, are one picture."""
    if layer.sprite is not None:
        return object()
    return layer.parallax, layer.offset[0] % 1, layer.offset[1] % 1


def shown_tile(tilemap: TileMap, index: int, time: float) -> int:
    steps = tilemap.animations.get(index, [(index, 0)])
    if all(duration for _, duration in steps):
        time %= sum(duration for _, duration in steps)
    for tile, duration in steps:
        if time < duration or not duration:
            return tile
        time -= duration
    return steps[-1][0]


def flipped(tile: Picture, cell: int) -> Picture:
    if cell & FLIP_DIAGONAL:
        tile = [list(column) for column in zip(*tile, strict=True)]
    if cell & FLIP_X:
        tile = [row[::-1] for row in tile]
    return tile[::-1] if cell & FLIP_Y else tile


def placed(tilemap: TileMap, layer: Layer, time: float) -> Iterator[tuple[int, int, Picture]]:
    """A layer's pictures in order, with their top left corners."""
    if layer.sprite is not None:
        yield 0, 0, layer.sprite
    width, height = tilemap.tile_size
    across = -1 if tilemap.order.startswith("left") else 1
    for y, row in list(enumerate(layer.cells))[:: -1 if tilemap.order.endswith("up") else 1]:
        for x, cell in list(enumerate(row))[::across]:
            if cell >= 0:
                index = shown_tile(tilemap, cell % FLIP_DIAGONAL, time)
                tile = flipped(tilemap.tiles[index], cell)
                dx, dy = tilemap.tile_offsets.get(index, (0, 0))
                yield x * width + dx, (y + 1) * height - len(tile) + dy, tile


def flatten(tilemap: TileMap, layers: list[Layer], time: float) -> Texels:
    """Its origin is that of the first layer."""
    texels: Texels = {}
    for layer in layers:
        dx, dy = (round(layer.offset[axis] - layers[0].offset[axis]) for axis in (0, 1))
        for left, top, picture in placed(tilemap, layer, time):
            for y, row in enumerate(picture, top + dy):
                for x, pixel in enumerate(row, left + dx):
                    source = tinted(premultiply(pixel), premultiply((*layer.tint, layer.alpha)))
                    texels[x, y] = blend("over", source, texels.get((x, y), CLEAR))
    return texels


def shrink(texels: Texels, cell: Size, small: Size) -> Texels:
    """Split each texel into `small` equal parts, and average those in blocks of `cell`."""
    sums: dict[tuple[int, int], list[int]] = {}
    for (x, y), pixel in texels.items():
        for i, j in itertools.product(range(small[0]), range(small[1])):
            place = (x * small[0] + i) // cell[0], (y * small[1] + j) // cell[1]
            sums[place] = [a + b for a, b in zip(sums.get(place, CLEAR), pixel, strict=True)]
    return {at: tuple(divide(s, cell[0] * cell[1]) for s in four) for at, four in sums.items()}


def halved(side: int, zoom: float) -> int:
    """A cell's side in the first mipmap in which a pixel covers fewer than three texels."""
    small = side
    while small > 1 and 1 / zoom * small >= 3 * side:
        small = math.ceil(small / 2)
    return small


def origin(place: float, offset: float) -> float:
    """As in Tiled, a half rounds up for a layer whose offset is not whole: it starts just past."""
    on_half = offset % 1 and place % 1 >= 0.5 and snap(place) % 1 == 0.5
    return snap(place) + (1 / 256 if on_half else 0)


class MergedLayers:
    """Some layers as one picture, and where a frame sees it."""

    def __init__(self, draw: DrawMap, layers: list[Layer], size: Size) -> None:
        first, tilemap, camera = layers[0], draw.tilemap, draw.camera
        x, y = draw.x + first.offset[0], draw.y + first.offset[1]
        if camera:
            x += (camera.x - (draw.x + tilemap.parallax_origin[0])) * (1 - first.parallax[0])
            y += (camera.y - (draw.y + tilemap.parallax_origin[1])) * (1 - first.parallax[1])
            x, y = camera.point(x, y, size)
        zoom, angle = (camera.zoom, camera.angle) if camera else (1, 0)
        self.x, self.y, self.turn = snap(x), snap(y), turn(angle)
        if draw.filter == "nearest" and self.turn[1] == 1:
            self.x, self.y = origin(x, first.offset[0]), origin(y, first.offset[1])
        self.filter, self.repeat = draw.filter, first.repeat
        self.texels = flatten(tilemap, layers, draw.time)
        cell = (len(first.sprite[0]), len(first.sprite)) if first.sprite else tilemap.tile_size
        self.cell = cell
        if self.filter != "nearest":
            self.cell = halved(cell[0], zoom), halved(cell[1], zoom)
        if self.cell != cell:
            self.texels = shrink(self.texels, cell, self.cell)
        self.rates = [self.cell[axis] / cell[axis] / zoom for axis in (0, 1)]  # Texels a pixel.

    def texel(self, x: int, y: int) -> Pixel:
        place = x % self.cell[0] if self.repeat[0] else x, y % self.cell[1] if self.repeat[1] else y
        return self.texels.get(place, CLEAR)

    def sample(self, x: int, y: int) -> Pixel:
        (u_rate, v_rate), (sine, cosine) = self.rates, self.turn
        dx, dy = x + CENTRE - self.x, y + CENTRE - self.y
        u, v = (dx * cosine + dy * sine) * u_rate, (dy * cosine - dx * sine) * v_rate
        if self.filter == "nearest":
            return self.texel(math.floor(u), math.floor(v))
        # A smooth pixel is the mean of a box of its own size, and a bilinear one of a texel's.
        width, height = self.rates if self.filter == "smooth" else (1, 1)
        return weighted(
            (self.texel(i, j), across * down)
            for i, across in overlaps(u, min(width, WIDEST_BOX))
            for j, down in overlaps(v, min(height, WIDEST_BOX))
        )
