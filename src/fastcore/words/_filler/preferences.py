"""Steers a fill towards target words: preferred ones, or those of an earlier fill."""

import heapq
import math
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import QUICK, REGION_SIZES, SLICE
from fastcore.words._filler.solver import Solver
from fastcore.words._filler.word_search.search import WordSearch
from fastcore.words.grid import Grid

_SMALL = 16  # A grid with no more open slots is searched until its best fill is proved.
_SHORT, _LONG = 20 * SLICE, 200 * SLICE


class _Targets(NamedTuple):
    words: list[NDArray[np.uint32]]
    """For each slot, the ascending numbers of the words that it should have."""
    most: int
    """No fill meets more."""
    distinct: bool
    """Whether a word that is repeated counts only once."""

    def met(self, words: list[int]) -> list[int]:
        """The words, with -1 for each that meets no target."""
        seen, kept = set(), []
        for word, wanted in zip(words, self.words, strict=True):
            # Where that matters, the slots of one length share one array.
            repeated = self.distinct and (id(wanted), word) in seen
            at = bisect_left(wanted, word)
            kept.append(word if at < len(wanted) and wanted[at] == word and not repeated else -1)
            seen.add((id(wanted), word))
        return kept

    def score(self, words: list[int]) -> int:
        return len(words) - self.met(words).count(-1)


def steer(solver: Solver, previous: Grid | None) -> None:
    """Take the best fill to the preferred words, and then with those towards `previous`.

    The solver's problem then holds the words so won, so that `improve` keeps them.
    """
    if has_preferred := bool(solver.problem.options.prefer):
        targets = _preferred(solver.problem)
        if previous is not None:  # Small regions first, as those disturb it least.
            _region_by_region(solver, targets, targets.most)
        _maximise(solver, targets, _LONG)
        solver.problem = solver.problem.holding(targets.met(solver.best))
    if previous is not None:
        earlier = earlier_words(solver.problem, previous)
        each = [np.array([word] * (word >= 0), np.uint32) for word in earlier]
        targets = _Targets(each, len(earlier) - earlier.count(-1), distinct=False)
        mended = mend(solver, previous) if has_preferred else None
        if mended is not None and targets.score(mended.words) > targets.score(solver.best):
            solver.adopt(mended.words)
        _maximise(solver, targets, math.inf)
        solver.problem = solver.problem.holding(targets.met(solver.best))


def mend(solver: Solver, previous: Grid) -> WordSearch | None:
    """A search that has filled the grid with much of `previous`, if one soon does.

    It pins every entry that may stay. After each failure it frees a few more, where it got stuck.
    A refill that bans one word is 1.45 times as fast for starting so.
    """
    problem, until = solver.problem, solver.work + _LONG
    pins = earlier_words(problem, previous)
    while max(pins, default=-1) >= 0 and solver.work < until:
        rng = random.Random(solver.next_seed())
        search = WordSearch(problem.layout, QUICK._replace(cutoff=1000), rng.getrandbits(64))
        search.pin(pins)
        if (status := solver.run(search)) != "gave up":
            return search if status == "filled" else None
        pins = _loosened(pins, search.dead_ends.tolist(), problem.regions.crossings, rng)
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


def earlier_words(problem: Problem, previous: Grid) -> list[int]:
    """What each slot's cells spell in `previous`, or -1 if the slot may not have that."""
    words = []
    for index, slot in enumerate(problem.slots):
        entry = "".join(previous.cells[row][col] for row, col in slot.cells)
        words.append(-1 if problem.loose[index] else problem.number_in(index, entry))
    return words


def _preferred(problem: Problem) -> _Targets:
    """Every slot's targets are the preferred words of its length."""
    found: dict[int, NDArray[np.uint32]] = defaultdict(lambda: np.empty(0, np.uint32))
    for length, words in problem.look_up(problem.options.prefer).items():
        found[length] = np.intersect1d(words, problem.usable(length), True).astype(np.uint32)
    lengths = [
        0 if loose else len(span) for span, loose in zip(problem.spans, problem.loose, strict=True)
    ]
    most = sum(min(len(found[length]), slots) for length, slots in Counter(lengths).items())
    return _Targets([found[length] for length in lengths], most, distinct=True)


def _maximise(solver: Solver, targets: _Targets, proving: float) -> None:
    """Meet as many targets as can be found. A small grid gets `proving` more work, to be sure."""
    most, had, until = targets.most, targets.score(solver.best), solver.work + _SHORT
    # Ask for everything, and then for one less each time: the first success is the best.
    while most > had:
        search = _demanding(solver, targets, most)
        status = solver.run(search, work=until - solver.work)
        if status == "filled":
            solver.adopt(search.words)
            return
        if status != "exhausted":
            break
        most -= 1
    _region_by_region(solver, targets, most)
    until = solver.work + proving
    while solver.problem.open_slots <= _SMALL and most > (had := targets.score(solver.best)):
        search = _demanding(solver, targets, had + 1)
        if solver.run(search, work=until - solver.work) != "filled":
            break
        solver.adopt(search.words)


def _region_by_region(solver: Solver, targets: _Targets, most: int) -> None:
    """Clear a region around a slot that misses its targets, and demand one more.

    Of 16 preferred words in a 15×15 grid this places about 12, where the whole search places none.
    """
    fruitless = 0
    while fruitless < len(REGION_SIZES) and (count := targets.score(solver.best)) < most:
        rng, met = random.Random(solver.next_seed()), targets.met(solver.best)
        missing = [n for n, word in enumerate(met) if word < 0 and len(targets.words[n])]
        search = _demanding(solver, targets, count + 1, cutoff=100)
        size = REGION_SIZES[fruitless]
        search.pin(solver.problem.regions.clear(solver.best, rng.choice(missing), size, rng))
        status, fruitless = solver.run(search), fruitless + 1
        if status == "filled":
            fruitless = 0
            solver.adopt(search.words)
        elif status == "exhausted":
            break


def _demanding(
    solver: Solver, targets: _Targets, demand: int, cutoff: int | None = None
) -> WordSearch:
    search = WordSearch(solver.problem.layout, QUICK._replace(cutoff=cutoff), solver.next_seed())
    search.require(targets.words, demand, targets.distinct)
    return search
