"""`design`: from theme entries to a filled grid."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.threads import team_size
from fastcore.runtime.checks import callback, integer, pair, random_seed, seconds
from fastcore.words._design.blocks import MAX_SIDE, MIN_ENTRY
from fastcore.words._design.patterns import RUNS_A_PATTERN, patterns
from fastcore.words._filler.diagnosis import culprits
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.options import Options, least_score, word_list
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.model.settings import SLICE, luby
from fastcore.words._filler.results import FillResult, refine, timed_out
from fastcore.words._filler.solver import Solver
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_WORK_A_CELL = 12 * SLICE // 225  # Some 60 ms for a 15×15 pattern.
_QUICK_PATTERNS = 8  # After each so many, patterns may get several times that work.


def design(
    entries: Iterable[str],
    dictionary: Dictionary,
    *,
    size: tuple[int, int] = (15, 15),
    max_words: int | None = None,
    min_score: int | None = 1,
    max_shared: int | None = None,
    exclude: Iterable[str] = (),
    timeout: float | None = 30.0,
    improve: float = 0.0,
    seed: int | None = 0,
    progress: Callable[[float], object] | None = None,
    on_fill: Callable[[FillResult], object] | None = None,
    threads: int | None = None,
) -> FillResult:
    """Lay out a new American-style grid around theme entries, and fill it.

    The grid is symmetric and connected, no entry has under three letters, and at most a fifth of
    the cells are blocks. The other arguments are those of `fill`.

    Args:
        entries: They run across, each opposite another of its length. One without a partner takes
            the middle row. Spaces and punctuation are dropped, and they need not be listed words.
            A text of several lines is an entry for each line.
        dictionary: The words for the other slots.
        size: The width and the height, each from 3 to 32.
        max_words: The most entries that the grid may have, the theme's included. By default that
            is 78, and for a grid larger than 15×15 it grows with the area, to 140 at 21×21.

    >>> grid = design(["paper tiger", "cash cow", "lone wolves"], Dictionary.english()).grid
    >>> grid.rows[7][3:12]
    '#cashcow#'
    """
    allowance, improve = Allowance(timeout, progress), seconds("improve", improve)
    on_fill = callback("on_fill", on_fill)
    entries, (width, height) = word_list("entries", entries), _check_size(size)
    max_words = _check_max_words(max_words, width, height)
    options = Options(least_score(min_score), max_shared=max_shared, exclude=exclude)
    rng, team = Random(f"{random_seed(seed):x}"), team_size(threads, RUNS_A_PATTERN)
    blank, work = Grid.empty(width, height), _WORK_A_CELL * width * height
    solver, tried = None, 0
    with suppress(OutOfTime):
        empty = Problem(blank, dictionary, options, allowance)
        for rows in patterns(entries, empty, max_words, rng, team):
            problem = Problem(blank.replace(rows=rows), dictionary, options, allowance)
            solver, tried = Solver(problem, rng.getrandbits(64), team), tried + 1
            if search := solver.fill_within(work * luby(tried // _QUICK_PATTERNS + 1)):
                return refine(solver, search, improve, on_fill)

    if solver is None:
        failure = f"no pattern of at most {max_words} entries, each with a word, was found"
        return timed_out(allowance, blank, failure=failure)
    partial, failure = (
        solver.problem.filled(solver.fullest),
        f"none of {tried:,} patterns was filled",
    )
    return timed_out(allowance, partial, culprits(solver), failure)


def _check_max_words(max_words: int | None, width: int, height: int) -> int:
    if max_words is None:  # In line with the newspapers' limits for 15×15 and 21×21.
        return 78 + max(width * height - 15**2, 0) * (140 - 78) // (21**2 - 15**2)
    if (most := integer("max_words", max_words)) < width + height:
        raise ValueError(
            f"max_words is {most}, and a {width}×{height} grid has at least "
            f"{width + height} entries"
        )
    return most


def _check_size(size: tuple[int, int]) -> tuple[int, int]:
    width, height = pair("size", size, "(width, height)")
    return (
        integer("the width in size", width, low=MIN_ENTRY, high=MAX_SIDE),
        integer("the height in size", height, low=MIN_ENTRY, high=MAX_SIDE),
    )
