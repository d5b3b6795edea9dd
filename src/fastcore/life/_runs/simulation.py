"""The one way in to running a pattern, for `Pattern`, `Universe` and `classify`."""

import sys
from collections.abc import Callable

from fastcore.life._plane.tiles.tiles import Tiles
from fastcore.life._quadtree.tree import MAX_BITS, Tree
from fastcore.life._rules.rule import Rule
from fastcore.life._runs.engines import PLANE_RULES
from fastcore.life._runs.grids import start_run
from fastcore.life._runs.run import Monitor, Resting, Run, Settings
from fastcore.runtime._system.memory import default_max_memory
from fastcore.runtime.checks import brief, choice, integer

MIN_MEMORY = 1 << 16

_LAST_GENERATION = 2**MAX_BITS - 1


class Simulation:
    """Checks a user's arguments, starts a run, and starts another if an error spoils that one."""

    def __init__(
        self,
        tree: Tree,
        rule: Rule,
        generation: int,
        engine: object = "auto",
        max_memory: object = None,
    ) -> None:
        engine = choice("engine", engine, ("auto", "tiles", "hashlife"))
        if engine != "auto":
            PLANE_RULES.check(rule, "engine", engine)
        if max_memory is None:
            cap = default_max_memory()
        else:
            cap = min(integer("max_memory", max_memory, low=MIN_MEMORY), sys.maxsize)
        self._settings = Settings(rule, engine, cap)
        self._run: Run = Resting(tree, generation)
        self._running = False  # Whether the run has been started, and no error has spoilt it.
        self._tiles: Tiles | None = None

    @property
    def generation(self) -> int:
        return self._run.generation

    def population(self) -> int:
        if self._tiles is not None:
            return self._tiles.population()
        if not self._running:
            self._rest()
        return self._run.population()

    def tree(self) -> Tree:
        return self._run.tree()

    def advance(
        self,
        generations: object,
        progress: Callable[[int], object] | None = None,
        timeout: object = None,
    ) -> None:
        unwatched = progress is None and timeout is None
        # A short step goes straight to the tiles, which makes a loop over the acorn 1.7× as fast.
        if unwatched and (tiles := self._tiles) is not None:
            self._tiles, self._running = None, False
            try:
                if tiles.try_step(generations):
                    self._tiles, self._running = tiles, True
                    return
                self._running = True
            except MemoryError:  # HashLife may still fit.
                generations = tiles.shortfall
            del tiles  # The next engine may need their memory.

        start = self._run.generation
        target = check_target(start, generations)
        monitor = None if unwatched else Monitor(start, target, progress, timeout)
        if target > start:
            if not self._running:
                self._rest()
                self._run = start_run(self._run.tree(), start, self._settings)
            self._tiles, self._running = None, False
            try:
                self._run.advance(target, monitor)
            except BaseException:
                self._running = monitor is not None and monitor.raised
                raise
            self._tiles, self._running = self._run.tiles_until(_LAST_GENERATION), True
        if monitor:
            monitor(target)

    def _rest(self) -> None:
        """Let go of the engine."""
        if not isinstance(self._run, Resting):
            self._run = Resting(self._run.tree(), self._run.generation)


def check_target(generation: int, generations: object) -> int:
    """The generation that is so many later."""
    target = generation + integer("generations", generations, low=0)
    if target > _LAST_GENERATION:
        raise ValueError(f"the generation must stay below 2**{MAX_BITS}, not {brief(generations)}")
    return target
