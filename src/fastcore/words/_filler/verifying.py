"""Decides, for each of a slot's words, whether the grid has a fill with it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.effort import SLICE, Effort, Scope
from fastcore.words._filler.exhaustion import mesh_of
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.racing import Attempt, advance
from fastcore.words._filler.search.search import Search
from fastcore.words._filler.session import Session
from fastcore.words.grid import Grid

_Manner = TypeVar("_Manner", Effort, Scope)

_BATCH = 4  # Words that are tried side by side. Later batches build on their fills.
_KEPT = 256  # Fills to build on.
_FIRST_WORK = 2 * SLICE  # For one word's whole search.
_SETTING_UP = SLICE // 30  # What a search costs before it starts.

# A region's size in slots, how it is searched, and a guess at the work for each word decided.
_WORD_PATCHES = (
    (16, Effort(sample=128, diligence=10, greed=1, patience=4), SLICE // 16),
    (28, Effort(sample=256, diligence=20, greed=1, patience=8), SLICE // 9),
)
_CELL_PATCHES = (
    (28, Scope(width=3, greed=0, patience=100), SLICE // 7),
    (42, Scope(width=3, greed=0, patience=400), SLICE // 3),
)
_REFUTATIONS = ((28, Scope(width=None, greed=0, patience=400), SLICE // 2),)
_WHOLE_GUESS = SLICE
_TRUST = 8  # At first, a guess counts for as much as so many words decided.


@dataclass
class _Tactic:
    """A way to decide some of a batch of words, which returns the work that it took."""

    run: Callable[[list[int]], int]
    guess: int
    work: int = 0
    tried: int = 0
    decided: int = 0

    def cost(self) -> float:
        """The work for each word decided. The guess fades as words are tried."""
        trust = _TRUST * _TRUST / (_TRUST + self.tried)
        return (self.work + trust * self.guess) / (self.decided + trust)


class Verification:
    """Most live words need only a patch of some known fill redone, and most dead ones fail nearby.

    Each batch of words meets first the tactic that has taken the least work for each word decided.
    A whole search is longer in each round, so that one hard word does not keep the rest waiting.
    """

    def __init__(self, session: Session, index: int, words: list[int]) -> None:
        self.session, self.index, self.allowance = session, index, session.allowance
        self.undecided = dict.fromkeys(words)
        self.fills: dict[int, Grid] = {}
        self._known: list[list[int]] = []
        self._allowed = _FIRST_WORK
        problem = session.problem
        self._letters = problem.tables[index].rows[:, :-1]
        self._known_letters = self._letters[:0]
        self._dead_ends = np.zeros(len(problem.slots), np.int64)  # Of all probes so far.
        self._ranks = _ranks_by_nearness(session.regions.crossings, index)
        # A new letter disturbs the slot that crosses it, and the longer that is, the more.
        lengths = {
            at: len(span) for n, span in enumerate(problem.spans) if n != index for at in span
        }
        self._ripples = np.array([lengths.get(at, 0) ** 3 for at in problem.spans[index]])

    def run(self) -> None:
        if plain_obstacle(self.session.problem):
            self.undecided.clear()
        tactics = self._tactics()
        with suppress(OutOfTime):  # From indexing the words for a cell search.
            while self.undecided and not self.allowance.is_spent():
                if not self._known:
                    self._find_any_fill()
                words = list(self.undecided)
                # Neighbours in the list are alike, so each comes in the batch after the other.
                batches = -(-len(words) // _BATCH)
                for start in range(batches):
                    self._decide(words[start::batches], tactics)
                self._allowed *= 4

    def _tactics(self) -> list[_Tactic]:
        return [
            _Tactic(self._search_whole, _WHOLE_GUESS),
            *(self._local(self._patch_by_words, *plan) for plan in _WORD_PATCHES),
            *(self._local(self._patch_by_cells, *plan) for plan in _CELL_PATCHES),
            *(self._local(self._refute, *plan) for plan in _REFUTATIONS),
        ]

    def _local(
        self,
        method: Callable[[list[bool], _Manner, list[int]], int],
        size: int,
        manner: _Manner,
        guess: int,
    ) -> _Tactic:
        region = (self._ranks < size).tolist()
        # A region that is mostly the slot and its crossings leaves them little room.
        doubt = 8 if size < 2 * np.count_nonzero(self._ranks == 0) else 1
        return _Tactic(partial(method, region, manner), doubt * guess)

    def _decide(self, words: list[int], tactics: list[_Tactic]) -> None:
        for tactic in sorted(tactics, key=_Tactic.cost):
            if not words or self.allowance.is_spent():
                return
            tactic.work += tactic.run(words) + _SETTING_UP * len(words)
            left = [word for word in words if word in self.undecided]
            tactic.tried += len(words)
            tactic.decided += len(words) - len(left)
            words = left

    def _find_any_fill(self) -> None:
        work = self.session.work + _BATCH * self._allowed
        search = self.session.first_fill(repair=True, work=work)
        if search is not None and search.status == "filled":
            self._remember(search.words)
        elif search is not None:
            self.undecided.clear()

    def _patch_by_words(self, region: list[bool], effort: Effort, words: list[int]) -> int:
        """A failure that blames no word outside the region is a proof."""
        searches = [Search(self.session.layout, effort, self._seed()) for _ in words]
        for word, search in zip(words, searches, strict=True):
            search.pin(self._around(word, region))
            search.hold(self.index, word)
        work = self._finish(searches)
        for word, search in zip(words, searches, strict=True):
            self._record(word, search)
        return work

    def _patch_by_cells(self, region: list[bool], scope: Scope, words: list[int]) -> int:
        if not self._known:
            return 0
        held = [self._with(word, self._around(word, region)) for word in words]
        searches = [self._cell_search(region, each, scope) for each in held]
        work = self._finish(searches)
        for word, fill, search in zip(words, held, searches, strict=True):
            self._dead_ends[region] += search.dead_ends
            if search.status == "filled":
                found = iter(search.words)
                fill[:] = [
                    next(found) if new else old for new, old in zip(region, fill, strict=True)
                ]
                self._keep(word, fill)
        return work

    def _refute(self, region: list[bool], scope: Scope, words: list[int]) -> int:
        """A word is dead if the region alone has no fill with it."""
        searches = [self._cell_search(region, self._with(word), scope) for word in words]
        work = self._finish(searches)
        for word, search in zip(words, searches, strict=True):
            if search.status == "exhausted" or all(region):
                self._record(word, search)
        return work

    def _search_whole(self, words: list[int]) -> int:
        session, work = self.session, 0
        for word in words:
            if self.allowance.is_spent():
                break
            problem = session.problem.holding(self._with(word))
            alone = Session(problem, session.seed, None, session.team)
            search = alone.first_fill(repair=True, work=self._allowed)
            if search is not None:
                self._record(word, search)
            work += min(alone.work, self._allowed)  # How far it overran depends on the threads.
        return work

    def _around(self, word: int, region: list[bool]) -> list[int]:
        """The known fill that this word disturbs least, with the region cleared."""
        if not self._known:
            return [-1] * len(region)
        ripples = (self._known_letters != self._letters[word]) @ self._ripples
        nearest = self._known[int(ripples.argmin())]
        return [-1 if inside else kept for inside, kept in zip(region, nearest, strict=True)]

    def _with(self, word: int, others: list[int] | None = None) -> list[int]:
        words = others or [-1] * self.session.layout.slots
        words[self.index] = word
        return words

    def _cell_search(self, region: list[bool], held: list[int], scope: Scope) -> CellSearch:
        mesh = mesh_of(self.session.problem.part(region, held))
        return CellSearch(mesh, scope, self._seed(), self._dead_ends[region])

    def _seed(self) -> int:
        self.session.attempts += 1
        return self.session.stream(self.session.attempts)

    def _finish(self, searches: Sequence[Attempt]) -> int:
        while any(each.status == "searching" for each in searches):
            if self.allowance.is_spent():
                break
            advance(searches, self.session.team)
        return sum(search.work for search in searches)

    def _record(self, word: int, search: Attempt) -> None:
        if search.status == "filled":
            self._keep(word, search.words)
        elif search.status == "exhausted":
            del self.undecided[word]

    def _keep(self, word: int, fill: list[int]) -> None:
        del self.undecided[word]
        self.fills[word] = self.session.problem.filled(fill)
        self._remember(fill)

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
