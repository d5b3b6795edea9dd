"""`prefer`, `only` and `previous`."""

import random
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.words import Dictionary, Grid, fill
from pyref.words.filler import LinearScan, Solver
from tests.words.filler.cases import (
    AMERICAN,
    RING,
    assert_fills,
    entries,
    hurry_clock,
    invented,
    problems_with_rules,
)

ANIMALS = Dictionary({"cab": 70, "cat": 60, "cow": 40, "tin": 50, "win": 50})


def changes(before, after):
    return sum(a != b for a, b in zip(entries(before), entries(after), strict=True))


def every_fill(rows, words, rules):
    return list(Solver(LinearScan(words), **rules).solve(rows))


@settings(max_examples=150)
@given(problems_with_rules(), st.randoms(use_true_random=True))
def test_a_refill_changes_the_fewest_entries(problem, rng):
    rows, words, rules = problem
    if not (earlier := every_fill(rows, words, {"allow_repeats": True})):
        return
    previous = rng.choice(earlier)
    rules["exclude"] += entries(previous)[-1:]
    expected = every_fill(rows, words, rules)
    result = fill(Grid(rows), Dictionary(words), previous=Grid(previous), **rules)
    assert result.grid.rows in expected if expected else result.status == "impossible"
    if expected:
        assert changes(previous, result.grid.rows) == min(changes(previous, f) for f in expected)


@settings(max_examples=150)
@given(problems_with_rules(), st.randoms(use_true_random=True))
def test_a_small_grid_takes_as_many_preferred_words_as_it_can(problem, rng):
    rows, words, rules = problem
    prefer = set(rng.sample(sorted(words), len(words) // 3)) - set(rules["exclude"])
    expected = every_fill(rows, words, rules)
    result = fill(Grid(rows), Dictionary(words), prefer=prefer, **rules)
    assert result.grid.rows in expected if expected else result.status == "impossible"
    if expected:
        most = max(len(prefer.intersection(entries(filled))) for filled in expected)
        assert len(prefer.intersection(entries(result.grid.rows))) == most


@settings(max_examples=150)
@given(problems_with_rules(), st.randoms(use_true_random=True))
def test_only_agrees_with_the_reference(problem, rng):
    rows, words, rules = problem
    grid = Grid(rows)
    only = rng.sample(grid.slots, min(len(grid.slots), rng.randint(0, 2)))
    expected = list(
        Solver(LinearScan(words), **rules).solve(rows, only=[tuple(s.cells) for s in only])
    )
    result = fill(grid, Dictionary(words), only=only, **rules)
    assert result.grid.rows in expected if expected else result.status == "impossible"


def test_refills_of_a_full_size_grid_change_little():
    english = Dictionary.english()
    first, counts = fill(AMERICAN, english).grid, []
    for banned in random.Random(0).sample(entries(first.rows), 7):
        again = fill(AMERICAN, english, previous=first, exclude=[banned]).grid
        assert_fills(again, AMERICAN, english)
        assert banned not in entries(again.rows)
        counts.append(changes(first.rows, again.rows))
    assert median(counts) <= 5
    assert fill(AMERICAN, english, previous=first, seed=9, improve=0.05).grid == first


def test_preferred_words_are_placed_and_improve_keeps_them():
    english, wanted = Dictionary.english(), ["quartz", "zebra", "jazz"]
    for improve in (0, 0.05):
        grid = fill(AMERICAN, english, prefer=[*wanted, "notaword"], improve=improve).grid
        assert_fills(grid, AMERICAN, english)
        assert set(wanted) <= set(entries(grid.rows))


def test_a_preferred_word_goes_into_an_earlier_fill():
    english = Dictionary.english()
    first = fill(AMERICAN, english).grid
    again = fill(AMERICAN, english, previous=first, prefer=["zebra"]).grid
    assert "zebra" in entries(again.rows)
    assert changes(first.rows, again.rows) <= 25


def test_only_leaves_the_rest_empty_and_scores_what_it_wrote():
    events = []
    result = fill(RING, ANIMALS, only=["1A"], improve=5, observer=events.append)
    assert (result.grid.rows, result.score) == (("cat", ".#.", "..."), 60)
    assert {event.slot.name for event in events} == {"1-across"}


def test_an_observer_can_replay_a_steered_fill():
    words, placed = invented(9000), {}

    def replay(event):
        assert (event.slot in placed) == (event.kind == "remove")
        placed.pop(event.slot, None) or placed.update({event.slot: event.word})

    first = fill(AMERICAN, words).grid
    options = {"previous": first, "exclude": [first.entry("1A")], "prefer": words.match("aa??")[:1]}
    result = fill(AMERICAN, words, observer=replay, **options)
    assert placed == {slot: result.grid.entry(slot) for slot in AMERICAN.slots}
    assert fill(AMERICAN, words, threads=2, **options).grid == result.grid


@pytest.mark.parametrize("text", ["[ar]...\n....\n....\n...#", "...|...\n......\n......"])
def test_preferences_on_a_rebus_and_on_bars(text):
    grid, english = Grid.parse(text), Dictionary.english()
    first = fill(grid, english).grid
    banned = first.entry("1A")
    again = fill(grid, english, previous=first, exclude=[banned]).grid
    assert again.bars == grid.bars
    assert banned != again.entry("1A") in english
    assert fill(grid, english, previous=first, seed=3).grid == first
    assert banned in map(fill(grid, english, prefer=[banned], seed=3).grid.entry, grid.slots)
    assert "." not in fill(grid, english, only=["1A"]).grid.entry("1A")


def test_preferences_keep_a_language_s_letters_apart():
    spanish = Dictionary({"año": 9, "ano": 5, "aún": 1}, fold="letters", language="es")
    turkish = Dictionary({"ılık": 9, "ilik": 5}, fold="letters", language="tr")

    def word(words, length, **options):
        return fill(Grid.empty(length, 1), words, **options).grid.rows[0]

    assert word(spanish, 3, exclude=["AÑO", "AÚN"]) == "ano"
    assert word(spanish, 3, prefer=["Aún"]) == "aun"
    assert word(spanish, 3, previous=Grid(["ANO"])) == "ano"
    assert word(turkish, 4, exclude=["ILIK"]) == word(turkish, 4, prefer=["İLİK"]) == "ilik"
    assert word(turkish, 4, previous=Grid(["İLİK"])) == "ilik"


def test_a_refill_that_runs_out_of_time_still_fills_an_easy_grid(monkeypatch):
    english, grid = Dictionary.english(), Grid.empty(3, 3)
    fill(grid, english)
    hurry_clock(monkeypatch)
    result = fill(grid, english, previous=Grid(["cat", "ivy", "zoo"]), timeout=0)
    assert_fills(result.grid, grid, english)
