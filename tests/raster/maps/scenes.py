"""Random maps in pyref's terms, and the same maps in ours."""

import numpy as np

from fastcore.raster import Camera, Canvas, ImageLayer, Sprite, TileLayer, TileMap
from pyref import raster as pyref
from pyref import tilemaps
from tests.raster.helpers import noise, picture

ORDERS = ("right-down", "right-up", "left-down", "left-up")
FILTERS = ("nearest", "bilinear", "smooth")
VIEWS = [(1, 0), (2, 0), (0.7, 0), (1, 180), (1.6, 33), (0.45, -100), (0.15, 0), (0.02, 10)]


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


def random_view(seed):
    """A target, and the command that draws a random map on it."""
    zoom, angle = VIEWS[seed % 8]
    plain = seed % 5 < 3
    shift = 0.3 * (seed % 2)
    command = tilemaps.DrawMap(
        random_map(seed, plain=plain),
        x=-2,
        y=1,
        time=37 * seed - 100,
        alpha=200 if seed % 11 == 10 else 255,
        filter=FILTERS[seed % 3],
        clip=(3, 2, 13, 30) if seed % 4 == 3 else None,
        camera=pyref.Camera(20 + shift, 13 + shift, zoom, angle),
    )
    target = noise(seed, *((34, 6) if seed % 2 else (20, 10)))[..., : 3 + (seed % 3 == 1)]
    return target, command


def our_map(reference):
    def our_layer(layer):
        look = {name: getattr(layer, name) for name in ("offset", "parallax", "tint", "alpha")}
        if layer.sprite is None:
            return TileLayer(layer.cells, **look)
        return ImageLayer(Sprite(layer.sprite), repeat=layer.repeat, **look)

    options = dict(vars(reference))
    tiles, layers = map(Sprite, options.pop("tiles")), map(our_layer, options.pop("layers"))
    return TileMap(tiles, list(layers), **options)


def our_frame(target, command):
    frame, options = target.copy(), dict(vars(command))
    canvas = Canvas.wrap(frame)
    camera = options.pop("camera")
    canvas.camera = camera and Camera(**vars(camera))
    canvas.draw_map(our_map(options.pop("tilemap")), **options)
    canvas.render()
    return frame


def reference_frame(target, command):
    return np.array(pyref.render(picture(target), [command]), np.uint8)
