"""The search by cells, alone and in its race with the search by words."""

import random
import time
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary, Grid, count_fills, fill, fills
from fastcore.words._filler import allowance, effort, exhaustion, racing
from fastcore.words._filler.allowance import Allowance
from fastcore.words._filler.cell_search.search import CellSearch
from fastcore.words._filler.effort import COUNTING, PROOF, SLICE, Effort
from fastcore.words._filler.exhaustion import Exhaustion, mesh_of
from fastcore.words._filler.obstacles import plain_obstacle
from fastcore.words._filler.options import Options
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.session import Session
from pyref.words.filler import LinearScan, Solver
from tests.words.filler.cases import assert_fills, invented, problems_with_rules

NOTCHED = Grid(["#....", ".....", ".....", ".....", "....#"])


def problem_of(grid, words, **rules):
    return Problem(grid, words, Options(**rules), Allowance())


def all_fills(tree):
    while tree.status != "exhausted":
        if tree.status == "filled":
            yield tree.words
            tree.resume()
        else:
            tree.advance(1)


def without_word_searches(patch):
    """They give up at their first dead end, and have no head start."""
    patch.setattr(effort, "effort_of", lambda *_: Effort(1, 0, 0, patience=0))
    patch.setattr(effort, "HEAD_START", 1)


@settings(max_examples=80)
@given(problems_with_rules(), st.sampled_from([1, 2, 7]), st.sampled_from([2, 300]))
def test_however_the_tree_is_shared_each_fill_is_found_once(case, parts, work):
    rows, words, rules = case
    expected = sorted(Solver(LinearScan(words), **rules).solve(rows))
    problem = problem_of(Grid(rows), Dictionary(words), **rules)
    if plain_obstacle(problem):
        assert not expected
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exhaustion, "SLICE", work)
        found = list(all_fills(Exhaustion(mesh_of(problem), PROOF, work, parts)))
        counter = Exhaustion(mesh_of(problem), COUNTING, 0, parts)
        assert not list(all_fills(counter))
    assert sorted(problem.filled(each).rows for each in found) == expected
    assert counter.count == len(expected)


