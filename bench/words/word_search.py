"""The peer of the cell search: the filler with its search by words alone, on one thread.

That search is belief propagation with backjumping and restarts, as in fastcore 0.1. It stands in
for that release only roughly: it ranks a slot's words even when it counts, which 0.1 does not. On
`count_2` it takes 2.6 times as long as 0.1, against which the cell search is 4.6 times as fast.
"""

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.options import Options
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import Strategy, WordSettings
from fastcore.words._filler.results import solve
from fastcore.words._filler.solver import Solver

WORDS_ALONE = Strategy(portfolio=("words",))
# One long attempt exhausts a grid sooner than restarts do.
_WHOLE = WORDS_ALONE._replace(
    restart=WordSettings(sample=4096, eagerness=100, greed=0, cutoff=None)
)


def solver_for(grid, words, min_score, seed=0, timeout=None, strategy=None):
    problem = Problem(grid, words, Options(min_score), Allowance(timeout))
    return Solver(problem, seed, strategy=strategy or Strategy())


def fill_by_words(grid, words, **options):
    return solve(solver_for(grid, words, strategy=WORDS_ALONE, **options))


def count_by_words(grid, words, min_score, timeout):
    """None if the time runs out."""
    try:
        solver = solver_for(grid, words, min_score, timeout=timeout, strategy=_WHOLE)
        return sum(1 for _ in solver.every_fill())
    except OutOfTime:
        return None
