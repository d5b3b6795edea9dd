"""What every way of running a pattern has in common."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple, Protocol, TypeAlias

from fastcore.life._plane.tiles.lane import Lane
from fastcore.life._quadtree.tree import MAX_BITS, Tree
from fastcore.life._rules.rule import Rule
from fastcore.runtime._system.memory import default_max_memory
from fastcore.runtime.checks import brief, callback, integer, time_limit

MIN_MEMORY = 1 << 16

Progress: TypeAlias = Callable[[int], object] | None
"""Is given the generation that has been reached."""


class Settings(NamedTuple):
    rule: Rule
    engine: str
    max_memory: int


class Run(Protocol):
    """Cells that stay in an engine's own layout between steps.

    After any error a run stands at a whole generation, and only `generation` and `tree` are of use.
    But if it was `progress` that raised, the run can go on.
    """

    @property
    def generation(self) -> int: ...
    def population(self) -> int: ...
    def tree(self) -> Tree: ...
    def advance(self, target: int, progress: Progress) -> None:
        """Go on to the generation `target`."""

    def lane(self, until: int) -> Lane | None:
        """A faster way to take short steps, if it has one, which ends by the generation `until`."""


class Resting:
    """Cells that no engine holds. As a run, it serves those that will never change."""

    def __init__(self, tree: Tree, generation: int) -> None:
        self._tree, self.generation = tree, generation

    def population(self) -> int:
        return self._tree.population()

    def tree(self) -> Tree:
        return self._tree

    def advance(self, target: int, progress: Progress) -> None:
        self.generation = target

    def lane(self, until: int) -> None:
        return None


def check_memory(max_memory: object) -> int:
    if max_memory is None:
        return default_max_memory()
    return min(integer("max_memory", max_memory, low=MIN_MEMORY), sys.maxsize)


def check_target(generation: int, generations: object) -> int:
    """The generation that is so many later."""
    target = generation + integer("generations", generations, low=0)
    if target >> MAX_BITS:
        raise ValueError(f"the generation must stay below 2**{MAX_BITS}, not {brief(generations)}")
    return target


class Relay:
    """Passes reports on, and knows whether an error came from them or from an engine."""

    def __init__(self, progress: Callable[[int], object]) -> None:
        self._progress, self.raised = progress, False

    def __call__(self, generation: int) -> None:
        self.raised = True
        self._progress(generation)
        self.raised = False


def watch_run(
    start: int, target: int, progress: Callable[[int], object] | None, timeout: object
) -> Relay | None:
    """What a run reports to, for a user's `progress` and `timeout`. Both count from here."""
    if progress is None and timeout is None:
        return None
    callback("progress", progress)
    seconds = time_limit(timeout)
    deadline = monotonic() + seconds

    def report(generation: int) -> None:
        if progress is not None:
            progress(generation - start)
        if generation < target and monotonic() >= deadline:
            raise TimeoutError(
                f"the timeout of {seconds:g} s ran out before generation {brief(target)}"
            )

    return Relay(report)
