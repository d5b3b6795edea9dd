"""A bounding volume hierarchy, which finds the tile objects that touch a window."""

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._map_input.cells import FLIP_DIAGONAL


def object_tree(sprites: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each node's (left, top, right, bottom), and the row of `sprites` that is in each leaf.

    Node 1 is the root, node n has the children 2n and 2n + 1, and the second half are leaves.
    """
    tile, x, y, width, height, angle = sprites.T
    turn = np.radians(angle + 90 * (tile.astype(np.int64) & FLIP_DIAGONAL > 0))
    sine, cosine = np.sin(turn), np.cos(turn)
    across = (abs(width * cosine) + abs(height * sine)) / 2
    down = (abs(width * sine) + abs(height * cosine)) / 2
    numbers = np.argsort(_spread_rank(x) | _spread_rank(y) << 1).astype(np.int64)  # Z-order.
    level = 1 << (len(sprites) - 1).bit_length()
    tree = np.tile([np.inf, np.inf, -np.inf, -np.inf], (2 * level, 1))
    tree[level:][: len(sprites)] = np.c_[x - across, y - down, x + across, y + down][numbers]
    while level := level // 2:
        children = tree[2 * level : 4 * level]
        tree[level : 2 * level, :2] = np.minimum(children[::2, :2], children[1::2, :2])
        tree[level : 2 * level, 2:] = np.maximum(children[::2, 2:], children[1::2, 2:])
    return tree, numbers


def _spread_rank(values: NDArray[np.float64]) -> NDArray[np.int64]:
    """Each value's rank, with a 0 between its bits. Unlike a position, no outlier upsets it."""
    ranks = np.searchsorted(np.sort(values), values).astype(np.int64)
    spread = np.zeros_like(ranks)
    for bit in range(len(values).bit_length()):
        spread |= (ranks >> bit & 1) << 2 * bit
    return spread
