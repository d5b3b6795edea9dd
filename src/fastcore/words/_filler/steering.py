"""Steers a fill towards words that the caller wishes for: preferred ones, or an earlier fill's."""

import heapq
import math
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.effort import SLICE, Effort
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.search.search import Search, advance
from fastcore.words._filler.session import Session
from fastcore.words.grid import Grid

_SMALL = 16  # A grid with no more open slots is searched until its best fill is proved.
_MENDING_WORK = 200 * SLICE
_MENDING = Effort(sample=1024, diligence=100, greed=3, patience=1000)
_REGION_SIZES = (10, 16, 26, 40)
_FRUITLESS_REGIONS = 40  # So many in a row end the pursuit.
_PROVING_WORK = 200 * SLICE
_WHOLE_GRID_WORK = 20 * SLICE

_THOROUGH = Effort(sample=256, diligence=50, greed=6, patience=None)
_LOCAL = Effort(sample=512, diligence=50, greed=6, patience=100)


class Wishes(NamedTuple):
    words: list[NDArray[np.uint32]]
    """For each slot, the ascending numbers of the words that it wishes for."""
    most: int
    """No fill grants more."""
    distinct: bool
    """Whether a word that is repeated grants only one."""

    def granted(self, words: list[int]) -> list[int]:
        """The words, with -1 for each that grants no wish."""
        seen, kept = set(), []
        for word, wished in zip(words, self.words, strict=True):
            # Where that matters, the slots of one length share one array.
            repeated = self.distinct and (id(wished), word) in seen
            at = bisect_left(wished, word)
            kept.append(word if at < len(wished) and wished[at] == word and not repeated else -1)
            seen.add((id(wished), word))
        return kept

    def score(self, words: list[int]) -> int:
        return len(words) - self.granted(words).count(-1)


def preferred(problem: Problem) -> Wishes | None:
    """Every slot wishes for the preferred words of its length."""
    if not problem.options.prefer:
        return None
    found: dict[int, NDArray[np.uint32]] = defaultdict(lambda: np.empty(0, np.uint32))
    for length, words in problem.look_up(problem.options.prefer).items():
        found[length] = np.intersect1d(words, problem.usable(length), True).astype(np.uint32)
    lengths = [
        0 if loose else len(span) for span, loose in zip(problem.spans, problem.loose, strict=True)
    ]
    most = sum(min(len(found[length]), slots) for length, slots in Counter(lengths).items())
    return Wishes([found[length] for length in lengths], most, distinct=True)


def steer(
    session: Session, words: list[int], wishes: Wishes | None, previous: Grid | None
) -> tuple[Session, list[int]]:
    """From any fill, go to the preferred words, and then with those towards `previous`.

    The session that comes back holds the words so won, so that `improve` keeps them.
    """
    if wishes is not None:
        if previous is not None:  # Small regions first, as those disturb it least.
            words = _region_by_region(session, wishes, words, wishes.most)
        words = _pursue(session, wishes, words, _PROVING_WORK)
        session = session.holding(wishes.granted(words))
    if previous is not None:
        earlier = _earlier_words(session.problem, previous)
        each = [np.array([word] * (word >= 0), np.uint32) for word in earlier]
        keeping = Wishes(each, len(earlier) - earlier.count(-1), distinct=False)
        if wishes is not None:
            words = max(words, mend(session, previous) or words, key=keeping.score)
            session.adopt(words)
        words = _pursue(session, keeping, words, math.inf)
        session = session.holding(keeping.granted(words))
    return session, words


def mend(session: Session, previous: Grid) -> list[int] | None:
    """A fill that keeps much of `previous`, if one is soon found.

    It pins every entry that may stay. After each failure it frees a few more, where it got stuck.
    """
    pins, spare = _earlier_words(session.problem, previous), session.work + _MENDING_WORK
    while max(pins, default=-1) >= 0 and session.work < spare:
        rng = random.Random(session.stream(session.attempts))
        search = Search(session.layout, _MENDING, rng.getrandbits(64))
        search.pin(pins)
        status = _run(session, search)
        if status == "filled":
            return search.words
        if status == "exhausted" or session.allowance.is_spent():
            break
        pins = _loosened(pins, search.dead_ends.tolist(), session.regions.crossings, rng)
    return None


