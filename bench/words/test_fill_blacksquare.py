"""The filler against blacksquare, whose search is in Rust, each on one thread.

Both get the a-z words of Debian's wamerican-huge, and have indexed them before the clock starts.
Our time is the median over five seeds. Blacksquare runs with its default temperature of 0, which
is deterministic, and a grid that it does not fill in `PATIENCE` seconds is left out. The
headline is the median of the other grids' ratios, since one grid would dominate a mean.
For the scores both get the bundled list, without its words of score 0. Blacksquare sometimes
repeats an entry, which is not held against it.
"""

import statistics
from functools import cache
from itertools import cycle

import blacksquare

from bench.words.fill_cases import GRIDS, SEEDS, check, debian_dictionary, debian_words, entries
from fastcore.words import Dictionary, Grid, fill

PATIENCE = 20


@cache
def word_list():
    return blacksquare.WordList(debian_words())


def crossword(grid, words):
    cells = [[" " if cell == "." else cell.upper() for cell in row] for row in grid.rows]
    return blacksquare.Crossword(grid=cells, symmetry=None, word_list=words)


def their_fill(puzzle):
    return puzzle.fill(timeout=PATIENCE, show_progress=False)


def rows_of(filled, grid):
    return [
        "".join("#" if c == "#" else filled[y, x].str.lower() for x, c in enumerate(row))
        for y, row in enumerate(grid.rows)
    ]


def race(clock, name, grid):
    """Both timings, or None if blacksquare does not fill the grid."""
    puzzle, words, seeds = crossword(grid, word_list()), debian_dictionary(), cycle(SEEDS)
    if their_fill(puzzle) is None:
        return None
    theirs = clock(f"blacksquare, {name}", lambda: their_fill(puzzle), rounds=5)
    fill(grid, words)
    ours = clock(name, lambda: fill(grid, words, seed=next(seeds), threads=1), rounds=15)
    listed = set(debian_words())
    check(rows_of(theirs.result, grid), grid, listed, allow_repeats=True)
    check(ours.result.grid.rows, grid, listed)
    return ours, theirs._replace(tool="blacksquare")


def test_time_to_first_fill(clock, report):
    ratios = [
        report.versus(f"first fill of {name}", *timings)
        for name, grid in GRIDS.items()
        if (timings := race(clock, name, grid))
    ]
    work = f"first fill: median of the {len(ratios)} grids of {len(GRIDS)} that the peer fills"
    report.median(work, "blacksquare", ratios, target=2)


def test_open_square(clock, report):
    report.versus("fill an open 6×6", *race(clock, "6×6", Grid.empty(6, 6)), target=10)


def mean_score(rows, scores):
    return statistics.fmean(scores[entry] for entry in entries(rows) if entry in scores)


def test_mean_score(report):
    english = Dictionary.english()
    scores = {word: english.score(word) for word in english if english.score(word) > 0}
    their_words, pairs = blacksquare.WordList(scores), []
    for grid in GRIDS.values():
        if (theirs := their_fill(crossword(grid, their_words))) is None:
            continue
        theirs, ours = rows_of(theirs, grid), fill(grid, english, improve=1, threads=1).grid.rows
        check(theirs, grid, scores.keys(), allow_repeats=True)
        check(ours, grid, scores.keys())
        pairs.append((mean_score(ours, scores), mean_score(theirs, scores)))
    work = f"mean word score on the {len(pairs)} grids that blacksquare fills"
    ours, theirs = map(statistics.fmean, zip(*pairs, strict=True))
    leads = [our - their for our, their in pairs]
    report.figure(f"{work}: ours, with improve=1", ours, "points")
    report.figure(f"{work}: blacksquare's", theirs, "points")
    report.figure(f"{work}: our smallest lead", min(leads), "points")
    report.figure(f"{work}: ours is not higher on", sum(x <= 0 for x in leads), "grids", at_most=0)
