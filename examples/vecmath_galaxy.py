"""Two galaxies collide, with every star pulled by all the others. It saves galaxy.png.

The total energy of a closed system is constant, so its drift measures the simulation's error. A
million stars take a minute or two; give a smaller count as the argument.
"""

import sys

import numpy as np
from numpy.typing import NDArray

from fastcore import vecmath
from fastcore.raster import Canvas, Sprite

Array = NDArray[np.float32]

# The units make the gravitational constant 1, and the mass of each galaxy.
SOFTENING, TIME_STEP, DISC_MASS, TOLERANCE = 0.15, 0.04, 0.15, 0.01
WIDTH, HEIGHT, PIXELS_A_UNIT = 1200, 800, 85
COLORS = np.array([(0.45, 0.65, 1.0), (1.0, 0.65, 0.35)])


def pull(places: Array, masses: Array) -> Array:
    return vecmath.inverse_square(places, masses, softening=SOFTENING, tolerance=TOLERANCE)


def galaxy(count: int, tilt: float, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Places, velocities and masses. Each star starts on a circular orbit round a heavy centre."""
    radius, angle = rng.gamma(2, 0.25, count), rng.uniform(0, 2 * np.pi, count)
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    places = np.column_stack([x, y, rng.normal(0, 0.02, count)]).astype(np.float32)
    masses = np.full(count, DISC_MASS / (count - 1), np.float32)
    places[0], masses[0] = 0, 1 - DISC_MASS
    speed = np.sqrt(np.abs((pull(places, masses) * places).sum(axis=1, keepdims=True)))
    velocities = speed * vecmath.normalize(np.cross(np.float32([0, 0, 1]), places))
    cos, sin = np.cos(tilt), np.sin(tilt)
    turn = np.float32([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    return places @ turn, velocities @ turn, masses


def two_galaxies(count: int) -> tuple[Array, Array, Array]:
    """They fall towards each other, a little off centre."""
    rng = np.random.default_rng(0)
    both = galaxy(count // 2, 0.2, rng), galaxy(count // 2, 0.9, rng)
    for (places, velocities, _), side in zip(both, (1, -1), strict=True):
        places += side * np.float32([2, 0, 0])
        velocities += side * np.float32([-0.3, 0.3, 0])
    places, velocities, masses = map(np.concatenate, zip(*both, strict=True))
    return places, velocities, masses


def advance(places: Array, velocities: Array, masses: Array) -> None:
    """One leapfrog step: drift, kick, drift."""
    places += TIME_STEP / 2 * velocities
    velocities += TIME_STEP * pull(places, masses)
    places += TIME_STEP / 2 * velocities


def energy(places: Array, velocities: Array, masses: Array) -> float:
    depths = vecmath.potential(places, masses, softening=SOFTENING, tolerance=TOLERANCE / 10)
    return float(masses.astype(float) @ ((velocities**2).sum(axis=1) + depths) / 2)


def draw(places: Array) -> None:
    """Each galaxy has a colour, and a pixel's brightness follows the logarithm of its stars."""
    edges = [(np.arange(side + 1) - side / 2) / PIXELS_A_UNIT for side in (HEIGHT, WIDTH)]
    counts = [np.histogram2d(own[:, 1], own[:, 0], edges)[0] for own in np.split(places, 2)]
    light = np.log1p(np.dstack(counts) @ COLORS * (1e6 / len(places)))
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.draw(Sprite(np.minimum(45 * light, 255).astype(np.uint8)), 0, 0)
    canvas.save("galaxy.png")


def main(count: int = 1_000_000, steps: int = 250) -> None:
    stars = two_galaxies(count)
    before = energy(*stars)
    for _ in range(steps):
        advance(*stars)
    draw(stars[0])
    print(f"energy drift after {steps} steps: {abs(energy(*stars) / before - 1):.1e}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
