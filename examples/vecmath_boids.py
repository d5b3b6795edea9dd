"""A flock of 100,000 boids on a screen that wraps round. It saves the last frame as boids.png."""

import time

import numpy as np
from numpy.typing import NDArray

from fastcore import vecmath
from fastcore.raster import Canvas, Sprite

Vectors = NDArray[np.float32]

SIGHT, SPEED = 12, 2  # In pixels, and pixels a frame.
COHESION, SEPARATION, ALIGNMENT = 0.01, 0.5, 0.6


def fly(places: Vectors, velocities: Vectors, screen: Vectors) -> None:
    """Each boid steers towards its neighbours, away from the closest, and along with them."""
    near = vecmath.neighbours(places, SIGHT, values=velocities, box=screen)
    count = np.maximum(near.count, 1).astype(np.float32)[:, None]
    velocities += (COHESION * near.offset + ALIGNMENT * near.values) / count
    velocities += SEPARATION * near.push
    vecmath.normalize(velocities, out=velocities)
    velocities *= SPEED
    places += velocities
    places %= screen


def draw(canvas: Canvas, dart: Sprite, places: Vectors, velocities: Vectors) -> None:
    """A boid's colour shows its heading."""
    heading = np.arctan2(-velocities[:, 1], velocities[:, 0])
    tint = 150 + 100 * np.cos(heading[:, None] + np.float32([0, 2.1, 4.2]))
    canvas.clear((8, 10, 24))
    canvas.draw_many([dart], 0, *places.T, angle=np.degrees(heading), tint=tint, anchor=(0.5, 0.5))
    canvas.render()


def main(count: int = 100_000, size: tuple[int, int] = (1920, 1080), frames: int = 200) -> None:
    rng, screen = np.random.default_rng(0), np.array(size, np.float32)
    places = rng.random((count, 2), np.float32) * screen
    velocities = rng.standard_normal((count, 2), np.float32)
    pixels = np.full((1, 4, 4), 255, np.uint8)
    pixels[..., 3] = 60, 120, 190, 255
    canvas, dart = Canvas(*size), Sprite(pixels)

    start = time.perf_counter()
    for _ in range(frames):
        fly(places, velocities, screen)
        draw(canvas, dart, places, velocities)
    print(f"{count:,} boids at {frames / (time.perf_counter() - start):.0f} frames a second")
    canvas.save("boids.png")

    around = vecmath.neighbours(places, SIGHT, values=velocities, box=screen).values
    agreement = (vecmath.normalize(around) * velocities).sum(axis=1).mean() / SPEED
    print(f"agreement with the neighbours' heading: {agreement:.2f}")


if __name__ == "__main__":
    main()
