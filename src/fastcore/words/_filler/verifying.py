"""Decides, for each of a slot's words, whether the grid has a fill with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.model.settings import SLICE, CellSettings, WordSettings
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.portfolio import Search
from fastcore.words._filler.solver import Solver
from fastcore.words._filler.word_search.search import WordSearch
from fastcore.words.grid import Grid

_BATCH = 4  # Words that are tried side by side. Later batches build on their fills.
_KEPT = 256  # Fills to build on.
_FIRST_WORK = 2 * SLICE  # For one word's whole search.
_SETTING_UP = SLICE // 30  # What a search costs before it starts.
_TRUST = 8  # At first, a guess counts for as much as so many words decided.


class Plan(NamedTuple):
    """A tactic that searches only the slots nearest to the word."""

    method: Literal["repair by words", "repair by cells", "refute"]
    slots: int
    settings: WordSettings | CellSettings
    guess: int
    """Of the work for each word decided."""


PLANS = (
    # These halve the work where the grid is easy. The larger gains up to 1.25× by itself.
    Plan("repair by words", 16, WordSettings(128, eagerness=10, greed=1, cutoff=4), SLICE // 16),
    Plan("repair by words", 28, WordSettings(256, eagerness=20, greed=1, cutoff=8), SLICE // 9),
    # These take a third of the work where it is hard. The smaller gains up to 1.4× by itself.
    Plan("repair by cells", 28, CellSettings(width=3, greed=0, cutoff=100), SLICE // 7),
    Plan("repair by cells", 42, CellSettings(width=3, greed=0, cutoff=400), SLICE // 3),
    # This takes a quarter of the work where many words are dead.
    Plan("refute", 28, CellSettings(width=None, greed=0, cutoff=400), SLICE // 2),
)


@dataclass
class _Tactic:
    """A way to decide some of a batch of words, and how well it has done."""

    run: Callable[[list[int]], None]
    guess: float
    work: float = 0
    tried: int = 0
    decided: int = 0

    def cost(self) -> float:
        """The work for each word decided. The guess fades as words are tried."""
        trust = _TRUST * _TRUST / (_TRUST + self.tried)
        return (self.work + trust * self.guess) / (self.decided + trust)


class Verification:
    """Most live words need only a part of some known fill redone, and most dead ones fail nearby.

    Each batch of words meets first the tactic that has taken the least work for each word decided.
    A whole search is longer in each round, so that one hard word does not keep the rest waiting.
    """

    def __init__(self, solver: Solver, index: int, words: list[int]) -> None:
        self.solver, self.index, problem = solver, index, solver.problem
        self.undecided = dict.fromkeys(words)
        self.fills: dict[int, Grid] = {}
        self.on_verdict: Callable[[int, Grid | None], object] = lambda word, fill: None
        self._known: list[list[int]] = []
        self._allowed = _FIRST_WORK
        self._letters = problem.tables[index].rows[:, :-1]
        self._known_letters = self._letters[:0]
        self._dead_ends = np.zeros(len(problem.slots), np.int64)  # Of all probes so far.
        self._ranks = _ranks_by_nearness(problem.regions.crossings, index)
        # A new letter disturbs the slot that crosses it, and the longer that is, the more.
        lengths = {
            at: len(span) for n, span in enumerate(problem.spans) if n != index for at in span
        }
        self._ripples = np.array([lengths.get(at, 0) ** 3 for at in problem.spans[index]])

    def run(self, plans: Sequence[Plan] = PLANS) -> None:
        """If this raises OutOfTime, `fills` and `undecided` say how far it came."""
        if plain_obstacle(self.solver.problem):
            self._refute_all()
        tactics = [_Tactic(self._search_whole, SLICE), *map(self._local, plans)]
        while self.undecided:
            if not self._known:
                self._find_any_fill()
            words = list(self.undecided)
            # Neighbours in the list are alike, so each comes in the batch after the other.
            batches = -(-len(words) // _BATCH)
            for start in range(batches):
                self._decide(words[start::batches], tactics)
            self._allowed *= 4

    def _local(self, plan: Plan) -> _Tactic:
        methods: dict[str, Callable[..., None]] = {
            "repair by words": self._repair_by_words,
            "repair by cells": self._repair_by_cells,
            "refute": self._refute,
        }
        # A region that is mostly the slot and its crossings leaves them little room.
        doubt = 8 if plan.slots < 2 * np.count_nonzero(self._ranks == 0) else 1
        region = (self._ranks < plan.slots).tolist()
        return _Tactic(partial(methods[plan.method], region, plan.settings), doubt * plan.guess)

    def _decide(self, words: list[int], tactics: list[_Tactic]) -> None:
        for tactic in sorted(tactics, key=_Tactic.cost):
            before = self.solver.work
            tactic.run(words)
            tactic.work += self.solver.work - before + _SETTING_UP * len(words)
            left = [word for word in words if word in self.undecided]
            tactic.tried += len(words)
            tactic.decided += len(words) - len(left)
            if not (words := left):
                return

    def _find_any_fill(self) -> None:
        search = self.solver.first_fill(_BATCH * self._allowed)
        if search is not None and search.status == "filled":
            self._remember(search.words)
        elif search is not None:
            self._refute_all()

    def _repair_by_words(
        self, region: list[bool], settings: WordSettings, words: list[int]
    ) -> None:
        """A failure that blames no word outside the region is a proof."""
        solver, searches = self.solver, []
        for ahead, word in enumerate(words):
            search = WordSearch(solver.problem.layout, settings, solver.next_seed(ahead))
            search.pin(self._around(word, region))
            search.hold(self.index, word)
            searches.append(search)
        for number, search in enumerate(searches):
            solver.run(search, searches[number + 1 :])
            self._record(words[number], search)

    def _repair_by_cells(
        self, region: list[bool], settings: CellSettings, words: list[int]
    ) -> None:
        if not self._known:
            return
        held = [self._with(word, self._around(word, region)) for word in words]
        searches = self._search_region(region, held, settings)
        for word, fill, search in zip(words, held, searches, strict=True):
            self._dead_ends[region] += search.dead_ends
            if search.status == "filled":
                found = iter(search.words)
                pairs = zip(region, fill, strict=True)
                self._keep(word, [next(found) if inside else old for inside, old in pairs])

    def _refute(self, region: list[bool], settings: CellSettings, words: list[int]) -> None:
        """A word is dead if the region alone has no fill with it."""
        held = [self._with(word) for word in words]
        for word, search in zip(words, self._search_region(region, held, settings), strict=True):
            if search.status == "exhausted" or all(region):
                self._record(word, search)

    def _search_whole(self, words: list[int]) -> None:
        solver = self.solver
        for word in words:
            alone = Solver(solver.problem.holding(self._with(word)), solver.seed, solver.team)
            if (search := alone.first_fill(self._allowed)) is not None:
                self._record(word, search)

    def _search_region(
        self, region: list[bool], held: list[list[int]], settings: CellSettings
    ) -> Iterator[CellSearch]:
        """A finished search of the region for each of these sets of words."""
        solver, earlier = self.solver, self._dead_ends[region]
        parts = [solver.problem.part(region, words) for words in held]
        searches = [
            CellSearch(part.layout, part.bitsets, settings, solver.next_seed(ahead), earlier)
            for ahead, part in enumerate(parts)
        ]
        for number, search in enumerate(searches):
            solver.run(search, searches[number + 1 :])
            yield search

    def _around(self, word: int, region: list[bool]) -> list[int]:
        """The known fill that this word disturbs least, with the region cleared."""
        if not self._known:
            return [-1] * len(region)
        ripples = (self._known_letters != self._letters[word]) @ self._ripples
        nearest = self._known[int(ripples.argmin())]
        return [-1 if inside else kept for inside, kept in zip(region, nearest, strict=True)]

    def _with(self, word: int, others: list[int] | None = None) -> list[int]:
        words = others or [-1] * len(self.solver.problem.slots)
        words[self.index] = word
        return words

    def _record(self, word: int, search: Search) -> None:
        if search.status == "filled":
            self._keep(word, search.words)
        elif search.status == "exhausted":
            self._settle(word, None)

    def _keep(self, word: int, fill: list[int]) -> None:
        self.fills[word] = self.solver.problem.filled(fill)
        self._remember(fill)
        self._settle(word, self.fills[word])

    def _refute_all(self) -> None:
        for word in list(self.undecided):
            self._settle(word, None)

    def _settle(self, word: int, fill: Grid | None) -> None:
        del self.undecided[word]
        self.on_verdict(word, fill)

    def _remember(self, fill: list[int]) -> None:
        letters = self._letters[fill[self.index], None]
        self._known = [*self._known[1 - _KEPT :], fill]
        self._known_letters = np.concatenate([self._known_letters[1 - _KEPT :], letters])


def _ranks_by_nearness(crossings: list[list[int]], centre: int) -> NDArray[np.intp]:
    """Each slot's place, by how warm it gets if the centre is kept hot and each leaks a little.

    That takes in a whole corner before it goes through the narrow way out. The centre and the slots
    that cross it all have place 0, since no region can do without them.
    """
    counts = np.array([len(others) for others in crossings])
    slots = np.repeat(np.arange(len(crossings)), counts)
    others = np.array([other for others in crossings for other in others], np.intp)
    heat: NDArray[np.float64] = np.zeros(len(crossings))
    for _ in range(20):
        heat = 0.8 * np.bincount(slots, heat[others], len(crossings)) / np.maximum(counts, 1)
        heat[centre] = 1
    ranks = np.argsort(np.argsort(-heat, kind="stable"))
    ranks[[centre, *crossings[centre]]] = 0
    return ranks
