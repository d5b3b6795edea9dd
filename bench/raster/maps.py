"""Tile maps to draw, and each peer's fastest way through them.

Whatever a game or an environment would keep from frame to frame is made before the clock starts,
on both sides.
"""

from dataclasses import dataclass

import numpy as np
import pygame
import pyscroll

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
