"""An ordinary game's frame at 1280x720: a map, 40 sprites, a red bar and a line of text.

At night a light map with three lamps multiplies the map and the sprites. Each way of drawing it
returns a call that plays all the frames. What a program would keep between frames is made before.
"""

import io
from dataclasses import dataclass

import numpy as np
import pygame
from PIL import ImageFont

from bench.raster.scenes import disc
from bench.raster.with_pygame import surface
from fastcore.raster import Canvas, Font, Sprite, TileMap

SCREEN = WIDTH, HEIGHT = 1280, 720
NIGHT = (30, 30, 50)
HEALTH_BAR, STATUS_AT, STATUS_SIZE = (10, 10, 140, 20), (1000, 10), 24


@dataclass
class Game:
    tiles: np.ndarray  # (16, 64, 64, 4), opaque.
    cells: np.ndarray  # (30, 50)
    pictures: np.ndarray  # (8, 48, 48, 4), with soft edges.
    lamp: np.ndarray  # (400, 400, 4): white, which fades outwards.
    corners: np.ndarray  # (frames, 2): the point of the map at the screen's top left.
    index: np.ndarray  # (40,), into `pictures`.
    places: np.ndarray  # (frames, 40, 2), on the screen. About a quarter are off it.
    lamps: np.ndarray  # (frames, 3, 2), on the screen.
    status: list[str]


def game(seed=1, frames=20):
    rng = np.random.default_rng(seed)
    tiles = rng.integers(0, 256, (16, 64, 64, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    lamp = np.full((400, 400, 4), 255, np.uint8)
    lamp[..., 3] = 255 * np.clip(1 - np.hypot(*np.mgrid[-199.5:200, -199.5:200]) / 200, 0, 1)
    steps = np.arange(frames)[:, None, None]

    def moving(low, high, count):
        return rng.integers(low, high, (count, 2)) + steps * rng.integers(-3, 4, (count, 2))

    places = moving((-130, -80), (WIDTH + 90, HEIGHT + 40), 40)
    lamps = moving(0, (WIDTH - 400, HEIGHT - 400), 3)
    pictures, corners = np.array([disc(48, i) for i in range(8)]), (601, 403) + steps[:, 0] * (5, 3)
    status = [f"Enemies: 40   Score: {n}" for n in rng.integers(0, 10_000, frames)]
    cells, index = rng.integers(0, 16, (30, 50)), rng.integers(0, 8, 40)
    return Game(tiles, cells, pictures, lamp, corners, index, places, lamps, status)


def by_pygames_calls(work, night, target, finish=lambda: None):
    """pygame's fastest way. `target` is the screen, or a canvas on it that `finish` renders."""
    level = surface(work.tiles[work.cells].swapaxes(1, 2).reshape(30 * 64, 50 * 64, 4))
    lamp, *images = (surface(pixels, encode=True) for pixels in (work.lamp, *work.pictures))
    images = [images[i] for i in work.index]
    pygame.font.init()
    font = pygame.font.Font(io.BytesIO(ImageFont.load_default(16).font_bytes), STATUS_SIZE)
    dark, unlit = pygame.Surface(SCREEN), pygame.Surface(SCREEN)
    unlit.fill(NIGHT)  # Copying this is faster than filling.
    columns = (-work.corners).tolist(), work.places.tolist(), work.lamps.tolist(), work.status
    script = list(zip(*columns, strict=True))

    def play():
        for corner, places, lamps, status in script:
            target.blit(level, corner)
            for image, place in zip(images, places, strict=True):
                target.blit(image, place)
            if night:
                dark.blit(unlit)
                for place in lamps:
                    dark.blit(lamp, place)
                target.blit(dark, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
            target.fill("red", HEALTH_BAR)
            target.blit(font.render(status, True, "white"), STATUS_AT)
            finish()

    return play


def by_our_calls(work, night, screen):
    canvas, dark, font = Canvas.wrap(screen), Canvas(*SCREEN), Font(size=STATUS_SIZE)
    level = TileMap([Sprite(tile) for tile in work.tiles], work.cells)
    lamp, *sprites = map(Sprite, (work.lamp, *work.pictures))
    columns = (-work.corners).tolist(), work.places, work.lamps, work.status
    script = list(zip(*columns, strict=True))

    def play():
        for corner, places, lamps, status in script:
            canvas.draw_map(level, *corner)
            canvas.draw_many(sprites, work.index, places[:, 0], places[:, 1])
            if night:
                dark.clear(NIGHT)
                dark.draw_many([lamp], 0, lamps[:, 0], lamps[:, 1])
                dark.render(threads=1)
                canvas.draw(dark, 0, 0, blend="multiply")
            canvas.rects(*HEALTH_BAR, "red")
            canvas.text(status, *STATUS_AT, "white", font=font)
            canvas.render(threads=1)

    return play
