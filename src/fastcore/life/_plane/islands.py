"""Splits a pattern that is too wide for 64-bit coordinates into parts that the tiles can run.

The parts are at least 2**48 cells apart. The tiles take one generation at a time, so they would
work for months before two parts could meet.
"""

from fastcore.life._plane.engines import TileRun
from fastcore.life._plane.runs import Progress, Resting, Settings
from fastcore.life._quadtree.algebra import framed, trimmed, union
from fastcore.life._quadtree.tree import LEAF_LEVEL, WORD_LEVEL, Tree

MAX_SQUARES = 256

_LEVEL = 48


class IslandRun(Resting):
    """The parts take the tiles in turn, so that one at a time counts towards `max_memory`."""

    def __init__(self, tree: Tree, generation: int, settings: Settings) -> None:
        super().__init__(tree, generation)
        self._settings = settings

    def advance(self, target: int, progress: Progress) -> None:
        start = self.generation
        if target == start or self._tree.empty:
            self.generation = target
            return
        parts, finished = _islands(self._tree), list[Tree]()

        def report(generation: int) -> None:
            if progress:
                done = len(finished) * (target - start) + generation - start
                progress(start + done // len(parts))

        for part in parts:
            run = TileRun(part, start, self._settings)
            run.advance(target, report)
            finished.append(run.tree())
            del run
        self._tree, self.generation = union(finished), target


def _islands(tree: Tree) -> list[Tree]:
    if tree.level <= WORD_LEVEL:
        return [tree]
    height = _LEVEL - LEAF_LEVEL
    if tree.above(_LEVEL).block_count() > MAX_SQUARES:
        raise ValueError(
            f"the tiles are limited to cells in {MAX_SQUARES} squares of side 2**{_LEVEL}; "
            'use engine="auto", or run the parts of this pattern one at a time'
        )

    def subtree(x: int, y: int, row: int) -> Tree:
        nodes = (*tree.nodes[: height - 1], tree.nodes[height - 1][[0, row]])
        return framed(Tree(x, y, tree.leaves, nodes), x, y, _LEVEL)

    squares = tree.squares(_LEVEL, lambda x, y, side: True)
    groups = [group for column in _split(squares, 0) for group in _split(column, 1)]
    return [trimmed(union([subtree(*square) for square in group])) for group in groups]


def _split(squares: list[list[int]], axis: int) -> list[list[list[int]]]:
    """Groups that have a whole empty square between them along this axis."""
    groups: list[list[list[int]]] = []
    for square in sorted(squares, key=lambda square: square[axis]):
        if not groups or square[axis] - groups[-1][-1][axis] > 1 << _LEVEL:
            groups.append([])
        groups[-1].append(square)
    return groups
