"""The geometry that lets a few cells on a huge grid run without an array of it."""

from itertools import pairwise, product

import numpy as np

from fastcore.life._quadtree.algebra import (
    combined,
    flipped_x,
    flipped_y,
    framed,
    transposed,
    trimmed,
    union,
)
from fastcore.life._quadtree.tree import LEAF_LEVEL, WORD_LEVEL, Tree
from fastcore.life._rules.topology import Topology

_MOST_BLOCKS = 1 << 20
_FOUR_ALIKE = np.array([[0, 0, 0, 0], [1, 1, 1, 1]], np.uint32)


def with_copies(tree: Tree, grid: Topology, depth: int) -> Tree:
    """The cells, and those that are seen across the joined edges, to a depth of one side at most.

    On the plane, these give the grid's own future for `depth` generations.
    """
    tree = tree.shifted(-grid.left, -grid.top)
    reach = 2 if grid.shift_x or grid.shift_y else 1
    places = (range(-reach, reach + 1) if side else [0] for side in (grid.width, grid.height))
    copies = (_copy(tree, grid, across, down) for across, down in product(*places))
    return union([on_grid(copy.shifted(grid.left, grid.top), grid, depth) for copy in copies])


def _copy(tree: Tree, grid: Topology, across: int, down: int) -> Tree:
    """The copy that lies so many grids away, when the grid's corner is at (0, 0)."""
    turned, x, y, dx, dy = grid.copy_at(across, down)
    tree = transposed(tree) if turned else tree
    tree = flipped_x(tree) if dx < 0 else tree
    return (flipped_y(tree) if dy < 0 else tree).shifted(x, y)


def on_grid(tree: Tree, grid: Topology, margin: int = 0) -> Tree:
    """The cells that lie on the grid, or within a margin of it."""
    for axis, (start, side) in enumerate(((grid.left, grid.width), (grid.top, grid.height))):
        if side:
            tree = _between(tree, axis, start - margin, start + side + margin)
    return tree


def complement(tree: Tree, grid: Topology) -> Tree:
    """The cells of a finite grid that a two-state tree does not hold."""
    leaves = np.array([[[0] * 16], [[0xFFFF] * 16]], np.uint16)
    levels = (_FOUR_ALIKE,) * (max(grid.width, grid.height) >> LEAF_LEVEL).bit_length()
    return combined(tree, on_grid(Tree(grid.left, grid.top, leaves, levels), grid), np.bitwise_xor)


def clusters(tree: Tree, least_gap: int) -> tuple[list[Tree], int] | None:
    """The cells split at their widest gaps, and the empty rows or columns between any two parts."""
    if tree.level > WORD_LEVEL or tree.block_count() > _MOST_BLOCKS:
        return None
    blocks = tree.blocks()
    lines = [np.unique(blocks[:, axis]) << LEAF_LEVEL for axis in (0, 1)]
    gaps = [np.diff(starts) - (1 << LEAF_LEVEL) for starts in lines]
    widest, axis = max((int(gaps[axis].max(initial=0)), axis) for axis in (0, 1))
    if widest < least_gap:
        return None
    # Cutting every gap of about that size at once keeps the recursion shallow.
    wide = gaps[axis] >= max(widest // 2, least_gap)
    corner = tree.y if axis else tree.x
    cuts = [corner + cut for cut in (0, *lines[axis][1:][wide].tolist(), 1 << tree.level)]
    return [_between(tree, axis, *span) for span in pairwise(cuts)], int(gaps[axis][wide].min())


def _between(tree: Tree, axis: int, start: int, stop: int) -> Tree:
    """The cells whose x (axis 0) or y is from `start` up to `stop`."""
    bounds = tree.bounds()
    if not bounds:
        return tree
    low, high = bounds[axis], bounds[axis] + bounds[axis + 2]
    if high <= start or stop <= low:
        return Tree(0, 0, tree.leaves[:1], ())
    # A square as large as the tree's, with one side on the line, keeps all that is on that side.
    level = tree.level
    for cuts, corner in ((low < start, start), (stop < high, stop - (1 << level))):
        if cuts:
            tree = framed(tree, *((tree.x, corner) if axis else (corner, tree.y)), level)
    return trimmed(tree)
