"""Tile maps to draw, and each peer's fastest way through them.

Whatever a game or an environment would keep from frame to frame is made before the clock starts,
on both sides.
"""

import base64
import json
from dataclasses import dataclass

import numpy as np
import pygame
import pyscroll
from PIL import Image

from bench.raster.scenes import disc

SCREEN = 1280, 720
VIEW = 84


@dataclass
class World:
    tiles: np.ndarray  # (T, side, side, 4) with straight alpha, or (T, side, side, 3)
    cells: np.ndarray  # Indexes into `tiles`. -1 is empty.
    centres: np.ndarray | None = None  # (frames, 2): the camera's x and y


def scrolling():
    """Opaque ground, cut-outs on 15% of the cells, soft tiles on 10%, and a round walk."""
    rng = np.random.default_rng(1)
    tiles = rng.integers(0, 256, (96, 32, 32, 4), np.uint8)
    soft = disc(32, 0)[..., 3]
    tiles[:32, ..., 3], tiles[32:64, ..., 3], tiles[64:, ..., 3] = 255, (soft > 127) * 255, soft
    cells = rng.integers(0, 32, (3, 200, 200), np.int16) + np.int16([0, 32, 64])[:, None, None]
    cells[rng.random(cells.shape, np.float32) >= np.float32([1, 0.15, 0.1])[:, None, None]] = -1
    turn = np.arange(120) * 2 * np.pi / 120  # About 5 pixels a frame.
    return World(tiles, cells, np.rint(3200 + 96 * np.c_[np.cos(turn), np.sin(turn)]).astype(int))


def _surface(pixels):
    """In the display's format, with an alpha channel only if it needs one."""
    made = pygame.image.frombuffer(pixels.tobytes(), pixels.shape[1::-1], "RGBA")
    return made.convert() if pixels[..., 3].min() == 255 else made.convert_alpha()


class _MapData(pyscroll.PyscrollDataAdapter):
    tile_size, map_size, visible_tile_layers = (32, 32), (0, 0), (0, 1, 2)

    def __init__(self, world):
        super().__init__()
        self.images, self.cells = [_surface(tile) for tile in world.tiles], world.cells.tolist()
        self.map_size = world.cells.shape[:0:-1]
        self.reload_animations()

    def get_animations(self):
        return ()

    def get_tile_images_by_rect(self, rect):
        left, top, width, height = rect
        return [
            (x, y, layer, self.images[i])
            for layer, rows in enumerate(self.cells)
            for y in range(top, top + height)
            for x, i in enumerate(rows[y][left : left + width], left)
            if i >= 0
        ]


def with_pyscroll(world, zoom, screen):
    """The whole walk, since pyscroll pays only on the frames that reach new tiles."""
    view = pyscroll.BufferedRenderer(_MapData(world), SCREEN, zoom=zoom)
    centres, whole = world.centres.tolist(), screen.get_rect()

    def walk():
        for centre in centres:
            view.center(centre)
            view.draw(screen, whole)

    return walk


def grid_worlds():
    """1,024 worlds of 8x8 cells, from 16 opaque tiles of 8x8 pixels: frames of 64x64."""
    rng = np.random.default_rng(1)
    return World(rng.integers(0, 256, (16, 8, 8, 3), np.uint8), rng.integers(0, 16, (1024, 8, 8)))


def with_look_up(world):
    """Gathers a tile's row as one item, which beats `tiles[cells]` with a transpose."""
    rows, within = world.tiles.reshape(-1, 24), np.arange(8)[:, None]
    count, height, width = world.cells.shape
    out = np.empty((count, height, 8, width, 24), np.uint8)

    def look_up():
        np.take(rows, world.cells[:, :, None] * 8 + within, axis=0, out=out, mode="clip")
        return out.reshape(count, height * 8, width * 8, 3)

    return look_up


