"""The filler by itself, on one thread, with the a-z words of Debian's wamerican-huge.

The slowest fill is the longest of five seeds on each grid, the dictionary's first use included.
The generated grids come from `grid_generator`. Counts use the smaller wamerican. Growth compares
a grid with ten copies of it, which may not share a word; memory is the most that a new process's
resident set grows during the call, tables included.
"""

import sys
import time
from itertools import cycle

import pytest

from bench.memory import peak_growth
from bench.words.fill_cases import (
    GRIDS,
    SEEDS,
    check,
    debian_dictionary,
    debian_words,
    generated_grids,
)
from bench.words.grid_generator import is_valid
from fastcore.words import Dictionary, Grid, count_fills, fill


@pytest.mark.parametrize("kind", ["stored", "generated"])
def test_every_grid_on_every_seed(report, kind):
    grids = list(GRIDS.values()) if kind == "stored" else generated_grids()
    assert kind == "stored" or all(is_valid(list(grid.rows)) for grid in grids)
    words, listed, slowest = Dictionary(debian_words()), set(debian_words()), 0
    for grid in grids:
        for seed in SEEDS:
            start = time.perf_counter()
            result = fill(grid, words, seed=seed, threads=1, timeout=60)
            slowest = max(slowest, time.perf_counter() - start)
            check(result.grid.rows, grid, listed)
    report.figure(
        f"slowest fill of {len(grids)} {kind} grids, 5 seeds each", slowest, "s", at_most=10
    )


def test_first_use_of_a_dictionary(clock, report):
    fresh = []
    timing = clock(
        "first use",
        lambda: fill(GRIDS["15_78a"], fresh[-1], threads=1),
        setup=lambda: fresh.append(Dictionary(debian_words())),
        rounds=3,
    )
    assert timing.result.status == "filled"
    report.figure("fill 15_78a with a dictionary not yet indexed", 1e3 * timing.seconds, "ms")


def test_counting(clock, report):
    words, square = debian_dictionary("american-english"), Grid.empty(4, 4)
    timing = clock(
        "count", lambda: count_fills(square, words, allow_repeats=True, threads=1), rounds=3
    )
    assert timing.result == 2_923_225
    report.figure("count the 2,923,225 4×4 word squares", timing.seconds, "s", at_most=1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_growth(clock, report):
    one = GRIDS["15_78a"]
    strip = ["#".join([row] * 5) for row in one.rows]
    grids, seeds = (one, Grid([*strip, "#" * len(strip[0]), *strip])), cycle(SEEDS)
    words, seconds = debian_dictionary(), []
    for grid in grids:
        timing = clock(
            f"{len(grid.slots)} slots",
            lambda grid=grid: fill(grid, words, seed=next(seeds), threads=1),
            rounds=15,
        )
        check(timing.result.grid.rows, grid, set(debian_words()))
        seconds.append(timing.seconds)
    report.growth("fill 78 slots, and 780", seconds, [memory_of(grid) for grid in grids])


def memory_of(grid):
    setup = """
    from bench.words.fill_cases import debian_dictionary
    from fastcore.words import Grid, fill
    words = debian_dictionary()
    """
    return peak_growth(setup, f"fill({grid!r}, words, threads=1)")
