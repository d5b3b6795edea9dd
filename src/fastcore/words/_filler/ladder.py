"""Looks for a better fill among the better words alone, as a higher `min_score` would."""

from dataclasses import replace
from itertools import count

import numpy as np

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.effort import SLICE, Effort
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.search.search import Search
from fastcore.words._filler.session import Session
from fastcore.words._filler.vocabulary import WordTable

_AT_ONCE = 24 * SLICE
_PASSES = (3 * SLICE, _AT_ONCE, 200 * SLICE)  # The work that a rung is allowed in each.
_INDEXING = SLICE  # About what it costs to set a rung up.
_MOST_RUNGS = 20
_MOST_FINE_RUNGS = 128
_CHECKING = Effort(sample=512, diligence=100, greed=0, patience=10)


def _rungs_of(tables: list[WordTable], most: int = _MOST_RUNGS) -> list[int]:
    """The least scores worth trying, the highest first: the words' own, or else round numbers."""
    top = min(table.scores.item(0) for table in tables)
    rungs = {top}
    for table in tables:
        # The scores are in order, so with the last, those that differ from the next are all.
        scores = table.scores[:-1][np.diff(table.scores) != 0]
        rungs.update(scores[scores < top][: most + 1].tolist(), [table.scores.item(-1)])
    rungs = {score for score in rungs if score <= top}
    if len(rungs) <= most:
        return sorted(rungs, reverse=True)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (top - min(rungs)) // step < most)
    return list(range(top // step * step, min(rungs), -step))


class Ladder:
    """Tries each higher least score, briefly from the top down, then longer from the bottom up.

    A list with many scores is tried at round numbers first, and then at the fine rungs between.
    A rung is the very search that `fill` makes with that `min_score` and the session's seed.
    """

    def __init__(self, session: Session) -> None:
        self._session, self.work = session, 0
        problem = session.problem
        self._open = [
            index
            for index, span in enumerate(problem.spans)
            if not problem.loose[index] and any(problem.given[at] < 0 for at in span)
        ]
        tables = {len(problem.spans[index]): problem.tables[index] for index in self._open}
        self.left: list[tuple[int, int]] = []
        if not tables:
            return
        lowest = min(table.scores.item(-1) for table in tables.values())
        rungs, fine = (
            [least for least in _rungs_of([*tables.values()], most) if least > lowest]
            for most in (_MOST_RUNGS, _MOST_FINE_RUNGS)
        )
        fine = [least for least in fine if least not in rungs]
        self.left += [(least, _PASSES[0]) for least in rungs]
        self.left += [(least, work) for work in _PASSES[1:2] for least in reversed(rungs)]
        self.left += [(least, work) for work in _PASSES[:2] for least in fine]
        self.left += [(least, work) for work in _PASSES[2:] for least in reversed(rungs)]

    def climb(self, words: list[int]) -> list[int]:
        """Try the next rung. Returns the better of its fill and `words`."""
        problem, (least, work) = self._session.problem, self.left.pop(0)
        worst = min(problem.tables[index].scores.item(words[index]) for index in self._open)
        if worst >= least and work > _AT_ONCE:  # A long search here would be a gamble.
            return words
        try:
            found = self._fill_at(least, work, words)
        except OutOfTime:
            return words
        if found is None:
            return words
        self.left = [rung for rung in self.left if rung[0] != least]
        return max(words, found, key=problem.total_score)

    def _fill_at(self, least: int, work: int, words: list[int]) -> list[int] | None:
        """The fill in the session's own numbers; `words` if there is none; None if undecided."""
        session, problem, held = self._session, self._session.problem, list(words)
        for index in self._open:
            held[index] = -1
        options = replace(problem.options, min_score=least)
        vocabulary = problem.vocabulary.narrowed(least)
        strict = Problem(
            problem.filled(held), problem.dictionary, options, problem.allowance, vocabulary
        )
        self.work += _INDEXING
        if plain_obstacle(strict):
            return words
        inner = Session(strict, session.seed, None, session.team)
        search = inner.first_fill(repair=True, work=work)
        self.work += min(inner.work, work)  # How far it overran depends on the threads.
        if search is None or search.status != "filled":
            return None if search is None else words

        spelt = {strict.slots[n]: strict.spell(n, word) for n, word in enumerate(search.words)}
        pins = [
            problem.number_in(index, spelt[slot]) if slot in spelt else -1
            for index, slot in enumerate(problem.slots)
        ]
        # This finds the words of the slots that the stricter problem left out.
        check = Search(session.layout, _CHECKING, 0)
        check.pin(pins)
        Session(problem, 0, None, 1).finish(check)
        return check.words if check.status == "filled" else words
