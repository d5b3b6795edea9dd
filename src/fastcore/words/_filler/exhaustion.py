"""Searches a whole tree of cells, in parts that threads can run side by side."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.cell_search.bitsets import WordBits
from fastcore.words._filler.cell_search.mesh import Mesh
from fastcore.words._filler.cell_search.search import CellSearch, advance
from fastcore.words._filler.effort import SLICE, Scope, side_by_side
from fastcore.words._filler.problem import Problem


def mesh_of(problem: Problem) -> Mesh:
    """The bitsets stay with the vocabulary. Raises OutOfTime if they are not made in time."""
    vocabulary, lengths = problem.vocabulary, list(map(len, problem.spans))
    bits = vocabulary.bits
    for length in set(lengths).difference(bits):
        bits[length] = WordBits(problem.table(length).rows, vocabulary.unknown, problem.allowance)
    return Mesh(problem.layout, [bits[length] for length in lengths])


class Exhaustion:
    """Finds or counts every fill, with up to `parts` searches that share the tree.

    They run in rounds of equal work, and between rounds an idle one takes over half of the fork
    that is nearest the root. So what it finds depends on `parts`, but not on the threads.
    """

    def __init__(
        self,
        mesh: Mesh,
        scope: Scope,
        seed: int,
        parts: int,
        dead_ends: NDArray[np.int64] | None = None,
    ) -> None:
        self._mesh, self._scope, self._seed = mesh, scope, seed
        self._most = side_by_side(parts, mesh.bitset_bytes)
        self._parts = [CellSearch(mesh, scope, seed, dead_ends)]
        self._dead_ends = dead_ends

    def follow(self, words: list[int]) -> None:
        """Before it starts, make it head straight for this fill."""
        self._parts[0].follow(words)

    def advance(self, team: int) -> None:
        """Run one round."""
        if self.work:
            self._share_out()
        running = self._with("searching")
        advance(running, SLICE // 2, min(team, len(running)))
        for ended in running:
            if ended.status == "exhausted":
                for part in self._parts:
                    part.heed(ended)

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

    def _share_out(self) -> None:
        """Find work for the idle searches. Their number grows only as the search proves long."""
        idle, wanted = self._with("exhausted"), min(self._most, 1 + self.work // (SLICE // 2))
        while idle or len(self._parts) < wanted:
            forks = {fork: part for part in self._parts if (fork := part.fork) is not None}
            if not forks:
                return
            if not idle:
                idle.append(CellSearch(self._mesh, self._scope, self._seed, self._dead_ends))
                self._parts += idle
            idle.pop().take_half(forks[min(forks)])
