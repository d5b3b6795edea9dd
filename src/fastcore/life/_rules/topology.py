"""Bounded grids, in the notation that Golly puts after a rule's colon."""

import re
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

MAX_SIDE = 2_000_000_000

_SIDE = r"([0-9]{1,20})(\*?)([+-][0-9]{1,20})?"
_SUFFIX = re.compile(rf"([PTKCS])(?:{_SIDE}(?:,{_SIDE})?)?")

_Int = TypeVar("_Int", int, NDArray[Any])


class Topology(NamedTuple):
    """A grid and the way its edges are joined. `str` gives Golly's canonical suffix.

    >>> grid = parse_topology("t30+5,20")
    >>> str(grid), grid.left, grid.top
    ('T30+5,20', -15, -10)
    """

    kind: str
    """P for dead edges, T a torus, K a Klein bottle, C a cross-surface and S a sphere."""
    width: int
    """0 means infinite, as it does for the height."""
    height: int
    shift_x: int = 0
    """How far the top edge is slid along the bottom one."""
    shift_y: int = 0
    twist_x: bool = False
    """Whether x is reversed between the top and bottom edges."""
    twist_y: bool = False

    @property
    def left(self) -> int:
        """The x of the first column, if the width is finite."""
        return -(self.width // 2)

    @property
    def top(self) -> int:
        """The y of the first row, if the height is finite."""
        return -(self.height // 2)

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.width, self.height

    def copy_at(self, across: _Int, down: _Int) -> tuple[_Int, _Int, _Int, _Int, _Int]:
        """Where the copy lies that is so many grids away, across joined edges.

        Such a grid covers the plane with moved, mirrored or turned copies of itself. This gives
        (transposed, x, y, dx, dy). Once the copy has been transposed, if it is, its cell (u, v)
        lies at (x + u * dx, y + v * dy). Places count from the grid's corner.
        """
        sphere = self.kind == "S"  # Its copies are quarter turns about its first corner.
        mirror_x = across & 1 if sphere else down & self.twist_x
        mirror_y = down & 1 if sphere else across & self.twist_y
        x = across * self.width + mirror_x * (self.width - 1)
        y = down * self.height + mirror_y * (self.height - 1)
        # A shift adds up from copy to copy, but on a twisted edge each one undoes the last.
        x = x - self.shift_x * (mirror_x if self.twist_x else down)
        y = y - self.shift_y * (mirror_y if self.twist_y else across)
        return (across ^ down) & sphere, x, y, 1 - 2 * mirror_x, 1 - 2 * mirror_y

    def cell_at(self, x: _Int, y: _Int) -> tuple[_Int, _Int]:
        """The cell of a finite grid that the copies show at this place, or at each of these."""
        transposed, left, top, dx, dy = self.copy_at(x // self.width, y // self.height)
        u, v = (x - left) * dx % self.width, (y - top) * dy % self.height
        swap = transposed * (v - u)
        return u + swap, v - swap

    def holds(self, x: int, y: int, width: int, height: int) -> bool:
        """Whether this rectangle lies wholly on the grid."""
        across = not self.width or self.left <= x <= self.left + self.width - width
        down = not self.height or self.top <= y <= self.top + self.height - height
        return across and down

    def __str__(self) -> str:
        if self.kind == "S":
            return f"S{self.width}"
        across = self._side(self.width, self.twist_x, self.shift_x)
        return f"{self.kind}{across},{self._side(self.height, self.twist_y, self.shift_y)}"

    def _side(self, length: int, twist: bool, shift: int) -> str:
        return f"{length}{'*' if twist and self.kind == 'K' else ''}{f'{shift:+}' if shift else ''}"


def parse_topology(suffix: str) -> Topology | None:
    """The grid that `suffix` names, or None for the unbounded plane."""
    if not suffix:
        return None
    match = _SUFFIX.fullmatch(suffix.upper())
    if not match:
        raise ValueError("a grid is written like :P30,20, :T30+5,20, :K30*,20, :C30,20 or :S30")
    kind = match[1]
    width = int(match[2] or 0)
    height = int(match[5] or width)
    twist_x, twist_y = bool(match[3]), bool(match[6])
    shift_x, shift_y = int(match[4] or 0), int(match[7] or 0)
    if kind == "K" and not twist_x:
        twist_y = True

    shifted, infinite = shift_x or shift_y, not (width and height)
    for broken, reason in (
        (max(width, height) > MAX_SIDE, f"a grid's side is at most {MAX_SIDE:,}"),
        (infinite and kind in "KCS", "only :P and :T grids can have an infinite side"),
        (kind == "S" and width != height, "a sphere's width and height are equal"),
        (kind != "K" and (twist_x or twist_y), "only a Klein bottle, :K, takes a *"),
        (twist_x and twist_y, "a Klein bottle has one *; use :C to twist both pairs of edges"),
        (shifted and kind not in "TK", "only :T and :K grids can have a shift"),
        (shifted and infinite, "a grid with an infinite side cannot have a shift"),
        (shift_x and shift_y, "only one pair of edges can have a shift"),
        ((shift_x and twist_y) or (shift_y and twist_x), "the shift belongs on the side with *"),
    ):
        if broken:
            raise ValueError(reason)

    if not (width or height):
        return None
    shifts = _reduced(shift_x, width, twist_x), _reduced(shift_y, height, twist_y)
    return Topology(kind, width, height, *shifts, twist_x or kind == "C", twist_y or kind == "C")


def _reduced(shift: int, length: int, twisted: bool) -> int:
    if not shift or shift % length == 0:
        return 0
    if twisted:  # Golly shifts a twisted edge by one cell, and only if its length is even.
        return 1 - length % 2
    return shift % length if shift > 0 else -(-shift % length)
