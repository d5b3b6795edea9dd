"""Related entries, shared runs and excluded words."""

from itertools import product

import pytest

from fastcore.words import Dictionary, Grid, candidates, count_fills, fill, fills
from fastcore.words._filler.model.constraints import stems_of
from pyref.words.filler import LinearScan, Solver, are_related, share_a_run, stems
from tests.words.filler.cases import AMERICAN, RING, clashing_pairs


def apart(*entries):
    return Grid(["#".join(entries)])


RELATED = """bake-baking baked-bakes occupy-occupied tries-trying die-dying hope-hoping hop-hopped
    box-boxes echo-echoes wish-wishes emu-emus row-rowed eat-eating dye-dyed ie-ying oe-oing"""
UNRELATED = """win-wind car-card hop-hoping car-cares the-thing she-shed as-ass ant-ante bar-bared
    car-carer us-used bake-cakes rating-ratting bakings-bake"""


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("pair", RELATED.split() + UNRELATED.split())
def test_entries_that_share_a_stem_clash(pair, case):
    (one, other), related = case(pair).split("-"), pair in RELATED.split()
    assert are_related(one, other) == related
    words, blank = Dictionary([one, other]), "." * len(one)
    for grid in (apart(one, "." * len(other)), apart(blank, other)):
        assert count_fills(grid, words) == (not related)
        assert count_fills(grid, words, allow_related=True) == 1
    assert (count_fills(apart(blank, "." * len(other)), words) == 0) == related
    assert fill(apart(one, other), words).status == "filled"
    assert candidates(apart(blank, other), words, "1A") == ([] if related else [one])


def test_case_does_not_part_a_stem():
    words = Dictionary(["Étude", "éTUDES", "Bake", "BAKING"])
    assert count_fills(apart(".....", "......"), words) == 1
    assert count_fills(apart("....", "......"), words) == 1


def test_stems_and_clashes_are_those_of_the_reference():
    bases = ["".join(each) for n in range(4) for each in product("eiyhsw", repeat=n)]
    bases += ["hopp", "stop", "arch", "fizz", "go", "ax", "çé", "ññ", "añ", "aññ"]
    listed = {base + end for base in bases for end in ("", "s", "es", "ed", "ing")}
    listed = sorted(word for word in listed if len(word) > 1)
    for word in listed:
        assert stems_of(list(word)) == stems(word)
    words = Dictionary(listed)
    for given, length in product(listed[::23], (3, 4, 5)):
        expected = [w for w in listed if len(w) == length and not are_related(w, given)]
        assert candidates(apart("." * length, given), words, "1A") == expected


def test_no_new_entry_repeats_a_word_of_the_theme():
    grid, theme = apart("wildgoosechase", "......"), ["Wild-goose  chase!"]
    for word, free in [("chases", False), ("goosed", False), ("chaser", True)]:
        for words in (Dictionary([word]), Dictionary([word.upper()])):
            assert (fill(grid, words, theme=theme).status == "filled") == free
            assert fill(grid, words, theme=theme, allow_related=True).status == "filled"
        assert any(Solver(LinearScan([word]), theme=theme).solve(grid.rows)) == free
    assert "`allow_related`" in fill(grid, Dictionary(["chases"]), theme=theme).reason
    given = apart("wildgoosechase", "chases")
    assert fill(given, Dictionary(["chases"]), theme=theme).status == "filled"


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
        ({"theme": ["top cat"]}, ValueError, "theme: the grid has no answer 'top cat'"),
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


def test_a_fill_is_the_grid_with_new_rows():
    class Counted(Grid):
        def __post_init__(self):
            super().__post_init__()
            object.__setattr__(self, "gaps", "".join(self.rows).count("."))

    fields = {"title": "Ring", "clues": {"1A": "Pet"}, "circles": [(0, 0)], "shaded": [(2, 2)]}
    rows, words = ["cat", ".#.", "..."], Dictionary(["cow", "tin", "win"])
    filled = fill(Grid(rows, **fields), words).grid
    assert filled == Grid(["cat", "o#i", "win"], **fields)
    assert filled.entry("3A") == "win"
    assert fill(Counted(rows), words).grid.gaps == 0
