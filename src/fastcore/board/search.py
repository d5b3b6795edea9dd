"""Tree search that a network guides, in many games at once."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._trees.answers import Reals, evaluation, fault_of
from fastcore.board._trees.game_trees import GameTrees
from fastcore.board._trees.rule_trees import Rules, RuleTrees
from fastcore.board._trees.trees import Trees
from fastcore.board.game import Game
from fastcore.runtime._native.exclusive import Exclusive
from fastcore.runtime.checks import brief, integer, number, seed_bits

Evaluator: TypeAlias = Callable[[NDArray[Any], NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]]


class Search:
    """AlphaZero's search, PUCT, with one tree for each of the (B, bytes) `packed` boards.

    `evaluate(planes, legal)` judges n unfinished positions, at most one from each tree. It takes
    what `Game.planes` and `Game.legal` would give. It returns (n, actions) priors, which are
    rescaled over the legal actions, and (n,) values from -1 to 1 for the player to move.

    In place of a `Game`, `game` may be any object with `legal(states)`, which gives (n, actions)
    booleans, and `step(states, actions)`, which gives `(states, reward, discount)`. A move is worth
    `reward + discount * value`, so the discount is -1 if the other side moves next. `packed` is
    then any array with a state in each row, and `evaluate` gets states in place of planes.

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
        game: Game | Rules,
        packed: Any,
        evaluate: Evaluator,
        *,
        c_puct: float = 1.25,
        noise: float = 0,
        seed: int | None = 0,
    ) -> None:
        has_rules = all(callable(getattr(game, name, None)) for name in ("legal", "step"))
        if not (isinstance(game, Game) or has_rules):
            raise TypeError(f"game must be a Game, or have `legal` and `step`, not {brief(game)}")
        if not callable(evaluate):
            raise TypeError(f"evaluate must be a function, not {brief(evaluate)}")
        c_puct = number("c_puct", c_puct, low=0, high=1_000_000)
        noise, seed = number("noise", noise, low=0, high=1), seed_bits(seed)
        self._evaluate, self._guard = evaluate, Exclusive("Search")
        self._trees: Trees[Any] = (
            GameTrees(game, packed, c_puct, noise, seed)
            if isinstance(game, Game)
            else RuleTrees(game, packed, c_puct, noise, seed)
        )

    @property
    def packed(self) -> NDArray[Any]:
        """A copy of the states at the roots. For a `Game` they are (B, bytes) packed boards."""
        return self._trees.packed()

    @property
    def visits(self) -> NDArray[np.int64]:
        """(B, actions): how many simulations took each action from the root."""
        with self._guard:
            return self._read_roots()[0].reshape(*self._trees.roots.shape, self._trees.actions)

    @property
    def values(self) -> Reals:
        """(B,): the mean value of those simulations for the player to move, or 0 if there are none.

        A finished `Game` has its exact value: -1 after the other side's win, and 0 for a draw.
        Under your own rules a finished state has 0, since its result came as the reward.
        """
        with self._guard:
            visits, totals = self._read_roots()
            values: Reals = totals / np.maximum(visits.sum(axis=1), 1)
            self._trees.set_final_values(values)
        return values.reshape(self._trees.roots.shape)

    def run(self, simulations: int) -> None:
        """Add that many visits to each unfinished root, with one call of `evaluate` for each.

        New roots are judged first, in one more call. If `evaluate` or your rules raise, or return
        what cannot be used, the simulations before that one are kept, and the search can go on.
        """
        simulations = integer("simulations", simulations, low=0, high=2**31 - 2)
        with self._guard:
            if simulations and not self._trees.roots.outcomes.all():
                self._simulate(only_roots=True)
                self._trees.forest.prepare(simulations)
                for _ in range(simulations):
                    self._simulate(only_roots=False)

    def advance(self, actions: ArrayLike) -> None:
        """Play one action or `Move` at each root, and keep the part of its tree that follows.

        The action of a finished game is ignored. An illegal one raises ValueError, and no tree
        changes.
        """
        with self._guard:
            self._trees.advance(actions)

    def restart(self, which: ArrayLike, packed: Any = None) -> None:
        """Begin again the trees for which `which` is true. The others keep all that they have.

        `packed` is one state for all those trees, or one for each. By default each goes back to the
        state that it was made with. A call that is refused changes nothing.
        """
        with self._guard:
            self._trees.restart(which, packed)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Search cannot be copied or pickled; make a new one from its `packed`")

    def _read_roots(self) -> tuple[NDArray[np.int64], Reals]:
        count = len(self._trees.roots.outcomes)
        visits, totals = np.zeros((count, self._trees.actions), np.int64), np.zeros(count)
        self._trees.forest.read_roots(visits, totals)
        return visits, totals

    def _simulate(self, *, only_roots: bool) -> None:
        trees, forest = self._trees, self._trees.forest
        count = forest.descend(only_roots)
        if count and (question := trees.expand(count, only_roots)):
            count = len(question[1])
            priors, values = evaluation(self._evaluate(*question), count, trees.actions)
        else:
            priors, values = np.empty((0, trees.actions)), np.empty(0)
        if (row := forest.back_up(priors, values)) >= 0:
            fault = fault_of(priors[row], values[row], forest.legal_at(row))
            raise ValueError(f"for position {row} of its batch, evaluate returned {fault}")
