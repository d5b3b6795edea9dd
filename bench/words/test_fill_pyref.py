"""What each step from the plain solver to the filler gains.

Every solver lists all the fills of one small grid from the a-z words of Debian's wamerican, so
that each does the same work whatever its order of search. Each row replaces one part.
"""

from itertools import pairwise

from bench.words.fill_cases import debian_dictionary, debian_words
from fastcore.words import Grid, fills
from pyref.words.filler import FewestWords, LinearScan, Solver

GRID = Grid(["quiz", "....", "....", "...."])


def test_each_step(clock, report):
    trie = debian_dictionary("american-english")
    scan = LinearScan(word for word in debian_words("american-english") if len(word) == 4)
    solvers = {
        "pyref, linear scan": lambda: Solver(scan).solve(GRID.rows),
        "pyref, trie": lambda: Solver(trie).solve(GRID.rows),
        "pyref, trie, fewest words first": lambda: Solver(trie, scanner=FewestWords(trie)).solve(
            GRID.rows
        ),
        "fastcore": lambda: (grid.rows for grid in fills(GRID, trie, threads=1)),
    }
    timings = [
        clock(name, lambda s=solve: sorted(s()), rounds=3) for name, solve in solvers.items()
    ]
    assert timings[0].result
    for before, after in pairwise(timings):
        assert after.result == before.result
        report.reference(f"all fills of a 4×4 under QUIZ: {after.tool}", after, before)
    report.reference("all fills of a 4×4 under QUIZ: fastcore, in all", timings[-1], timings[0])
