"""Runs searches on one problem against the clock, and keeps the tally and the observer informed."""

import hashlib
from collections.abc import Callable
from itertools import count
from time import monotonic
from typing import Literal, NamedTuple

from fastcore.words.filling._search import Search, advance
from fastcore.words.filling.cells import EMPTY, Slot
from fastcore.words.filling.effort import SLICE, effort_of
from fastcore.words.filling.problem import Problem

# Attempts in a batch learn nothing from each other, so threads can run them side by side.
_BATCHES = (1, 1, 1, 2, 2, 4, 4, 8, 8, 8, 8, 16)


class FillEvent(NamedTuple):
    """What an observer is told: a word was placed in a slot, or taken back."""

    kind: Literal["place", "remove"]
    slot: Slot
    word: str


FillEvent.__module__ = "fastcore.words"
Observer = Callable[[FillEvent], object]


class Session:
    def __init__(self, problem: Problem, seed: int, observer: Observer | None, team: int) -> None:
        self.problem, self.layout = problem, problem.layout()
        self.seed, self.observer = seed, observer
        self.team = team if observer is None else 1
        self.nodes = self.backtracks = self.attempts = 0
        self._shown: dict[int, int] = {}

    def stream(self, attempt: int) -> int:
        """The 64-bit seed of one attempt."""
        name = f"{self.seed:x} {attempt}".encode()
        return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest())

    def first_fill(self, deadline: float) -> Search | None:
        """The first attempt in order that fills the grid or proves that nothing does."""
        failures = [1.0] * self.layout.slots
        for number in count():
            size = _BATCHES[min(number, len(_BATCHES) - 1)]
            attempts = range(self.attempts, self.attempts + size)
            batch = [Search(self.layout, effort_of(n), self.stream(n), failures) for n in attempts]
            learnt = []
            while batch:
                running = [search for search in batch if search.status == "searching"]
                if batch[0].status == "searching":
                    self._advance(running[: self.team])
                search = batch[0]
                if search.status != "searching":
                    self.tally(batch.pop(0))
                    if search.status != "spent":
                        return search
                    learnt.append(search.failures)
                    self.show([])
                if monotonic() >= deadline:
                    self.tally(*batch[:1])
                    return None
            failures = [
                sum(after) - before * (size - 1)
                for before, *after in zip(failures, *learnt, strict=True)
            ]
        raise AssertionError("unreachable")

    def finish(self, search: Search, deadline: float) -> bool:
        """Run one search until it stops. False means that the time ran out first."""
        while True:
            self._advance([search])
            if search.status != "searching":
                return True
            if monotonic() >= deadline:
                return False

    def tally(self, *searches: Search) -> None:
        for search in searches:
            self.attempts += 1
            self.nodes += search.nodes
            self.backtracks += search.backtracks

    def show(self, words: list[int]) -> None:
        """Tell the observer how these words differ from those that it last saw. -1 is no word."""
        if self.observer is None:
            return
        problem = self.problem
        placed = {index: word for index, word in enumerate(words) if word >= 0}
        for index, word in reversed(list(self._shown.items())):
            if placed.get(index) != word:
                del self._shown[index]
                self.observer(FillEvent("remove", problem.slots[index], problem.spell(index, word)))
        for index, word in placed.items():
            if index not in self._shown and EMPTY in problem.pattern(problem.slots[index]):
                self._shown[index] = word
                self.observer(FillEvent("place", problem.slots[index], problem.spell(index, word)))

    def _advance(self, searches: list[Search]) -> None:
        if self.observer is None:
            advance(searches, SLICE, len(searches))
        else:
            searches[0].run_to_change(SLICE)
            self.show(searches[0].words)
