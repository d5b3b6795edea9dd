"""Runs a finite grid to any generation, by finding the cycle that it falls into."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastcore.life.rules import Rule
from fastcore.life.world import World

# The cells are compared at multiples of this, which most periods divide.
_STRIDE = 120


def advance_grid(
    cells: NDArray[np.uint8],
    rule: Rule,
    generations: int,
    *,
    progress: Callable[[int], object] | None = None,
) -> NDArray[np.uint8]:
    """The whole grid of `rule.topology`, (height, width), after any number of generations.

    `progress` is given the generations done so far.
    """
    world = World(cells, rule=rule)
    # Brent's method: compare with one remembered state, and replace it ever more rarely.
    remembered, remembered_at, done = b"", 0, 0
    while generations - done >= _STRIDE:
        world.step(_STRIDE)
        done += _STRIDE
        state = world.cells.tobytes()
        if state == remembered:
            done = generations - (generations - done) % (done - remembered_at)
            remembered, remembered_at = b"", generations
        elif done >= 2 * remembered_at:
            remembered, remembered_at = state, done
        if progress:
            progress(done)
    world.step(generations - done)
    return world.cells.copy()
