"""The eight symmetries of a square."""

from typing import NamedTuple


class Symmetry(NamedTuple):
    """Swaps x and y if `transpose`, and then reverses each if it says so."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def __call__(self, x: int, y: int) -> tuple[int, int]:
        x, y = (y, x) if self.transpose else (x, y)
        return -x if self.flip_x else x, -y if self.flip_y else y


IDENTITY = Symmetry()
FLIP_X, FLIP_Y = Symmetry(flip_x=True), Symmetry(flip_y=True)
SQUARE = frozenset(Symmetry(bool(n & 1), bool(n & 2), bool(n & 4)) for n in range(8))


def moved_cell(cell: int, symmetry: Symmetry) -> int:
    """Where a cell of a 3×3 neighbourhood goes. Its number is `3 * row + column`."""
    x, y = symmetry(cell % 3 - 1, cell // 3 - 1)
    return 3 * y + x + 4
