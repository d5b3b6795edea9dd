"""Cells in either of their two forms, and the way from each to the other."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._lists.cell_list import MAX_PLACE, MAX_SIDE, CellList, Merge, OutOfRange
from fastcore.life._quadtree import algebra, build, listing
from fastcore.life._quadtree.tree import Tree
from fastcore.life._rules.forms.symmetry import Symmetry

Cells: TypeAlias = CellList | Tree

SMALL = 4096
"""A tree of two states and at most so many cells is worth listing."""

_MERGES = {
    Merge.EITHER: algebra.either,
    Merge.BOTH: algebra.both,
    Merge.WITHOUT: algebra.without,
    Merge.ONLY_ONE: algebra.only_one,
}


def as_tree(cells: Cells) -> Tree:
    if isinstance(cells, Tree):
        return cells
    x, y, _, _ = cells.bounds() or (0, 0, 0, 0)
    return gathered(cells.places().astype(np.int64), np.ones(cells.population(), np.uint8), 1, x, y)


def gathered(xy: NDArray[np.int64], states: NDArray[np.uint8], layers: int, x: int, y: int) -> Tree:
    """The tree of distinct places, which count from (x, y)."""
    fields = build.gather_cells(xy, states, layers)
    assert not isinstance(fields, int)
    return Tree(*fields).shifted(x, y)


def as_list(cells: Cells, most: int = SMALL, *, anywhere: bool = False) -> CellList | None:
    """A list, if one can hold the cells and a tree has at most `most`.

    With `anywhere`, cells that are too far out for a list are moved to (0, 0).
    """
    if isinstance(cells, CellList):
        return cells
    if cells.layers > 1 or len(cells.leaves) > most + 1 or cells.block_count() > most:
        return None
    if (population := cells.population()) > most:
        return None
    x, y, width, height = cells.bounds() or (0, 0, 0, 0)
    far = max(abs(x), abs(y)) > MAX_PLACE
    if max(width, height) > MAX_SIDE or (far and not anywhere):
        return None
    xy, _ = listing.to_list(cells.shifted(-x, -y), population)
    return CellList.from_places(xy, 0, 0) if far else CellList.from_places(xy, x, y)


def to_cells(cells: Cells) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    if isinstance(cells, Tree):
        return listing.to_list(cells, cells.population())
    corner = np.array((cells.bounds() or (0, 0))[:2], np.int64)
    return cells.places() + corner, np.ones(cells.population(), np.uint8)


def shifted(cells: Cells, dx: int, dy: int) -> Cells:
    with suppress(OutOfRange):
        return cells.shifted(dx, dy)
    return as_tree(cells).shifted(dx, dy)


def merged(first: Cells, second: Cells, merge: Merge) -> Cells:
    if isinstance(first, CellList) and isinstance(second, CellList):
        with suppress(OutOfRange):
            return first.merged(second, merge)
    return algebra.combined(as_tree(first), as_tree(second), _MERGES[merge])


def turned(cells: Cells, symmetry: Symmetry) -> Cells:
    if isinstance(cells, CellList):
        return cells.turned(*symmetry)
    cells = algebra.transposed(cells) if symmetry.transpose else cells
    cells = algebra.flipped_x(cells) if symmetry.flip_x else cells
    return algebra.flipped_y(cells) if symmetry.flip_y else cells
