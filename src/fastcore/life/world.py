"""`World`: cells that stay in an engine's own layout between steps."""

import os
import threading
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import as_batch, as_numbers
from fastcore.life._arrays.choosing import MAX_GENERATIONS, Options
from fastcore.life._arrays.engine import MID_STEP, Engine
from fastcore.life._arrays.mixed import Mixture
from fastcore.life._arrays.stepping import Rules, check_rules, read, start_worlds
from fastcore.life._pictures.sheets import MOST_WORLDS, sheet
from fastcore.life.arrays import Boundary, Method
from fastcore.runtime.checks import integer
from fastcore.runtime.pickling import attributes_of, set_attributes
from fastcore.runtime.pictures import png_bytes


class _Run:
    """All that a `World` holds, so that any other attribute is known to be a user's."""

    def __init__(self, array: NDArray[np.generic], options: Options | Mixture) -> None:
        self.options, self.shape = options, array.shape
        self.engine = start_worlds(array, options)
        self.earlier = 0  # The generations before this engine was started.
        self.lock = threading.RLock()
        self.stepping = False
        _RUNS.add(self)

    def idle_engine(self) -> Engine:
        if self.stepping:
            raise RuntimeError(MID_STEP)
        return self.engine


class World:
    """A grid, or a batch of them, that is stepped again and again. The options are `step`'s.

    Threads that share a world take turns. After Ctrl-C it stands at a whole generation.

    >>> import numpy as np
    >>> glider = np.zeros((8, 8), np.uint8)
    >>> glider[:3, :3] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    >>> world = World(glider)
    >>> world.step(32)
    >>> world.generation, world.population, np.array_equal(world.cells, glider)
    (32, 5, True)
    """

    def __init__(
        self,
        cells: ArrayLike,
        *,
        rule: Rules = "B3/S23",
        boundary: Boundary = "torus",
        ages: bool = False,
        method: Method = "auto",
        threads: int | None = None,
    ) -> None:
        array = as_numbers(cells)
        options = check_rules(array.ndim, rule, boundary, ages, method, threads)
        options.check_shape(array.shape)
        if not array.size:
            raise ValueError(f"a World needs at least one grid, and cells have shape {array.shape}")
        self._world_run = _Run(array, options)

    def step(self, generations: int = 1) -> None:
        """Advance in place by so many generations."""
        generations = integer("generations", generations, low=0, high=MAX_GENERATIONS)
        run = self._world_run
        with run.lock:
            engine = run.idle_engine()
            try:
                run.stepping = True
                engine.step(generations)
            finally:
                run.stepping = False

    @property
    def cells(self) -> NDArray[np.uint8]:
        """A read-only copy of the cells. To edit the world, assign an array of the same shape."""
        run = self._world_run
        cells = np.empty(run.shape, np.uint8)
        with run.lock:
            read(run.idle_engine(), cells)
        cells.flags.writeable = False
        return cells

    @cells.setter
    def cells(self, cells: ArrayLike) -> None:
        run, array = self._world_run, as_numbers(cells)
        if array.shape != run.shape:
            raise ValueError(f"cells must keep the shape {run.shape}, not {array.shape}")
        engine = start_worlds(array, run.options)
        with run.lock:
            run.earlier, run.engine = run.earlier + run.idle_engine().generation, engine

    @property
    def population(self) -> int:
        """The cells that are not 0, in all the grids. As in Golly, dying cells count."""
        run = self._world_run
        with run.lock:
            return run.idle_engine().population()

    @property
    def populations(self) -> NDArray[np.int64]:
        """The population of each grid of a batch. A single grid counts as a batch of one."""
        run = self._world_run
        each = np.zeros(run.shape[:-2] or 1, np.int64)
        with run.lock:
            run.idle_engine().population(each)
        return each

    @property
    def generation(self) -> int:
        """The generations run so far."""
        run = self._world_run
        with run.lock:
            return run.earlier + run.engine.generation

    @property
    def nbytes(self) -> int:
        """The bytes of memory that the cells take."""
        return self._world_run.engine.nbytes

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the cells, which is (H, W), or (N, H, W) for a batch, or (W,) for a row."""
        return self._world_run.shape

    @property
    def rule(self) -> str | tuple[str, ...]:
        """The rule's canonical name, or a tuple of them if each grid was given its own."""
        options = self._world_run.options
        if isinstance(options, Options):
            return options.rule.label
        labels = [kind.rule.label for kind in options.kinds]
        return tuple(labels[number] for number in options.numbers.tolist())

    @property
    def boundary(self) -> str:
        """Either "torus", if any edges are joined, or "dead", if nothing lives beyond them."""
        joined = any(kind.boundary == "torus" for kind in self._world_run.options.kinds)
        return "torus" if joined else "dead"

    @property
    def ages(self) -> bool:
        """Whether each live cell holds its age."""
        return self._world_run.options.kinds[0].ages

    def __repr__(self) -> str:
        kinds = self._world_run.options.kinds
        rules = f"{len(kinds):,} rules" if kinds[1:] else f"rule {kinds[0].rule}"
        return f"<World {self.shape}, {rules}, generation {self.generation}>"

    def _repr_png_(self) -> bytes:
        options, worlds = self._world_run.options, as_batch(self.cells)[:MOST_WORLDS]
        numbers = [0] * len(worlds) if isinstance(options, Options) else options.numbers
        rules = [options.kinds[number].rule for number in numbers[:MOST_WORLDS]]
        return png_bytes(sheet(worlds, rules, self.ages))

    def __getstate__(self) -> dict[str, Any]:
        run = self._world_run
        options = run.options.kinds[0]._asdict() | {"rule": self.rule, "boundary": self.boundary}
        with run.lock:
            state = {"cells": self.cells, "generation": self.generation, "options": options}
        return state | {"added": attributes_of(self, without={"_world_run"})}

    def __setstate__(self, state: dict[str, Any]) -> None:
        World.__init__(self, state["cells"], **state["options"])
        self._world_run.earlier = state["generation"]
        set_attributes(self, state.get("added", {}))


_RUNS: WeakSet[_Run] = WeakSet()


def _renew_locks() -> None:
    """A forked child has none of the other threads, so a lock that one held would never open."""
    for run in _RUNS:
        run.lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
