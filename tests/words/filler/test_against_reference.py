from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from fastcore.words._filler.model.settings import WordSettings
from pyref.words.filler import LinearScan, Solver
from tests.words.filler.cases import (
    entries,
    every_fill,
    invented,
    problems_with_rules,
    small_problems,
    solver_of,
)


def reference(rows, words, **rules):
    return sorted(Solver(LinearScan(words), **rules).solve(rows))


@settings(max_examples=200)
@given(problems_with_rules(), st.integers(0, 9))
def test_every_answer_agrees(problem, seed):
    rows, words, rules = problem
    expected = reference(rows, words, **rules)
    grid, dictionary = Grid(rows), Dictionary(words)
    assert sorted(found.rows for found in fills(grid, dictionary, seed=seed, **rules)) == expected
    assert count_fills(grid, dictionary, threads=1 + seed % 3, **rules) == len(expected)
    result = fill(grid, dictionary, seed=seed, **rules)
    assert result.status == ("filled" if expected else "impossible")
    assert result.grid.rows in expected if expected else result.grid is None


@settings(max_examples=100)
@given(small_problems(), st.integers(1, 3), st.sampled_from([0, 10_000]))
def test_no_estimate_however_poor_loses_a_fill(problem, sample, eagerness):
    rows, words = problem
    poor = WordSettings(sample, eagerness, greed=9, cutoff=None)
    solver = solver_of(Grid(rows), Dictionary(words), portfolio=("words",), restart=poor)
    found = sorted(grid.rows for grid in every_fill(solver))
    assert found == reference(rows, words)


@settings(max_examples=80)
@given(small_problems())
def test_improve_ends_with_the_best_fill_of_a_small_grid(problem):
    rows, words = problem
    scores = [
        fmean([words[entry] for entry in entries(filled) if entry in words] or [0])
        for filled in reference(rows, words)
    ]
    result = fill(Grid(rows), Dictionary(words), improve=1000, timeout=None)
    assert result.score == (pytest.approx(max(scores)) if scores else None)


@given(small_problems())
def test_candidates_fit_their_slot_and_include_every_word_of_a_fill(problem):
    rows, words = problem
    grid, solutions = Grid(rows), reference(rows, words)
    for slot in grid.slots:
        listed = candidates(grid, Dictionary(words), slot)
        assert listed == sorted(listed, key=lambda word: (-words[word], word))
        assert set(listed) <= set(LinearScan(words).match(grid.entry(slot).replace(".", "?")))
        assert {Grid(filled).entry(slot) for filled in solutions} & set(words) <= set(listed)


@pytest.mark.parametrize("allow_repeats", [False, True])
@pytest.mark.parametrize(("width", "height"), [(2, 2), (3, 3), (4, 3), (2, 5), (4, 4)])
def test_both_searches_count_a_rectangle_alike(width, height, allow_repeats, threads):
    grid, words, rules = Grid.empty(width, height), invented(120), {"allow_repeats": allow_repeats}
    by_words = solver_of(grid, words, rules=rules, portfolio=("words",)).every_fill()
    assert count_fills(grid, words, threads=threads, **rules) == sum(1 for _ in by_words)


def test_backjumping_over_separate_regions_loses_no_fill():
    words, left, right = invented(60), Grid(["...", "...", "..#"]), Grid(["....", ".##.", "a..."])
    both = Grid([f"{a}#{b}" for a, b in zip(left.rows, right.rows, strict=True)])
    counts = [count_fills(grid, words, allow_repeats=True) for grid in (left, right, both)]
    assert counts[0] * counts[1] == counts[2] > 0
