import pickle
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary, Grid, VerifiedWords, candidates, fill
from fastcore.words._filler.verifying import PLANS, Verification
from pyref.words.filler import LinearScan, Solver
from tests.words.filler.cases import (
    AMERICAN,
    RING,
    assert_fills,
    invented,
    problems_with_rules,
    solver_of,
)

TACTICS = [*{plan.method: plan for plan in PLANS}.values(), None]


def verified(grid, words, slot, tactic, size, limit=None, **rules):
    """One tactic, on a region of this size, comes before the whole search."""
    listed = candidates(grid, words, slot, limit=limit, **rules)
    if not listed:
        return VerifiedWords({}, [])
    solver = solver_of(grid, words, rules=rules)
    index = solver.problem.slots.index(grid.slot(slot))
    numbers = {solver.problem.number_in(index, word): word for word in listed}
    check = Verification(solver, index, list(numbers))
    check.run([tactic._replace(slots=size, guess=0)] if tactic else [])
    fills = {word: check.fills[number] for number, word in numbers.items() if number in check.fills}
    return VerifiedWords(fills, list(check.undecided))


@settings(max_examples=150)
@given(problems_with_rules(), st.integers(0, 99), st.sampled_from(TACTICS), st.integers(1, 6))
def test_the_verified_words_are_those_of_the_fills(problem, number, tactic, size):
    rows, words, rules = problem
    grid, expected = Grid(rows), list(Solver(LinearScan(words), **rules).solve(rows))
    if not grid.slots:
        return
    slot = grid.slots[number % len(grid.slots)]
    found = verified(grid, Dictionary(words), slot, tactic, size, **rules)
    told = {}
    asked = partial(candidates, grid, Dictionary(words), slot, **rules)
    whole = asked(verify=True, on_verdict=told.__setitem__)
    assert (whole, told) == (found, dict.fromkeys(asked()) | whole.fills)
    alive = {Grid(filled).entry(slot) for filled in expected} & set(words)
    assert found == sorted(alive, key=lambda word: (-words[word], word)) == list(found.fills)
    assert found.undecided == []
    for word, filled in found.fills.items():
        assert filled.rows in expected
        assert filled.entry(slot) == word


@pytest.mark.parametrize("tactic", TACTICS)
def test_each_tactic_on_words_that_take_some_search_to_refute(tactic):
    grid = Grid(["##...##", "#.....#", "kernels", "...#...", ".......", "#.....#", "##...##"])
    english, rules = Dictionary.english(), {"min_score": 50, "max_shared": 3}
    listed = candidates(grid, english, "4A", limit=60, **rules)
    alive = [word for word in listed if fill(grid.with_entry("4A", word), english, **rules).grid]
    found = verified(grid, english, "4A", tactic, 12, limit=60, **rules)
    assert (found, found.undecided) == (alive, [])
    assert 0 < len(alive) < 30


def test_a_full_size_grid_on_any_number_of_threads():
    words = invented(9000)
    one, two = (candidates(AMERICAN, words, "1A", limit=12, verify=True, threads=n) for n in (1, 2))
    assert one.fills == two.fills
    assert set(one) <= set(candidates(AMERICAN, words, "1A")[:12])
    assert one
    for word, filled in one.fills.items():
        assert_fills(filled, AMERICAN.with_entry("1A", word), words)


def test_words_that_time_does_not_decide_are_reported():
    grid, english = Grid.empty(8, 8), Dictionary.english()
    listed = candidates(grid, english, "1A", limit=40)
    found = candidates(grid, english, "1A", limit=40, verify=True, timeout=0)
    assert (found, found.undecided) == ([], listed)


@pytest.mark.parametrize("limit", [0, 1, 2, 3, 5, 6, 7, 10**30])
def test_a_limit_may_fall_among_equal_scores(limit):
    words = Dictionary({"on": 9, "to": 5, "at": 5, "of": 5, "by": 5, "in": 1, "an": 1})
    ordered = ["on", "at", "by", "of", "to", "an", "in"]
    assert candidates(Grid([".."]), words, "1A", limit=limit) == ordered[:limit]


def test_limit():
    words = Dictionary(["cat", "cow", "tin", "win"])
    assert candidates(RING, words, "1A", limit=1) == ["cat"]
    assert candidates(RING, words, "1A", limit=0, verify=True).fills == {}
    with pytest.raises(ValueError, match="limit must be at least 0"):
        candidates(RING, words, "1A", limit=-1)


def test_the_list_pickles_by_its_public_name():
    found = candidates(RING, Dictionary(["cat", "cow", "tin", "win"]), "1A", verify=True)
    copy = pickle.loads(pickle.dumps(found))
    assert (type(copy), copy, copy.fills) == (VerifiedWords, ["cat", "cow"], found.fills)
    assert b"filling" not in pickle.dumps(found)
