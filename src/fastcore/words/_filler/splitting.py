"""Searches a whole tree of cells, split into parts that threads can run side by side."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import CellSettings


def side_by_side(problem: Problem, wanted: int, spare_bytes: int = 1 << 28) -> int:
    """How many cell searches to hold at once, as each has its own copy of the slots' bitsets."""
    each = sum(bitsets.domain_bytes for bitsets in problem.bitsets)
    return min(wanted, 1 + spare_bytes // max(each, 1))


class SplitSearch:
    """Finds or counts every fill, with up to `parts` searches that share the tree.

    They run in rounds of equal work, and between rounds an idle one steals half of the fork that
    is nearest the root. So what it finds depends on `parts`, but not on the threads.
    """

    def __init__(
        self,
        problem: Problem,
        settings: CellSettings,
        seed: int,
        parts: int,
        dead_ends: NDArray[np.int64] | None = None,
    ) -> None:
        self._arguments = problem.layout, problem.bitsets, settings, seed, dead_ends
        self._most = side_by_side(problem, parts)
        self._parts = [CellSearch(*self._arguments)]

    def follow(self, words: list[int]) -> None:
        """Before it starts, make it head straight for this fill."""
        self._parts[0].follow(words)

    def advance(self, searches: Sequence[object], work: int, team: int) -> None:
        """Run one round, of half a slice. It takes the whole team, so other `searches` wait."""
        if self.work:
            self._steal(min(self._most, 1 + self.work // (work // 2)))
        running = self._with("searching")
        CellSearch.advance(running, work // 2, team)
        for ended in running:
            if ended.status == "exhausted":
                for part in self._parts:
                    part.prune_by(ended)

    def resume(self) -> None:
        """Go on from a fill to the next."""
        self._with("filled")[0].resume()

    @property
    def status(self) -> Literal["searching", "filled", "exhausted"]:
        statuses = {part.status for part in self._parts}
        if "filled" in statuses:
            return "filled"
        return "searching" if "searching" in statuses else "exhausted"

    @property
    def words(self) -> list[int]:
        return self._with("filled")[0].words

    @property
    def count(self) -> int:
        return sum(part.count for part in self._parts)

    @property
    def work(self) -> int:
        return sum(part.work for part in self._parts)

    @property
    def nodes(self) -> int:
        return sum(part.nodes for part in self._parts)

    @property
    def backtracks(self) -> int:
        return sum(part.backtracks for part in self._parts)

    @property
    def dead_ends(self) -> NDArray[np.int64]:
        total: NDArray[np.int64] = np.sum([part.dead_ends for part in self._parts], axis=0)
        return total

    def _with(self, status: str) -> list[CellSearch]:
        return [part for part in self._parts if part.status == status]

    def _steal(self, wanted: int) -> None:
        """Find work for the idle parts, and for new ones until there are so many."""
        idle = self._with("exhausted")
        while idle or len(self._parts) < wanted:
            forks = {fork: part for part in self._parts if (fork := part.fork) is not None}
            if not forks:
                return
            if not idle:
                idle.append(CellSearch(*self._arguments))
                self._parts += idle
            idle.pop().take_half(forks[min(forks)])


class Turn:
    """A split search from now on, as an attempt that gives up after so much more work.

    If it `withholds` a fill, it gives up there too, and a later turn has the fill at once.
    """

    def __init__(self, search: SplitSearch, work: float, *, withholds: bool) -> None:
        self.search, self.advance = search, search.advance
        self._allowed, self._withholds = work, withholds
        self._work, self._nodes, self._backtracks = search.work, search.nodes, search.backtracks
        self._dead_ends = search.dead_ends

    @property
    def status(self) -> Literal["searching", "filled", "exhausted", "gave up"]:
        status = self.search.status
        if status == "searching":
            return "gave up" if self.work >= self._allowed else status
        return "gave up" if status == "filled" and self._withholds else status

    @property
    def words(self) -> list[int]:
        return self.search.words

    @property
    def work(self) -> int:
        return self.search.work - self._work

    @property
    def nodes(self) -> int:
        return self.search.nodes - self._nodes

    @property
    def backtracks(self) -> int:
        return self.search.backtracks - self._backtracks

    @property
    def dead_ends(self) -> NDArray[np.int64]:
        return self.search.dead_ends - self._dead_ends
