"""Filling a grid: once, in every way, or one slot at a time."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.threads import team_size
from fastcore.runtime.checks import callback, flag, integer, random_seed, seconds
from fastcore.words._filler.candidates import fitting
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.options import Options, least_score, word_list
from fastcore.words._filler.model.problem import Problem
from fastcore.words._filler.refills import check_previous, warn_of_old_clues
from fastcore.words._filler.replacing import Replacement
from fastcore.words._filler.results import FillResult as FillResult
from fastcore.words._filler.results import FillStats as FillStats
from fastcore.words._filler.results import solve, timed_out
from fastcore.words._filler.solver import Observer, Solver
from fastcore.words._filler.verifying import Verification
from fastcore.words._grids.answers import find_answers
from fastcore.words._grids.cells import Slot
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_MAX_TEAM = 64


class VerifiedWords(list[str]):
    """What `candidates` returns with `verify=True`: a list of words that each have a whole fill.

    Attributes:
        fills: For each word in the list, a filled grid that has it in the slot.
        undecided: The words for which time ran out. Every other word left out has no fill.
    """

    fills: dict[str, Grid]
    undecided: list[str]

    def __init__(self, fills: dict[str, Grid], undecided: list[str]) -> None:
        super().__init__(fills)
        self.fills, self.undecided = fills, undecided


def fill(
    grid: Grid,
    dictionary: Dictionary,
    *,
    timeout: float | None = 30.0,
    improve: float = 0.0,
    seed: int | None = 0,
    min_score: int | None = 1,
    allow_repeats: bool = False,
    allow_related: bool = False,
    max_shared: int | None = None,
    exclude: Iterable[str] = (),
    prefer: Iterable[str] = (),
    only: Iterable[Slot | str] | None = None,
    previous: Grid | None = None,
    replace: Iterable[str] = (),
    theme: Iterable[str] = (),
    progress: Callable[[float], object] | None = None,
    on_fill: Callable[[FillResult], object] | None = None,
    observer: Observer | None = None,
    threads: int | None = None,
) -> FillResult:
    """Fill the empty cells so that every slot holds a word, preferring words with high scores.

    Args:
        grid: The blocks, and any letters that must stay.
        dictionary: The words to choose from.
        timeout: Seconds for the whole call, or `None` for no limit.
        improve: Seconds to spend on raising the score after the first fill.
        seed: A seed gives the same fill on any number of threads, unless a clock ends the search.
            `None` takes a fresh seed.
        min_score: Words with a lower score are not used. `None` keeps every word.
        allow_repeats: Whether an entry may appear twice. This allows related entries too.
        allow_related: Whether two entries may share a stem, as BAKES and BAKING do, and whether
            an entry may share one with a word of the theme.
        max_shared: The most letters in a row that two entries may have in common.
        exclude: Words that are not used. To take one out of the grid, use `replace`.
        prefer: Words to use if they can be: as many of them as a short search can place.
        only: The slots to fill. Each slot that crosses them is left with some word that fits.
        previous: An earlier fill, of which as few entries as possible are changed.
        replace: Answers to take out of a finished grid. As few others as possible change, and each
            one that does loses its clue.
        theme: Answers of the grid, with their spaces. They stay, and no new entry repeats one of
            their words.
        progress: Is given the seconds that have passed, several times a second. What it raises
            ends the call.
        on_fill: Is given a result for the first fill and for each better one, so that the best is
            not lost if the call is interrupted.
        observer: Called with a `FillEvent` for each word placed or taken back.
        threads: The most threads to use. The default is all usable cores.

    >>> words = Dictionary(["cat", "cow", "tin", "win"])
    >>> result = fill(Grid(["ca.", ".#.", "..."]), words)
    >>> result.status, result.grid.rows
    ('filled', ('cat', 'o#i', 'win'))
    >>> fill(Grid(["do.", ".#.", "..."]), words).reason
    "no word fits 1-across, 'do.'"
    """
    allowance, improve = Allowance(timeout, progress), seconds("improve", improve)
    on_fill, least = callback("on_fill", on_fill), least_score(min_score)
    options = Options(least, allow_repeats, allow_related, max_shared, exclude, prefer, only, theme)
    check_previous(previous, grid)
    unwanted, replacement = word_list("replace", replace), None
    if unwanted and previous is not None:
        raise ValueError("`replace` keeps to the grid's own entries, so it takes no `previous`")
    try:
        problem = Problem(grid, dictionary, options, allowance)
        find_answers(problem.grid, "theme", options.theme)
        if unwanted:
            replacement = Replacement(problem, unwanted)
            problem, previous = replacement.problem, replacement.puzzle
        solver = _solver(problem, threads, seed, observer)
    except OutOfTime:
        return timed_out(allowance, grid)
    given: Grid | None = None  # The last fill that the caller has been given.

    def deliver(result: FillResult) -> FillResult:
        nonlocal given
        result = replacement.restored(result) if replacement else result
        given = result.grid
        return result

    try:
        if replacement and (refusal := replacement.refusal()):
            return deliver(refusal)
        give = None if on_fill is None else lambda result: on_fill(deliver(result))
        return deliver(solve(solver, improve, give, previous))
    finally:
        if given is not None and replacement:
            replacement.warn_of_lost_clues(given)
        elif given is not None and previous is not None:
            warn_of_old_clues(solver.problem, previous, given)


def fills(
    grid: Grid,
    dictionary: Dictionary,
    *,
    timeout: float | None = None,
    seed: int | None = 0,
    min_score: int | None = 1,
    allow_repeats: bool = False,
    allow_related: bool = False,
    max_shared: int | None = None,
    exclude: Iterable[str] = (),
    observer: Observer | None = None,
    threads: int | None = None,
) -> Iterator[Grid]:
    """Every fill, once each. One differs little from the last: for variety, give `fill` seeds.

    Raises TimeoutError if the next fill takes more than `timeout` seconds to find.

    >>> words = Dictionary(["at", "no", "an", "to"])
    >>> sorted(grid.rows for grid in fills(Grid.empty(2, 2), words))
    [('an', 'to'), ('at', 'no')]
    """
    allowance, failure = Allowance(timeout), "the next fill was not found"
    options = Options(least_score(min_score), allow_repeats, allow_related, max_shared, exclude)
    with allowance.raising(failure):
        solver = _solver(Problem(grid, dictionary, options, allowance), threads, seed, observer)

    def each_fill(seconds_left: float) -> Iterator[Grid]:
        found = solver.every_fill()
        while True:
            allowance.renew(seconds_left)
            with allowance.raising(failure):
                try:
                    words = next(found, None)
                except OutOfTime:
                    solver.show([])
                    raise
            if words is None:
                return
            yield solver.problem.filled(words)
            seconds_left = allowance.limit

    return each_fill(allowance.limit - allowance.elapsed)


def count_fills(
    grid: Grid,
    dictionary: Dictionary,
    *,
    timeout: float | None = None,
    min_score: int | None = 1,
    allow_repeats: bool = False,
    allow_related: bool = False,
    max_shared: int | None = None,
    exclude: Iterable[str] = (),
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
) -> int:
    """The number of fills. Raises TimeoutError if counting takes more than `timeout` seconds.

    `progress` is given the fills counted so far, several times a second and at the end. What it
    raises ends the call.

    >>> count_fills(Grid.empty(2, 2), Dictionary(["at", "no", "an", "to"]))
    2
    """
    allowance = Allowance(timeout, progress)
    allowance.counted = 0
    options = Options(least_score(min_score), allow_repeats, allow_related, max_shared, exclude)
    with allowance.raising("the fills were not counted"):
        count = _solver(Problem(grid, dictionary, options, allowance), threads).count_fills()
    allowance.report()
    return count


def candidates(
    grid: Grid,
    dictionary: Dictionary,
    slot: Slot | str,
    *,
    limit: int | None = None,
    verify: bool = False,
    timeout: float | None = None,
    min_score: int | None = 1,
    allow_repeats: bool = False,
    allow_related: bool = False,
    max_shared: int | None = None,
    exclude: Iterable[str] = (),
    on_verdict: Callable[[str, Grid | None], object] | None = None,
    threads: int | None = None,
) -> list[str]:
    """The words that fit a slot and leave some word for each slot that crosses an empty cell of it.

    The best scores come first, and equal ones are in code-point order. The options that are not
    listed here are those of `fill`.

    Args:
        grid: The blocks, and any letters that must stay.
        dictionary: The words to choose from.
        slot: One of `grid.slots`, or a name such as `"17A"`.
        limit: Take only so many of the words, before any are verified.
        verify: Keep only the words with which the whole grid can be filled, and return them as
            `VerifiedWords`.
        timeout: Seconds for the whole call. Words that are not verified by then are `undecided`.
            If the words cannot even be listed by then, the call raises TimeoutError.
        on_verdict: With `verify`, is given each word once it is decided, and a fill or else `None`,
            so that those are not lost if the call is interrupted.

    >>> words = Dictionary(["cab", "cat", "cow", "tin", "win"])
    >>> candidates(Grid(["c..", ".#.", "..."]), words, "1-across")
    ['cat', 'cow']
    >>> candidates(Grid(["c..", ".#.", "..."]), words, "1-across", verify=True).fills["cow"].rows
    ('cow', 'a#i', 'tin')
    """
    allowance, verify = Allowance(timeout), flag("verify", verify)
    limit = None if limit is None else integer("limit", limit, low=0)
    options = Options(least_score(min_score), allow_repeats, allow_related, max_shared, exclude)
    team, on_verdict = _team(threads), callback("on_verdict", on_verdict)
    with allowance.raising("the candidates were not listed"):
        near = Problem(grid, dictionary, dataclasses.replace(options, only=[slot]), allowance)
        slot = grid.slot(slot)
        index = near.slots.index(slot) if slot in near.slots else None
        words = (
            {} if index is None else {n: near.spell(index, n) for n in fitting(near, index, limit)}
        )
    if not verify:
        return list(words.values())
    if not words:
        return VerifiedWords({}, [])
    try:
        solver = _solver(Problem(grid, dictionary, options, allowance), team)
    except OutOfTime:
        return VerifiedWords({}, list(words.values()))
    check = Verification(solver, solver.problem.slots.index(slot), list(words))
    if on_verdict is not None:
        check.on_verdict = lambda number, grid: on_verdict(words[number], grid)
    with suppress(OutOfTime):
        check.run()
    found = {word: check.fills[number] for number, word in words.items() if number in check.fills}
    return VerifiedWords(found, [words[number] for number in check.undecided])


def _team(threads: int | None) -> int:
    return min(team_size(threads, _MAX_TEAM), _MAX_TEAM)


def _solver(
    problem: Problem, threads: int | None, seed: int | None = 0, observer: Observer | None = None
) -> Solver:
    """Checks the arguments, and indexes the words. Raises OutOfTime if that takes too long."""
    observer, seed, team = callback("observer", observer), random_seed(seed), _team(threads)
    problem.check_every_cell_is_in_a_slot()
    return Solver(problem, seed, team, observer)
