"""Gravity between every pair of stars, where the inverse square root is the inner loop."""

import numpy as np
from numpy.typing import NDArray

from fastcore import vecmath

SOFTENING = np.float32(0.01)


def accelerations(positions: NDArray[np.float32]) -> NDArray[np.float32]:
    offsets = positions[None] - positions[:, None]
    squared = np.einsum("ijk,ijk->ij", offsets, offsets) + SOFTENING
    inverse = vecmath.rsqrt(squared, method="tuned", out=squared)
    return np.einsum("ijk,ij->ik", offsets, inverse * inverse * inverse) / len(positions)


def main() -> None:
    # The stars start at rest on a sphere of radius 1.
    positions = vecmath.normalize(np.random.default_rng(0).standard_normal((300, 3), np.float32))
    velocities = np.zeros_like(positions)
    for _ in range(50):
        velocities += 0.02 * accelerations(positions)
        positions += 0.02 * velocities
    print(f"mean radius: {np.linalg.norm(positions, axis=1).mean():.2f}")


if __name__ == "__main__":
    main()
