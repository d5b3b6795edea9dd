"""Runs searches on one problem against the clock, and keeps the tally and the observer informed."""

import hashlib
import math
from collections.abc import Callable, Sequence
from itertools import count
from typing import Literal, NamedTuple

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime.caching import lazy
from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.effort import SLICE
from fastcore.words._filler.postmortem import Postmortem
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.racing import Attempt, Race, advance
from fastcore.words._filler.regions import Regions
from fastcore.words._filler.search.search import Search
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


class Session:
    def __init__(self, problem: Problem, seed: int, observer: Observer | None, team: int) -> None:
        self.problem, self.allowance = problem, problem.allowance
        self.seed, self.observer = seed, observer
        self.team = team if observer is None else 1
        self.nodes = self.backtracks = self.attempts = self.work = 0
        self.layout = problem.layout
        self.postmortem = Postmortem(problem)
        self.on_best: Callable[[list[int]], object] = lambda words: None
        """Is given each fill that is the best so far."""
        self._shown: dict[int, int] = {}

    def holding(self, words: list[int]) -> "Session":
        """A session that goes on from this one, on `problem.holding(words)`."""
        held = Session(self.problem.holding(words), self.seed, self.observer, self.team)
        for name in ("nodes", "backtracks", "attempts", "work", "on_best", "_shown"):
            setattr(held, name, getattr(self, name))
        return held

    def stream(self, attempt: int) -> int:
        """The 64-bit seed of one attempt."""
        name = f"{self.seed:x} {attempt}".encode()
        return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest())

    @lazy
    def regions(self) -> Regions:
        return Regions(self.problem.spans)

    def first_fill(self, *, repair: bool, work: float = math.inf) -> Attempt | None:
        """The first attempt in order that fills the grid or proves that nothing does.

        With `repair`, an attempt on a large grid keeps the words far from where the last one stuck.
        Without it, the attempt can be resumed to reach every other fill.
        The result is None once the time is spent, or the session has done so much `work`.
        """
        try:
            return self._race(repair, work)
        except OutOfTime:  # While the words were indexed for a cell search.
            return None

    def _race(self, repair: bool, work: float) -> Attempt | None:
        race = Race(self.problem, map(self.stream, count(self.attempts)), repair)
        for batch in race.batches():
            for number, search in enumerate(batch):
                in_time = self.finish(search, batch[number + 1 :], work - self.work)
                self.tally(search)
                if search.status in ("filled", "exhausted") and self.work <= work:
                    if search.status == "filled" and isinstance(search, CellSearch) and not repair:
                        retraced = race.retrace(search.words)
                        return retraced if self.finish(retraced) else None
                    return search
                self.show([])
                if not in_time or self.work >= work or self.allowance.is_spent():
                    return None
        return None

    def finish(
        self, search: Attempt, others: Sequence[Attempt] = (), work: float = math.inf
    ) -> bool:
        """Run a search until it stops, and `others` on spare threads. False if time runs out."""
        while search.status == "searching":
            if self.observer is not None and isinstance(search, Search):
                search.run_to_change(SLICE)
                self.show(search.words)
            else:
                advance([search, *others], self.team)
            if search.status == "searching" and (search.work >= work or self.allowance.is_spent()):
                return False
        if self.observer is not None and search.status == "filled":
            self.show(search.words)
        return True

    def tally(self, search: Attempt) -> None:
        self.postmortem.note(search)
        self.attempts += 1
        self.work += search.work
        self.nodes += search.nodes
        self.backtracks += search.backtracks

    def adopt(self, words: list[int]) -> None:
        """Make known a fill that is the best so far."""
        self.on_best(words)
        self.show(words)

    def show(self, words: list[int]) -> None:
        """Tell the observer how these words differ from those that it last saw. -1 is no word."""
        if self.observer is None:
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
                self.observer(FillEvent("remove", problem.slots[index], problem.spell(index, word)))
        for index, word in placed.items():
            if index not in self._shown and EMPTY in problem.pattern(problem.slots[index]):
                self._shown[index] = word
                self.observer(FillEvent("place", problem.slots[index], problem.spell(index, word)))
