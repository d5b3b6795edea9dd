"""The flock and the galaxy of `fastcore demo`."""

from pathlib import Path

import numpy as np

from fastcore import vecmath
from fastcore.cli.timing import DemoRow, median_seconds
from fastcore.raster import Canvas, Sprite

_BOIDS, _SCREEN, _SIGHT = 100_000, (1920, 1080), 12
_STARS, _SOFTENING, _TIME_STEP = 2_000, 0.05, 0.02


def demo(folder: Path) -> list[DemoRow]:
    return [*_flock(folder / "flock.png"), _galaxy(folder / "galaxy.png")]


def _flock(path: Path) -> list[DemoRow]:
    rng = np.random.default_rng(0)
    places = rng.random((_BOIDS, 2), np.float32) * np.array(_SCREEN, np.float32)
    headings = rng.standard_normal((_BOIDS, 2), np.float32)

    def look() -> vecmath.Neighbours:
        return vecmath.neighbours(places, _SIGHT, values=headings, box=_SCREEN)

    for _ in range(12):
        near = look()
        headings += near.values + 0.05 * near.offset + 3 * near.push
        vecmath.normalize(headings, out=headings)
        places += 3 * headings
        places %= np.array(_SCREEN, np.float32)

    angle = np.arctan2(-headings[:, 1], headings[:, 0])
    tint = 150 + 100 * np.cos(angle[:, None] + [0, 2.1, 4.2])
    canvas, dart = Canvas(*_SCREEN, color=(8, 10, 24)), Sprite(np.full((1, 4, 4), 255, np.uint8))
    canvas.draw_many([dart], 0, places[:, 0], places[:, 1], angle=np.degrees(angle), tint=tint)
    canvas.save(path)
    touching = median_seconds(lambda: vecmath.pairs_within(places, 4, box=_SCREEN))
    return [
        DemoRow("neighbours", f"a flock of {_BOIDS:,} boids", median_seconds(look)),
        DemoRow("pairs_within", "their collisions", touching),
    ]


def _galaxy(path: Path) -> DemoRow:
    """Stars that start on circular orbits round a heavy one."""
    rng = np.random.default_rng(0)
    places = rng.standard_normal((_STARS, 3), np.float32) * np.array([0.5, 0.5, 0.01], np.float32)
    masses = np.full(_STARS, 0.3 / _STARS)
    places[0], masses[0] = 0, 0.7

    def pull() -> np.ndarray:
        return vecmath.inverse_square(places, masses, softening=_SOFTENING)

    speeds = np.sqrt(np.abs((pull() * places).sum(axis=1, keepdims=True)))
    velocities = speeds * vecmath.normalize(np.cross([0, 0, 1], places))
    for _ in range(80):
        places += _TIME_STEP / 2 * velocities
        velocities += _TIME_STEP * pull()
        places += _TIME_STEP / 2 * velocities

    canvas, star = Canvas(512, 512, color=(4, 4, 12)), Sprite(np.full((2, 2, 4), 255, np.uint8))
    x, y, _ = 256 + 170 * places.T
    canvas.draw_many([star], 0, x, y, tint=(150, 170, 230), blend="add", filter="bilinear")
    canvas.save(path)
    return DemoRow("inverse_square", f"a galaxy of {_STARS:,} stars", median_seconds(pull))
