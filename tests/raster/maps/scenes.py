"""Random maps in pyref's terms, and the same maps in ours."""

import numpy as np

from fastcore.raster import Camera, ImageLayer, Sprite, TileLayer, TileMap
from pyref import raster as pyref
from pyref import tilemaps
from tests.raster.helpers import noise, picture

ORDERS = ("right-down", "right-up", "left-down", "left-up")


def random_map(seed, *, plain=False):
    """A plain map is opaque and has only tiles of one cell, so that it takes the short cuts."""
    rng = np.random.default_rng(seed)
    width, height = [(8, 8), (3, 5), (16, 4), (9, 9), (32, 2), (1, 1), (4, 4)][seed % 7]
    shape = max(2, 24 // height), max(3, 48 // width)
    tiles = [noise(seed + i, width, height, (255,)) for i in range(3)] + [noise(9, width, height)]
    if not plain:
        tiles += [noise(seed, width + 3, 2 * height + 1), noise(seed, 2, 1)]

    def cells(low, high):
        indexes = rng.integers(low, high, shape)
        flips = rng.integers(0, 8, shape) << 28
        if plain and width != height:
            flips &= ~TileMap.FLIP_DIAGONAL
        return np.where(indexes < 0, -1, indexes | flips).tolist()

    layers = [tilemaps.Layer(cells(0, 3)), tilemaps.Layer(cells(-9, len(tiles)))]
    if not plain:
        repeat = bool(seed & 1), bool(seed & 2)
        layers += [
            tilemaps.Layer(cells(-12, 6), offset=(-5, 3), alpha=150, tint=(255, 100, 30)),
            tilemaps.Layer(cells(-20, 6), offset=(0.25, 0), parallax=(0.5, 1.25)),
            tilemaps.Layer(sprite=picture(noise(seed, 7, 6, (0, 0, None))), repeat=repeat),
        ]
    return tilemaps.TileMap(
        [picture(tile) for tile in tiles],
        layers,
        (width, height),
        animations={0: [(1, 100), (0, 50), (2, 10)], 1: [(2, 200), (1, 0)]},
        tile_offsets={} if plain else {3: (1, 0), 4: (-4, 2)},
        parallax_origin=(7, -3),
        order=ORDERS[seed % 4],
    )


def our_map(reference):
    def our_layer(layer):
        look = {name: getattr(layer, name) for name in ("offset", "parallax", "tint", "alpha")}
        if layer.sprite is None:
            return TileLayer(layer.cells, **look)
        return ImageLayer(Sprite(layer.sprite), repeat=layer.repeat, **look)

    options = dict(vars(reference))
    tiles, layers = map(Sprite, options.pop("tiles")), map(our_layer, options.pop("layers"))
    return TileMap(tiles, list(layers), **options)


def queue_map(canvas, command):
    options = dict(vars(command))
    camera = options.pop("camera")
    canvas.camera = camera and Camera(**vars(camera))
    canvas.draw_map(our_map(options.pop("tilemap")), **options)


def reference_frame(target, command):
    return np.array(pyref.render(picture(target), [command]), np.uint8)
