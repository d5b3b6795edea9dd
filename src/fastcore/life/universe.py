"""`Universe`: a pattern that stays in its engine between steps."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fastcore.life._pictures.inline import still
from fastcore.life._quadtree.tree import Bounds
from fastcore.life._runs.simulation import check_target
from fastcore.life.pattern import Pattern
from fastcore.runtime._native.exclusive import Exclusive
from fastcore.runtime.checks import brief, integer
from fastcore.runtime.pickling import attributes_of, set_attributes


class _State:
    """All that a `Universe` holds, so that any other attribute is known to be a user's."""

    def __init__(self, pattern: Pattern, options: dict[str, Any]) -> None:
        self.options, self.guard = options, Exclusive("Universe")
        self.start(pattern)

    def start(self, pattern: Pattern) -> None:
        if not isinstance(pattern, Pattern):
            raise TypeError(
                f"a Universe runs a Pattern, not {brief(pattern)}; use life.load or "
                "Pattern.from_array"
            )
        self.simulation, self.latest = pattern._simulation(**self.options), pattern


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
        self._universe_state = _State(pattern, {"engine": engine, "max_memory": max_memory})

    def step(
        self,
        generations: int = 1,
        *,
        progress: Callable[[int], object] | None = None,
        timeout: float | None = None,
    ) -> None:
        """Advance in place. `progress` and `timeout` are as for `Pattern.advance`."""
        state = self._universe_state
        with state.guard:
            state.simulation.advance(generations, progress, timeout)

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
        state = self._universe_state
        with state.guard:
            if state.simulation.generation != state.latest.generation:
                state.latest = state.latest._after(state.simulation)
            return state.latest

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        with self._universe_state.guard:
            self._universe_state.start(pattern)

    @property
    def population(self) -> int:
        """The number of cells in any state but 0."""
        state = self._universe_state
        with state.guard:
            return state.simulation.population()

    @property
    def generation(self) -> int:
        """The pattern's generation, and all that it has advanced since."""
        with self._universe_state.guard:
            return self._universe_state.simulation.generation

    @property
    def bounds(self) -> Bounds | None:
        """The (x, y, width, height) of the smallest box around the cells, or None without any."""
        return self.pattern.bounds

    @property
    def rule(self) -> str:
        """The rule's canonical name, with its grid if it has one."""
        return self._universe_state.latest.rule

    def to_array(self, bounds: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The states within an (x, y, width, height), which by default is `self.bounds`."""
        return self.pattern.to_array(bounds)

    def __repr__(self) -> str:
        return f"<Universe {self.rule}, generation {self._universe_state.simulation.generation:,}>"

    def _repr_png_(self) -> bytes:
        return still(self.pattern)

    def __getstate__(self) -> dict[str, Any]:
        added = attributes_of(self, without={"_universe_state"})
        return {"pattern": self.pattern, "options": self._universe_state.options, "added": added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Universe.__init__(self, state["pattern"], **state["options"])
        set_attributes(self, state["added"])
