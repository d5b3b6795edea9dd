"""A still of a `World`: its grid, or the first few of a batch side by side."""

from collections.abc import Sequence
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from fastcore.life._pictures.palettes import as_palette
from fastcore.life._quadtree.overview import highest_shown
from fastcore.life._rules.rule import Rule

MOST_WORLDS = 16

_SIDE, _LARGEST_ZOOM, _GAP = 512, 16, 4
_PAGE = 128


def sheet(worlds: NDArray[np.uint8], rules: Sequence[Rule], ages: bool) -> NDArray[np.uint8]:
    """An RGB picture of (N, H, W) cells, zoomed in or out to about 512 pixels a side."""
    columns = isqrt(len(worlds) - 1) + 1
    side, longest = _SIDE // columns, max(worlds.shape[1:])
    scale, zoom = -(-longest // side), min(max(side // longest, 1), _LARGEST_ZOOM)
    for axis in 1, 2:
        worlds = np.maximum.reduceat(worlds, range(0, worlds.shape[axis], scale), axis)
    height, width = (zoom * length for length in worlds.shape[1:])
    down, across, rows = height + _GAP, width + _GAP, -(-len(worlds) // columns)
    page = np.full((rows * down - _GAP, columns * across - _GAP, 3), _PAGE, np.uint8)
    for number, (cells, rule) in enumerate(zip(worlds, rules, strict=True)):
        shown = cells if ages or scale == 1 else cells.clip(max=highest_shown(rule))
        colors = as_palette(None, states=rule.states, colors=rule.colors)
        top, left = number // columns * down, number % columns * across
        page[top : top + height, left : left + width] = colors[
            shown.repeat(zoom, 0).repeat(zoom, 1)
        ]
    return page
