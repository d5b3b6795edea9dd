"""The search by cells, alone and in a portfolio with the search by words."""

import random
import time
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary, Grid, count_fills, fill, fills
from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.model import allowance
from fastcore.words._filler.model.settings import COMPLETE, SLICE, WordSettings
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.results import solve
from fastcore.words._filler.splitting import SplitSearch, Turn, side_by_side
from pyref.words.filler import LinearScan, Solver
from tests.words.filler.cases import (
    assert_fills,
    every_fill,
    invented,
    problem_of,
    problems_with_rules,
    solver_of,
)

NOTCHED = Grid(["#....", ".....", ".....", ".....", "....#"])
COUNTING = COMPLETE._replace(counting=True)
FEEBLE = WordSettings(sample=1, eagerness=0, greed=0, cutoff=0)


def all_fills(tree, work=SLICE):
    while tree.status != "exhausted":
        if tree.status == "filled":
            yield tree.words
            tree.resume()
        else:
            tree.advance([], work, 1)


@settings(max_examples=80)
@given(problems_with_rules(), st.sampled_from([1, 2, 7]), st.sampled_from([2, 300]))
def test_however_the_tree_is_shared_each_fill_is_found_once(case, parts, work):
    rows, words, rules = case
    expected = sorted(Solver(LinearScan(words), **rules).solve(rows))
    problem = problem_of(Grid(rows), Dictionary(words), **rules)
    if plain_obstacle(problem):
        assert not expected
        return
    found = list(all_fills(SplitSearch(problem, COMPLETE, work, parts), work))
    counter = SplitSearch(problem, COUNTING, 0, parts)
    assert not list(all_fills(counter, work))
    assert sorted(problem.filled(each).rows for each in found) == expected
    assert counter.count == len(expected)


@pytest.mark.parametrize("rules", [{}, {"max_shared": 2}, {"exclude": list(invented(250))[::9]}])
def test_a_count_in_many_parts_agrees_with_the_word_search(rules, isa):
    grid, words = Grid(["#...", "....", "....", "c..#"]), invented(250)
    expected = sum(
        1 for _ in solver_of(grid, words, rules=rules, portfolio=("words",)).every_fill()
    )
    assert solver_of(grid, words, team=5, rules=rules, slice=20_000).count_fills() == expected > 100


@pytest.mark.parametrize("letters", [32, 33, 1025, 33_000])
def test_letters_of_several_digits(letters):
    alphabet = [chr(0x20000 + number) for number in range(letters)]
    # These agree in some of their digits, and differ in others.
    near = [alphabet[number % letters] for number in (0, 1, 32, 1024, 32768, -1)]
    rng = random.Random(letters)
    words = {"".join(rng.choices(near, k=length)) for length in (2, 3) for _ in range(40)}
    dictionary = Dictionary([*words, *alphabet])
    for rows in (["..#", "...", "#.."], [near[-1] + "..", "..#"], ["x.", ".."]):
        expected = len(list(Solver(LinearScan(words)).solve(rows)))
        assert count_fills(Grid(rows), dictionary) == expected
        assert expected or "x" in rows[0]


@pytest.mark.parametrize("parts", [1, 8])
@pytest.mark.parametrize("easy", [10, 90])
def test_easy_regions_do_not_multiply_the_work_of_a_proof(easy, parts):
    words = [word for word in invented(100) if len(word) in (5, 6)] + ["ab", "ba", "aa"]
    alone = Grid.empty(6, 5)
    beside = Grid(["." * 6 + "#" * 24] * 5 + ["#" * 30, "..#" * 10, "..#" * 10] * (easy // 10))
    work = []
    for grid in (alone, beside):
        problem = problem_of(grid, Dictionary(words), allow_repeats=True)
        tree = SplitSearch(problem, COMPLETE, 0, parts)
        assert not list(all_fills(tree, 2000))
        work.append(tree.work)
    assert work[1] < 30 * work[0] + 20_000 * easy


def test_a_probe_that_passes_letters_over_proves_nothing():
    solver = solver_of(NOTCHED, invented(150))
    problem = solver.problem
    statuses = [
        solver.run(CellSearch(problem.layout, problem.bitsets, each, 0))
        for each in (COMPLETE, COMPLETE._replace(width=1))
    ]
    assert statuses == ["exhausted", "gave up"]


@pytest.mark.parametrize("kind", ["probes", "proof"])
def test_fills_go_on_from_a_cell_search_s_first(kind):
    words = invented(330)
    found = every_fill(solver_of(NOTCHED, words, portfolio=(kind,), slice=2000))
    assert len(set(found)) == len(found) == count_fills(NOTCHED, words) > 1
    for each in found:
        assert_fills(each, NOTCHED, words)


@pytest.mark.parametrize("size", [80, 210], ids=["impossible", "filled"])
def test_a_portfolio_ends_alike_on_any_threads(size):
    events, words = [], invented(size)
    results = [
        solve(solver_of(NOTCHED, words, 0, team, observer, restart=FEEBLE, slice=2000))
        for team, observer in [(1, None), (2, None), (5, None), (1, events.append)]
    ]
    assert results[0].status == ("impossible" if size == 80 else "filled")
    assert results[0].stats.attempts > 6
    assert len({(r.grid, r.partial, r.trouble, r.stats.nodes) for r in results}) == 1
    shown = {event.slot: event.word if event.kind == "place" else None for event in events}
    for slot in NOTCHED.slots:
        assert shown.get(slot) == (results[0].grid and results[0].grid.entry(slot))


def test_a_proof_by_cells_says_where():
    grid = Grid([f"{row}#..." for row in NOTCHED.rows[:3]] + [f"{r}####" for r in NOTCHED.rows[3:]])
    strategy = {"portfolio": ("words", "proof"), "restart": FEEBLE}
    assert isinstance(solver_of(grid, invented(150), **strategy).first_fill(), Turn)
    result = solve(solver_of(grid, invented(150), **strategy))
    assert result.status == "impossible"
    assert result.partial != grid
    assert result.trouble
    assert all(slot.col < 5 for slot in result.trouble)


def test_a_limit_on_work_ends_a_search_alike_on_any_threads(threads):
    def attempt(work, team):
        solver = solver_of(Grid.empty(5, 5), invented(400), 1, team)
        return solver.first_fill(work), solver.work

    whole, work = attempt(100 * SLICE, 1)
    assert attempt(work, threads)[0].words == whole.words
    assert attempt(work - 1, threads) == (None, work - 1)


def test_the_timeout_of_fills_does_not_run_while_its_caller_waits(monkeypatch):
    grid, words = Grid.empty(6, 6), invented(330)
    assert fill(grid, words).stats.attempts > 3
    waiting = fills(grid, words, timeout=600)
    monkeypatch.setattr(allowance, "perf_counter", lambda: time.perf_counter() + 1000)
    assert list(waiting) == []


def test_vast_bitsets_are_copied_for_fewer_parts():
    problem = problem_of(NOTCHED, invented(330))
    each = sum(bitsets.domain_bytes for bitsets in problem.bitsets)
    assert [side_by_side(problem, 8, spare * each) for spare in (0, 2, 99)] == [1, 3, 8]


def test_a_guide_leads_straight_to_its_fill():
    problem = problem_of(NOTCHED, invented(400))
    for words in islice(all_fills(SplitSearch(problem, COMPLETE, 0, 1)), 0, 20, 5):
        tree = SplitSearch(problem, COMPLETE, 1, 1)
        tree.follow(words)
        assert (next(all_fills(tree)), tree.backtracks) == (words, 0)
