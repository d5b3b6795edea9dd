"""Filling a grid: once, in every way, or one slot at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from fastcore.runtime._native.budget import OutOfTime
from fastcore.runtime._system.threads import team_size
from fastcore.runtime.checks import callback, flag, integer, random_seed, seconds
from fastcore.words._filler import improving, steering
from fastcore.words._filler.allowance import Allowance
from fastcore.words._filler.candidates import fitting
from fastcore.words._filler.causes import full_reason
from fastcore.words._filler.counting import start_count
from fastcore.words._filler.obstacles import Obstacle, lone_obstacle, plain_obstacle
from fastcore.words._filler.options import Options, least_score
from fastcore.words._filler.problem import Problem
from fastcore.words._filler.refills import check_previous, warn_of_old_clues
from fastcore.words._filler.salvage import fullest_grid
from fastcore.words._filler.search.search import Search
from fastcore.words._filler.session import Observer, Session
from fastcore.words._filler.verifying import Verification
from fastcore.words._grids.cells import Slot
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_MAX_TEAM = 64


@dataclass(frozen=True)
class FillStats:
    """How much work a call of `fill` took.

    Attributes:
        nodes: Words and letters that the search chose, not counting those that were forced.
        backtracks: Dead ends that it came back from.
        attempts: Fresh starts, and regions that `improve` tried.
        seconds: The time of the whole call.
    """

    nodes: int
    backtracks: int
    attempts: int
    seconds: float


@dataclass(frozen=True)
class FillResult:
    """What `fill` found.

    Attributes:
        status: How the search ended. `"impossible"` is a proof that there is no fill.
        grid: The fill, if there is one.
        score: The mean score of its entries, leaving out given ones that the dictionary lacks.
        stats: The work that it took.
        reason: Why there is no fill.
        slot: The slot that makes the grid impossible, when one alone does.
        partial: If there is no fill, the fullest grid that the search reached in which every slot
            still has a word. If it reached none, this is the grid as it was given.
        trouble: If there is no fill, the slots to blame, the worst first.
    """

    status: Literal["filled", "impossible", "timeout"]
    grid: Grid | None
    score: float | None
    stats: FillStats
    reason: str = ""
    slot: Slot | None = None
    partial: Grid | None = None
    trouble: tuple[Slot, ...] = ()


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
        allow_related: Whether an entry may be another plus -s, -es, -d, -ed or -ing.
        max_shared: The most letters in a row that two entries may have in common.
        exclude: Words that are not used.
        prefer: Words to use if they can be: as many of them as a short search can place.
        only: The slots to fill. Each slot that crosses them is left with some word that fits.
        previous: An earlier fill, of which as few entries as possible are changed.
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
    late, on_fill = f"no fill was found in {allowance.limit:g} s", callback("on_fill", on_fill)
    least = least_score(min_score)
    options = Options(least, allow_repeats, allow_related, max_shared, exclude, prefer, only)
    check_previous(previous, grid)
    try:
        problem = Problem(grid, dictionary, options, allowance)
        session = _session(problem, seed, observer, threads)
        preferred = steering.preferred(problem)
    except OutOfTime:
        nothing = FillStats(0, 0, 0, allowance.elapsed)
        return FillResult("timeout", None, None, nothing, late, partial=grid)
    best: Grid | None = None  # The last fill that the caller has been given.

    def stats() -> FillStats:
        return FillStats(session.nodes, session.backtracks, session.attempts, allowance.elapsed)

    def success(words: list[int]) -> FillResult:
        nonlocal best
        best = problem.filled(words)
        return FillResult("filled", best, problem.mean_score(words), stats())

    def failure(status: Literal["impossible", "timeout"], obstacle: Obstacle) -> FillResult:
        session.show([])
        _, reason, slot, trouble = obstacle
        reason = full_reason(session, obstacle) if status == "impossible" else reason
        partial = fullest_grid(session, trouble) if slot is None else problem.grid
        return FillResult(status, None, None, stats(), reason, slot, partial, trouble)

    if obstacle := plain_obstacle(problem):
        return failure("impossible", obstacle)
    words, heeds_scores = None if previous is None else steering.mend(session, previous), True
    if words is None:
        search = session.first_fill(repair=True)
        if search is None:
            return failure("timeout", Obstacle("search", late, None, session.postmortem.culprits()))
        if search.status == "exhausted":
            reason = "no choice of words fits all the crossings"
            stuck = Obstacle("search", reason, None, session.postmortem.culprits())
            return failure("impossible", lone_obstacle(problem) or stuck)
        words, heeds_scores = search.words, isinstance(search, Search)
    if on_fill is not None:
        session.on_best = lambda better: on_fill(success(better))
    try:
        session.adopt(words)
        if not heeds_scores:
            words, _ = improving.by_regions(session, words, session.work // 2)
        session, words = steering.steer(session, words, preferred, previous)
        return success(improving.improve(session, words, improve) if improve else words)
    finally:
        if best is not None and previous is not None:
            warn_of_old_clues(problem, previous, best)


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
    allowance = Allowance(timeout)
    late = f"the next fill was not found in {allowance.limit:g} s"
    options = Options(least_score(min_score), allow_repeats, allow_related, max_shared, exclude)
    try:
        problem = Problem(grid, dictionary, options, allowance)
        session = _session(problem, seed, observer, threads)
    except OutOfTime:
        raise TimeoutError(late) from None
    left = allowance.limit - allowance.elapsed

    def each_fill() -> Iterator[Grid]:
        allowance.renew(left)
        if plain_obstacle(problem):
            return
        search = session.first_fill(repair=False)
        while search is not None and search.status == "filled":
            yield problem.filled(search.words)
            search.resume()
            allowance.renew(allowance.limit)
            session.finish(search)
        session.show([])
        if search is None or search.status == "searching":
            raise TimeoutError(late)

    return each_fill()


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
    allowance.done, late = 0, f"the fills were not counted in {allowance.limit:g} s"
    options = Options(least_score(min_score), allow_repeats, allow_related, max_shared, exclude)
    try:
        problem = Problem(grid, dictionary, options, allowance)
        session = _session(problem, 0, None, threads)
        count_on = (lambda team: (0, True)) if plain_obstacle(problem) else start_count(session)
    except OutOfTime:
        raise TimeoutError(late) from None
    allowance.done, is_whole = count_on(1)  # A count that is over in one slice wakes no thread.
    while not is_whole:
        if allowance.is_spent():
            raise TimeoutError(late)
        allowance.done, is_whole = count_on(session.team)
    allowance.report()
    return allowance.done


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

    >>> words = Dictionary(["cab", "cat", "cow", "tin", "win"])
    >>> candidates(Grid(["c..", ".#.", "..."]), words, "1-across")
    ['cat', 'cow']
    >>> candidates(Grid(["c..", ".#.", "..."]), words, "1-across", verify=True).fills["cow"].rows
    ('cow', 'a#i', 'tin')
    """
    allowance, verify = Allowance(timeout), flag("verify", verify)
    limit = None if limit is None else integer("limit", limit, low=0)
    options = Options(least_score(min_score), allow_repeats, allow_related, max_shared, exclude)
    team = _team(threads)
    try:
        near = Problem(grid, dictionary, replace(options, only=[slot]), allowance)
        slot = grid.slot(slot)
        index = near.slots.index(slot) if slot in near.slots else None
        words = (
            {} if index is None else {n: near.spell(index, n) for n in fitting(near, index, limit)}
        )
    except OutOfTime:
        raise TimeoutError(f"the candidates were not listed in {allowance.limit:g} s") from None
    if not verify:
        return list(words.values())
    if not words:
        return VerifiedWords({}, [])
    try:
        session = _session(Problem(grid, dictionary, options, allowance), 0, None, team)
    except OutOfTime:
        return VerifiedWords({}, list(words.values()))
    check = Verification(session, session.problem.slots.index(slot), list(words))
    check.run()
    found = {word: check.fills[number] for number, word in words.items() if number in check.fills}
    return VerifiedWords(found, [words[number] for number in check.undecided])


def _team(threads: int | None) -> int:
    return min(team_size(threads, _MAX_TEAM), _MAX_TEAM)


def _session(
    problem: Problem, seed: int | None, observer: Observer | None, threads: int | None
) -> Session:
    """Checks the arguments, and indexes the words. Raises OutOfTime if that takes too long."""
    observer, seed, team = callback("observer", observer), random_seed(seed), _team(threads)
    problem.check_every_cell_is_in_a_slot()
    return Session(problem, seed, observer, team)
