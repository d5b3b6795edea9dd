"""`Viewport`: a window on a running pattern."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.life._frames import framing
from fastcore.life._quadtree.overview import highest_shown, shrunk
from fastcore.life._quadtree.tree import MAX_BITS, Bounds
from fastcore.life.pattern import Pattern
from fastcore.runtime.checks import brief, integer
from fastcore.runtime.pickling import attributes_of, set_attributes


class Viewport:
    """A window on a running pattern, which counts the ages of the cells in it, as `animate` does.

    Args:
        bounds: The window, as (x, y, width, height).
        zoom: Pixels a cell. By default it makes a picture about 640 pixels wide or high.
        scale: Zooms out: so many cells a side, a power of two, are seen as one, which is alive if
            any of them is. `zoom` then counts the pixels of such a square.

    Raises:
        ValueError: If the picture would have over 2**24 pixels, or over 65,535 a side.

    >>> from fastcore import life
    >>> blinker, view = life.loads("3o!"), life.Viewport((0, 0, 3, 1))
    >>> [view.see(blinker.advance(generation)).tolist() for generation in range(3)]
    [[[1, 1, 1]], [[0, 2, 0]], [[1, 3, 1]]]
    """

    _scale = 1  # For a pickle that holds none.

    def __init__(self, bounds: Sequence[int], *, zoom: int | None = None, scale: int = 1) -> None:
        _, _, width, height = self._bounds = framing.check_bounds(bounds)
        self._scale = scale = integer("scale", scale, low=1)
        if scale.bit_count() > 1 or scale >> MAX_BITS + 1:
            raise ValueError(f"scale must be a power of two, up to 2**{MAX_BITS}: {brief(scale)}")
        seen = 0, 0, -(-width // scale), -(-height // scale)
        self._zoom = framing.fitting_zoom(seen, zoom, " or a larger scale")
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

    @property
    def scale(self) -> int:
        """The side of a square of cells that is seen as one."""
        return self._scale

    def see(self, pattern: Pattern) -> NDArray[np.uint8]:
        """The cells in the window, ready for `draw`.

        A live cell holds the number of calls in a row that have seen it alive, up to 15. Under a
        Generations rule it holds its state.
        """
        if self._scale == 1:
            cells = _checked(pattern).to_array(self._bounds)
        else:
            level, highest = self._scale.bit_length() - 1, highest_shown(_checked(pattern)._rule)
            cells = shrunk(pattern._tree, self._bounds, level, highest)
        return self._ageing.see(cells).copy() if pattern.states == 2 else cells

    def __getstate__(self) -> dict[str, Any]:
        return attributes_of(self, without=["_ageing"]) | {"_ages": self._ageing.ages}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._ageing = framing.Ageing()
        self._ageing.ages = state.pop("_ages")
        set_attributes(self, state)

    def __repr__(self) -> str:
        scale = f", scale={self._scale}" if self._scale > 1 else ""
        return f"Viewport({self._bounds}, zoom={self._zoom}{scale})"


def _checked(pattern: object) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"a Viewport shows a Pattern, not {brief(pattern)}; use Pattern.from_array")
    return pattern
