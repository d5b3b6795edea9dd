"""Random maps in pyref's terms, and the same maps in ours."""

import json

import numpy as np
from PIL import Image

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

    options = {name: value for name, value in vars(reference).items() if name != "grid"}
    tiles, layers = map(Sprite, options.pop("tiles")), map(our_layer, options.pop("layers"))
    return TileMap(tiles, list(layers), **options)


GRIDS = [
    tilemaps.Grid(),
    tilemaps.Grid("isometric", 5),
    tilemaps.Grid("staggered", 5, "x", "odd"),
    tilemaps.Grid("staggered", 5, "y", "even"),
    tilemaps.Grid("hexagonal", 5, "x", "even", 4),
    tilemaps.Grid("hexagonal", 5, "y", "odd", 2),
]


def random_sprite_map(seed):
    """A map of any kind, with a layer of cells between two of objects."""
    rng, grid = np.random.default_rng(seed), GRIDS[seed % 6]
    sizes = [(8, 6), (8, 6), (5, 13), (11, 3)]

    def objects(count):
        for index in rng.integers(0, 4, count).tolist():
            x, y = (rng.integers(-10, 90, 2) / 2).tolist()
            width, height = (sizes[index] * rng.choice([1, 1, 2, 1.7], 2)).tolist()
            rotation = float(rng.choice([0, 0, 90, 180, -33.3]))
            tile = index | int(rng.integers(4)) * TileMap.FLIP_Y
            yield tilemaps.TileObject(tile, x, y, width, height, rotation)

    flips = rng.integers(0, 8, (5, 7)) << 28
    flips &= ~TileMap.FLIP_DIAGONAL if grid.orientation == "hexagonal" else -1
    layers = [
        tilemaps.Layer(objects=list(objects(5)), parallax=(0.5, 1.25), tint=(255, 102, 51)),
        tilemaps.Layer((rng.integers(-1, 4, (5, 7)) | flips).tolist(), offset=(-5, 3)),
        tilemaps.Layer(objects=list(objects(11)), offset=(2.5, -1), alpha=204),
    ]
    tiles = [picture(noise(seed + i, *size)) for i, size in enumerate(sizes)]
    offsets = dict.fromkeys((2, 3), (-3, 2))
    return tilemaps.TileMap(tiles, layers, (8, 6), {0: [(1, 100), (0, 50)]}, offsets, grid=grid)


def random_sprite_view(seed):
    zoom, angle = VIEWS[seed % 7]
    return tilemaps.DrawMap(
        random_sprite_map(seed),
        x=-2,
        y=1,
        time=37 * seed,
        alpha=200 if seed % 4 == 3 else 255,
        filter=FILTERS[seed % 5 % 3],
        clip=(3, 2, 13, 30) if seed % 8 == 7 else None,
        camera=pyref.Camera(20.31, 13.17, zoom, angle),
    )


def gid(cell):
    return cell % TileMap.FLIP_DIAGONAL + 1 | cell >> 28 << 29 if cell >= 0 else 0


def loaded(reference, folder):
    """Save a map of `random_sprite_map` as Tiled would, and load it. Layers are a, b and c."""
    tilesets, layers = [], []
    for i, tile in enumerate(reference.tiles):
        Image.fromarray(np.array(tile, np.uint8)).save(folder / f"{i}.png")
        steps = reference.animations.get(i, ())
        frames = [{"tileid": shown, "duration": duration} for shown, duration in steps]
        if i % 2 == 0:
            offset = dict(zip("xy", reference.tile_offsets.get(i, (0, 0)), strict=True))
            tilesets.append({"firstgid": i + 1, "tileoffset": offset, "tiles": []})
        tilesets[-1]["tiles"].append({"id": i % 2, "image": f"{i}.png", "animation": frames})
    for name, layer in zip("abc", reference.layers, strict=True):
        keys = "offsetx", "offsety", "parallaxx", "parallaxy"
        look = dict(zip(keys, (*layer.offset, *layer.parallax), strict=True))
        look |= {"name": name, "opacity": layer.alpha / 255, "tintcolor": bytes(layer.tint).hex()}
        if layer.objects:
            objects = [vars(each) | {"gid": gid(each.tile)} for each in layer.objects]
            layers.append(look | {"type": "objectgroup", "objects": objects})
        else:
            data = [gid(cell) for row in layer.cells for cell in row]
            layers.append(look | {"type": "tilelayer", "data": data})
    sizes = {"width": 7, "height": 5, "tilewidth": 8, "tileheight": 6}
    document = vars(reference.grid) | sizes | {"tilesets": tilesets, "layers": layers}
    (folder / "map.tmj").write_text(json.dumps(document))
    return TileMap.load(folder / "map.tmj")


def queue_map(frame, tilemap, command, **more):
    options = {key: value for key, value in vars(command).items() if key != "tilemap"}
    camera = options.pop("camera")
    frame.camera = camera and Camera(**vars(camera))
    frame.draw_map(tilemap, **options | more)


def our_frame(target, command):
    frame = target.copy()
    canvas = Canvas.wrap(frame)
    queue_map(canvas, our_map(command.tilemap), command)
    canvas.render()
    return frame


def reference_frame(target, command):
    return np.array(pyref.render(picture(target), [command]), np.uint8)
