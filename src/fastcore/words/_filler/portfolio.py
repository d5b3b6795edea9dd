"""Three kinds of search look for a first fill, and take turns by the work that each has done.

Word searches are quick on most grids, and find the best scores. Probes, which try only a cell's
likeliest letters, do better on hard ones. The proof tries every letter, and so must come to an end.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice, repeat

import numpy as np

from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import (
    COMPLETE,
    PROBE,
    QUICK,
    Strategy,
    WordSettings,
    luby,
)
from fastcore.words._filler.splitting import SplitSearch, Turn, side_by_side
from fastcore.words._filler.word_search.search import WordSearch

Search = WordSearch | CellSearch | SplitSearch | Turn
_Batches = Iterator[Sequence[Search]]

PROOF_PARTS = 8
# The shares of the work. Word searches lead in the opening, as their fills score some 6 points more
# with the built-in English. Most impossible grids are proved in it, with a third of the work.
_OPENING = {"words": 1, "proof": 0.2}
_LATER = {"probes": 3, "words": 1, "proof": 2}  # Hard grids take 1.6× the work without probes.
# Attempts in a batch learn nothing from each other, so threads can run them side by side.
_WORD_BATCHES = (1, 1, 1, 1, 2, 2, 4, 4, 8)
_PROBE_BATCHES = (1, 1, 2, 2, 2, 4, 4, 8)


def head_start(slots: int) -> int:
    """The slices that word searches do before the proof starts. A large grid needs more."""
    return 2 * max(1, slots // 100)


def _settings(restarts: int, slots: int) -> WordSettings:
    """Most grids yield to a quick attempt. The rest repay better estimates, with 2 to 4 points."""
    if restarts == 0:
        # It takes on the whole grid, and a large one has more dead ends. In a vast one, most come
        # from pairs of words that share a stem, and so they grow as the square of the slots.
        return QUICK._replace(cutoff=max(60, slots * 3 // 10, slots**2 // 3000))
    if restarts == 1:
        return WordSettings(sample=1024, eagerness=100, greed=5, cutoff=40)
    return WordSettings(sample=4096, eagerness=10_000, greed=2, cutoff=15 * luby(restarts - 1))


class Portfolio:
    """`seeds` has one for each attempt.

    With `repair`, a word search of a large grid keeps the words far from where the last one stuck.
    That takes a third of the work on grids of 300 to 1,200 slots.
    """

    def __init__(
        self, problem: Problem, seeds: Iterator[int], strategy: Strategy, repair: bool
    ) -> None:
        self._problem, self._seeds, self._strategy, self._repair = problem, seeds, strategy, repair
        self._word_searches, self._is_opening = 0, "words" in strategy.portfolio
        self._dead_ends = np.zeros(len(problem.slots), np.int64)

    def batches(self) -> _Batches:
        """Each must have run before the next is asked for.

        No `with` or `finally` may enclose a `yield` here. It would run as the generator is freed,
        where Python swallows a Ctrl-C.
        """
        kinds = {"probes": self._probes(), "words": self._words(), "proof": self._proof()}
        slots, one_slice, work = len(self._problem.slots), self._strategy.slice, 0
        # A large grid is repaired one region at a time, so it needs more word searches.
        searches = 8 + slots // 100
        opening = self._in_turns(kinds, _OPENING, {"proof": head_start(slots) * one_slice})
        while self._is_opening:
            yield (batch := next(opening))
            work += sum(attempt.work for attempt in batch)
            self._is_opening = self._word_searches < searches and work < 4 * searches * one_slice
        yield from self._in_turns(kinds, _LATER, {"words": work})

    def _in_turns(
        self, kinds: dict[str, _Batches], shares: Mapping[str, float], waits: dict[str, float]
    ) -> _Batches:
        """The next batch is of the kind that has done least for its share, counting its wait."""
        done = {kind: waits.get(kind, 0) for kind in shares if kind in self._strategy.portfolio}
        least = self._strategy.slice // 8  # Setting a batch up is work too.
        while True:
            kind = min(done, key=done.__getitem__)
            yield (batch := next(kinds[kind]))
            done[kind] += max(sum(attempt.work for attempt in batch), least) / shares[kind]

    def _words(self) -> _Batches:
        problem, slots = self._problem, len(self._problem.slots)
        failures, kept, stuck_at = [1.0] * slots, [-1] * slots, 0
        for size in chain(_WORD_BATCHES, repeat(_WORD_BATCHES[-1])):
            first, self._word_searches = self._word_searches, self._word_searches + size
            plans = (
                self._strategy.restart or _settings(n, slots) for n in range(first, first + size)
            )
            batch = [
                WordSearch(problem.layout, each, next(self._seeds), failures) for each in plans
            ]
            cleared = 80 + first // 4  # A 15×15 grid's worth of slots, and slowly more.
            if self._repair and first and slots > cleared:
                rng = random.Random(next(self._seeds))
                kept = problem.regions.clear(kept, stuck_at, cleared, rng)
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
        problem = self._problem
        for size in chain(_PROBE_BATCHES, repeat(_PROBE_BATCHES[-1])):
            batch = [
                CellSearch(problem.layout, problem.bitsets, PROBE, seed, self._dead_ends)
                for seed in islice(self._seeds, side_by_side(problem, size))
            ]
            yield batch
            self._dead_ends = self._dead_ends + sum(probe.dead_ends for probe in batch)

    def _proof(self) -> _Batches:
        """It restarts ever more rarely, so as to begin where the probes have met dead ends.

        That makes a proof of a second or more 1.5 times as fast.
        """
        one_slice = self._strategy.slice
        for restarts in count():
            seed = next(self._seeds)
            proof = SplitSearch(self._problem, COMPLETE, seed, PROOF_PARTS, self._dead_ends)
            while proof.work < 64 * 8**restarts * one_slice or proof.status == "filled":
                yield [Turn(proof, one_slice // 2, withholds=self._is_opening)]
