"""Tree search that a network guides, on many boards at once."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._batch.arrays import as_packed, board_name
from fastcore.board._batch.positions import DRAWN, OPEN, Positions, Words, as_actions, rules_of
from fastcore.board._trees.forest import Forest
from fastcore.board.game import Game
from fastcore.board.packed import Packed, PackedLike
from fastcore.runtime._native.exclusive import Exclusive
from fastcore.runtime.checks import brief, integer, number, seed_bits

Reals: TypeAlias = NDArray[np.float64]
Evaluator: TypeAlias = Callable[
    [NDArray[np.float32], NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]
]


class Search:
    """AlphaZero's search, PUCT, with one tree for each of the (B, bytes) `packed` boards.

    `evaluate(planes, legal)` judges n unfinished positions, at most one from each tree. It takes
    what `Game.planes` and `Game.legal` would give. It returns (n, actions) priors, which are
    rescaled over the legal actions, and (n,) values from -1 to 1 for the player to move.

    A simulation takes the legal action with the greatest `Q + c_puct * P * sqrt(1 + Σn) / (1 + n)`,
    or the lowest on a tie. P is the action's prior, n its visits and Q its mean value, at first 0.
    `noise` is the share of Dirichlet noise in each root's priors, and `seed` fixes that noise.

    >>> from fastcore.board import pack
    >>> game = Game(6, 7, 4, gravity=True)
    >>> threatened = pack([game.from_actions([5, 0, 5, 0, 5])])
    >>> search = Search(game, threatened, lambda planes, legal: (legal, np.zeros(len(legal))))
    >>> search.run(400)
    >>> search.visits.argmax(axis=1).tolist()
    [5]
    """

    def __init__(
        self,
        game: Game,
        packed: PackedLike,
        evaluate: Evaluator,
        *,
        c_puct: float = 1.25,
        noise: float = 0,
        seed: int | None = 0,
    ) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {brief(game)}")
        if not callable(evaluate):
            raise TypeError(f"evaluate must be a function, not {brief(evaluate)}")
        c_puct = number("c_puct", c_puct, low=0, high=1_000_000)
        noise, seed = number("noise", noise, low=0, high=1), seed_bits(seed)
        self._evaluate, self._guard = evaluate, Exclusive("Search")
        # A copy, which no other thread can change after the checks.
        roots = game._positions(as_packed(packed, game.shape).copy().view(Packed))
        if game.gravity:
            _refuse_floating_stones(roots)
        self._forest = Forest(rules_of(roots.geometry), roots, c_puct, noise, seed)

    @property
    def packed(self) -> Packed:
        """The (B, bytes) packed boards at the roots."""
        return self._roots.packed()

    @property
    def visits(self) -> NDArray[np.int64]:
        """(B, actions): how many simulations took each action from the root."""
        with self._guard:
            return self._read_roots()[0].reshape(*self._roots.shape, self._roots.geometry.actions)

    @property
    def values(self) -> Reals:
        """(B,): the mean value of those simulations for the player to move, or 0 if there are none.

        A finished game has its exact value: -1 after the other side's win, and 0 for a draw.
        """
        with self._guard:
            roots, (visits, totals) = self._roots, self._read_roots()
        values: Reals = totals / np.maximum(visits.sum(axis=1), 1)
        won = (roots.outcomes != OPEN) & (roots.outcomes != DRAWN)
        movers = 2 - np.bitwise_count(roots.stones[won]).sum(axis=1) % 2
        values[won] = np.where(roots.outcomes[won] == movers, 1, -1)
        return values.reshape(roots.shape)

    def run(self, simulations: int) -> None:
        """Add that many visits to each unfinished root, with one call of `evaluate` for each.

        New roots are judged first, in one more call. If `evaluate` raises, or returns what cannot
        be used, the simulations before that one are kept, and the search can go on.
        """
        simulations = integer("simulations", simulations, low=0, high=2**31 - 2)
        with self._guard:
            if simulations and not self._roots.outcomes.all():
                room = np.empty_like(self._roots.stones)
                self._simulate(room, only_roots=True)
                self._forest.prepare(simulations)
                for _ in range(simulations):
                    self._simulate(room, only_roots=False)

    def advance(self, actions: ArrayLike) -> None:
        """Play one action or `Move` at each root, and keep the part of its tree that follows.

        The action of a finished game is ignored. An illegal one raises ValueError, and no tree
        changes.
        """
        chosen, rows = as_actions(actions, self._roots.geometry)
        chosen = chosen.copy()  # No other thread can change this after the checks.
        with self._guard:
            after = self._roots.play(chosen, rows, keep_finished=True)
            self._forest.advance(self._roots.flat(chosen), after)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Search cannot be copied or pickled; make a new one from its `packed`")

    @property
    def _roots(self) -> Positions:
        return self._forest.roots

    def _read_roots(self) -> tuple[NDArray[np.int64], Reals]:
        count = len(self._roots.stones)
        visits, totals = np.zeros((count, self._roots.geometry.actions), np.int64), np.zeros(count)
        self._forest.read_roots(visits, totals)
        return visits, totals

    def _simulate(self, room: Words, *, only_roots: bool) -> None:
        roots = self._roots
        count = self._forest.descend(room, only_roots)
        if count:
            leaves = Positions(roots.geometry, (count,), room[:count], np.zeros(count, np.uint8))
            self._forest.grow(*self._judge(leaves))
        else:
            self._forest.grow(np.empty((0, roots.geometry.actions)), np.empty(0))

    def _judge(self, leaves: Positions) -> tuple[Reals, Reals]:
        answer: Any = self._evaluate(leaves.planes(), leaves.legal())
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError(f"evaluate must return (priors, values), not {brief(answer)}")
        priors, values = _reals("priors", answer[0]), _reals("values", answer[1])
        count, actions = len(leaves.stones), leaves.geometry.actions
        if priors.shape != (count, actions) or values.shape not in ((count,), (count, 1)):
            raise ValueError(
                f"evaluate must return priors of shape {(count, actions)} and values of shape "
                f"{(count,)}, not {priors.shape} and {values.shape}"
            )
        values = values.reshape(count)
        leaf = self._forest.check(leaves.stones, priors, values)
        if leaf >= 0:
            fault = _fault(priors[leaf], values[leaf], leaves.legal()[leaf])
            raise ValueError(f"for position {leaf} of its batch, evaluate returned {fault}")
        return priors, values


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


def _reals(name: str, value: ArrayLike) -> Reals:
    """A copy, for the forest to rescale."""
    array = np.asarray(value)
    if not np.can_cast(array.dtype, np.float64, "same_kind"):
        raise TypeError(f"evaluate must return {name} that are numbers, not {brief(value)}")
    return array.astype(np.float64, order="C")


def _fault(priors: Reals, value: float, legal: NDArray[np.bool_]) -> str:
    if np.isnan(value) or np.isnan(priors).any():
        return f"NaN {'as the value' if np.isnan(value) else 'among the priors'}"
    if abs(value) > 1:
        return f"the value {value:g}, but a value is from -1 to 1"
    if (least := priors[legal].min()) < 0:
        return f"the prior {least:g}, but priors are probabilities; apply softmax to logits"
    return "priors whose sum is infinite"
