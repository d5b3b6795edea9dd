"""Raises a fill's score by clearing one region at a time and filling it better."""

import random
from time import monotonic

from fastcore.words.filling._search import Search, advance
from fastcore.words.filling.effort import SLICE, Effort
from fastcore.words.filling.session import Session

_REGION_SIZES = (6, 10, 14, 20, 28, 40)
_GREEDS = (8, 12, 18, 26)


def improve(session: Session, words: list[int], deadline: float) -> list[int]:
    """The best fill found by the deadline, or sooner if it is proved that none is better.

    Threads try the next few regions at once. Those after a success are thrown away, so that the
    fills come in the same order on any number of threads.
    """
    problem = session.problem
    neighbours = _neighbours(problem.spans)
    ceiling = problem.total_score([0] * len(words))
    while problem.total_score(words) < ceiling and monotonic() < deadline:
        attempts = range(session.attempts, session.attempts + session.team)
        trials = [_trial(session, words, neighbours, attempt) for attempt in attempts]
        while running := [search for search, _ in trials if search.status == "searching"]:
            advance(running, SLICE, len(running))
            if monotonic() >= deadline:
                break
        for search, is_whole_grid in trials:
            session.tally(search)
            if search.status == "filled":
                words = search.words
                session.show(words)
                break
            if search.status == "exhausted" and is_whole_grid:
                return words
    return words


def _trial(
    session: Session, words: list[int], neighbours: list[list[int]], attempt: int
) -> tuple[Search, bool]:
    """A search for a better fill of some region, and whether that region is the whole grid."""
    problem, rng = session.problem, random.Random(session.stream(attempt))
    # Of a few slots drawn at random, the one with the worst word is the centre.
    drawn = rng.choices(range(len(words)), k=3)
    centre = min(drawn, key=lambda index: problem.tables[index].scores.item(words[index]))
    region = _region(neighbours, centre, rng.choice(_REGION_SIZES), rng)
    effort = Effort(sample=256, diligence=2000, greed=rng.choice(_GREEDS), patience=30)
    search = Search(session.layout, effort, rng.getrandbits(64))
    for index, word in enumerate(words):
        if index not in region:
            search.pin(index, word)
    search.require(problem.total_score(words) + 1)
    return search, len(region) == len(words)


def _neighbours(spans: list[range]) -> list[list[int]]:
    """The slots that cross each slot."""
    through: dict[int, list[int]] = {}
    for index, span in enumerate(spans):
        for cell in span:
            through.setdefault(cell, []).append(index)
    return [
        [other for cell in span for other in through[cell] if other != index]
        for index, span in enumerate(spans)
    ]


def _region(neighbours: list[list[int]], centre: int, size: int, rng: random.Random) -> set[int]:
    """A compact set of slots: the more of its members cross a slot, the likelier that joins."""
    if size >= len(neighbours):
        return set(range(len(neighbours)))
    region, frontier = {centre}, list(neighbours[centre])
    while frontier and len(region) < size:
        # Drawing mostly from the front of the list keeps the region round.
        index = frontier.pop(int(len(frontier) * rng.random() * rng.random()))
        if index not in region:
            region.add(index)
            frontier += [other for other in neighbours[index] if other not in region]
    return region
