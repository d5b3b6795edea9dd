"""`improve` and the ladder of least scores."""

import math
import random

import numpy as np
import pytest

from fastcore.words import Dictionary, Grid, fill
from fastcore.words._filler import improving, ladder, vocabulary
from fastcore.words._filler.allowance import Allowance
from fastcore.words._filler.options import Options
from fastcore.words._filler.problem import Problem
from tests.words.filler.cases import assert_fills, invented

CORNER = Grid(["....#", ".....", ".....", ".....", "#...."])


@pytest.fixture
def ladder_alone(monkeypatch):
    """Regions gain nothing, and `improve` ends with the ladder's first pass."""
    monkeypatch.setattr(ladder, "_PASSES", ladder._PASSES[:1])
    monkeypatch.setattr(improving, "by_regions", lambda _, words, work: (words, work == math.inf))


@pytest.mark.parametrize("seed", range(3))
def test_improve_ends_no_lower_than_a_higher_min_score(ladder_alone, seed):
    words = invented(2000, longest=5)
    better = fill(CORNER, words, seed=seed, improve=1000, timeout=None)
    assert_fills(better.grid, CORNER, words)
    scores = [fill(CORNER, words, seed=seed, min_score=least).score for least in range(1, 65, 3)]
    assert better.score >= max(scores) > scores[0]


def test_improve_stops_once_every_word_has_the_top_score():
    rng = random.Random(0)
    words = Dictionary({word: rng.choice([10, 49, 50]) for word in invented(2000, longest=5)})
    assert fill(CORNER, words).score < 50
    assert fill(CORNER, words, improve=1000, timeout=None).score == 50


def test_the_ladder_keeps_every_rule(ladder_alone):
    words = invented(2000, longest=5)
    worst = min((word for word in words if len(word) == 4), key=words.score)
    grid = Grid([*CORNER.rows, "#####", "....#"])
    banned = [word for word in words if words.score(word) > 95]
    options = {"exclude": banned, "prefer": [worst], "max_shared": 3}
    first, better = (fill(grid, words, improve=t, timeout=None, **options) for t in (0, 1000))
    entries = set(map(better.grid.entry, grid.slots))
    assert better.score > first.score
    assert worst in entries
    assert entries.isdisjoint(banned)

    first, better = (fill(CORNER, words, improve=t, only=["1A", "5A"]) for t in (0, 9))
    assert better.score > first.score
    assert better.grid.rows[2:] == CORNER.rows[2:]


def test_a_narrowed_vocabulary_has_the_tables_of_that_min_score():
    words = invented(300)
    narrow = vocabulary.Vocabulary(words, 1, Allowance()).narrowed(60).table(words, 5, Allowance())
    direct = vocabulary.Vocabulary(words, 60, Allowance()).table(words, 5, Allowance())
    assert all(map(np.array_equal, narrow, direct))


@pytest.mark.parametrize(
    ("scores", "rungs"),
    [
        ([50], [50]),
        ([20, 50, 50, 35], [50, 35, 20]),
        (range(1, 100), list(range(95, 1, -5))),
        (range(-3000, 3000, 7), list(range(2500, -3000, -500))),
    ],
)
def test_the_rungs_are_the_scores_or_else_round_numbers(scores, rungs):
    words = Dictionary({f"{number:04}": score for number, score in enumerate(scores)})
    problem = Problem(Grid(["...."]), words, Options(min_score=-9999), Allowance())
    assert ladder._rungs_of(problem.tables) == rungs
