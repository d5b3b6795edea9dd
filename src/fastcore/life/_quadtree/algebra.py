"""Operations on whole trees. Each works a level at a time, on the distinct squares only."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._quadtree.build import distinct
from fastcore.life._quadtree.fields import Leaves
from fastcore.life._quadtree.tree import LEAF_LEVEL, Bounds, Tree, layers_for, occupied
from fastcore.life._quadtree.walk import shape_code
from fastcore.life._rules.rule import Rule

Merge: TypeAlias = Callable[[Leaves, Leaves], Leaves]

MAX_NEW_SQUARES = 1 << 22
"""Two trees that are out of step can meet in far more ways than either has squares."""

IN_CORNER = np.array([[0, 0, 0, 0], [1, 0, 0, 0]], np.uint32)
"""A level that makes a tree the NW quarter of a larger one."""

_SMALL_AREA = 1 << 18
"""So few cells are compared sooner as an array."""
# Where each of the 4×4 grandchildren of four nodes is, among their concatenated children.
_GRID = np.arange(16).reshape(2, 2, 2, 2).transpose(0, 2, 1, 3).reshape(4, 4)
_WINDOWS = np.lib.stride_tricks.sliding_window_view(_GRID, (2, 2))
_REVERSED_BYTES = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")


def assemble(x: int, y: int, leaves: Leaves, levels: Iterable[NDArray[np.uint32]]) -> Tree:
    """A tree from arrays that may repeat rows, or hold empty squares in other rows than 0."""
    leaves, numbers = distinct(leaves)
    if len(leaves) == 1:
        return Tree(0, 0, leaves, ())
    nodes = []
    for level in levels:
        level, numbers = distinct(numbers[level])
        nodes.append(level)
    return Tree(x, y, leaves, tuple(nodes))


def framed(tree: Tree, x: int, y: int, level: int) -> Tree:
    """The cells in another square. Equal cells in equal squares give equal arrays.

    A square of the result lies within 2×2 squares of its own size in `tree`, at the same offset
    for the whole level. So it is named by those four, and its quarters by four of their children.
    """
    if tree.empty:
        return tree
    dx, dy = x - tree.x, y - tree.y
    top = max(level, tree.level, dx.bit_length(), dy.bit_length())
    source = tree.nodes + (IN_CORNER,) * (top - tree.level)
    fours = np.zeros((2, 4), np.uint32)
    fours[1, 2 * (dy < 0) + (dx < 0)] = 1
    limit = _SquareLimit(tree)
    levels = []
    for size in range(top, LEAF_LEVEL, -1):
        row, inner_y = divmod(dy % (1 << size), 1 << size - 1)
        column, inner_x = divmod(dx % (1 << size), 1 << size - 1)
        span = 2 if size <= level else 1
        windows = _WINDOWS[row : row + span, column : column + span].reshape(-1)
        children = source[size - LEAF_LEVEL - 1][fours].reshape(-1, 16)[:, windows].reshape(-1, 4)
        if not inner_x:
            children[:, 1::2] = 0
        if not inner_y:
            children[:, 2:] = 0
        fours, numbers = distinct(children)
        limit.spend(len(fours))
        if size <= level:
            levels.append(numbers.reshape(-1, 4))
    nw, ne, sw, se = (tree.leaves[quarter] for quarter in fours.T)
    rows = slice(dy % 16, dy % 16 + 16)
    west, east = (np.concatenate(pair, axis=2)[..., rows] for pair in ((nw, sw), (ne, se)))
    leaves = (west >> dx % 16 | east << 16 - dx % 16).astype(np.uint16, copy=False)
    return assemble(x, y, leaves, reversed(levels))


def frame_around(tree: Tree, *boxes: Bounds) -> tuple[int, int, int]:
    """The (x, y, level) of a small square that holds the boxes, in step with the tree's squares."""
    left, top = (min(box[axis] for box in boxes) for axis in (0, 1))
    right, bottom = (max(box[axis] + box[axis + 2] for box in boxes) for axis in (0, 1))
    level = max(LEAF_LEVEL, (max(right - left, bottom - top) - 1).bit_length())
    return left - (left - tree.x) % (1 << level), top - (top - tree.y) % (1 << level), level + 1


def trimmed(tree: Tree) -> Tree:
    """The same cells, in a square under four times as wide as they are."""
    if (bounds := tree.bounds()) is None:
        return tree
    frame = frame_around(tree, bounds)
    return framed(tree, *frame) if frame[2] < tree.level else tree


def combined(first: Tree, second: Tree, merge: Merge) -> Tree:
    """Apply `merge` to the leaves that lie at the same place."""
    if first.empty or second.empty:
        tree = second if first.empty else first
        leaves = merge(*np.broadcast_arrays(first.leaves, second.leaves))
        return assemble(tree.x, tree.y, leaves, tree.nodes)
    frame = frame_around(first, *filter(None, (first.bounds(), second.bounds())))
    first, second = framed(first, *frame), framed(second, *frame)
    pairs = np.array([[0, 0], [1, 1]], np.uint32)
    limit = _SquareLimit(first, second)
    levels = []
    for ours, theirs in zip(reversed(first.nodes), reversed(second.nodes), strict=True):
        children = np.stack([ours[pairs[:, 0]], theirs[pairs[:, 1]]], axis=2)
        pairs, numbers = distinct(children.reshape(-1, 2))
        limit.spend(len(pairs))
        levels.append(numbers.reshape(-1, 4))
    leaves = merge(first.leaves[pairs[:, 0]], second.leaves[pairs[:, 1]])
    return assemble(first.x, first.y, leaves, reversed(levels))


