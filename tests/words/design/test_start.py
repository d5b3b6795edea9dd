"""`design` from a partial grid."""

from contextlib import suppress
from random import Random

import pytest

from fastcore.words import Dictionary, Grid, design
from fastcore.words._design import stages
from fastcore.words._design.patterns import PatternSearch
from pyref.words.design import clumps, design_faults
from tests.words.filler.cases import hurry_clock

ENGLISH = Dictionary.english()


def padded(rows, width=9, height=9):
    rows = rows.split()
    return Grid([row.ljust(width, ".") for row in rows + [""] * (height - len(rows))])


@pytest.mark.parametrize(
    ("rows", "symmetry"),
    [
        ("star# tale# area#", "half"),
        ("sta", "half"),
        ("r e d t e a #", "half"),
        (". . . #teatime#", "mirror"),
        (". . . #teatime", "mirror"),
        (". . . zappa# . .....tea", "none"),
        (".#", "half"),
        ("#########", "none"),
        ("...# ...# ...# ####", "none"),
        (".", "mirror"),
    ],
)
def test_a_start_is_kept_and_finished(rows, symmetry):
    start, rules = padded(rows), {"symmetry": symmetry, "max_blocks": 26}
    grid = design([], ENGLISH, start=start, **rules).grid
    assert design_faults(grid.rows, [], ENGLISH, 78, start=start.rows, **rules) == []


def test_a_start_gives_way_soon_where_a_stage_has_no_pattern(monkeypatch):
    for name in ("_SPARE_WORK", "_FULL_WORK"):
        monkeypatch.setattr(stages, name, 10**18)
    least_scores, one_round = [], PatternSearch._round

    def counted(search, stage, *rest):
        least_scores.append(stage.words.options.min_score)
        return one_round(search, stage, *rest)

    monkeypatch.setattr(PatternSearch, "_round", counted)
    words = Dictionary({"bat": 50, "den": 20, "bad": 20, "age": 20, "ton": 20})
    grid = design([], words, start=Grid(["b..", "ago", "..."]), timeout=None, threads=1).grid
    assert grid.rows == ("bat", "ago", "den")
    assert least_scores.count(40) == 3 * 8


def test_the_reference_sees_a_start_s_faults():
    rows, words = ["bat", "ago", "den"], {"den", "bad", "age", "ton"}
    assert design_faults(rows, [], words, 6, start=["bat", "ago", "..."]) == []
    faults = design_faults(rows, [], words, 6, start=["ba.", "ago", "..x"])
    assert faults == ["listed words", "the start stays"]


def test_random_starts_are_finished_or_refused(monkeypatch):
    hurry_clock(monkeypatch, 0.0001)
    rng, finished = Random(0), 0
    for _ in range(15):
        rows = ["".join(rng.choices(".#ea", (40, 2, 1, 1), k=7)) for _ in range(6)]
        rules = {"symmetry": rng.choice(["half", "mirror", "none"]), "max_blocks": 20}
        with suppress(ValueError):
            if grid := design([], ENGLISH, start=Grid(rows), timeout=0.05, threads=1, **rules).grid:
                assert design_faults(grid.rows, [], ENGLISH, 78, start=rows, **rules) == []
                finished += 1
    assert finished


@pytest.mark.parametrize(("size", "forced"), [(6, 0), (7, 1)])
def test_only_the_start_makes_a_clump(size, forced):
    start = padded("#" * size, 11, 5)
    grid = design([], ENGLISH, start=start, symmetry="none", max_blocks=18).grid
    assert clumps(grid.rows) == forced


def test_what_the_start_says_stays():
    circles = {(y, x) for y in range(3, 6) for x in range(3, 6)}
    start = padded("TSAR#").replace(title="Rulers", circles=circles, shaded={(0, 5)})
    with pytest.warns(UserWarning, match="1-down 'Unfinished'"):
        grid = design(
            [], ENGLISH, start=start.replace(clues={"1A": "Ivan", "1D": "Unfinished"})
        ).grid
    assert (grid.title, grid.circles, grid.shaded) == ("Rulers", circles, {(0, 5)})
    assert (dict(grid.clues), grid.entry("1A")) == ({"1-across": "Ivan"}, "tsar")


def test_entries_name_the_theme_in_a_start(impatient):
    start, words = Grid(["...", "AGO", "..."]), Dictionary(["gos", "den", "gad", "oge", "son"])
    assert design(["A.g.o!"], words, start=start).grid
    assert not design(["A go"], words, start=start).grid


@pytest.mark.parametrize(
    ("options", "listed", "is_filled"),
    [({}, "tea", True), ({}, "tee", False), ({"exclude": ["tea"]}, "tea", False)],
)
def test_an_entry_that_added_blocks_close_keeps_the_rules(impatient, options, listed, is_filled):
    words = Dictionary([listed, "bcd", "fgh", "tbf", "ecg", "adh"])
    rules = {"symmetry": "none", "max_blocks": 3, "threads": 1}
    start = Grid(["tea.", "...#", "...."])
    assert bool(design([], words, start=start, **rules, **options).grid) == is_filled


@pytest.mark.parametrize(("given", "is_filled"), [("tee", True), ("tea", False)])
def test_added_blocks_make_no_duplicate_of_a_given_entry(impatient, given, is_filled):
    words = Dictionary(["tea", "bcd", "tbt", "ece", "ade", "ada"])
    start, rules = Grid(["tea.", "...#", f"{given}#"]), {"symmetry": "none", "max_blocks": 3}
    assert bool(design([], words, start=start, threads=1, **rules).grid) == is_filled


@pytest.mark.parametrize(
    ("start", "options", "error", "message"),
    [
        ("...", {}, TypeError, "start must be a Grid"),
        (Grid.parse(".|..\n...\n..."), {}, ValueError, "has bars"),
        (Grid(["[at]..", "...", "..."]), {}, ValueError, "has a rebus"),
        (Grid.empty(33, 5), {}, ValueError, "each side must be from 3 to 32"),
        (padded("."), {"size": (7, 7)}, ValueError, "leave the size out"),
        (padded("#.......a"), {"symmetry": "mirror"}, ValueError, "one at row 1, column 9"),
        (padded("at#"), {}, ValueError, "row 1, column 1 in an entry of under 3"),
        (padded("a . . . #########"), {"max_blocks": 81}, ValueError, "cut the grid into parts"),
        (Grid(["###"] * 3), {}, ValueError, "cut the grid into parts"),
        (padded("tea# . . tea#"), {}, ValueError, "'tea' is in the start twice"),
        (padded("r2d2#"), {}, ValueError, "has '2', which the start has at row 1, column 2"),
        (padded("..#"), {"max_blocks": 5}, ValueError, "needs 6 blocks"),
        (
            padded("abc#defgh " + "a " * 8),
            {"max_words": 18, "long_entries": 18},
            ValueError,
            "room",
        ),
        (padded("tea"), {"entries": ["Tea"]}, ValueError, "no answer 'Tea'; the start must close"),
    ],
)
def test_bad_starts(start, options, error, message):
    with pytest.raises(error, match=message):
        design(**{"entries": [], "dictionary": ENGLISH, "start": start} | options)


def test_a_start_with_too_many_entries():
    start = design([], ENGLISH, size=(9, 9)).grid
    assert design([], ENGLISH, start=start).grid == start
    with pytest.raises(ValueError, match=f"needs {len(start.slots)} entries"):
        design([], ENGLISH, start=start, max_words=18)
