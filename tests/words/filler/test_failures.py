"""A failure says where."""

import re

import pytest
from hypothesis import given, settings

from fastcore.words import Dictionary, Grid, fill
from fastcore.words._filler.diagnosis import culprits, fullest_grid
from fastcore.words._filler.model.settings import SLICE
from tests.words.filler.cases import AMERICAN, RING, hurry_clock, problems_with_rules, solver_of


def assert_alive(partial, grid, words):
    assert re.fullmatch("/".join(grid.rows), "/".join(partial.rows))
    for slot in grid.slots:
        assert "." not in grid.entry(slot) or words.match(partial.entry(slot).replace(".", "?"))


@settings(max_examples=150)
@given(problems_with_rules())
def test_every_failure_has_a_live_partial_grid_and_a_slot_to_blame(problem):
    rows, words, rules = problem
    result = fill(Grid(rows), Dictionary(words), **rules)
    if result.status == "filled":
        assert (result.partial, result.trouble) == (None, ())
        return
    assert 0 < len(result.trouble) == len(set(result.trouble) & set(Grid(rows).slots))
    if result.slot is None:
        assert_alive(result.partial, Grid(rows), Dictionary(words))
    else:
        assert result.trouble[0] == result.slot


def test_the_blame_falls_on_the_corner_that_cannot_be_filled():
    english = Dictionary.english()
    for entry in ("jazz", "fuzz", "qqqq"):
        grid = Grid([*AMERICAN.rows[:-1], AMERICAN.rows[-1][:-4] + entry])
        grid = grid.replace(rows=[*grid.rows[:-3], grid.rows[-3][:-4] + "ox..", *grid.rows[-2:]])
        result = fill(grid, english)
        assert result.status == "impossible"
        assert all(min(slot.cells[-1]) >= 11 for slot in result.trouble)


def test_a_timeout_blames_the_hard_part_and_fills_the_rest():
    english, grid = Dictionary.english(), Grid(["...#........"] * 3 + ["####........"] * 5)
    solver = solver_of(grid, english)
    assert solver.first_fill(8 * SLICE) is None
    trouble = culprits(solver)
    assert {slot.length for slot in trouble} == {8}
    partial = fullest_grid(solver, trouble)
    assert_alive(partial, grid, english)
    assert "." not in partial.entry("1A")
    assert_alive(fill(grid, english, timeout=0.02).partial, grid, english)


def test_a_slow_machine_gives_an_impossible_grid_the_same_partial_fill(monkeypatch):
    english, grid = Dictionary.english(), Grid(["...#z..."] + ["...#...."] * 2 + ["####...j"])
    hurry_clock(monkeypatch)
    result = fill(grid, english, exclude=["cat"], timeout=None)
    assert (result.status, result.slot) == ("impossible", None)
    assert "." not in result.partial.entry("1A")


def test_plain_obstacles_name_all_their_slots():
    def trouble(rows, words):
        return [slot.name for slot in fill(Grid(rows), Dictionary(words)).trouble]

    assert trouble(["x..#...#y.."], ["cat", "cow", "tin"]) == ["1-across", "3-across"]
    assert trouble(["cat#cat"], ["cat"]) == ["2-across", "1-across"]
    assert len(trouble(RING.rows, ["cat", "tic"])) == 4


RELATED = "related words are allowed (`allow_related`)"
REPEATS = "repeats are allowed (`allow_repeats`)"
NO_FILL, NO_WORD = "there is no fill unless ", "no word fits 2-across, 'c..', unless "


@pytest.mark.parametrize(
    ("rows", "words", "rules", "reason"),
    [
        (["...#...."], ["car", "cars"], {}, NO_FILL + RELATED),
        (["...#...."], ["car", "cars"], {"exclude": ["x"], "max_shared": 3}, NO_FILL + RELATED),
        (["...#...."], ["car", "scar"], {"max_shared": 2}, NO_FILL + "`max_shared` is raised"),
        (["c..#c.."], ["car", "dog"], {}, NO_FILL + REPEATS),
        (
            ["...#...."],
            ["car", "cars"],
            {"max_shared": 2},
            f"{NO_FILL}{RELATED} and `max_shared` is raised",
        ),
        (
            ["..", ".#"],
            ["at", "an", "no"],
            {"exclude": ["an"]},
            NO_FILL + "fewer words are excluded (`exclude`)",
        ),
        (
            ["..", ".#"],
            {"at": 60, "an": 10, "no": 60},
            {"min_score": 50},
            NO_FILL + "`min_score` is lowered",
        ),
        (["cat#c.."], ["cat"], {}, f"{NO_WORD}{REPEATS}, which lets in 'cat'"),
        (
            ["ant#c.."],
            {"can": 30, "cow": 20},
            {"min_score": 50},
            NO_WORD + "`min_score` is lowered to 30",
        ),
        (
            ["ant#c.."],
            ["can"],
            {"max_shared": 1},
            NO_WORD + "`max_shared` is raised, which lets in 'can'",
        ),
        (
            ["...#..."],
            {"cat": 60, "dog": 10},
            {"min_score": 50},
            "2 slots need 3-letter words, and the list has only 1 after `min_score`; "
            "there is no fill unless `min_score` is lowered",
        ),
    ],
)
def test_the_reason_names_the_rule_to_blame(rows, words, rules, reason):
    assert fill(Grid(rows), Dictionary(words), **rules).reason == reason


@settings(max_examples=150)
@given(problems_with_rules())
def test_the_advice_leads_to_a_fill_and_without_any_there_is_none(problem):
    rows, words, rules = problem
    grid, words, rules = Grid(rows), Dictionary(words), rules | {"min_score": 3}
    result = fill(grid, words, **rules)
    if result.status == "impossible" and result.slot is None:
        lifted = {"allow_repeats": True, "allow_related": True, "exclude": ()}
        lifted |= {"max_shared": None, "min_score": None}
        named = re.findall(r"`(\w+)`", result.reason.partition("unless")[2])
        again = fill(grid, words, **rules | {name: lifted[name] for name in named or lifted})
        assert (again.status == "filled") == bool(named)