def cropped(tree: Tree, bounds: Bounds) -> Tree:
    """The cells within a box, which lies within the tree's bounds."""
    x, y, width, height = bounds
    level = max(LEAF_LEVEL, max(width, height).bit_length())
    # The box as a tree. Row 1 of a level is the square that holds the box's far corner, rows 2 and
    # 3 are those along its bottom and its right edge, and row 4 is full.
    leaves = np.zeros((5, 1, 16), np.uint16)
    leaves[1:, 0] = np.array([(1 << width % 16) - 1, 0xFFFF] * 2)[:, None]
    leaves[1:3, 0, height % 16 :] = 0
    levels = []
    for size in range(LEAF_LEVEL, level):
        columns, rows = ([(1, 0) if side >> size & 1 else (0, None), (1, 1)] for side in bounds[2:])
        squares = [
            [0 if a is None or b is None else 1 + a + 2 * b for b in down for a in across]
            for down in rows
            for across in columns
        ]
        levels.append(np.array([[0] * 4, *squares], np.uint32))
    box = Tree(x, y, leaves, tuple(levels))
    return combined(framed(tree, x, y, level), framed(box, x, y, level), both)


def either(ours: Leaves, theirs: Leaves) -> Leaves:
    """This and the next three are merges. Where both sides have a cell, ours gives its state."""
    return ours | without(theirs, ours)


def both(ours: Leaves, theirs: Leaves) -> Leaves:
    return ours & occupied(theirs)


def without(ours: Leaves, theirs: Leaves) -> Leaves:
    return ours & ~occupied(theirs)


def only_one(ours: Leaves, theirs: Leaves) -> Leaves:
    return without(ours, theirs) | without(theirs, ours)


def union(trees: Iterable[Tree]) -> Tree:
    """The cells of trees that do not overlap."""
    return reduce(lambda first, second: combined(first, second, np.bitwise_or), trees)


def same_cells(first: Tree, second: Tree) -> bool:
    bounds = first.bounds()
    if bounds is None or bounds != second.bounds():
        return first.empty and second.empty
    if bounds[2] * bounds[3] <= _SMALL_AREA:
        return np.array_equal(first.to_cells(bounds), second.to_cells(bounds))
    frame = frame_around(first, bounds)
    ours, theirs = framed(first, *frame), framed(second, *frame)
    return all(map(np.array_equal, ours.arrays(), theirs.arrays()))


def shape_hash(tree: Tree, bounds: Bounds | None) -> int:
    """Equal for equal cells wherever they lie, given the tree's own bounds."""
    if not bounds:
        return 0
    x, y, width, height = bounds
    return hash((width, height, shape_code(tree.leaves, tree.nodes, x - tree.x, y - tree.y)))


def with_layers(tree: Tree, layers: int) -> Tree:
    """The same cells, with another number of bits for their states, which must fit."""
    leaves = np.zeros((len(tree.leaves), layers, 16), np.uint16)
    leaves[:, : tree.layers] = tree.leaves[:, :layers]
    return tree._replace(leaves=leaves)


def under_rule(tree: Tree, old: Rule, new: Rule) -> Tree:
    """The cells for a rule of other states. Of a History rule's, two states keep the odd ones."""
    if old.history and new.states == 2:
        return assemble(tree.x, tree.y, tree.leaves[:, :1].copy(), tree.nodes)
    if new.states < old.states and (top := tree.highest_state()) >= new.states:
        raise ValueError(f"rule {new} has no state {top}, which this pattern holds")
    return with_layers(tree, layers_for(new.states))


def flipped_x(tree: Tree) -> Tree:
    """Move each cell (x, y) to (-x, y)."""
    leaves = _REVERSED_BYTES[tree.leaves.byteswap().view(np.uint8)].view(np.uint16)
    return _rearranged(tree, 1 - tree.x - (1 << tree.level), tree.y, leaves, [1, 0, 3, 2])


def flipped_y(tree: Tree) -> Tree:
    """Move each cell (x, y) to (x, -y)."""
    leaves = tree.leaves[..., ::-1].copy()
    return _rearranged(tree, tree.x, 1 - tree.y - (1 << tree.level), leaves, [2, 3, 0, 1])


def transposed(tree: Tree) -> Tree:
    """Move each cell (x, y) to (y, x)."""
    leaves = tree.leaves.copy()
    # Swap the NE and SW quarters of each leaf, then of each of its quarters, and so on.
    for half, west in ((8, 0x00FF), (4, 0x0F0F), (2, 0x3333), (1, 0x5555)):
        north, south = leaves.reshape(-1, 2, half).swapaxes(0, 1)
        difference = (north >> half ^ south) & west
        north ^= difference << half
        south ^= difference
    return _rearranged(tree, tree.y, tree.x, leaves, [0, 2, 1, 3])


def _rearranged(tree: Tree, x: int, y: int, leaves: Leaves, order: list[int]) -> Tree:
    return Tree(x, y, leaves, tuple(level.take(order, axis=1) for level in tree.nodes))


class _SquareLimit:
    """Counts the squares of a result, and refuses one that outgrows its sources."""

    def __init__(self, *sources: Tree) -> None:
        held = sum(len(rows) for tree in sources for rows in tree.arrays())
        self.limit = self.left = MAX_NEW_SQUARES + 8 * held

    def spend(self, squares: int) -> None:
        self.left -= squares
        if self.left < 0:
            raise ValueError(
                f"the result needs more than the limit of {self.limit:,} distinct squares; "
                "shifts by a large power of two keep a repetitive pattern small"
            )
