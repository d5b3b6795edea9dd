"""A whole tree at a size that fits a picture."""

import numpy as np
from numpy.typing import NDArray

from fastcore.life._quadtree.algebra import trimmed
from fastcore.life._quadtree.tree import LEAF_LEVEL, Tree


def overview(tree: Tree, side: int) -> NDArray[np.uint8]:
    """The cells within the bounds if they fit in `side`, and otherwise 1 for each square of
    2, 4, 8... cells that is not empty. `side` is at least 2."""
    if (bounds := tree.bounds()) is None:
        return np.zeros((0, 0), np.uint8)
    x, y, width, height = bounds
    if max(width, height) <= side:
        return tree.to_cells(bounds)

    def extent(start: int, length: int, level: int) -> int:
        return (start + length - 1 >> level) - (start >> level) + 1

    tree = trimmed(tree)
    x, y, level = x - tree.x, y - tree.y, 1
    while max(extent(x, width, level), extent(y, height, level)) > side:
        level += 1
    pixels = np.zeros((extent(y, height, level), extent(x, width, level)), np.uint8)
    if level >= LEAF_LEVEL:
        columns, rows, _ = tree.above(level).blocks().T
        pixels[rows - (y >> level), columns - (x >> level)] = 1
        return pixels
    scale = 1 << level
    left, top = tree.x + x - x % scale, tree.y + y - y % scale
    for row, line in enumerate(pixels):
        cells = tree.to_cells((left, top + row * scale, len(line) * scale, scale))
        line[:] = cells.any(axis=0).reshape(-1, scale).any(axis=1)
    return pixels
