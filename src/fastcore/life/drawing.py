"""`draw`: from cells to pixels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import as_numbers, as_states, check_shape, contiguous
from fastcore.life._pictures.paint import paint
from fastcore.life._pictures.palettes import Palette, as_palette
from fastcore.life._quadtree.overview import highest_shown, overview
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.forms.definition import MAX_STATES
from fastcore.life._rules.rule import Rule, parse_rule
from fastcore.runtime.checks import brief, integer

MAX_PIXELS = 2**32


def draw(
    cells: ArrayLike,
    *,
    palette: Palette | None = None,
    zoom: int = 1,
    states: int = 2,
    rule: str | Rule | None = None,
) -> NDArray[np.uint8]:
    """An RGB picture, (H × zoom, W × zoom, 3), of cells that hold 0 to 255. A batch gives a batch.

    Args:
        cells: One world, (H, W), or a batch of them, (N, H, W).
        palette: A colour for each value that the cells hold: a name, "#rrggbb" or (r, g, b). By
            default 0 is nearly black, 1 is nearly white, and ages cool through orange to blue at
            15 and over.
        zoom: Pixels a cell, across and down.
        states: The number of states of a Generations rule. The default palette then cools over
            those, and not over 15 ages.
        rule: Takes the place of `states`, and gives the default palette its file's @COLORS.

    >>> draw([[0, 1]], palette=[(0, 0, 0), "green"]).tolist()
    [[[0, 0, 0], [0, 255, 0]]]
    >>> draw(np.eye(4), zoom=10).shape
    (40, 40, 3)
    """
    if rule is None:
        colors = as_palette(palette, states=integer("states", states, low=2, high=MAX_STATES))
    else:
        rule = parse_rule(rule)
        colors = as_palette(palette, states=rule.states, colors=rule.colors)
    zoom = integer("zoom", zoom, low=1)
    array = as_numbers(cells)
    check_shape(array.shape)
    if max(array.size, 1) * zoom**2 > MAX_PIXELS:
        raise ValueError(
            f"cells of shape {array.shape} at zoom {brief(zoom)} pass the limit of "
            f"{MAX_PIXELS:,} pixels; draw a part" + ", or zoom less" * (array.size <= MAX_PIXELS)
        )
    *batch, height, width = array.shape
    values = as_states(array, len(colors), "the values that the palette has colours for")
    padded = np.zeros((256, 4), np.uint8)
    padded[: len(colors), :3] = colors
    picture = np.empty((*batch, height * zoom, width * zoom, 3), np.uint8)
    rows = contiguous(values).reshape(-1, width)
    paint(rows, padded, zoom, picture.reshape(-1, width * zoom * 3))
    return picture


def thumbnail(tree: Tree, rule: Rule, size: int) -> NDArray[np.uint8]:
    """The picture of `Pattern.thumbnail`, which has a border of one cell."""
    cells = np.pad(overview(tree, size - 2, highest=highest_shown(rule)), 1)
    return draw(cells, zoom=min(size // max(cells.shape), 16), rule=rule)
