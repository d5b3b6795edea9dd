"""Counts fills a slice at a time, with the engine that suits the grid."""

from collections.abc import Callable

import numpy as np

from fastcore.words._filler import tables
from fastcore.words._filler.effort import COUNTING, SLICE
from fastcore.words._filler.exhaustion import Exhaustion, mesh_of
from fastcore.words._filler.rectangles import MAX_LETTERS, RectangleCount
from fastcore.words._filler.session import Session
from fastcore.words._grids.cells import EMPTY


def start_count(session: Session) -> Callable[[int], tuple[int, bool]]:
    """A function that counts a slice more on so many threads: the count, and if it is whole."""
    grid, vocabulary = session.problem.grid, session.problem.vocabulary
    is_empty = set("".join(grid.rows)) == {EMPTY} and not grid.bars
    is_open = is_empty and min(grid.width, grid.height) > 1
    fits_trie = len(vocabulary.alphabet) <= MAX_LETTERS and not vocabulary.marked
    suits = is_open and fits_trie and session.problem.options.max_shared is None
    return _count_rectangle(session) if suits else _count_any(session)


def _count_rectangle(session: Session) -> Callable[[int], tuple[int, bool]]:
    problem, sides = session.problem, {}
    width, height, allowance = problem.grid.width, problem.grid.height, problem.allowance
    for length in {width, height}:
        table = problem.table(length)
        rows = tables.alphabetical_rows(table.rows, table.alphabetical, allowance)
        usable = problem.usable(length)
        sides[length] = (
            rows if len(usable) == len(rows) else rows[np.sort(table.alphabetical[usable])]
        )
    counter = RectangleCount(sides[width], sides[height], problem.rulebook, session.team, allowance)
    return lambda team: counter.advance(SLICE // 4 * team // session.team, team)


def _count_any(session: Session) -> Callable[[int], tuple[int, bool]]:
    # Spare parts keep a thread busy when its first part ends early in a round.
    parts = 1 if session.team == 1 else 2 * session.team
    tree = Exhaustion(mesh_of(session.problem), COUNTING, 0, parts)

    def count_on(team: int) -> tuple[int, bool]:
        tree.advance(team)
        return tree.count, tree.status != "searching"

    return count_on
