"""The peer of the cell search: the filler with its search by words alone, on one thread.

That search is belief propagation with backjumping and restarts, as in fastcore 0.1. It stands in
for that release only roughly: it ranks a slot's words even when it counts, which 0.1 does not. On
`count_2` it takes 2.6 times as long as 0.1, against which the cell search is 4.6 times as fast.
"""

from unittest.mock import patch

from fastcore.words import fill
from fastcore.words._filler.allowance import Allowance
from fastcore.words._filler.effort import Effort
from fastcore.words._filler.options import Options
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.racing import Race
from fastcore.words._filler.search.search import Search
from fastcore.words._filler.session import Session

# One long attempt exhausts a grid sooner than restarts do.
_WHOLE = Effort(sample=4096, diligence=100, greed=0, patience=None)


def session_for(grid, words, min_score, seed=0, timeout=None):
    return Session(Problem(grid, words, Options(min_score), Allowance(timeout)), seed, None, 1)


def words_alone():
    """While this is entered, no cell search has a turn."""
    return patch.object(Race, "batches", Race._words)


def fill_by_words(grid, words, **options):
    with words_alone():
        return fill(grid, words, threads=1, **options)


def count_by_words(grid, words, min_score, timeout):
    """None if the time runs out."""
    session = session_for(grid, words, min_score, timeout=timeout)
    search, count = Search(session.layout, _WHOLE, 0), 0
    while session.finish(search) and search.status == "filled":
        search.resume()
        count += 1
    return count if search.status == "exhausted" else None