def views():
    """1,024 views, centred on whole pixels of one map of 64x64 opaque tiles of 8x8."""
    rng = np.random.default_rng(1)
    tiles = rng.integers(0, 256, (16, 8, 8, 3), np.uint8)
    cells = rng.integers(0, 16, (64, 64))
    return World(tiles, cells, rng.integers(VIEW // 2, 512 - VIEW // 2, (1024, 2)))


def with_slices(world):
    picture = world.tiles[world.cells].swapaxes(1, 2).reshape(512, 512, 3)
    windows = np.lib.stride_tricks.sliding_window_view(picture, (VIEW, VIEW, 3))
    return lambda: windows[world.centres[:, 1] - VIEW // 2, world.centres[:, 0] - VIEW // 2, 0]


def _save_tiled(folder, tiles, layer, **fields):
    Image.fromarray(np.hstack(tiles)).save(folder / "tiles.png")
    sizes = {"tilewidth": tiles.shape[2], "tileheight": tiles.shape[1]}
    tilesets = [{"firstgid": 1, "image": "tiles.png", **sizes}]
    document = sizes | fields | {"tilesets": tilesets, "layers": [layer]}
    (folder / "map.tmj").write_text(json.dumps(document))
    return folder / "map.tmj"


def _walk_around(x, y):
    turn = np.arange(30) * 2 * np.pi / 120
    return np.rint([x, y] + 96 * np.c_[np.cos(turn), np.sin(turn)]).astype(int)


def isometric(folder, side):
    """A Tiled map of diamonds of 64x32, and a walk in its middle."""
    rng = np.random.default_rng(1)
    tiles = rng.integers(0, 256, (32, 32, 64, 4), np.uint8)
    y, x = np.mgrid[:32, :64] + 0.5
    tiles[..., 3] = 255 * (abs(x - 32) + 2 * abs(y - 16) < 32)
    cells = rng.integers(0, 32, (side, side))
    data = base64.b64encode((cells + 1).astype("<u4").tobytes()).decode()
    layer = {"type": "tilelayer", "encoding": "base64", "data": data}
    path = _save_tiled(folder, tiles, layer, orientation="isometric", width=side, height=side)
    return World(tiles, cells, _walk_around(32 * side, 16 * side)), path


def with_isometric_blits(world, screen):
    """NumPy finds the cells in view, and one `fblits` draws them."""
    images, side = np.array([_surface(tile) for tile in world.tiles]), len(world.cells)
    rows, columns = np.mgrid[: SCREEN[1] // 16 + 3, : SCREEN[0] // 64 + 2].reshape(2, -1)

    def walk():
        for left, top in (world.centres - np.array(SCREEN) // 2).tolist():
            j, first = rows + top // 16 - 1, left // 32 - side
            i = first + 2 * columns + (first + j) % 2
            places = zip(
                (32 * (i + side - 1) - left).tolist(), (16 * j - top).tolist(), strict=True
            )
            seen = images[world.cells[(j - i) // 2, (j + i) // 2]].tolist()
            screen.fblits(zip(seen, places, strict=True))

    return walk


def forest(folder, count):
    """A Tiled map of trees as objects, about 600 to a screen. A row of `cells` is tile, x and y."""
    rng, side = np.random.default_rng(1), int(40 * count**0.5)
    tiles = rng.integers(0, 256, (8, 48, 48, 4), np.uint8)
    tiles[..., 3] = disc(48, 0)[..., 3]
    trees = rng.integers(0, [8, side, side], (count, 3))
    objects = [{"gid": tile + 1, "x": x, "y": y} for tile, x, y in trees.tolist()]
    layer = {"type": "objectgroup", "objects": objects}
    path = _save_tiled(folder, tiles, layer, orientation="orthogonal", width=1, height=1)
    return World(tiles, trees, _walk_around(side // 2, side // 2)), path


def with_sorted_blits(world, screen):
    """The trees are kept in the order of y, so a search and a mask find those in view."""
    images = np.array([_surface(tile) for tile in world.tiles])
    tile, x, y = world.cells[np.argsort(world.cells[:, 2], kind="stable")].T.copy()

    def walk():
        for left, top in (world.centres - np.array(SCREEN) // 2).tolist():
            first, last = np.searchsorted(y, [top, top + SCREEN[1] + 48])
            band = x[first:last]
            seen = first + np.flatnonzero((band > left - 48) & (band < left + SCREEN[0]))
            places = zip((x[seen] - left).tolist(), (y[seen] - 48 - top).tolist(), strict=True)
            screen.fill("black")
            screen.fblits(zip(images[tile[seen]].tolist(), places, strict=True))

    return walk
