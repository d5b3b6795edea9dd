"""`fill(replace=...)`."""

import pytest

from fastcore.words import Dictionary, Grid, fill
from tests.words.filler.cases import AMERICAN, assert_fills, invented

WORDS = Dictionary(["cat", "cow", "tin", "win", "can", "nun", "tan", "won"])
DONE = Grid(["cat", "o#i", "win"], title="Ring", circles=[(0, 0)])
CLUED = DONE.with_clues({"cat": "Pet", "cow": "Moo", "tin": "Sn", "win": "Prevail"})


def changes(before, after):
    return {
        before.entry(s): after.entry(s) for s in before.slots if before.entry(s) != after.entry(s)
    }


def test_the_fewest_entries_change_and_lose_their_clues():
    seen = []
    with pytest.warns(
        UserWarning, match=r"clue of each changed answer: 2-down \('Sn'\)$"
    ) as caught:
        grid = fill(CLUED, WORDS, replace=["T-in!"], on_fill=seen.append).grid
    assert len(caught) == 1
    assert changes(CLUED, grid) == {"tin": "tan"}
    assert grid == CLUED.with_clues({"tin": ""}).replace(rows=grid.rows) == seen[-1].grid


@pytest.mark.parametrize("slot", ["1A", "20A", "5D"])
def test_it_changes_what_previous_would(slot):
    words = invented(9000)
    first = fill(AMERICAN, words, timeout=None).grid
    grid = fill(first, words, replace=[first.entry(slot)], timeout=None).grid
    assert_fills(grid, AMERICAN, words)
    assert grid == fill(AMERICAN, words, exclude=[first.entry(slot)], previous=first).grid


def test_a_puzzle_is_not_filled_afresh_when_the_time_runs_out():
    words = Dictionary.english()
    first = fill(AMERICAN, words, timeout=None).grid
    longest = max(first.slots, key=lambda slot: slot.length)
    result = fill(first, words, replace=[first.entry(longest)], timeout=0)
    assert (result.status, result.grid) == ("timeout", None)


def test_the_theme_stays():
    words = WORDS - ["tan"]
    assert changes(DONE, fill(DONE, words, replace=["tin"]).grid) == {"cat": "can", "tin": "nun"}
    result = fill(CLUED, words, replace=["tin"], theme=["Cat"])
    assert result.status == "impossible"
    assert result.reason.endswith("what must stay: 1-across 'cat'")
    assert "exclude" not in result.reason
    assert result.partial.title == "Ring"


@pytest.mark.parametrize(
    ("entries", "options"),
    [
        ("xyz", {}),
        ("low", {"min_score": 30}),
        ("bake", {"exclude": ["bake"]}),
        ("bake#baking", {}),
        ("bake#bakeing", {}),
        ("stone#atone", {"max_shared": 3}),
        ("bakeoff#baking", {"theme": ["bake-off"]}),
        ("st[one]", {}),
    ],
)
def test_an_entry_that_the_filler_could_not_have_placed_stays(entries, options):
    listed = ["up", "we", "bake", "baking", "stone", "atone", "fly", "jump", "quick", "zigzag"]
    words = Dictionary(dict.fromkeys(listed, 50) | {"low": 10})
    grid = fill(Grid([f"up#{entries}"]), words, replace=["up"], **options).grid
    assert grid.rows == (f"we#{entries}",)


def test_an_unlisted_entry_may_be_replaced_unless_all_its_cells_stay():
    assert fill(Grid(["cat", "o#z", "win"]), WORDS, replace=["tzn"]).status == "filled"
    result = fill(Grid(["ab", "cd"]), Dictionary(["ab", "cd", "xy"]), replace=["ab"])
    assert (result.status, result.slot.name) == ("impossible", "1-across")
    assert result.reason.startswith("no cell of 1-across 'ab' may change; what must stay: 1-down")


def test_folding_a_letter_costs_no_clue():
    grid = Grid(["CAFÉ#UP"]).with_clues({"cafe": "Bistro"})
    words = Dictionary(["café", "up", "we"], fold="letters")
    assert fill(grid, words, replace=["up"]).grid == Grid(["cafe#we"], clues={"1A": "Bistro"})


def test_only_keeps_the_cells_outside_its_slots():
    grid = Grid(["cat#...", "o#i####", "win####"])
    assert fill(grid, WORDS, replace=["tin"], only=[]).grid.rows == (
        "cat#...",
        "o#a####",
        "win####",
    )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"replace": ["cat", "dog"]}, ValueError, "replace: the grid has no answer 'dog'"),
        ({"replace": "cat"}, TypeError, "replace must be a list"),
        ({"replace": ["cat"], "theme": ["CAT"]}, ValueError, "1-across 'cat' is in both"),
        ({"replace": ["cat"], "previous": DONE}, ValueError, "no `previous`"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        fill(DONE, WORDS, **options)
