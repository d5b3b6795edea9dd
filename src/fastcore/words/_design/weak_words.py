"""Takes the weak words out of a fill, where better ones will do."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.improving import polished
from fastcore.words._filler.model.settings import QUICK, REGION_SIZES, SLICE
from fastcore.words._filler.portfolio import Search
from fastcore.words._filler.solver import Solver
from fastcore.words._filler.word_search.search import WordSearch

GOOD_SCORE = 40
"""A word that scores less is weak."""

_POLISH_WORK = SLICE // 8  # For each slot: some 50 ms for a 15×15 grid.


class Fill(NamedTuple):
    solver: Solver
    search: Search
    weak: int
    """At most so many of its words are weak, in slots of a length that has good ones."""


def with_fewer_weak_words(solver: Solver, search: Search) -> Fill:
    """Raise the score, then clear regions around weak words, and demand one more good word."""
    problem, fruitless = solver.problem, 0
    # A table has its best words first.
    good = [t.everything[: np.count_nonzero(t.scores >= GOOD_SCORE)] for t in problem.tables]

    def weak_slots(words: list[int]) -> list[int]:
        return [index for index, word in enumerate(words) if 0 < len(good[index]) <= word]

    with suppress(OutOfTime):
        search = polished(solver, search, _POLISH_WORK * len(good))
        while fruitless < len(REGION_SIZES) and (centres := weak_slots(words := search.words)):
            rng = Random(solver.next_seed())
            trial = WordSearch(problem.layout, QUICK._replace(cutoff=100), rng.getrandbits(64))
            had = sum(word < len(each) for word, each in zip(words, good, strict=True))
            trial.require(good, had + 1, False)
            size = REGION_SIZES[fruitless]
            trial.pin(problem.regions.clear(words, rng.choice(centres), size, rng))
            status, fruitless = solver.run(trial), fruitless + 1
            if status == "filled":
                search, fruitless = trial, 0
            elif status == "exhausted":
                break
    return Fill(solver, search, len(weak_slots(search.words)))
