"""Trees under a user's own rules. States stay in NumPy, which can hold records and objects."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._trees.answers import Reals, parts, reals
from fastcore.board._trees.forest import Forest
from fastcore.board._trees.trees import Flags, Question, Trees, with_rows
from fastcore.runtime.checks import brief


class Rules(Protocol):
    def legal(self, states: Any, /) -> ArrayLike: ...
    def step(self, states: Any, actions: Any, /) -> tuple[Any, ArrayLike, ArrayLike]: ...


class States(NamedTuple):
    shape: tuple[int, ...]
    states: NDArray[Any]
    legal: Flags
    outcomes: NDArray[np.uint8]  # 1 where the game is over.

    @classmethod
    def of(cls, states: NDArray[Any], legal: Flags) -> "States":
        return cls((len(states),), states, legal, np.asarray(~legal.any(axis=1), np.uint8))


class RuleTrees(Trees[States]):
    def __init__(self, rules: Rules, packed: Any, c_puct: float, noise: float, seed: int) -> None:
        states = _native(packed)
        if not states.ndim:
            raise ValueError(f"packed must have a row for each tree, not {brief(packed)}")
        self.rules, self.dtype, self.row_shape = rules, states.dtype, states.shape[1:]
        legal = _mask(rules.legal(states.copy()), len(states), None)
        self.starts, self.actions = States.of(states, legal), legal.shape[1]
        self.forest = Forest(None, self.starts, self.actions, c_puct, noise, seed)
        self.by_node = states[:0].copy()

    def packed(self) -> NDArray[Any]:
        return self.roots.states.copy()

    def expand(self, count: int, at_roots: bool) -> Question | None:
        found, nodes = self.forest.found[:count].view(np.int64), np.empty(count, np.int64)
        if at_roots:
            states, legal = self.roots.states[found[:, 0]], self.roots.legal[found[:, 0]]
            unfinished = self.forest.add_leaves(legal, nodes)
        else:
            parents = self.by_node.take(found[:, 0], axis=0)
            states, legal, rewards, discounts = self._step(parents, found[:, 1].copy())
            unfinished = self.forest.add_leaves(legal, nodes)
            if not self.forest.set_worths(rewards, discounts):
                _check_ranges(rewards, discounts)
        if self.forest.node_count > len(self.by_node):
            grown = np.empty((self.forest.node_count * 3 // 2, *self.row_shape), self.dtype)
            grown[: len(self.by_node)] = self.by_node
            self.by_node = grown
        self.by_node[np.abs(nodes)] = states
        if unfinished == count:
            return states, legal
        (rows,) = (nodes > 0).nonzero()
        return (states.take(rows, axis=0), legal.take(rows, axis=0)) if unfinished else None

    def advance(self, actions: ArrayLike) -> None:
        roots = self.roots
        live = np.flatnonzero(roots.outcomes == 0)
        chosen = self._legal_actions(actions, live)
        children = self.forest.children(chosen)
        states, legal = roots.states.copy(), roots.legal.copy()
        known, new = live[children[live] != 0], live[children[live] == 0]
        if len(known):
            states[known] = self.by_node[children[known]]
            legal[known] = self._legal(states[known])
        if len(new):
            states[new], legal[new], rewards, discounts = self._step(states[new], chosen[new])
            _check_ranges(rewards, discounts)
        self.forest.advance(chosen, States.of(states, legal))

    def read(self, packed: Any) -> States:
        if isinstance(packed, np.ndarray | np.generic):
            states = _native(packed)
        else:
            states = np.array(packed, self.dtype)
            if self.dtype.kind in "biuSU" and not np.array_equal(states, packed):
                raise ValueError(f"a state of dtype {self.dtype} cannot hold {brief(packed)}")
        if states.shape == self.row_shape:
            states = states[None]
        elif states.shape == (0,):
            states = states.reshape(0, *self.row_shape)
        self._check_states("packed must have", states, len(states) if states.ndim else 1)
        return States.of(states, self._legal(states.copy()))

    def replaced(self, which: Flags, new: States, rows: Flags | slice) -> States:
        return States.of(
            with_rows(self.roots.states, which, new.states[rows]),
            with_rows(self.roots.legal, which, new.legal[rows]),
        )

    def _step(
        self, parents: NDArray[Any], actions: NDArray[np.int64]
    ) -> tuple[NDArray[Any], Flags, Reals, Reals]:
        """Copies of all that the rules return, as they may use their buffers again."""
        count, answer = len(parents), self.rules.step(parents, actions)
        given, reward, discount = parts("step", answer, ("states", "reward", "discount"))
        given = np.asarray(given)
        self._check_states("step must return", given, count)
        if (discount := np.asarray(discount)).dtype == bool:
            raise TypeError(
                "step must return a discount, not a boolean such as `done`: -1 if the other side "
                "moves next, and 1 if the same side does"
            )
        rewards, discounts = _each("rewards", reward, count), _each("discounts", discount, count)
        return given.copy(), self._legal(given), rewards, discounts

    def _legal(self, states: NDArray[Any]) -> Flags:
        if not len(states):
            return np.zeros((0, self.actions), bool)
        return _mask(self.rules.legal(states), len(states), self.actions)

    def _check_states(self, demand: str, states: NDArray[Any], count: int) -> None:
        if states.dtype != self.dtype:
            raise TypeError(f"{demand} states of dtype {self.dtype}, not {states.dtype}")
        if states.shape != (shape := (count, *self.row_shape)):
            raise ValueError(f"{demand} states of shape {shape}, not {states.shape}")

    def _legal_actions(self, actions: ArrayLike, live: NDArray[np.intp]) -> NDArray[np.int64]:
        given, shape = np.array(actions), self.roots.shape
        if given.dtype.kind not in "iu" and given.size:
            raise TypeError(f"actions must be integers, not {brief(actions)}")
        if given.shape not in (shape, (1,), ()):
            raise ValueError(
                f"actions must have the shape {shape}, one for each tree, not {given.shape}"
            )
        given, chosen = np.broadcast_to(given, shape), np.zeros(shape, np.int64)
        allowed = (given[live] >= 0) & (given[live] < self.actions)
        chosen[live] = given[live] * allowed
        allowed &= self.roots.legal[live, chosen[live]]
        if not allowed.all():
            tree = live[allowed.argmin()]
            raise ValueError(f"action {given[tree]} is illegal in tree {tree}")
        return chosen


def _native(states: Any) -> NDArray[Any]:
    """A copy in this machine's byte order, which is what the rules' arithmetic will give."""
    array = np.array(states, order="C")
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _mask(answer: ArrayLike, count: int, actions: int | None) -> Flags:
    given = np.asarray(answer)
    if given.shape == (0,):
        given = given.reshape(0, 0)
    if given.ndim != 2 or given.shape != (count, given.shape[1] if actions is None else actions):
        wanted = f"({count}, {'actions' if actions is None else actions})"
        raise ValueError(f"legal must return an array of shape {wanted}, not {given.shape}")
    mask: Flags = given.astype(bool, order="C")
    if (
        given.dtype != bool
        and given.size
        and (given.dtype.kind not in "iu" or (mask != given).any())
    ):
        raise TypeError(f"legal must return a boolean for each action, not {brief(answer)}")
    return mask


def _each(name: str, value: ArrayLike, count: int) -> Reals:
    array = reals("step", name, value)
    if array.shape not in ((count,), ()):
        raise ValueError(
            f"step must return {name} of shape {(count,)}, or one for all, not {array.shape}"
        )
    return array.reshape(-1)


def _check_ranges(rewards: Reals, discounts: Reals) -> None:
    for name, numbers in (("reward", rewards), ("discount", discounts)):
        if len(wrong := numbers[~(np.abs(numbers) <= 1)]):
            raise ValueError(f"step returned the {name} {wrong[0]:g}, but one is from -1 to 1")
