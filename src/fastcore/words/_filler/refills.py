"""Checks an earlier fill, and what a refill leaves of its clues."""

import warnings

from fastcore.runtime.checks import brief
from fastcore.words._filler.model.problem import Problem
from fastcore.words._grids.cells import EMPTY
from fastcore.words.grid import Grid


def check_previous(previous: object, grid: Grid) -> None:
    if previous is not None and not isinstance(previous, Grid):
        raise TypeError(f"previous must be a Grid, such as a result's .grid, not {brief(previous)}")
    if previous is None or not isinstance(grid, Grid):
        return
    if (previous.width, previous.height) != (grid.width, grid.height):
        raise ValueError(
            f"previous is {previous.width} by {previous.height}, "
            f"and the grid is {grid.width} by {grid.height}"
        )


def warn_of_old_clues(problem: Problem, previous: Grid, filled: Grid) -> None:
    """Name each clue that stands over another answer than in `previous`, and is not rewritten."""
    if not filled.clues:
        return
    earlier, old = {tuple(slot.cells): slot for slot in previous.slots}, []
    for name, clue in filled.clues.items():
        slot = filled.slot(name)
        if slot in problem.entries or (before := earlier.get(tuple(slot.cells))) is None:
            continue
        was, now = previous.entry(before), filled.entry(slot)
        folded = {filled.capitals(problem.dictionary.normalize(each)) for each in (was, now)}
        is_changed = EMPTY not in was + now and len(folded) > 1
        if is_changed and previous.clues.get(before.name, clue) == clue:
            old.append(f"{name} was {was!r} and is {now!r}, with the clue {brief(clue)}")
    if old:
        warnings.warn(f"a changed answer needs a new clue: {'; '.join(old)}", stacklevel=3)
