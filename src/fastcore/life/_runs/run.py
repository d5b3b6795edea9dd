"""The interface that every way of running a pattern has."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from fastcore.life._plane.tiles.tiles import Tiles
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief, callback, time_limit


class Settings(NamedTuple):
    rule: Rule
    engine: str
    max_memory: int


class Monitor:
    """A user's `progress` and `timeout`, for a step from the generation `start` to `target`."""

    def __init__(
        self, start: int, target: int, progress: Callable[[int], object] | None, timeout: object
    ) -> None:
        self._start, self._target = start, target
        self._progress, self._seconds = callback("progress", progress), time_limit(timeout)
        self._deadline = perf_counter() + self._seconds
        self._ceiling = target
        self.raised = False
        """Whether an error came from here, and so not from an engine."""

    def __call__(self, generation: int) -> None:
        generation, self.raised = min(generation, self._ceiling), True
        if self._progress is not None:
            self._progress(generation - self._start)
        if generation < self._target and perf_counter() >= self._deadline:
            raise TimeoutError(
                f"the timeout of {self._seconds:g} s ran out before generation "
                f"{brief(self._target)}"
            )
        self.raised = False

    @contextmanager
    def held_at(self, generation: int) -> Iterator[None]:
        """Report no later generation, while the parts of a pattern go further one at a time."""
        ceiling, self._ceiling = self._ceiling, min(generation, self._ceiling)
        try:
            yield
        finally:
            self._ceiling = ceiling


class Run:
    """Cells that stay in an engine's own layout between steps.

    After any error a run stands at a whole generation, and only `generation` and `tree` are of use.
    But if it was the monitor that raised, the run can go on.
    """

    @property
    @abstractmethod
    def generation(self) -> int: ...

    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def tree(self) -> Tree: ...

    @abstractmethod
    def advance(self, target: int, monitor: Monitor | None) -> None:
        """Go on to the generation `target`, and tell the monitor how far it has come."""

    def tiles_until(self, generation: int) -> Tiles | None:
        """Its tiles, if it is on them, set so that `try_step` goes no further than it may."""
        return None


class Resting(Run):
    """Cells that no engine holds. As a run, it serves those that will never change."""

    def __init__(self, tree: Tree, generation: int) -> None:
        self._tree, self._generation = tree, generation
        self._population: int | None = None

    @property
    def generation(self) -> int:
        return self._generation

    def population(self) -> int:
        if self._population is None:
            self._population = self._tree.population()
        return self._population

    def tree(self) -> Tree:
        return self._tree

    def advance(self, target: int, monitor: Monitor | None) -> None:
        self._generation = target


class Scheduler(Run):
    """A run that hands its cells from one other run to the next."""

    _run: Run

    @property
    def generation(self) -> int:
        return self._run.generation

    def population(self) -> int:
        return self._run.population()

    def tree(self) -> Tree:
        return self._run.tree()

    def tiles_until(self, generation: int) -> Tiles | None:
        return self._run.tiles_until(generation)
