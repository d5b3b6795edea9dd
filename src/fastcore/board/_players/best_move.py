"""Shares one move's time, or its nodes, between the exact solver and the threat search."""

import math
import sys
from time import perf_counter

from fastcore.board._batch.arrays import Bytes
from fastcore.board._players import lookahead
from fastcore.board._players.threats import Threats
from fastcore.board._position.geometry import Geometry
from fastcore.board._solvers.exact import solver_for
from fastcore.runtime._native.budget import OutOfTime

# With more empty cells than this, the solver finishes only if a win is near, and then quickly.
_SOLVABLE_EMPTIES = 56
_SOLVER_SHARE, _SOLVER_SHARE_ON_OPEN_BOARD = 3 / 4, 1 / 8


def choose(
    board: Bytes,
    geometry: Geometry,
    seconds: float,
    nodes: int | None,
    seed: int,
    *,
    share: float | None = None,
) -> int:
    """The cell to play on an unfinished board. With `nodes`, `seconds` does not count.

    `share` is the solver's part of either, which by default depends on the empty cells.
    """
    start = perf_counter()
    threats = Threats(board, geometry.lines, geometry.gravity)
    moves = threats.sensible_moves()
    if len(moves) == 1:
        return moves[0]
    seconds, nodes = (
        (seconds, sys.maxsize) if nodes is None else (math.inf, min(nodes, sys.maxsize))
    )
    if share is None:
        solvable = (board == 0).sum() <= _SOLVABLE_EMPTIES
        share = _SOLVER_SHARE if solvable else _SOLVER_SHARE_ON_OPEN_BOARD
    solver_nodes = int(share * nodes)
    if perfect := _perfect_moves(board, geometry, share * seconds, solver_nodes):
        # With no nodes to spend, the search takes the move that does most for the lines.
        return lookahead.choose(threats, [m for m in moves if m in perfect], math.inf, 0, seed)
    return lookahead.choose(threats, moves, start + seconds, nodes - solver_nodes, seed)


def _perfect_moves(board: Bytes, geometry: Geometry, seconds: float, nodes: int) -> list[int]:
    """Empty if the solver does not finish."""
    solver = solver_for(geometry, threads=1)
    try:
        _, _, moves = solver.solve(board.ravel(), seconds, True, nodes)
    except OutOfTime:
        return []
    return [row * geometry.cols + col for row, col in moves]
