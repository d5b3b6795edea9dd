"""The rules, verified candidates and refills, on one thread, on each stored 15×15.

The words are the constructors' list of blacksquare. Verifying is timed against what a user would
write without it: one call of `fill` for each of the 60 candidates. Both must find the same words.
"""

import random
import statistics
from itertools import cycle

from bench.words.fill_cases import GRIDS, SEEDS, check, constructors_dictionary, entries
from fastcore.words import candidates, fill

DAILY = {name: grid for name, grid in GRIDS.items() if grid.width == 15}


def one_by_one(grid, words):
    listed = candidates(grid, words, "1A", limit=60)
    return [w for w in listed if fill(grid.with_entry("1A", w), words, threads=1).grid]


def test_verifying(clock, report):
    words, ratios = constructors_dictionary(), []
    listed = set(words)
    for name, grid in DAILY.items():
        fill(grid, words)
        theirs = clock("60 calls of fill", lambda grid=grid: one_by_one(grid, words), rounds=3)
        ours = clock(
            name,
            lambda grid=grid: candidates(grid, words, "1A", limit=60, verify=True, threads=1),
            rounds=3,
        )
        assert ours.result == theirs.result
        for word, filled in ours.result.fills.items():
            check(filled.rows, grid.with_entry("1A", word), listed)
        work = f"verify 60 candidates for 1-across of {name}"
        ratios.append(report.versus(work, ours, theirs, target=3))
    report.mean("verify 60 candidates: geometric mean", "60 calls of fill", ratios, target=3)


def test_the_cost_of_the_rule_on_related_entries(clock, report):
    words, grid, seeds = constructors_dictionary(), GRIDS["15_78a"], cycle(SEEDS)
    fill(grid, words)
    ours, lax = (
        clock(
            f"allow_related={related}",
            lambda related=related: fill(
                grid, words, seed=next(seeds), allow_related=related, threads=1
            ),
            rounds=50,
        )
        for related in (False, True)
    )
    report.versus("fill 15_78a with no related entries", ours, lax, target=0.8)


def test_refills(report):
    words, rng, changes = constructors_dictionary(), random.Random(0), []
    listed = set(words)
    for grid in DAILY.values():
        first = fill(grid, words).grid
        for banned in rng.sample(sorted(set(entries(first.rows)) - set(entries(grid.rows))), 3):
            again = fill(grid, words, previous=first, exclude=[banned], threads=1).grid
            check(again.rows, grid, listed)
            assert banned not in entries(again.rows)
            changes.append(sum(first.entry(slot) != again.entry(slot) for slot in grid.slots))
    work = f"entries changed by a refill that bans one, in {len(changes)} trials"
    report.figure(f"{work}: median", statistics.median(changes), "entries", at_most=10)
    report.figure(f"{work}: most", max(changes), "entries")
