"""Related entries, shared runs and excluded words."""

import pytest

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from pyref.words.filler import LinearScan, Solver, are_related, share_a_run
from tests.words.filler.cases import AMERICAN, RING, clashing_pairs


def apart(*entries):
    return Grid(["#".join(entries)])


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize(
    ("longer", "related"),
    [(f"car{ending}", True) for ending in ("s", "es", "d", "ed", "ing")]
    + [(word, False) for word in ("care", "carer", "carss", "carin", "carings", "scar", "cabs")],
)
def test_the_rule_is_literal(longer, related, case):
    stem, longer = case("car"), case(longer)
    words, blank = Dictionary([stem, longer]), "." * len(longer)
    for grid in (apart("...", blank), apart(stem, blank), apart("...", longer)):
        assert count_fills(grid, words) == (not related)
        assert count_fills(grid, words, allow_related=True) == 1
        assert count_fills(grid, words, allow_repeats=True) == 1
    assert fill(apart(stem, longer), words).status == "filled"
    assert candidates(apart("...", longer), words, "1A") == ([] if related else [stem])


def test_a_given_entry_counts_though_the_list_lacks_it_and_its_letters():
    result = fill(apart("...", "owing"), Dictionary(["ow", "cow"]))
    assert result.status == "filled"
    result = fill(apart("..", "owing"), Dictionary(["ow", "cow"]))
    assert result.reason.endswith("are allowed (`allow_related`), which lets in 'ow'")
    assert count_fills(apart("..", "owxyz"), Dictionary(["ow", "cow"])) == 1


@pytest.mark.parametrize(("width", "height"), [(2, 3), (3, 2), (4, 2), (2, 5), (5, 2)])
def test_counting_an_open_rectangle_keeps_the_rules(width, height):
    words = [
        "in",
        "ni",
        "gi",
        "ig",
        "se",
        "es",
        "ii",
        "ee",
        "ss",
        "ins",
        "see",
        "ees",
        "sse",
        "nis",
    ]
    words += ["eses", "sees", "sese", "eess", "ining", "nigii", "iiing", "ginii", "igiii"]
    rows = ["." * width] * height
    counts = []
    for rules in ({}, {"allow_related": True}, {"exclude": ["es"]}, {"max_shared": 2}):
        counts.append(count_fills(Grid(rows), Dictionary(words), **rules))
        assert counts[-1] == len(list(Solver(LinearScan(words), **rules).solve(rows)))


@pytest.mark.parametrize("seed", range(5))
def test_real_fills_have_no_such_pair(seed):
    english = Dictionary.english()
    assert not clashing_pairs(fill(AMERICAN, english, seed=seed).grid, are_related)
    strict = fill(AMERICAN, english, seed=seed, max_shared=3).grid
    assert not clashing_pairs(strict, lambda a, b: share_a_run(a, b, 4))


def test_two_given_entries_may_share_a_run():
    words = Dictionary(["stone", "tones"])
    assert count_fills(apart("stone", "atone"), words, max_shared=3) == 1
    assert count_fills(apart(".....", "atone"), words, max_shared=3) == 0
    assert count_fills(apart(".....", "atone"), words, max_shared=4) == 2


def test_the_entries_through_a_rebus_may_share_it():
    words = Dictionary(["hearts", "hearth", "heart", "earth"])
    crossing = Grid(["[heart].", ".#"])
    assert count_fills(crossing, words, max_shared=3) == 2
    assert count_fills(Grid(["[heart].#....."]), words, max_shared=3) == 0
    assert [grid.rows for grid in fills(Grid(["[heart].#heart"]), words)] == [("[heart]h#heart",)]


def test_excluded_words_are_spelt_as_the_dictionary_spells_them():
    listed = ["cat", "cow", "tin", "win"]
    for words in (Dictionary(listed, fold="letters"), Dictionary([w.upper() for w in listed])):
        assert count_fills(RING, words, exclude=["dog", "", "a-b", "x" * 500]) == 2
        assert count_fills(RING, words, exclude=iter(["Tin", "tin"])) == 0
    assert count_fills(RING, Dictionary(listed, fold="letters"), exclude={"T'ín"}) == 0


def test_a_given_entry_stays_though_it_is_excluded():
    words = Dictionary(["cat", "cow", "tin", "win"])
    assert fill(RING.with_entry("1A", "cat"), words, exclude=["cat"]).grid.rows[2] == "win"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"exclude": "cat"}, TypeError, "exclude must be a list of words, not 'cat'"),
        ({"prefer": ["cat", 1]}, TypeError, "prefer must be a list of words, and 1 is not"),
        ({"max_shared": 0}, ValueError, "max_shared must be at least 1"),
        ({"max_shared": 2.5}, TypeError, "max_shared must be an integer"),
        ({"only": "1A"}, TypeError, "only must be a list of slots"),
        ({"only": RING.slots[0]}, TypeError, "only must be a list of slots"),
        ({"only": ["9A"]}, ValueError, "no slot '9A'"),
        ({"previous": RING.rows}, TypeError, "previous must be a Grid"),
        ({"previous": Grid.empty(4, 3)}, ValueError, "previous is 4 by 3, and the grid is 3 by 3"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        fill(RING, Dictionary(["cat"]), **options)