@pytest.mark.parametrize("rules", [{}, {"max_shared": 2}, {"exclude": list(invented(250))[::9]}])
def test_a_count_in_many_parts_agrees_with_the_word_search(rules, isa, monkeypatch):
    grid, words = Grid(["#...", "....", "....", "c..#"]), invented(250)
    session = Session(problem_of(grid, words, **rules), 0, None, 1)
    search, expected = racing.Search(session.layout, Effort(512, 100, 0, None), 0), 0
    while session.finish(search) and search.status == "filled":
        search.resume()
        expected += 1
    monkeypatch.setattr(exhaustion, "SLICE", 20_000)
    assert count_fills(grid, words, threads=5, **rules) == expected > 100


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
def test_easy_regions_do_not_multiply_the_work_of_a_proof(easy, parts, monkeypatch):
    words = [word for word in invented(100) if len(word) in (5, 6)] + ["ab", "ba", "aa"]
    alone = Grid.empty(6, 5)
    beside = Grid(["." * 6 + "#" * 24] * 5 + ["#" * 30, "..#" * 10, "..#" * 10] * (easy // 10))
    monkeypatch.setattr(exhaustion, "SLICE", 2000)
    work = []
    for grid in (alone, beside):
        mesh = mesh_of(problem_of(grid, Dictionary(words), allow_repeats=True))
        tree = Exhaustion(mesh, PROOF, 0, parts)
        assert not list(all_fills(tree))
        work.append(tree.work)
    assert work[1] < 30 * work[0] + 20_000 * easy


def test_a_probe_that_passes_letters_over_proves_nothing():
    mesh = mesh_of(problem_of(NOTCHED, invented(150)))
    statuses = []
    for scope in (PROOF, PROOF._replace(width=1)):
        search = CellSearch(mesh, scope, 0)
        while search.status == "searching":
            racing.advance([search], 1)
        statuses.append(search.status)
    assert statuses == ["exhausted", "spent"]


@pytest.mark.parametrize("shares", [(1000, 1, 1), (1e-3, 1, 1000)], ids=["probes", "proof"])
def test_fills_go_on_from_a_cell_search_s_first(shares, monkeypatch):
    words = invented(330)
    without_word_searches(monkeypatch)
    monkeypatch.setattr(effort, "SHARES", shares)
    monkeypatch.setattr(effort, "SLICE", 2000)
    monkeypatch.setattr(exhaustion, "SLICE", 2000)
    first = Session(problem_of(NOTCHED, words), 0, None, 1).first_fill(repair=True)
    assert not isinstance(first, racing.Search)
    found = list(fills(NOTCHED, words))
    assert len(set(found)) == len(found) == count_fills(NOTCHED, words) > 1
    for each in found:
        assert_fills(each, NOTCHED, words)


@pytest.mark.parametrize("size", [80, 210], ids=["impossible", "filled"])
def test_a_race_ends_alike_on_any_threads(size, monkeypatch):
    without_word_searches(monkeypatch)
    monkeypatch.setattr(effort, "PROBE", effort.PROBE._replace(patience=5))
    monkeypatch.setattr(effort, "SLICE", 5000)
    monkeypatch.setattr(exhaustion, "SLICE", 5000)
    events, words = [], invented(size)
    results = [fill(NOTCHED, words, threads=threads, timeout=None) for threads in (1, 2, 5)]
    results.append(fill(NOTCHED, words, observer=events.append, timeout=None))
    assert results[0].status == ("impossible" if size == 80 else "filled")
    assert results[0].stats.attempts > 6
    assert len({(r.grid, r.partial, r.trouble, r.stats.nodes) for r in results}) == 1
    shown = {event.slot: event.word if event.kind == "place" else None for event in events}
    for slot in NOTCHED.slots:
        assert shown.get(slot) == (results[0].grid and results[0].grid.entry(slot))


def test_a_proof_by_cells_says_where(monkeypatch):
    without_word_searches(monkeypatch)
    grid = Grid([f"{row}#..." for row in NOTCHED.rows[:3]] + [f"{r}####" for r in NOTCHED.rows[3:]])
    session = Session(problem_of(grid, invented(150)), 0, None, 1)
    assert isinstance(session.first_fill(repair=True), racing.Leg)
    result = fill(grid, invented(150))
    assert result.status == "impossible"
    assert result.partial != grid
    assert result.trouble
    assert all(slot.col < 5 for slot in result.trouble)


def test_a_limit_on_work_ends_a_search_alike_on_any_threads(threads):
    def attempt(work, team):
        session = Session(problem_of(Grid.empty(5, 5), invented(400)), 1, None, team)
        return session.first_fill(repair=True, work=work), session.work

    whole, work = attempt(100 * SLICE, 1)
    assert attempt(work, threads)[0].words == whole.words
    assert attempt(work - 1, threads)[0] is None


def test_the_timeout_of_fills_does_not_run_while_its_caller_waits(monkeypatch):
    def mesh_in_time(problem):
        assert not problem.allowance.is_spent()
        meshed.append(problem)
        return mesh_of(problem)

    meshed, waiting = [], fills(NOTCHED, invented(150), timeout=600)
    monkeypatch.setattr(allowance, "monotonic", lambda: time.monotonic() + 1000)
    without_word_searches(monkeypatch)
    monkeypatch.setattr(racing, "mesh_of", mesh_in_time)
    assert list(waiting) == []
    assert meshed


def test_vast_bitsets_are_copied_for_fewer_parts(monkeypatch):
    mesh = mesh_of(problem_of(NOTCHED, invented(330)))
    monkeypatch.setattr(exhaustion, "SLICE", 2000)
    monkeypatch.setattr(effort, "_SPARE_BYTES", 2 * mesh.bitset_bytes)
    tree = Exhaustion(mesh, COUNTING, 0, 8)
    assert not list(all_fills(tree))
    assert len(tree._parts) == 3
    assert tree.count == count_fills(NOTCHED, invented(330), threads=1)


def test_a_guide_leads_straight_to_its_fill():
    mesh = mesh_of(problem_of(NOTCHED, invented(400)))
    for words in islice(all_fills(Exhaustion(mesh, PROOF, 0, 1)), 0, 20, 5):
        tree = Exhaustion(mesh, PROOF, 1, 1)
        tree.follow(words)
        assert (next(all_fills(tree)), tree.backtracks) == (words, 0)