def _loosened(
    pins: list[int], dead_ends: list[int], crossings: list[list[int]], rng: random.Random
) -> list[int]:
    """The pins, less a few that are at the dead ends, or that cross many free slots."""
    scale, strain = 1 / max(sum(dead_ends), 1), {}
    for index, others in enumerate(crossings):
        if pins[index] >= 0:
            stuck = (dead_ends[index] + sum(dead_ends[other] for other in others)) * scale
            freed = sum(pins[other] < 0 for other in others) / max(len(others), 1)
            strain[index] = (stuck + freed) * (1 + rng.random())
    loosened = set(heapq.nlargest(2 + pins.count(-1) // 10, strain, key=strain.__getitem__))
    return [-1 if index in loosened else word for index, word in enumerate(pins)]


def _earlier_words(problem: Problem, previous: Grid) -> list[int]:
    """What each slot's cells spell in `previous`, or -1 if the slot may not have that."""
    words = []
    for index, slot in enumerate(problem.slots):
        entry = "".join(previous.cells[row][col] for row, col in slot.cells)
        words.append(-1 if problem.loose[index] else problem.number_in(index, entry))
    return words


def _pursue(session: Session, wishes: Wishes, words: list[int], proving: float) -> list[int]:
    """A fill that grants as many wishes as can be found, and no fewer than `words` does.

    A small grid gets `proving` more work, to find the best one.
    """
    most, had, spare = wishes.most, wishes.score(words), session.work + _WHOLE_GRID_WORK
    # Ask for everything, and then for one less each time: the first success is the best.
    while most > had and not session.allowance.is_spent():
        search = _demanding(session, wishes, most, _THOROUGH)
        status = _run(session, search, spare - session.work)
        if status == "filled":
            session.adopt(search.words)
            return search.words
        if status != "exhausted":
            break
        most -= 1
    words = _region_by_region(session, wishes, words, most)
    until = session.work + proving
    while session.problem.open_slots <= _SMALL and most > wishes.score(words):
        search = _demanding(session, wishes, wishes.score(words) + 1, _THOROUGH)
        if _run(session, search, until - session.work) != "filled":
            break
        words = search.words
        session.adopt(words)
    return words


def _region_by_region(session: Session, wishes: Wishes, words: list[int], most: int) -> list[int]:
    """Clear a region around a slot whose wish is not granted, and demand one wish more."""
    fruitless = 0
    while fruitless < _FRUITLESS_REGIONS and (count := wishes.score(words)) < most:
        rng, granted = random.Random(session.stream(session.attempts)), wishes.granted(words)
        wanting = [n for n, word in enumerate(granted) if word < 0 and len(wishes.words[n])]
        search = _demanding(session, wishes, count + 1, _LOCAL)
        size = _REGION_SIZES[fruitless * len(_REGION_SIZES) // _FRUITLESS_REGIONS]
        search.pin(session.regions.clear(words, rng.choice(wanting), size, rng))
        status, fruitless = _run(session, search), fruitless + 1
        if status == "filled":
            words, fruitless = search.words, 0
            session.adopt(words)
        elif status == "exhausted" or session.allowance.is_spent():
            break
    return words


def _demanding(session: Session, wishes: Wishes, demand: int, effort: Effort) -> Search:
    search = Search(session.layout, effort, session.stream(session.attempts))
    search.wish(wishes.words, demand, wishes.distinct)
    return search


def _run(session: Session, search: Search, work: float = math.inf) -> str:
    """Its status once it has stopped, or used up the time or the work."""
    while search.status == "searching":
        advance([search], SLICE, 1)
        if search.work >= work or session.allowance.is_spent():
            break
    session.tally(search)
    return search.status
