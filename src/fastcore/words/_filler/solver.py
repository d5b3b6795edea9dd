"""The driver: it runs every search, within the call's allowance, and keeps the best fill."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np

from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import COMPLETE, Strategy
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.portfolio import PROOF_PARTS, Portfolio, Search
from fastcore.words._filler.splitting import SplitSearch, Turn
from fastcore.words._filler.word_search.search import WordSearch
from fastcore.words._grids.cells import EMPTY, Slot


class FillEvent(NamedTuple):
    """What an observer is told: a word was placed in a slot, or taken back.

    Attributes:
        kind: Whether the word came or went.
        slot: Where it happened.
        word: The word, as the dictionary spells it.
    """

    kind: Literal["place", "remove"]
    slot: Slot
    word: str


Observer = Callable[[FillEvent], object]


class Solver:
    """Any method that searches may raise OutOfTime. What was found until then is in `best`."""

    def __init__(
        self,
        problem: Problem,
        seed: int,
        team: int = 1,
        observer: Observer | None = None,
        strategy: Strategy = Strategy(),  # noqa: B008 (a tuple)
    ) -> None:
        self.problem, self.allowance, self.strategy = problem, problem.allowance, strategy
        self.seed, self.team, self._observer = seed, team if observer is None else 1, observer
        self.attempts, self._work_before = 0, self.allowance.work
        self.best: list[int] = []
        self.on_best: Callable[[list[int]], object] = lambda words: None
        self.dead_ends = np.zeros(problem.layout.slots, np.int64)
        """How often each slot has run out of words."""
        self.fullest, self._most_placed = [-1] * len(problem.slots), 0
        """The state in which a word search had the most words placed."""
        self._shown: dict[int, int] = {}

    @property
    def work(self) -> float:
        """What the call has done since this solver was made."""
        return self.allowance.work - self._work_before

    def next_seed(self, ahead: int = 0) -> int:
        """The 64-bit seed of the next attempt, or of a later one."""
        return self._seed_of(self.attempts + ahead)

    def run(
        self,
        search: Search,
        later: Sequence[Search] = (),
        work: float = math.inf,
        *,
        watched: bool = False,
    ) -> str:
        """Make one attempt, until it stops or has done so much `work`, and return its status.

        Spare threads run the `later` ones ahead. Those count only when their own turn comes, so
        threads change nothing but the time taken.
        """
        try:
            for _ in self._slices(search, later, watched):
                if search.work >= work:
                    break
        finally:
            self._tally(search, work)
        return search.status

    def first_fill(self, work: float = math.inf, *, repair: bool = True) -> Search | None:
        """The first attempt that fills the grid or proves that nothing does, within the `work`."""
        seeds = map(self._seed_of, count(self.attempts))
        for batch in Portfolio(self.problem, seeds, self.strategy, repair).batches():
            for number, search in enumerate(batch):
                status = self.run(search, batch[number + 1 :], work, watched=True)
                if (work := work - search.work) >= 0 and status in ("filled", "exhausted"):
                    return search
                self.show([])
                if work <= 0:
                    return None
        return None

    def fill_within(self, work: float) -> Search | None:
        """An attempt that has filled the grid, if one does within so much work."""
        search = None if plain_obstacle(self.problem) else self.first_fill(work)
        return search if search is not None and search.status == "filled" else None

    def every_fill(self) -> Iterator[list[int]]:
        search = None if plain_obstacle(self.problem) else self.first_fill(repair=False)
        if isinstance(search, Turn):
            search = search.search
        elif isinstance(search, CellSearch) and search.status == "filled":
            # A probe has passed letters over, so a complete search starts from its fill.
            words = search.words
            search = SplitSearch(self.problem, COMPLETE, self.next_seed(), PROOF_PARTS)
            search.follow(words)
        while search is not None:
            for _ in self._slices(search, watched=True):
                pass
            if search.status != "filled":
                break
            yield search.words
            search.resume()
        self.show([])

    def count_fills(self) -> int:
        if plain_obstacle(self.problem):
            return 0
        # Spare parts keep a thread busy when its first part ends early in a round.
        parts = 1 if self.team == 1 else 2 * self.team
        search = SplitSearch(self.problem, COMPLETE._replace(counting=True), 0, parts)
        for _ in self._slices(search):
            self.allowance.counted = search.count
        return search.count

    def adopt(self, words: list[int]) -> None:
        """Make known a fill that is the best so far."""
        self.best = words
        self.on_best(words)
        self.show(words)

    def show(self, words: list[int]) -> None:
        """Tell the observer how these words differ from those that it last saw. -1 is no word."""
        if (observer := self._observer) is None:
            return
        problem = self.problem
        placed = {
            index: word
            for index, word in enumerate(words)
            if word >= 0 and not problem.loose[index]
        }
        for index, word in reversed(list(self._shown.items())):
            if placed.get(index) != word:
                del self._shown[index]
                observer(FillEvent("remove", problem.slots[index], problem.spell(index, word)))
        for index, word in placed.items():
            if index not in self._shown and EMPTY in problem.pattern(problem.slots[index]):
                self._shown[index] = word
                observer(FillEvent("place", problem.slots[index], problem.spell(index, word)))

    def _slices(
        self, search: Search, later: Sequence[Search] = (), watched: bool = False
    ) -> Iterator[None]:
        """The one loop that runs a search. It yields after each slice, until the search stops."""
        watched = watched and self._observer is not None
        while search.status == "searching":
            self.allowance.start_slice()
            if watched and isinstance(search, WordSearch):
                search.run_to_change(self.strategy.slice)
                self.show(search.words)
            else:
                running: list[Any] = [s for s in (search, *later) if s.status == "searching"]
                search.advance(running[: self.team], self.strategy.slice, self.team)
            yield
        if watched and search.status == "filled":
            self.show(search.words)

    def _tally(self, search: Search, work: float) -> None:
        self.attempts += 1
        self.allowance.attempts += 1
        self.allowance.work += min(search.work, work)  # How far it overran depends on the threads.
        self.allowance.nodes += search.nodes
        self.allowance.backtracks += search.backtracks
        if len(dead_ends := search.dead_ends) == len(self.dead_ends):  # Not a region's search.
            self.dead_ends += dead_ends
        if isinstance(search, WordSearch) and search.most_placed > self._most_placed:
            self.fullest, self._most_placed = search.fullest, search.most_placed

    def _seed_of(self, attempt: int) -> int:
        name = f"{self.seed:x} {attempt}".encode()
        return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest())
