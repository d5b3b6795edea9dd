"""The fullest grid to show for a search that failed."""

from dataclasses import replace

from fastcore.runtime._native.budget import OutOfTime
from fastcore.words._filler.effort import SLICE
from fastcore.words._filler.session import Session
from fastcore.words._grids.cells import EMPTY, Slot
from fastcore.words.grid import Grid

_MOST_SECONDS = 0.06  # This may come after the caller's timeout.


def fullest_grid(session: Session, trouble: tuple[Slot, ...]) -> Grid:
    """The search's fullest state or, if that has less, a fill of all that is clear of the trouble.

    A search goes to the hardest corner first, so it may never have been to the easy ones. The
    second search has enough work for an easy grid, and a little more after a long first one.
    """
    problem = session.problem
    reached = problem.filled(session.postmortem.fullest)
    stuck = {at for slot in trouble for at in problem.span(slot) if problem.given[at] < 0}
    clear = [
        slot
        for slot, span, loose in zip(problem.slots, problem.spans, problem.loose, strict=True)
        if not loose and stuck.isdisjoint(span)
    ]
    if not session.attempts or not stuck or not clear:
        return reached
    session.allowance.renew(_MOST_SECONDS)
    try:
        rest = Session(problem.under(replace(problem.options, only=clear)), session.seed, None, 1)
    except OutOfTime:
        return reached
    rest.first_fill(repair=True, work=SLICE + min(session.work // 16, 5 * SLICE))
    return min(reached, rest.problem.filled(rest.postmortem.fullest), key=_empty_cells)


def _empty_cells(grid: Grid) -> int:
    return sum(row.count(EMPTY) for row in grid.cells)
