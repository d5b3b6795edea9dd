"""What each step from the plain solver to the filler gains.

Every solver lists all the fills of one small grid from the a-z words of Debian's wamerican, so
that each does the same work whatever its order of search. Each row replaces one part. The linear
scan is given only the words of the right length, and the last step has a larger grid, on which
the first two solvers would take far too long.
"""

from functools import partial

from bench.words.fill_cases import debian_dictionary, debian_words
from fastcore.words import Grid, fills
from pyref.words.filler import FewestWords, LinearScan, Solver


def solve(words, rows, *, fewest_first=False):
    return sorted(Solver(words, scanner=FewestWords(words) if fewest_first else None).solve(rows))


def test_the_plain_solver_s_parts(clock, report):
    rows, trie = ["zoo", "...", "..."], debian_dictionary("american-english")
    scan = LinearScan(word for word in debian_words("american-english") if len(word) == 3)
    scanned = clock("pyref, linear scan", partial(solve, scan, rows), rounds=1)
    walked = clock("pyref, trie", partial(solve, trie, rows))
    ordered = clock("pyref, fewest first", partial(solve, trie, rows, fewest_first=True))
    assert scanned.result == walked.result == ordered.result != []
    report.reference("all fills of a 3×3: pyref on the compiled trie", walked, scanned)
    report.reference("all fills of a 3×3: and fewest words first", ordered, walked)


def test_the_compiled_filler(clock, report):
    rows, trie = ["score", *["....."] * 4], debian_dictionary("american-english")
    plain = clock(
        "pyref, trie, fewest first", partial(solve, trie, rows, fewest_first=True), rounds=3
    )
    ours = clock("fills", lambda: sorted(grid.rows for grid in fills(Grid(rows), trie, threads=1)))
    assert ours.result == plain.result != []
    report.reference("all fills of a 5×5 with a given row", ours, plain)
