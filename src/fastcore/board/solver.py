"""An exact solver that remembers what it has learnt."""

import sys
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from fastcore.board._solvers import exact
from fastcore.board.game import Game, Solution
from fastcore.runtime.checks import brief, callback, flag, integer, thread_count, time_limit
from fastcore.runtime.pickling import attributes_of, set_attributes

_MIN_MEMORY = 4 << 20


class Solver:
    """Solves positions of one game exactly, and keeps its table from one call to the next.

    A solver serves one call at a time, and a second thread gets RuntimeError. A copy or a pickle
    keeps the arguments, and starts with an empty table.

    Args:
        game: The rules.
        max_memory: A cap on the table in bytes, of at least 4 MiB. By default it is 1 GiB for
            Connect Four and its other sizes up to 7×8 or 6×9, and 32 MiB for any other game.
        threads: How many threads search a hard position of Connect Four, by default one for each
            core. Any other game is searched on one.

    >>> game = Game(6, 7, 4, gravity=True)
    >>> Solver(game).solve(game.from_actions([3, 3, 2, 2]))
    Solution(value=1, plies=3, moves=[(5, 1), (5, 4)])
    """

    def __init__(
        self, game: Game, *, max_memory: int | None = None, threads: int | None = None
    ) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {brief(game)}")
        if max_memory is not None:
            max_memory = min(integer("max_memory", max_memory, low=_MIN_MEMORY), sys.maxsize)
        self._game, self._options = game, (max_memory, thread_count(threads))
        self._engine = exact.solver_for(game._geometry, *self._options)

    def __repr__(self) -> str:
        return f"<Solver of {self._game!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return attributes_of(self, without=["_engine"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        set_attributes(self, state)
        self._engine = exact.solver_for(self._game._geometry, *self._options)

    @property
    def game(self) -> Game:
        """The rules."""
        return self._game

    @property
    def nodes(self) -> int:
        """How many positions the latest call searched. On several threads, it varies."""
        return self._engine.nodes

    def solve(
        self,
        board: ArrayLike | None = None,
        *,
        timeout: float | None = None,
        progress: Callable[[int], object] | None = None,
        moves: bool = True,
    ) -> Solution:
        """The exact solution of a (rows, cols) position, as `Game.solve` gives it.

        With `moves=False` no moves are listed, which saves a search of each. After TimeoutError or
        Ctrl-C the table keeps what was found, so a second call takes less time.
        """
        limit, progress = time_limit(timeout), callback("progress", progress)
        moves, cells = flag("moves", moves), self._game._position(board)[0]
        return Solution(*exact.solve(self._engine, cells, limit, progress, moves=moves))
