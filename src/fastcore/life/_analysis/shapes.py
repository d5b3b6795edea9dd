"""Cuts, widens, splits and turns cells, in either form and at any size."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fastcore.life._analysis.labels import first_cells
from fastcore.life._lists import forms
from fastcore.life._lists.cell_list import MAX_PLACE, MAX_SIDE, CellList, Merge
from fastcore.life._lists.forms import Cells
from fastcore.life._quadtree import algebra, listing
from fastcore.life._quadtree.tree import LEAF_LEVEL, Bounds, Tree, occupied
from fastcore.life._rules.forms.symmetry import IDENTITY, Symmetry
from fastcore.life._rules.rule import Rule
from fastcore.life._rules.topology import Topology

_MAX_GROWN_LIST = 1 << 18


def cropped(cells: Cells, bounds: Bounds) -> Cells:
    if not (own := cells.bounds()):
        return cells
    x, y = max(own[0], bounds[0]), max(own[1], bounds[1])
    width = min(own[0] + own[2], bounds[0] + bounds[2]) - x
    height = min(own[1] + own[3], bounds[1] + bounds[3]) - y
    box = (x, y, width, height) if min(width, height) > 0 else (own[0], own[1], 0, 0)
    if box == own:
        return cells
    if isinstance(cells, CellList):
        return cells.cropped(box)
    return algebra.cropped(cells, box)


def grown(cells: Cells, distance: int, grid: Topology | None) -> Cells:
    """Each pass doubles the length that the copies cover, first across and then down."""
    if isinstance(cells, CellList) and cells.population() * distance**2 > _MAX_GROWN_LIST:
        cells = forms.as_tree(cells)
    cover = cells
    if isinstance(cells, Tree):
        ones = algebra.assemble(cells.x, cells.y, occupied(cells.leaves), cells.nodes)
        cover = algebra.with_layers(ones, cells.layers)
    for across, down in (1, 0), (0, 1):
        length = 1
        while (more := min(length, 2 * distance + 1 - length)) > 0:
            copy = forms.shifted(cover, more * across, more * down)
            cover, length = forms.merged(cover, copy, Merge.EITHER), length + more
    cover = forms.shifted(cover, -distance, -distance)
    if grid and (own := cover.bounds()):
        x, width = (grid.left, grid.width) if grid.width else own[0::2]
        y, height = (grid.top, grid.height) if grid.height else own[1::2]
        cover = cropped(cover, (x, y, width, height))
    return forms.merged(cells, cover, Merge.EITHER)


def components(cells: Cells, distance: int) -> list[Cells]:
    """In the reading order of their first cells."""
    if not (bounds := cells.bounds()):
        return []
    left, top, width, height = bounds
    if distance >= max(width, height) - 1:
        return [cells]
    xy, states = forms.to_cells(cells.shifted(-left, -top))
    order, starts = by_component(xy, distance)
    xy, states = xy[order], states[order]
    corners = np.minimum.reduceat(xy, starts)
    edges = [*starts.tolist(), len(xy)]
    xy -= np.repeat(corners, np.diff(edges), axis=0)
    reaches = np.maximum.reduceat(xy, starts).max(axis=1).tolist()
    layers = cells.layers if isinstance(cells, Tree) else 1
    parts: list[Cells] = []
    for (start, end), (x, y), reach in zip(pairwise(edges), corners.tolist(), reaches, strict=True):
        x, y = left + x, top + y
        if layers == 1 and reach < MAX_SIDE and max(abs(x), abs(y)) <= MAX_PLACE:
            parts.append(CellList.from_places(xy[start:end], x, y))
        else:
            parts.append(forms.gathered(xy[start:end], states[start:end], layers, x, y))
    return parts


def by_component(xy: NDArray[np.int64], distance: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For cells in reading order: an order that groups them, and where in it each group starts."""
    xs, columns = np.unique(xy[:, 0], return_inverse=True)
    firsts = first_cells(xy[:, 1].copy(), columns, xs, min(distance, 1 << listing.MAX_SPAN_BITS))
    order = np.argsort(firsts, kind="stable")
    return order, np.flatnonzero(order == firsts[order])


def orientations(cells: Cells, rule: Rule) -> dict[tuple[object, ...], Cells]:
    """The distinct images, from that of the identity on, under keys that put them in an order."""
    grid = rule.topology
    cells = _at_origin(cells, None)
    if cells.population() > forms.SMALL:  # The keys must not depend on how the cells were held.
        cells = forms.as_tree(cells)
    else:
        cells = small if (small := forms.as_list(cells)) is not None else cells
    found: dict[tuple[object, ...], Cells] = {}
    for symmetry in sorted(rule.symmetries):
        if not grid or _keeps(symmetry, grid):
            image = _at_origin(forms.turned(cells, symmetry), grid)
            found.setdefault(_key(image), image)
    return found


def _at_origin(cells: Cells, grid: Topology | None) -> Cells:
    """With their corner at (0, 0), or as near to it as lets them stay on the grid."""
    x, y, width, height = cells.bounds() or (0, 0, 0, 0)
    left = min(0, grid.left + grid.width - width) if grid and grid.width else 0
    top = min(0, grid.top + grid.height - height) if grid and grid.height else 0
    return cells.shifted(left - x, top - y)


def _keeps(symmetry: Symmetry, grid: Topology) -> bool:
    """Whether the grid's edges are joined in the same way afterwards."""
    half_turn_or_none = symmetry.flip_x == symmetry.flip_y
    if grid.shift_x or grid.shift_y:
        return symmetry == IDENTITY or (grid.kind == "T" and symmetry == (False, True, True))
    if grid.kind == "S":
        return half_turn_or_none
    return not symmetry.transpose or (grid.width, grid.twist_x) == (grid.height, grid.twist_y)


def _key(cells: Cells) -> tuple[object, ...]:
    x, y, width, height = cells.bounds() or (0, 0, 0, 0)
    if isinstance(cells, CellList):
        return height, cells.shape()
    tree = algebra.framed(cells, x, y, max(LEAF_LEVEL, max(width, height).bit_length()))
    return height, *(rows.tobytes() for rows in tree.arrays())
