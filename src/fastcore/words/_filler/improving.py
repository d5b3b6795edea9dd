"""Raises a fill's score by clearing one region at a time and filling it better."""

import math
import random

from fastcore.words._filler.effort import SLICE, Effort, luby
from fastcore.words._filler.ladder import Ladder
from fastcore.words._filler.search.search import Search, advance
from fastcore.words._filler.session import Session

_REGION_SIZES = (6, 10, 14, 20, 28, 40)
_GREEDS = (4, 6, 8, 12, 18)
_SETTING_UP = 1500  # The work, for each slot, that a trial takes outside its search.


def improve(session: Session, words: list[int], seconds: float) -> list[int]:
    """The best fill found in so many seconds, or sooner if it is proved that none is better.

    The ladder of least scores gets twice the work of the regions, until it has no rung left.
    """
    session.allowance.shorten(seconds)
    ladder, start = Ladder(session), session.work
    while not session.allowance.is_spent():
        work = start + ladder.work // 2 + SLICE - session.work if ladder.left else math.inf
        words, is_best = by_regions(session, words, work)
        if is_best or not ladder.left or session.allowance.is_spent():
            break
        if (better := ladder.climb(words)) is not words:
            words = better
            session.adopt(words)
    return words


def by_regions(session: Session, words: list[int], work: float) -> tuple[list[int], bool]:
    """The best fill found with about so much work, and whether it is proved that none is better.

    Threads try the next few regions at once. Those after a success are thrown away, so that the
    fills come in the same order on any number of threads.
    """
    problem, until = session.problem, session.work + work
    ceiling = problem.total_score([0] * len(words))
    while shortfall := ceiling - problem.total_score(words):
        if session.work >= until or session.allowance.is_spent():
            return words, False
        attempts = range(session.attempts, session.attempts + session.team)
        trials = [_trial(session, words, attempt) for attempt in attempts]
        for search in trials:
            search.limit_shortfall(shortfall - 1)
        while running := [search for search in trials if search.status == "searching"]:
            advance(running, SLICE, len(running))
            if session.allowance.is_spent():
                break
        for search in trials:
            session.tally(search)
            session.work += _SETTING_UP * len(words)
            if search.status == "exhausted":
                return words, True
            if search.status == "filled":
                words = search.words
                session.adopt(words)
            if search.status == "filled" or session.work >= until:
                break
    return words, True


def _trial(session: Session, words: list[int], attempt: int) -> Search:
    """A search that fills some region anew."""
    problem, rng = session.problem, random.Random(session.stream(attempt))
    # Of a few slots drawn at random, the one with the worst word is the centre.
    drawn = rng.choices(range(len(words)), k=3)
    centre = min(drawn, key=lambda index: problem.tables[index].scores.item(words[index]))
    size = rng.choice(_REGION_SIZES)
    # A search of the whole grid is sometimes long, as it may prove that no fill is better.
    patience = 30 * luby(attempt + 1) if size >= len(words) else 30
    effort = Effort(sample=512, diligence=100, greed=rng.choice(_GREEDS), patience=patience)
    search = Search(session.layout, effort, rng.getrandbits(64))
    search.pin(session.regions.clear(words, centre, size, rng))
    return search
