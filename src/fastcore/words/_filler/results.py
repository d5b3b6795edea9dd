"""What `fill` and `design` return, and the steps from a solver to that."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler import improving, preferences
from fastcore.words._filler.diagnosis import culprits, full_reason, fullest_grid
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.obstacles import Obstacle, lone_obstacle, plain_obstacle
from fastcore.words._filler.portfolio import Search
from fastcore.words._filler.solver import Solver
from fastcore.words._grids.cells import Slot
from fastcore.words.grid import Grid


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


OnFill = Callable[[FillResult], object] | None


def solve(
    solver: Solver, improve: float = 0, on_fill: OnFill = None, previous: Grid | None = None
) -> FillResult:
    """The whole of `fill`, once its arguments are checked."""
    if (obstacle := plain_obstacle(solver.problem)) is None:
        try:
            search = _mended(solver, previous) or solver.first_fill()
        except OutOfTime:
            solver.show([])
            trouble = culprits(solver)
            return timed_out(solver.allowance, fullest_grid(solver, trouble), trouble)
        if search is not None and search.status == "filled":
            return refine(solver, search, improve, on_fill, previous)
        solver.show([])
        reason = "no choice of words fits all the crossings"
        obstacle = lone_obstacle(solver.problem) or Obstacle(
            "search", reason, None, culprits(solver)
        )
    _, _, slot, trouble = obstacle
    reason = full_reason(solver, obstacle)
    partial = fullest_grid(solver, trouble) if slot is None else solver.problem.grid
    stats = _stats(solver.allowance)
    return FillResult("impossible", None, None, stats, reason, slot, partial, trouble)


def refine(
    solver: Solver, search: Search, improve: float, on_fill: OnFill, previous: Grid | None = None
) -> FillResult:
    """From a search that has a first fill, go to the best that the options ask and time allows."""
    problem, allowance = solver.problem, solver.allowance

    def result(words: list[int]) -> FillResult:
        grid, score = problem.filled(words), problem.mean_score(words)
        return FillResult("filled", grid, score, _stats(allowance))

    if on_fill is not None:
        solver.on_best = lambda words: on_fill(result(words))
    with suppress(OutOfTime):
        improving.adopt_first_fill(solver, search)
        preferences.steer(solver, previous)
        if improve:
            allowance.shorten(improve)
            improving.improve(solver)
    return result(solver.best)


def timed_out(
    allowance: Allowance,
    partial: Grid,
    trouble: tuple[Slot, ...] = (),
    failure: str = "no fill was found",
) -> FillResult:
    reason = f"{failure} in {allowance.limit:g} s"
    return FillResult("timeout", None, None, _stats(allowance), reason, None, partial, trouble)


def _mended(solver: Solver, previous: Grid | None) -> Search | None:
    try:
        return None if previous is None else preferences.mend(solver, previous)
    except OutOfTime:
        if solver.problem.options.replaced:  # A fresh fill would cost the puzzle all its clues.
            raise
        solver.allowance.renew(0)  # This allows one more slice, which fills an easy grid afresh.
        return None


def _stats(allowance: Allowance) -> FillStats:
    return FillStats(allowance.nodes, allowance.backtracks, allowance.attempts, allowance.elapsed)
