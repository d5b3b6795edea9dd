"""Three kinds of search race for a first fill, and take turns by the work that each has done.

Word searches are quick on most grids, and find the best scores. Probes, which try only a cell's
likeliest letters, do better on hard ones. A proof tries every letter, and so must come to an end.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice, repeat
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.caching import lazy
from fastcore.words._filler import effort
from fastcore.words._filler.cell_search import search as by_cells
from fastcore.words._filler.cell_search.mesh import Mesh
from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.exhaustion import Exhaustion, mesh_of
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.regions import Regions
from fastcore.words._filler.search import search as by_words
from fastcore.words._filler.search.search import Search

# Attempts in a batch learn nothing from each other, so threads can run them side by side.
_WORD_BATCHES = (1, 1, 1, 1, 2, 2, 4, 4, 8)
_PROBE_BATCHES = (1, 1, 2, 2, 2, 4, 4, 8)
_PROOF_PARTS = 8
_LEAST_TURN = effort.SLICE // 8  # Setting one up is work too.


class Leg:
    """One turn of a proof, which counts its own work alone. With `shy`, it keeps a fill back."""

    def __init__(self, proof: Exhaustion, work: float, *, shy: bool = False) -> None:
        self._proof, self._allowed, self._shy = proof, work, shy
        self._work, self._nodes, self._backtracks = proof.work, proof.nodes, proof.backtracks
        self._dead_ends = proof.dead_ends

    def advance(self, team: int) -> None:
        self._proof.advance(team)

    def resume(self) -> None:
        """Go on from a fill to the next, with no limit on work."""
        self._allowed = math.inf
        self._proof.resume()

    @property
    def status(self) -> Literal["searching", "filled", "exhausted", "spent"]:
        status = self._proof.status
        if status == "searching":
            return "spent" if self.work >= self._allowed else status
        return "spent" if status == "filled" and self._shy else status

    @property
    def words(self) -> list[int]:
        return self._proof.words

    @property
    def work(self) -> int:
        return self._proof.work - self._work

    @property
    def nodes(self) -> int:
        return self._proof.nodes - self._nodes

    @property
    def backtracks(self) -> int:
        return self._proof.backtracks - self._backtracks

    @property
    def dead_ends(self) -> NDArray[np.int64]:
        return self._proof.dead_ends - self._dead_ends


Attempt = Search | CellSearch | Leg
_Batches = Iterator[Sequence[Attempt]]


def advance(batch: Sequence[Attempt], team: int) -> None:
    """Run a batch's first unfinished attempts for a slice, on a thread each. A leg takes all."""
    running = [attempt for attempt in batch if attempt.status == "searching"][:team]
    if isinstance(running[0], Leg):
        running[0].advance(team)
    elif isinstance(running[0], Search):
        by_words.advance(cast(list[Search], running), effort.SLICE, len(running))
    else:
        by_cells.advance(cast(list[CellSearch], running), effort.SLICE, len(running))


def _in_turns(
    shares: Mapping[_Batches, float], waits: Mapping[_Batches, float]
) -> Iterator[Sequence[Attempt]]:
    """The next batch comes from the kind that has done least for its share, counting its wait."""
    done = {kind: waits.get(kind, 0) for kind in shares}
    while True:
        kind = min(done, key=done.__getitem__)
        yield (batch := next(kind))
        done[kind] += max(sum(attempt.work for attempt in batch), _LEAST_TURN) / shares[kind]


class Race:
    """`seeds` has one for each attempt. `repair` is as for `Session.first_fill`."""

    def __init__(self, problem: Problem, seeds: Iterator[int], repair: bool) -> None:
        self._problem, self._seeds, self._repair = problem, seeds, repair
        self._word_searches = self._early_work = 0
        self._dead_ends = np.zeros(len(problem.slots), np.int64)

    def batches(self) -> Iterator[Sequence[Attempt]]:
        """Each must have run before the next is asked for. Indexing may raise OutOfTime.

        No `with` or `finally` may enclose a `yield` here. It would run as the generator is freed,
        where Python swallows a Ctrl-C.
        """
        words, proof, probes = self._words(), self._proof(), self._probes()
        early = {words: 1, proof: effort.EARLY_PROOF_SHARE}
        waits = {proof: effort.work_before_proof(len(self._problem.slots))}
        for batch in _in_turns(early, waits):
            yield batch
            self._early_work += sum(attempt.work for attempt in batch)
            if not self._is_opening:
                break
        late = dict(zip((probes, words, proof), effort.SHARES, strict=True))
        yield from _in_turns(late, {words: self._early_work})

    def retrace(self, words: list[int]) -> Leg:
        """A search that comes first to a probe's fill, and can then go on to all the others."""
        proof = Exhaustion(self._mesh, effort.PROOF, next(self._seeds), _PROOF_PARTS)
        proof.follow(words)
        return Leg(proof, math.inf)

    @lazy
    def _regions(self) -> Regions:
        return Regions(self._problem.spans)

    @lazy
    def _mesh(self) -> Mesh:
        return mesh_of(self._problem)

    @property
    def _is_opening(self) -> bool:
        searches = effort.head_start(len(self._problem.slots))
        return self._word_searches < searches and self._early_work < searches * effort.USUAL_WORK

    def _words(self) -> _Batches:
        layout, slots = self._problem.layout, len(self._problem.slots)
        failures, kept, stuck_at = [1.0] * slots, [-1] * slots, 0
        for size in chain(_WORD_BATCHES, repeat(_WORD_BATCHES[-1])):
            first, self._word_searches = self._word_searches, self._word_searches + size
            efforts = (effort.effort_of(number, slots) for number in range(first, first + size))
            batch = [Search(layout, each, next(self._seeds), failures) for each in efforts]
            if self._repair and first and slots > effort.repair_size(first):
                rng = random.Random(next(self._seeds))
                kept = self._regions.clear(kept, stuck_at, effort.repair_size(first), rng)
                for search in batch:
                    search.pin(kept)
            yield batch

            furthest = min(batch, key=lambda search: search.words.count(-1))
            if furthest.nodes:
                kept = furthest.words
            stuck_at = int(np.argmax(np.subtract(furthest.failures, failures)))
            for index, after in enumerate(zip(*(search.failures for search in batch), strict=True)):
                failures[index] += sum(after) - len(after) * failures[index]

    def _probes(self) -> _Batches:
        for size in chain(_PROBE_BATCHES, repeat(_PROBE_BATCHES[-1])):
            seeds = islice(self._seeds, effort.side_by_side(size, self._mesh.bitset_bytes))
            batch = [CellSearch(self._mesh, effort.PROBE, seed, self._dead_ends) for seed in seeds]
            yield batch
            self._dead_ends = self._dead_ends + sum(probe.dead_ends for probe in batch)

    def _proof(self) -> _Batches:
        """It starts again ever more rarely, so as to begin where the probes have met trouble."""
        for start in count():
            seed = next(self._seeds)
            proof = Exhaustion(self._mesh, effort.PROOF, seed, _PROOF_PARTS, self._dead_ends)
            while proof.work < effort.proof_work(start) or proof.status == "filled":
                yield [Leg(proof, effort.SLICE // 2, shy=self._is_opening)]
