"""A disc of stars round a heavy centre, each pulled by all the others. It saves galaxy.png.

The total energy of a closed system is constant, so its drift measures the simulation's error.
"""

import numpy as np
from numpy.typing import NDArray

from fastcore import vecmath
from fastcore.raster import Canvas, Sprite

Array = NDArray[np.float32]

# The units make the gravitational constant 1, and the total mass.
SOFTENING, TIME_STEP, DISC_MASS = 0.05, 0.01, 0.25


def galaxy(count: int) -> tuple[Array, Array, Array]:
    """Places, velocities and masses. Each star starts on a circular orbit."""
    rng = np.random.default_rng(0)
    radius, angle = 0.15 + rng.gamma(2, 0.25, count), rng.uniform(0, 2 * np.pi, count)
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    places = np.column_stack([x, y, rng.normal(0, 0.01, count)]).astype(np.float32)
    masses = np.full(count, DISC_MASS / (count - 1), np.float32)
    places[0], masses[0] = 0, 1 - DISC_MASS
    pull = vecmath.inverse_square(places, masses, softening=SOFTENING)
    speed = np.sqrt(np.abs((pull * places).sum(axis=1, keepdims=True)))
    return places, speed * vecmath.normalize(np.cross(np.float32([0, 0, 1]), places)), masses


def advance(places: Array, velocities: Array, masses: Array) -> None:
    """One leapfrog step: drift, kick, drift."""
    places += TIME_STEP / 2 * velocities
    velocities += TIME_STEP * vecmath.inverse_square(places, masses, softening=SOFTENING)
    places += TIME_STEP / 2 * velocities


def energy(places: Array, velocities: Array, masses: Array) -> float:
    axes, mass = places.T.astype(float, order="C"), masses.astype(float)
    total = mass @ (velocities**2).sum(axis=1) / 2
    for i in range(1, len(mass)):
        squares = ((axes[:, :i] - axes[:, i, None]) ** 2).sum(axis=0) + SOFTENING**2
        total -= mass[i] * (mass[:i] @ vecmath.rsqrt(squares, method="exact"))
    return float(total)


def main(count: int = 5_000, steps: int = 300) -> None:
    stars = galaxy(count)
    before = energy(*stars)
    for _ in range(steps):
        advance(*stars)
    print(f"energy drift after {steps} steps: {abs(energy(*stars) / before - 1):.1e}")

    canvas, star = Canvas(800, 800, color=(4, 4, 12)), Sprite(np.full((2, 2, 4), 255, np.uint8))
    x, y, _ = 400 + 220 * stars[0].T
    canvas.draw_many([star], 0, x, y, tint=(150, 170, 230), blend="add", filter="bilinear")
    canvas.save("galaxy.png")


if __name__ == "__main__":
    main()
