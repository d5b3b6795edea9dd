"""What `Search` asks of its trees, whichever rules they follow."""

from abc import ABC, abstractmethod
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._trees.answers import Reals
from fastcore.board._trees.forest import Forest
from fastcore.runtime.checks import brief

Flags: TypeAlias = NDArray[np.bool_]
Question: TypeAlias = tuple[NDArray[Any], Flags]  # The evaluator's arguments.


class Batch(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def outcomes(self) -> NDArray[np.uint8]: ...


Roots = TypeVar("Roots", bound=Batch)


class Trees(ABC, Generic[Roots]):
    """A forest, and the rules of its game. A method that raises changes no tree."""

    forest: Forest
    actions: int
    starts: Roots

    @property
    def roots(self) -> Roots:
        roots: Roots = self.forest.roots
        return roots

    @abstractmethod
    def packed(self) -> NDArray[Any]: ...

    @abstractmethod
    def expand(self, count: int, at_roots: bool) -> Question | None:
        """Make nodes for the leaves that the forest has found, and describe the unfinished."""

    @abstractmethod
    def advance(self, actions: ArrayLike) -> None: ...

    @abstractmethod
    def read(self, packed: Any) -> Roots:
        """A copy of states that the user gives, checked."""

    @abstractmethod
    def replaced(self, which: Flags, new: Roots, rows: Flags | slice) -> Roots:
        """The roots, with those rows of `new` in the places that `which` marks."""

    def set_final_values(self, values: Reals) -> None:
        """Of the finished roots, unless those are 0."""

    def restart(self, which: ArrayLike, packed: Any) -> None:
        shape, given = self.roots.shape, np.array(which)
        if given.dtype != bool and given.size:
            raise TypeError(f"which must have a boolean for each tree, not {brief(which)}")
        if given.shape != shape:
            raise ValueError(f"which must have the shape {shape}, not {given.shape}")
        chosen = given.astype(bool).reshape(-1)
        new, count = self.starts if packed is None else self.read(packed), int(chosen.sum())
        if new.shape not in (shape, (count,), (1,), ()):
            raise ValueError(
                f"packed must have one state, or one for each of the {count} trees that restart, "
                f"not a batch of shape {new.shape}"
            )
        if count:
            rows = chosen if new.shape == shape else slice(None)
            self.forest.restart(chosen, self.replaced(chosen, new, rows))


def with_rows(old: NDArray[Any], which: Flags, new: NDArray[Any]) -> NDArray[Any]:
    array = old.copy()
    array[which] = new
    return array
