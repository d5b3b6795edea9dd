"""Trees under a `Game`, whose rules are compiled into the forest."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._batch.arrays import as_packed, board_name
from fastcore.board._batch.positions import DRAWN, OPEN, Positions, as_actions, rules_of
from fastcore.board._trees.answers import Reals
from fastcore.board._trees.forest import Forest
from fastcore.board._trees.trees import Flags, Question, Trees, with_rows
from fastcore.board.game import Game
from fastcore.board.packed import Packed


class GameTrees(Trees[Positions]):
    def __init__(self, game: Game, packed: Any, c_puct: float, noise: float, seed: int) -> None:
        self.game, self.actions = game, game.actions
        self.starts = self.read(packed)
        rules = rules_of(self.starts.geometry)
        self.forest = Forest(rules, self.starts, self.actions, c_puct, noise, seed)

    def packed(self) -> NDArray[Any]:
        return self.roots.packed()

    def expand(self, count: int, at_roots: bool) -> Question:
        stones = self.forest.found[:count]
        leaves = Positions(self.starts.geometry, (count,), stones, np.zeros(count, np.uint8))
        legal = leaves.legal()
        self.forest.add_leaves(legal, None)
        return leaves.planes(), legal

    def advance(self, actions: ArrayLike) -> None:
        chosen, rows = as_actions(actions, self.starts)
        chosen = chosen.copy()  # No other thread can change this after the checks.
        after = self.roots.play(chosen, rows, keep_finished=True)
        self.forest.advance(self.roots.flat(chosen), after)

    def read(self, packed: Any) -> Positions:
        boards = self.game._positions(as_packed(packed, self.game.shape).copy().view(Packed))
        if self.game.gravity:
            _refuse_floating_stones(boards)
        return boards

    def replaced(self, which: Flags, new: Positions, rows: Flags | slice) -> Positions:
        return self.roots._replace(
            stones=with_rows(self.roots.stones, which, new.stones[rows]),
            outcomes=with_rows(self.roots.outcomes, which, new.outcomes[rows]),
        )

    def set_final_values(self, values: Reals) -> None:
        roots = self.roots
        won = (roots.outcomes != OPEN) & (roots.outcomes != DRAWN)
        movers = 2 - np.bitwise_count(roots.stones[won]).sum(axis=1) % 2
        values[won] = np.where(roots.outcomes[won] == movers, 1, -1)


def _refuse_floating_stones(roots: Positions) -> None:
    """Under one, every column could close with the game still open, and leave a node no action."""
    geometry = roots.geometry
    planes = roots.planes(np.bool_).reshape(-1, 2, geometry.rows, geometry.cols)
    stones = planes[:, 0] | planes[:, 1]
    floating = stones[:, :-1] > stones[:, 1:]
    if floating.any():
        index, row, col = map(int, np.unravel_index(floating.argmax(), floating.shape))
        raise ValueError(
            f"on {board_name(roots.shape, index)} the stone at row {row}, column {col} floats, "
            "but stones fall to the last row"
        )
