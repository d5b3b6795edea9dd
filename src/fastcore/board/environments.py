"""Many games that step together, for reinforcement learning."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._batch.positions import DRAWN, OPEN, Positions, as_actions
from fastcore.board.game import Game
from fastcore.board.packed import Packed
from fastcore.runtime._native.exclusive import Exclusive
from fastcore.runtime.checks import brief, integer
from fastcore.runtime.pickling import attributes_of, set_attributes


@dataclass
class _Running:
    """All that does not pickle as it stands."""

    game: Game
    positions: Positions
    guard: Exclusive = field(default_factory=lambda: Exclusive("Environments"))


class Environments:
    """`count` games, which begin on the empty board and begin again as soon as they end.

    Each read of `packed`, `legal` or `planes` makes a new array, which is yours to keep or change.
    Environments can be copied and pickled.

    >>> games = Environments(Game(6, 7, 4, gravity=True), 2)
    >>> for actions in [[3, 0], [0, 1]] * 3 + [[3, 2]]:
    ...     reward, done = games.step(actions)
    >>> reward.tolist(), done.tolist()
    ([1.0, 0.0], [True, False])
    """

    def __init__(self, game: Game, count: int) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {brief(game)}")
        count = integer("count", count, low=0)
        self._running = _Running(game, Positions.empty(game._geometry, count))

    @property
    def game(self) -> Game:
        """The rules."""
        return self._running.game

    @property
    def packed(self) -> Packed:
        """The (count, bytes) packed boards."""
        return self._running.positions.packed()

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(count, actions): whether each action is legal. Every game has at least one."""
        return self._running.positions.legal()

    @property
    def planes(self) -> NDArray[np.float32]:
        """(count, 2, rows, cols): 1 for each of the mover's stones, and then for the other's."""
        return self._running.positions.planes()

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Play one action or `Move` in each game, and return (count,) `reward` and `done` arrays.

        The reward is for the side that moved: 1 if it won, and otherwise 0. A game that is done has
        already begun again. An illegal action raises ValueError, and no game changes.
        """
        chosen, rows = as_actions(actions, self._running.positions)
        with self._running.guard:
            after = self._running.positions.play(chosen, rows, restart=True)
            done = after.outcomes != OPEN
            reward = (done & (after.outcomes != DRAWN)).astype(np.float32)
            after.outcomes.fill(OPEN)
            self._running.positions = after
        return reward, done

    def __len__(self) -> int:
        return len(self._running.positions.stones)

    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({self._running.game!r}, {len(self)})"

    def __getstate__(self) -> tuple[Game, bytes, dict[str, Any]]:
        return self._running.game, self.packed.tobytes(), attributes_of(self, without={"_running"})

    def __setstate__(self, state: tuple[Game, bytes, dict[str, Any]]) -> None:
        game, stored, own = state
        boards = Packed(stored).reshape(-1, (game.rows * game.cols + 3) // 4)
        self._running = _Running(game, game._positions(boards))
        set_attributes(self, own)
