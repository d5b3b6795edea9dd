"""`improve` and its thresholds of score."""

import random

import numpy as np
import pytest

from fastcore.words import Dictionary, Grid, fill
from fastcore.words._filler.improving import thresholds
from fastcore.words._filler.model import vocabulary
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.results import solve
from tests.words.filler.cases import assert_fills, invented, problem_of, solver_of

CORNER = Grid(["....#", ".....", ".....", ".....", "#...."])


def by_thresholds_alone(grid, words, seed=0, **rules):
    return solve(solver_of(grid, words, seed, rules=rules, improves_regions=False), improve=1000)


@pytest.mark.parametrize("seed", range(3))
def test_improve_ends_no_lower_than_a_higher_min_score(seed):
    words = invented(2000, longest=5)
    better = by_thresholds_alone(CORNER, words, seed)
    assert_fills(better.grid, CORNER, words)
    scores = [fill(CORNER, words, seed=seed, min_score=least).score for least in range(1, 65, 3)]
    assert better.score >= max(scores) > scores[0]


def test_improve_stops_once_every_word_has_the_top_score():
    rng = random.Random(0)
    words = Dictionary({word: rng.choice([10, 49, 50]) for word in invented(2000, longest=5)})
    assert fill(CORNER, words).score < 50
    assert fill(CORNER, words, improve=1000, timeout=None).score == 50


def test_a_threshold_keeps_every_rule():
    words = invented(2000, longest=5)
    worst = min((word for word in words if len(word) == 4), key=words.score)
    grid = Grid([*CORNER.rows, "#####", "....#"])
    banned = [word for word in words if words.score(word) > 95]
    options = {"exclude": banned, "prefer": [worst], "max_shared": 3}
    first, better = (call(grid, words, **options) for call in (fill, by_thresholds_alone))
    entries = set(map(better.grid.entry, grid.slots))
    assert better.score > first.score
    assert worst in entries
    assert entries.isdisjoint(banned)

    first, better = (call(CORNER, words, only=["1A", "5A"]) for call in (fill, by_thresholds_alone))
    assert better.score > first.score
    assert better.grid.rows[2:] == CORNER.rows[2:]


def test_a_narrowed_vocabulary_has_the_tables_of_that_min_score():
    words = invented(300)
    narrow = vocabulary.Vocabulary(words, 1, Allowance()).narrowed(60).table(words, 5, Allowance())
    direct = vocabulary.Vocabulary(words, 60, Allowance()).table(words, 5, Allowance())
    assert all(map(np.array_equal, narrow, direct))


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([50], []),
        ([20, 50, 50, 35], [35, 50]),
        (range(1, 100), list(range(5, 100, 5))),
        (range(-3000, 3000, 7), list(range(-2500, 3000, 500))),
    ],
)
def test_the_thresholds_are_the_scores_or_else_round_numbers(scores, expected):
    words = Dictionary({f"{number:04}": score for number, score in enumerate(scores)})
    problem = problem_of(Grid(["...."]), words, min_score=-9999)
    assert thresholds(problem.tables, 20) == expected
