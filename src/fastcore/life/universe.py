"""`Universe`: a pattern that stays in its engine between steps."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fastcore.life._bounded.turns import start_run
from fastcore.life._plane.engines import check_settings
from fastcore.life._plane.runs import Run, check_target, watch_run
from fastcore.life._plane.tiles.lane import Lane
from fastcore.life._quadtree.tree import MAX_BITS, Bounds
from fastcore.life.pattern import Pattern
from fastcore.runtime._native.exclusive import Exclusive
from fastcore.runtime.checks import brief, integer
from fastcore.runtime.pickling import attributes_of, set_attributes

_LAST_GENERATION = 2**MAX_BITS - 1


class Universe:
    """A pattern that is stepped again and again. The options are those of `Pattern.advance`.

    It keeps its engine, and all that HashLife has learnt, from one step to the next. After Ctrl-C,
    a timeout or a MemoryError it stands at a whole generation, which `generation` gives, and can
    go on.

    >>> from fastcore.life import loads
    >>> universe = Universe(loads("b2o$2o$bo!"))
    >>> universe.populations(4)
    [6, 7, 9, 8]
    >>> universe.step(1099)
    >>> universe.generation, universe.population
    (1103, 116)
    """

    def __init__(
        self,
        pattern: Pattern,
        *,
        engine: Literal["auto", "tiles", "hashlife"] = "auto",
        max_memory: int | None = None,
    ) -> None:
        if not isinstance(pattern, Pattern):
            raise TypeError(
                f"a Universe runs a Pattern, not {brief(pattern)}; use life.load or "
                "Pattern.from_array"
            )
        self._settings = check_settings(pattern._rule, engine, max_memory)
        self._options = {"engine": engine, "max_memory": max_memory}
        self._guard = Exclusive("Universe")
        self._latest = pattern  # As it last was asked for.
        self._run: Run | None = None
        self._lane: Lane | None = None
        self._sound = False  # Whether there is a run, and no error has cut into it.

    def step(
        self,
        generations: int = 1,
        *,
        progress: Callable[[int], object] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Advance in place. `progress` and `timeout` are as for `Pattern.advance`."""
        with self._guard:
            lane = self._lane
            if lane and progress is None and timeout is None and type(generations) is int:
                self._lane, self._sound = None, False
                try:
                    if lane.hop(generations):
                        self._lane, self._sound = lane, True
                        return
                    self._sound = True
                except MemoryError:  # The other engine may still fit.
                    generations = lane.shortfall
            del lane  # Its tiles may be about to go.
            self._step(generations, progress, timeout)

    def populations(self, count: int, *, every: int = 1) -> list[int]:
        """Take `count` steps of `every` generations, and give the population after each."""
        count, every = integer("count", count, low=0), integer("every", every, low=1)
        check_target(self.generation, count * every)
        counts = []
        for _ in range(count):
            self.step(every)
            counts.append(self.population)
        return counts

    @property
    def pattern(self) -> Pattern:
        """The cells as they stand, with the notes of the first pattern. Assign one to edit them."""
        with self._guard:
            return self._pattern()

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        fresh = Universe(pattern, **self._options)  # type: ignore[arg-type]
        with self._guard:
            self._settings, self._latest = fresh._settings, pattern
            self._run, self._lane, self._sound = None, None, False

    @property
    def population(self) -> int:
        """The number of cells in any state but 0."""
        with self._guard:
            if self._lane:
                return self._lane.population()
            if self._run and self._sound:
                return self._run.population()
            return self._pattern().population

    @property
    def generation(self) -> int:
        """The pattern's generation, and all that it has advanced since."""
        with self._guard:
            return (self._run or self._latest).generation

    @property
    def bounds(self) -> Bounds | None:
        """The (x, y, width, height) of the smallest box around the cells, or None without any."""
        return self.pattern.bounds

    @property
    def rule(self) -> str:
        """The rule's canonical name, with its grid if it has one."""
        return self._latest.rule

    def to_array(self, bounds: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The states within an (x, y, width, height), which by default is `self.bounds`."""
        return self.pattern.to_array(bounds)

    def __repr__(self) -> str:
        return f"<Universe {self.rule}, generation {(self._run or self._latest).generation:,}>"

    def __getstate__(self) -> dict[str, Any]:
        added = attributes_of(self, without=_OWN)
        return {"pattern": self.pattern, "options": self._options, "added": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Universe.__init__(self, state["pattern"], **state["options"])
        set_attributes(self, state["added"])

    def _step(
        self, generations: object, progress: Callable[[int], object] | None, timeout: object
    ) -> None:
        run = self._run
        start = (run or self._latest).generation
        target = check_target(start, generations)
        watch = watch_run(start, target, progress, timeout)
        self._lane = None
        if not (run and self._sound):
            pattern = self._pattern()
            self._run = run = None  # Its memory is needed.
            self._run = run = start_run(pattern._tree, pattern.generation, self._settings)
        self._sound = False
        try:
            run.advance(target, watch)
        except BaseException:
            self._sound = watch is not None and watch.raised
            raise
        self._lane, self._sound = run.lane(_LAST_GENERATION), True
        if watch:
            watch(target)

    def _pattern(self) -> Pattern:
        run, latest = self._run, self._latest
        if run and run.generation != latest.generation:
            self._latest = latest._after(run)
        return self._latest


_OWN = {"_settings", "_options", "_guard", "_latest", "_run", "_lane", "_sound"}
