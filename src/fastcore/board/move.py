"""The types that tell a move from two actions."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Move(NamedTuple):
    """The cell where a stone lands. It prints, compares and indexes as the pair (row, col).

    `Game.play`, `Environments.step` and `Search.advance` take one in place of an action.

    Attributes:
        row: Counted from 0 at the top.
        col: Counted from 0 at the left.

    >>> Move(5, 3)
    (5, 3)
    """

    row: int
    col: int

    def __repr__(self) -> str:
        return repr(tuple(self))


class MoveArray(np.ndarray[Any, np.dtype[np.intp]]):
    """What `Game.map_move` gives for several moves. It prints as a plain array.

    NumPy passes a type on to all that is made from an array, such as its last column. So only an
    array with `holds_moves` counts as moves. Copying and pickling pass that on, as does indexing
    that keeps the pairs whole.
    """

    holds_moves = False

    def __getitem__(self, key: Any) -> Any:
        item: Any = super().__getitem__(key)
        if self.holds_moves and isinstance(item, MoveArray):
            places = np.broadcast_to((0, 1), self.shape)[key]  # Where each number was in its pair.
            item.holds_moves = places.shape[-1:] == (2,) and bool((places == (0, 1)).all())
        return item

    def copy(self, order: Any = "C") -> Self:
        copied = super().copy(order)
        copied.holds_moves = self.holds_moves
        return copied

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return as_moves if self.holds_moves else np.asarray, (np.asarray(self),)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def as_moves(pairs: NDArray[np.intp]) -> MoveArray:
    """Mark (..., 2) rows and columns as moves. Pickles name this function."""
    moves = pairs.view(MoveArray)
    moves.holds_moves = True
    return moves
