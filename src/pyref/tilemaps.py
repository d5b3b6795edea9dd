"""Tile maps: paint every tile on one large picture, and then look at that through the camera.

Tile objects, and the tiles of a map that is not orthogonal, are each drawn as a sprite instead.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pyref.raster import (
    CENTRE,
    Camera,
    Draw,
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
    sprite_fragments,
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
class TileObject:
    """As a Tiled file has it, but that `tile` is a cell."""

    tile: int
    x: float
    y: float
    width: float
    height: float
    rotation: float = 0


@dataclass(frozen=True)
class Layer:
    """It has `cells`, or `objects`, or else a straight picture as its `sprite`."""

    cells: Sequence[Sequence[int]] = ()
    sprite: Picture | None = None
    repeat: tuple[bool, bool] = (False, False)
    offset: Point = (0, 0)
    parallax: Point = (1, 1)
    tint: Sequence[float] = (255, 255, 255)
    alpha: float = 255
    objects: Sequence[TileObject] = ()


@dataclass(frozen=True)
class Grid:
    """The attributes of a Tiled map, by their names there. A cell's sides are even."""

    orientation: str = "orthogonal"
    height: int = 0  # In cells.
    staggeraxis: str = "y"
    staggerindex: str = "odd"
    hexsidelength: int = 0


@dataclass(frozen=True)
class TileMap:
    tiles: Sequence[Picture]
    layers: Sequence[Layer]
    tile_size: Size
    animations: Mapping[int, Sequence[tuple[int, float]]] = field(default_factory=dict)
    tile_offsets: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    parallax_origin: Point = (0, 0)
    order: str = "right-down"
    grid: Grid = field(default_factory=Grid)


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
        if self.camera and self.camera.y_up:  # Within the map, y still points down.
            camera = replace(self.camera, y=-self.camera.y, y_up=False)
            yield from replace(self, y=-self.y, camera=camera).fragments(width, height)
            return
        left, top, clip_width, clip_height = self.clip or (0, 0, width, height)
        columns = range(max(left, 0), min(left + clip_width, width))
        rows = range(max(top, 0), min(top + clip_height, height))
        for _, run in itertools.groupby(self.tilemap.layers, motion):
            layers = list(run)
            if layers[0].objects or (
                layers[0].cells and self.tilemap.grid.orientation != "orthogonal"
            ):
                for layer in layers:
                    for draw in self.sprites(layer, (width, height)):
                        yield from sprite_fragments(draw, width, height)
                continue
            merged = MergedLayers(self, layers, (width, height))
            for y, x in itertools.product(rows, columns):
                yield x, y, tinted(merged.sample(x, y), premultiply((*self.tint, self.alpha))), 255

    def origin(self, layer: Layer) -> Point:
        """Where a layer's top left corner is in the world."""
        x, y = self.x + layer.offset[0], self.y + layer.offset[1]
        if camera := self.camera:
            across, down = self.tilemap.parallax_origin
            x += (camera.x - (self.x + across)) * (1 - layer.parallax[0])
            y += (camera.y - (self.y + down)) * (1 - layer.parallax[1])
        return x, y

    def sprites(self, layer: Layer, size: Size) -> Iterator[Draw]:
        """The commands that draw a layer of sprites, in a frame with no camera."""
        left, top = self.origin(layer)
        tint = [ours * (its / 255) for ours, its in zip(self.tint, layer.tint, strict=True)]
        alpha = self.alpha * (layer.alpha / 255)
        found = object_sprites if layer.objects else cell_sprites
        for own in found(self.tilemap, layer, self.time):
            draw = replace(own, x=left + own.x, y=top + own.y, filter=self.filter, clip=self.clip)
            draw = replace(draw, tint=tint, alpha=alpha)
            draw = self.camera.sprite(draw, size) if self.camera else draw
            if draw.filter == "nearest" and draw.angle == 0:
                # As in Tiled, a half rounds up, along an axis that is not flipped.
                x, y = (
                    (shift + edge) % 1 == 0.5 and scale > 0
                    for shift, edge, scale in zip(
                        layer.offset, replace(own, angle=0).outline[0], own.scales, strict=True
                    )
                )
                draw = replace(draw, x=draw.x + x / 256, y=draw.y + y / 256)
            yield draw


def y_sorted(draws: Iterable[Draw]) -> list[Draw]:
    """Commands with no camera, in the order that `Canvas.y_sorted` gives them."""
    return sorted(draws, key=lambda draw: snap(max(y for _, y in draw.outline)))


def cell_corner(tilemap: TileMap, x: int, y: int) -> Point:
    """The top left corner of the box around a cell, if the map is not orthogonal."""
    grid, (width, height) = tilemap.grid, tilemap.tile_size
    if grid.orientation == "isometric":
        return (x - y + grid.height - 1) * width / 2, (x + y) * height / 2
    shifted = (x if grid.staggeraxis == "x" else y) % 2 == (grid.staggerindex == "odd")
    if grid.staggeraxis == "x":
        return x * ((width + grid.hexsidelength) // 2), (y + shifted / 2) * height
    return (x + shifted / 2) * width, y * ((height + grid.hexsidelength) // 2)


def cell_sprites(tilemap: TileMap, layer: Layer, time: float) -> Iterator[Draw]:
    """They overlap by rows of the screen, from left to right."""
    cells = [
        (*cell_corner(tilemap, x, y)[::-1], cell)
        for y, row in enumerate(layer.cells)
        for x, cell in enumerate(row)
        if cell >= 0
    ]
    for top, left, cell in sorted(cells):
        index = shown_tile(tilemap, cell % FLIP_DIAGONAL, time)
        tile = flipped(tilemap.tiles[index], cell & FLIP_DIAGONAL)
        dx, dy = tilemap.tile_offsets.get(index, (0, 0))
        yield mirrored(Draw(tile, left + dx, top + tilemap.tile_size[1] + dy, anchor=(0, 1)), cell)


def object_sprites(tilemap: TileMap, layer: Layer, time: float) -> Iterator[Draw]:
    """They overlap by their stored y, and stand on their bottom left corners or bottom centres."""
    grid, (cell_width, cell_height) = tilemap.grid, tilemap.tile_size
    for each in sorted(layer.objects, key=lambda each: each.y):
        x, y, foot = each.x, each.y, 0.0
        if grid.orientation == "isometric":
            x, y, foot = ((x - y) / cell_height + grid.height) * cell_width / 2, (x + y) / 2, 0.5
        index = each.tile % FLIP_DIAGONAL
        tile = tilemap.tiles[shown_tile(tilemap, index, time)]
        width, height = len(tile[0]), len(tile)
        dx, dy = tilemap.tile_offsets.get(index, (0, 0))
        scale = each.width / width, each.height / height
        draw = Draw(tile, x, y, -each.rotation, scale, (foot - dx / width, 1 - dy / height))
        yield mirrored(draw, each.tile)


def mirrored(draw: Draw, cell: int) -> Draw:
    """Flip a sprite in its place."""
    (across, down), (x, y) = draw.scales, draw.anchor
    if cell & FLIP_X:
        across, x = -across, 1 - x
    if cell & FLIP_Y:
        down, y = -down, 1 - y
    return replace(draw, scale=(across, down), anchor=(x, y))


def motion(layer: Layer) -> object:
    """Neighbouring tile layers that move alike, whole pixels apart, are one picture."""
    if layer.sprite is not None or layer.objects:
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
        x, y = draw.origin(first)
        if camera:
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
