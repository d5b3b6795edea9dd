"""Chooses the exact solver for a game."""

from fastcore.board._connect4.search import Connect4Solver, suits
from fastcore.board._players.engine import Engine
from fastcore.board._players.solver import LineSolver
from fastcore.board._position.geometry import Geometry


def solver_for(
    geometry: Geometry, max_memory: int | None = None, threads: int | None = None
) -> Engine:
    """A new solver, with an empty table."""
    if suits(geometry):
        return Connect4Solver(geometry, max_memory, threads)
    return LineSolver(geometry, max_memory)
