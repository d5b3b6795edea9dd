"""Chooses the exact solver for a game, and runs it for the public calls."""

from collections.abc import Callable
from functools import cache

from fastcore.board._batch.arrays import Bytes
from fastcore.board._position.geometry import Geometry
from fastcore.board._solvers.connect4 import Connect4Solver, suits
from fastcore.board._solvers.solver import Engine, LineSolver
from fastcore.board.move import Move
from fastcore.runtime._native.budget import OutOfTime

_as_move = cache(Move._make)  # A look-up is cheaper than a new move, which a small solve shows.


def solver_for(
    geometry: Geometry, max_memory: int | None = None, threads: int | None = None
) -> Engine:
    """A new solver, with an empty table."""
    if suits(geometry):
        return Connect4Solver(geometry, max_memory, threads)
    return LineSolver(geometry, max_memory)


def solve(
    engine: Engine,
    cells: Bytes,
    timeout: float,
    progress: Callable[[int], object] | None,
    *,
    moves: bool,
) -> tuple[int, int, list[Move]]:
    """The fields of a `Solution`, or TimeoutError."""
    listener = None if progress is None else lambda: progress(engine.nodes)
    try:
        value, plies, best = engine.solve(cells, timeout, moves, None, listener)
    except OutOfTime:
        raise TimeoutError(
            f"not solved within {timeout:g} s; raise the timeout, or use Game.best_move() instead"
        ) from None
    return value, plies, list(map(_as_move, best))
