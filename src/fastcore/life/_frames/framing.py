"""What part of a run to show, how large, and how old its cells look."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.cells import OLDEST
from fastcore.life._pictures.escapes import box_without_escapes, widened
from fastcore.life._quadtree.overview import highest_shown, shrunk
from fastcore.life._quadtree.tree import LEAF_LEVEL, Bounds
from fastcore.life._rules.rule import parse_rule
from fastcore.life.pattern import Pattern
from fastcore.life.world import World
from fastcore.runtime.checks import brief, integer

MAX_SIDE = 2**16 - 1
MAX_PIXELS = 2**24

_USUAL_SIDE, _LARGEST_ZOOM = 640, 24
_LARGEST_WHOLE_GRID = 2048
_SCALED_SIDE = 1024


def check_bounds(bounds: Any) -> Bounds:
    if not isinstance(bounds, Sequence | np.ndarray) or len(bounds) != 4:
        raise TypeError(f"bounds must be (x, y, width, height), not {brief(bounds)}")
    x, y = (integer("a corner of bounds", value) for value in bounds[:2])
    width, height = (integer("a side of bounds", value, low=1) for value in bounds[2:])
    return x, y, width, height


def box_around(patterns: Iterable[Pattern]) -> Bounds:
    """A box around all their cells, with a margin; or the whole of a grid that is not too large."""
    corners: list[tuple[int, int]] = []
    box = (0, 0, 1, 1)
    for pattern in patterns:
        grid = parse_rule(pattern.rule).topology
        if grid and all(0 < side <= _LARGEST_WHOLE_GRID for side in (grid.width, grid.height)):
            return grid.left, grid.top, grid.width, grid.height
        if pattern.bounds:
            x, y, width, height = pattern.bounds
            xs, ys = zip(*corners, (x - 1, y - 1), (x + width + 1, y + height + 1), strict=True)
            corners = [(min(xs), min(ys)), (max(xs), max(ys))]
            box = (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    return box


def default_view(start: Pattern, run: Iterable[Pattern]) -> Bounds:
    """`box_around` a run, but for the ships that fly away on the plane."""
    if start._rule.topology:
        return box_around(run)
    box = box_without_escapes(run)
    return widened(box, 1) if box else (0, 0, 1, 1)


def fits(view: Bounds, zoom: int = 1) -> bool:
    width, height = view[2] * zoom, view[3] * zoom
    return max(width, height) <= MAX_SIDE and width * height <= MAX_PIXELS


def fitting_zoom(view: Bounds, zoom: int | None, otherwise: str = "") -> int:
    """`zoom`, or else one that suits the view. A picture that would be too large is refused.

    `otherwise` is the caller's own advice for a view that is too large at any zoom.
    """
    if zoom is None:
        zoom = max(1, min(_USUAL_SIDE // max(view[2:]), _LARGEST_ZOOM))
    zoom = integer("zoom", zoom, low=1)
    if not fits(view, zoom):
        raise ValueError(
            f"{brief(view[2])} by {brief(view[3])} cells at zoom {brief(zoom)} pass the limit of "
            f"{MAX_PIXELS:,} pixels, or {MAX_SIDE:,} a side; give smaller bounds"
            + (" or less zoom" if fits(view) else otherwise)
        )
    return zoom


def cells_within(source: Pattern | World, view: Bounds) -> NDArray[np.uint8]:
    if isinstance(source, Pattern):
        return source._tree.to_cells(view)
    x, y, width, height = view
    return source.cells[y : y + height, x : x + width]


def scaled_down(source: Pattern | World, view: Bounds) -> NDArray[np.uint8]:
    """A huge view, in which a pixel shows whether a square of cells holds any."""
    level = max(LEAF_LEVEL, (max(view[2:]) // _SCALED_SIDE).bit_length())
    if isinstance(source, Pattern):
        return shrunk(source._tree, view, level, highest_shown(source._rule))
    cells = cells_within(source, view)
    for axis, side in enumerate(cells.shape):
        cells = np.maximum.reduceat(cells, range(0, side, 1 << level), axis)
    return (
        cells if source.ages else cells.clip(max=highest_shown(parse_rule(cast(str, source.rule))))
    )


class Ageing:
    """Counts the views in a row that each cell has been alive in."""

    def __init__(self) -> None:
        self.ages: NDArray[np.uint8] = np.zeros((), np.uint8)

    def see(self, cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
        # Bytes alone, as NumPy is several times slower at `minimum` and at converting bools.
        older = self.ages + (self.ages < OLDEST).view(np.uint8)
        ages: NDArray[np.uint8] = older * (cells != 0).view(np.uint8)
        self.ages = ages
        return ages
