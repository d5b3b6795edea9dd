"""`Viewport`: a window on a running pattern."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.life._pictures import framing
from fastcore.life._quadtree.tree import Bounds
from fastcore.life.pattern import Pattern
from fastcore.runtime.checks import brief
from fastcore.runtime.pickling import attributes_of, set_attributes


class Viewport:
    """A window on a running pattern, which counts the ages of the cells in it, as `animate` does.

    Args:
        bounds: The window, as (x, y, width, height).
        zoom: Pixels a cell. By default it makes a picture about 640 pixels wide or high.

    Raises:
        ValueError: If the picture would have over 2**24 pixels, or over 65,535 a side.

    >>> from fastcore import life
    >>> blinker, view = life.loads("3o!"), life.Viewport((0, 0, 3, 1))
    >>> [view.see(blinker.advance(generation)).tolist() for generation in range(3)]
    [[[1, 1, 1]], [[0, 2, 0]], [[1, 3, 1]]]
    """

    def __init__(self, bounds: Sequence[int], *, zoom: int | None = None) -> None:
        self._bounds = framing.check_bounds(bounds)
        self._zoom = framing.fitting_zoom(self._bounds, zoom)
        self._ageing = framing.Ageing()

    @staticmethod
    def box_around(patterns: Iterable[Pattern]) -> Bounds:
        """The bounds that show all the cells of these patterns, with a margin of one cell.

        For a bounded grid of up to 2048 cells a side, they are the whole grid.
        """
        return framing.box_around(map(_checked, patterns))

    @property
    def bounds(self) -> Bounds:
        """The window, as (x, y, width, height)."""
        return self._bounds

    @property
    def zoom(self) -> int:
        """The zoom to give to `draw`."""
        return self._zoom

    def see(self, pattern: Pattern) -> NDArray[np.uint8]:
        """The cells in the window, ready for `draw`.

        A live cell holds the number of calls in a row that have seen it alive, up to 15. Under a
        Generations rule it holds its state.
        """
        cells = _checked(pattern).to_array(self._bounds)
        return self._ageing.see(cells).copy() if pattern.states == 2 else cells

    def __getstate__(self) -> dict[str, Any]:
        return attributes_of(self, without=["_ageing"]) | {"_ages": self._ageing.ages}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._ageing = framing.Ageing()
        self._ageing.ages = state.pop("_ages")
        set_attributes(self, state)

    def __repr__(self) -> str:
        return f"Viewport({self._bounds}, zoom={self._zoom})"


def _checked(pattern: object) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"a Viewport shows a Pattern, not {brief(pattern)}; use Pattern.from_array")
    return pattern
