"""Ordinary jobs, with default threads. Each function prepares one, and returns the call to time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from fastcore import life, raster, vecmath

Job = Callable[[], np.ndarray]
SCREEN = WIDTH, HEIGHT = 1920, 1080


def soup(rng: np.random.Generator, side: int, generations: int, rule: str = "B3/S23") -> Job:
    cells = rng.integers(0, 2, (side, side), np.uint8)
    out = np.empty_like(cells)
    return lambda: life.step(cells, generations, rule=rule, out=out)


def boids(rng: np.random.Generator, count: int) -> Job:
    """About 22 neighbours each, on a screen that wraps."""
    points = rng.random((count, 2), np.float32) * np.float32(SCREEN) % np.float32(SCREEN)
    velocities, radius = rng.standard_normal((count, 2), np.float32), 12 * (100_000 / count) ** 0.5
    return lambda: vecmath.neighbours(points, radius, values=velocities, box=SCREEN).push


def gravity(rng: np.random.Generator, count: int, tolerance: float = 0) -> Job:
    points, masses = rng.standard_normal((count, 3), np.float32), rng.random(count, np.float32)
    return lambda: vecmath.inverse_square(points, masses, softening=0.05, tolerance=tolerance)


def boxes(rng: np.random.Generator, count: int) -> Job:
    rows = rng.random((count, 4)) * (count**0.5, count**0.5, 1, 1)
    return lambda: vecmath.overlapping(rows)[1]


def discs(rng: np.random.Generator, side: int) -> list[raster.Sprite]:
    """Eight, with soft edges."""
    y, x = np.mgrid[:side, :side] + 0.5 - side / 2
    pixels = rng.integers(0, 256, (8, side, side, 4), np.uint8)
    pixels[..., 3] = np.clip(4 - np.hypot(x, y) * 8 / side, 0, 1) * 255
    return list(map(raster.Sprite, pixels))


def frame(queue: Callable[[raster.Canvas], object]) -> Job:
    """Queueing is timed, as well as rendering."""
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    pixels[..., 3] = 255
    canvas = raster.Canvas.wrap(pixels)
    return lambda: (queue(canvas), canvas.render(), pixels)[-1]


def sprites(rng: np.random.Generator, count: int, share: float = 1) -> Job:
    """Of 32x32, on this share of the frame's width and height."""
    images, index = discs(rng, 32), rng.integers(0, 8, count)
    x, y = (rng.integers(0, int(side * share) - 31, count) for side in SCREEN)
    return frame(lambda canvas: canvas.draw_many(images, index, x, y))


def triangles(rng: np.random.Generator, count: int) -> Job:
    """At 1280x720, supersampled 3 times. So many take several passes."""
    pixels = np.zeros((720, 1280, 3), np.uint8)
    canvas, colors = raster.Canvas.wrap(pixels, supersample=3), rng.integers(0, 256, (count, 3))
    points = rng.random((count, 1, 2)) * (1280, 720) + rng.normal(0, 15, (count, 3, 2))

    def call() -> np.ndarray:
        canvas.clear("navy")
        canvas.polygons(points, colors)
        canvas.render()
        return pixels

    return call


def tile_map(rng: np.random.Generator) -> Job:
    """Opaque ground, and two sparse layers over it."""
    ground = [raster.Sprite(tile) for tile in rng.integers(0, 256, (8, 32, 32, 3), np.uint8)]
    cells = rng.integers(0, 8, (3, 200, 200)) + np.array([0, 8, 8])[:, None, None]
    cells[rng.random(cells.shape) >= np.array([1, 0.15, 0.1])[:, None, None]] = -1
    level, camera = raster.TileMap(ground + discs(rng, 32), cells), raster.Camera(3205, 3211)

    def queue(canvas: raster.Canvas) -> None:
        canvas.camera = camera
        canvas.draw_map(level)

    return frame(queue)


def batch(rng: np.random.Generator, count: int) -> Job:
    """Frames of 84x84, each with 20 turned sprites."""
    frames, out = raster.Batch(count, 84, 84), np.zeros((count, 84, 84, 3), np.uint8)
    floor, images = raster.Sprite(rng.integers(0, 30, (84, 84, 3), np.uint8)), discs(rng, 12)
    index, (x, y, turn) = rng.integers(0, 8, (count, 20)), rng.random((3, count, 20))
    x, y, angle = 84 * x, 84 * y, 360 * turn

    def call() -> np.ndarray:
        frames.clear(floor)
        frames.draw_many(images, index, x, y, angle=angle, anchor=(0.5, 0.5))
        return frames.render(out=out)

    return call


class Row(NamedTuple):
    prepare: Callable[[np.random.Generator], Job]
    # The least speed-ups on 8 cores, on 16, and on 8 with 8 more of half the speed.
    targets: tuple[float, ...] = ()

    def job(self) -> Job:
        return self.prepare(np.random.default_rng(1))


BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
JOBS = {
    "Life 512×512, 1,000 generations": Row(partial(soup, side=512, generations=1000), (4.5, 5.5)),
    "Life 1024×1024, 1,000 generations": Row(partial(soup, side=1024, generations=1000), (6, 9)),
    "Larger than Life 512×512, 100 generations": Row(
        partial(soup, side=512, generations=100, rule=BOSCO), (4.5, 5.5)
    ),
    "10,000 boids": Row(partial(boids, count=10_000), (3.5, 4)),
    "100,000 boids": Row(partial(boids, count=100_000), (5.5, 9, 7)),
    "Gravity among 5,000 bodies": Row(partial(gravity, count=5000), (6.5, 11, 7)),
    "Gravity among 50,000 bodies, by a tree": Row(partial(gravity, count=50_000, tolerance=0.01)),
    "100,000 boxes": Row(partial(boxes, count=100_000)),
    "10,000 sprites": Row(partial(sprites, count=10_000), (6, 9.5, 7)),
    "A crowd of 10,000 sprites": Row(partial(sprites, count=10_000, share=0.5), (5, 7)),
    "10,000 supersampled triangles": Row(partial(triangles, count=10_000)),
    "A tile map": Row(tile_map, (4.5, 6)),
    "A `Batch` of 256": Row(partial(batch, count=256), (6, 9, 7)),
}
