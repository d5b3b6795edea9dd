"""The pair type that tells a move from two actions."""

from typing import NamedTuple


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
