"""`design` on themes and partial grids, on one thread.

The list is the constructors', at a least score of 50, except in the row for the defaults. The cases
in `designs/unseen` played no part in choosing the method's constants.

The peer is the loop that a user would write around `fill`: scatter blocks around the theme, and
give each valid pattern 60 ms.
"""

import csv
import random
from functools import partial
from pathlib import Path

import pytest

from bench.words.fill_cases import constructors_dictionary
from bench.words.grid_generator import SIZE, entry_lengths, is_valid, with_block
from fastcore.words import Dictionary, Grid, design, fill
from fastcore.words._design.theme import Theme
from pyref.words.design import cheaters, clumps, design_faults

CASES = Path(__file__).with_name("designs")
SETS = pytest.mark.parametrize("cases", ["known", pytest.param("unseen", marks=pytest.mark.slow)])
RULES = {"min_score": 50, "threads": 1}


def read_themes(path):
    lines = path.read_text("utf-8").splitlines()
    return [line.split(", ") for line in lines if not line.startswith("#")]


def joined(theme):
    return [entry.replace(" ", "") for entry in theme]


THEMES = list(map(joined, read_themes(CASES / "known" / "themes.txt")))


def designed(clock, words, seconds, jobs, **rules):
    """The grids that are found in time. Each job is a theme, and the limits on its grid."""
    for least in {rules.get("min_score", 1), rules.get("min_score", 40)}:
        for length in range(3, 22):
            fill(Grid.empty(length, 1), words, min_score=least)  # This indexes the words.
    grids = []
    for number, (theme, limits) in enumerate(jobs):
        call = partial(design, theme, words, timeout=seconds, **limits, **rules)
        timing = clock(f"design {number}", call, rounds=1)
        if (grid := timing.result.grid) and timing.seconds <= seconds:
            checked = {"max_words": 140 if grid.width == 21 else 78} | limits
            checked = {name: checked[name] for name in checked.keys() - {"size", "seed"}}
            checked["start"] = limits["start"].rows if "start" in limits else None
            assert not design_faults(grid.rows, joined(theme), words, **checked)
            grids.append(grid)
    return grids


def report_taste(report, work, grids):
    clumped, cheating = (sum(count(grid.rows) for grid in grids) for count in (clumps, cheaters))
    report.figure(f"{work}: clumps", clumped, "in all", at_most=0)
    report.figure(f"{work}: cheaters", cheating / len(grids), "a grid", at_most=2)


@SETS
def test_partial_grids(clock, report, cases):
    folder, jobs = CASES / cases / "starts", []
    lines = (folder / "starts.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        limits = {name: int(row[name]) for name in ("max_words", "max_blocks")}
        limits |= {"start": Grid.load(folder / row["start"]), "symmetry": row["symmetry"]}
        jobs.append(([] if row["theme"] == "-" else row["theme"].split(", "), limits))
    grids = designed(clock, constructors_dictionary(), 0.5, jobs, **RULES)
    work = f"`design` from ten {cases} partial grids"
    report.figure(f"{work}: finished in 0.5 s each", len(grids), "grids", at_least=9)
    report_taste(report, work, grids)


@SETS
def test_sundays(clock, report, cases):
    jobs = [(theme, {"size": (21, 21)}) for theme in read_themes(CASES / cases / "sundays.txt")]
    grids = designed(clock, constructors_dictionary(), 3, jobs, **RULES)
    work = f"`design` of eight {cases} themes at 21×21"
    spare = sum(str(grid).count("#") <= 74 for grid in grids)
    report.figure(f"{work}: at most 74 blocks, in 3 s each", spare, "themes", at_least=7)
    report_taste(report, work, grids)


def test_themeless(clock, report):
    limits = {"max_words": 68, "max_blocks": 34, "long_entries": 12}
    jobs = [([], limits | {"seed": seed}) for seed in range(5)]
    grids = designed(clock, constructors_dictionary(), 1, jobs, **RULES)
    work = "`design` of a themeless of 68 entries, twelve of them long, and 34 blocks"
    report.figure(f"{work}: of five seeds, filled in 1 s each", len(grids), "seeds", at_least=4)
    report_taste(report, work, grids)


@SETS
def test_defaults(clock, report, cases):
    english, themes = Dictionary.english(), read_themes(CASES / cases / "themes.txt")
    grids = designed(clock, english, 2, [(theme, {}) for theme in themes], threads=1)
    given = {entry for theme in themes for entry in joined(theme)}
    added = [entry for grid in grids for entry in map(grid.entry, grid.slots) if entry not in given]
    weak = 100 * sum(english.score(entry) < 40 for entry in added) / len(added)
    work = f"`design` of ten {cases} themes with `english()` and the defaults"
    report.figure(f"{work}: filled in 2 s each", len(grids), "themes", at_least=9)
    report.figure(f"{work}: entries that score under 40", weak, "%", at_most=2)
    report_taste(report, work, grids)


@pytest.mark.parametrize(("max_words", "allowed", "wanted"), [(78, 1, 10), (72, 3, 9)])
def test_design(clock, report, max_words, allowed, wanted):
    words, timings = constructors_dictionary(), []
    for theme in THEMES:
        call = partial(design, theme, words, max_words=max_words, **RULES)
        timings.append(clock(theme[0], call, rounds=1))
        assert not design_faults(timings[-1].result.grid.rows, theme, words, max_words)
    work = f"`design` of ten themes in {max_words} entries"
    in_time = sum(timing.seconds <= allowed for timing in timings)
    report.figure(f"{work}: filled in {allowed} s each", in_time, "themes", at_least=wanted)
    report.figure(f"{work}: the slowest", max(timing.seconds for timing in timings), "s")


def test_against_scattering(clock, report):
    words, ratios = constructors_dictionary(), []
    for theme in THEMES:
        ours = clock(f"design {theme[0]}", partial(design, theme, words, **RULES), rounds=1)
        theirs = clock(f"scatter {theme[0]}", partial(fill_scattered, theme), rounds=1)
        ratios.append(theirs.seconds / ours.seconds)
    report.mean("`design` of ten themes, geometric mean", "scattered blocks and `fill`", ratios)


def fill_scattered(entries):
    rng, theme = random.Random(0), Theme(entries, SIZE, SIZE)
    while True:
        if (placed := theme.draw(rng)) and (rows := scatter(placed, rng)):
            for y, x, entry in placed:
                rows[y] = rows[y][:x] + entry + rows[y][x + len(entry) :]
            if fill(Grid(rows), constructors_dictionary(), timeout=0.06, **RULES).grid:
                return


def scatter(placed, rng):
    """A valid pattern of 74 to 78 entries that leaves the theme's cells open, or None."""

    def keeps_theme(rows):
        return all("#" not in rows[y][x : x + len(entry)] for y, x, entry in placed)

    rows = ["." * SIZE] * SIZE
    for y, x, entry in placed:
        for end in {x - 1, x + len(entry)} & set(range(SIZE)):
            rows = with_block(rows, y, end)
    for _ in range(100 * keeps_theme(rows)):
        trial = with_block(rows, rng.randrange(SIZE), rng.randrange(SIZE))
        gained = len(entry_lengths(trial)) - len(entry_lengths(rows))
        added = "".join(trial).count("#") - "".join(rows).count("#")
        if keeps_theme(trial) and gained >= added / 2 and len(entry_lengths(trial)) <= 78:
            rows = trial
    few_blocks = 5 * "".join(rows).count("#") <= SIZE * SIZE
    valid = keeps_theme(rows) and few_blocks and len(entry_lengths(rows)) >= 74 and is_valid(rows)
    return rows if valid else None
