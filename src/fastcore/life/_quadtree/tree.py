"""An immutable quadtree, as one array a level."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._quadtree import build, walk
from fastcore.life._quadtree.fields import Leaves, Levels

Bounds: TypeAlias = tuple[int, int, int, int]

LEAF_LEVEL = 4
WORD_LEVEL = 60
"""Compiled code has 64-bit coordinates, and takes trees up to this level."""
MAX_BITS = 1000
"""Coordinates and generations stay below 2 to this power, which bounds every recursion."""


class Tree(NamedTuple):
    """The cells of a square whose side is `2**level` and whose top left corner is (x, y).

    In each array row 0 is the empty square, no two rows are equal, and every other row is part of
    the root, which is row 1 of the last array. A tree without cells has only the empty leaf.
    """

    x: int
    y: int
    leaves: Leaves
    """Blocks of 16×16 cells, as `[leaf, bit of the state, row]`. Bit n of a row is column n."""
    nodes: Levels
    """For each larger size, the rows of a square's NW, NE, SW and SE quarters in the size below."""

    @classmethod
    def from_cells(cls, cells: NDArray[np.uint8], states: int, x: int = 0, y: int = 0) -> "Tree":
        tree = cls(*build.from_cells(np.ascontiguousarray(cells), layers_for(states)))
        return tree.shifted(x, y)

    @property
    def level(self) -> int:
        return LEAF_LEVEL + len(self.nodes)

    @property
    def layers(self) -> int:
        return int(self.leaves.shape[1])

    @property
    def empty(self) -> bool:
        return len(self.leaves) == 1

    def arrays(self) -> list[NDArray[Any]]:
        return [self.leaves, *self.nodes]

    def shifted(self, dx: int, dy: int) -> "Tree":
        return Tree(self.x + dx, self.y + dy, self.leaves, self.nodes)

    def bounds(self) -> Bounds | None:
        if self.empty:
            return None
        left, top, right, bottom = walk.margins(self.leaves, self.nodes)
        side = 1 << self.level
        return self.x + left, self.y + top, side - left - right, side - top - bottom

    def within_limit(self) -> bool:
        """Whether every cell's coordinates have at most `MAX_BITS` bits."""
        if max(self.level, self.x.bit_length(), self.y.bit_length()) < MAX_BITS:
            return True
        x, y, width, height = self.bounds() or (0, 0, 0, 0)
        return max(map(abs, (x, y, x + width - 1, y + height - 1))).bit_length() <= MAX_BITS

    def population(self) -> int:
        return walk.count_cells(self.leaves, self.nodes)

    def highest_state(self) -> int:
        state, highest = 0, occupied(self.leaves)[:, 0]
        for layer in reversed(range(self.layers)):
            if (higher := highest & self.leaves[:, layer]).any():
                state, highest = state | 1 << layer, higher
        return state

    def block_count(self, level: int = LEAF_LEVEL) -> int:
        """How many 16×16 blocks, or larger squares of a level, hold cells, counting every copy.

        It may stop at 2**60, which is past every limit.
        """
        height = min(level - LEAF_LEVEL, len(self.nodes))
        return walk.count_squares(len(self.arrays()[height]), self.nodes[height:])

    def blocks(self) -> NDArray[np.int64]:
        """A row (column, row, leaf) for each such block, in a tree of at most `WORD_LEVEL`."""
        return walk.list_blocks(self.nodes, self.block_count())

    def squares(self, level: int, wanted: Callable[[int, int, int], bool]) -> list[list[int]]:
        """[x, y, row] for the squares of a level that hold cells and are `wanted(x, y, side)`."""
        found = [[self.x, self.y, 1]] if wanted(self.x, self.y, 1 << self.level) else []
        for height in reversed(range(level - LEAF_LEVEL, len(self.nodes))):
            half = 16 << height
            quarters = (
                [x + quarter % 2 * half, y + quarter // 2 * half, child]
                for x, y, node in found
                for quarter, child in enumerate(self.nodes[height][node].tolist())
                if child
            )
            found = [square for square in quarters if wanted(square[0], square[1], half)]
        return found

    def to_cells(self, bounds: Bounds) -> NDArray[np.uint8]:
        left, top, width, height = bounds
        cells = np.zeros((height, width), np.uint8)
        if self.empty or not cells.size:
            return cells

        def overlaps(x: int, y: int, side: int) -> bool:
            return -side < x - left < width and -side < y - top < height

        level = min(self.level, WORD_LEVEL)
        for x, y, node in self.squares(level, overlaps):
            below = self.nodes[: level - LEAF_LEVEL]
            walk.paint(self.leaves, below, node, x - left, y - top, cells)
        return cells


def layers_for(states: int) -> int:
    return (states - 1).bit_length()


def occupied(leaves: Leaves) -> Leaves:
    """One layer, of the cells in any state but 0."""
    layer: Leaves = np.bitwise_or.reduce(leaves, axis=1, keepdims=True)
    return layer


def leaf_states(leaves: Leaves) -> NDArray[np.uint8]:
    """Leaves as 16×16 arrays of states."""
    states = np.zeros((len(leaves), 256), np.uint8)
    for layer in range(leaves.shape[1]):
        states |= np.unpackbits(leaves[:, layer].view(np.uint8), axis=1, bitorder="little") << layer
    return states.reshape(-1, 16, 16)


def pack_leaves(states: NDArray[np.uint8], layers: int) -> Leaves:
    """The inverse of `leaf_states`."""
    bits = [np.packbits(states >> layer & 1, axis=2, bitorder="little") for layer in range(layers)]
    return np.stack(bits, axis=1).view(np.uint16)[..., 0]
