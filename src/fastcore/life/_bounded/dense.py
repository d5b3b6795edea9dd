"""Runs a finite grid to any generation, by finding the cycle that it falls into."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.choosing import check_options, start
from fastcore.life._rules.background import background, strobes, without_b0
from fastcore.life._rules.rule import Rule
from fastcore.life.world import World

# The cells are compared at multiples of this, which most periods divide. It is even, so that they
# are compared against the same background.
_STRIDE = 120


def advance_grid(
    cells: NDArray[np.uint8],
    rule: Rule,
    generations: int,
    *,
    generation: int = 0,
    progress: Callable[[int], object] | None = None,
) -> NDArray[np.uint8]:
    """The whole grid of `rule.topology`, (height, width), after any number of generations.

    `cells` stand at `generation`. As in a pattern, they and the result are those that differ from
    the background. `progress` is given the generations done so far.
    """
    if not strobes(rule):
        world = World(cells, rule=without_b0(rule, generation))
        return _run(world, generations, progress).copy()
    if rule.topology and rule.topology.kind == "P":
        return _run(_StrobingGrid(cells, rule, generation), generations, progress)
    # Joined edges show no background, so the true cells can run under the rule itself.
    before, after = (np.uint8(background(rule, generation + done)) for done in (0, generations))
    return _run(World(cells ^ before, rule=rule), generations, progress) ^ after


class _StrobingGrid:
    """A :P grid under an alternating background: two rules take turns within dead edges."""

    def __init__(self, cells: NDArray[np.uint8], rule: Rule, generation: int) -> None:
        self.cells = cells.copy()
        self._turns = [
            check_options(without_b0(rule, generation + turn), "dead", False, "auto", None)
            for turn in (0, 1)
        ]

    def step(self, generations: int) -> None:
        batch = self.cells[None]
        for _ in range(generations):
            engine = start(batch, self._turns[0])
            engine.step(1)
            engine.read(batch)
            self._turns.reverse()


def _run(
    world: World | _StrobingGrid, generations: int, progress: Callable[[int], object] | None
) -> NDArray[np.uint8]:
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
    return world.cells
