"""A tree as an array or a list of its cells, and the places at which it holds a smaller one."""

import operator
from collections.abc import Iterator, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._arrays.cells import as_cells, as_numbers
from fastcore.life._quadtree import build, walk
from fastcore.life._quadtree.algebra import trimmed
from fastcore.life._quadtree.tree import WORD_LEVEL, Tree, layers_for
from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief

MAX_SPAN_BITS = WORD_LEVEL - 2
MAX_ARRAY_CELLS = 1 << 32
MAX_LISTED_CELLS = 1 << 28
MAX_SEARCHED_BLOCKS = 1 << 24
MAX_SOUGHT_AREA = 1 << 24


def _as_places(xy: Any) -> NDArray[Any]:
    """An (N, 2) array of integers, which are Python's own if NumPy's cannot hold them."""
    rows = list(xy) if isinstance(xy, Set | Iterator) else xy
    try:
        array = np.asarray(rows)
    except ValueError:
        raise ValueError("xy must have shape (N, 2), but its rows differ in length") from None
    if array.shape == (0,):
        return np.zeros((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"xy must have shape (N, 2), a row of x and y a cell, not {array.shape}")
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind == "f":
        if ((array == np.floor(array)) & (np.abs(array) < np.float64(2**53))).all():
            return array.astype(np.int64)
        # NumPy makes floats of a mix of large and negative integers.
        array = np.array(rows, object)
    try:
        if array.dtype == object:
            return np.vectorize(operator.index, [object])(array)  # type: ignore[no-any-return]
    except TypeError:
        pass
    raise TypeError(f"xy must hold whole numbers, not {brief(xy)}")


def _as_states(states: ArrayLike | None, count: int, rule: Rule) -> NDArray[np.uint8]:
    given = None if states is None else as_numbers(states)
    if given is not None and given.shape != (count,):
        raise ValueError(f"states must have shape {(count,)}, as xy has rows, not {given.shape}")
    if given is None or not count:
        return np.ones(count, np.uint8)
    values: NDArray[np.uint8] = as_cells(given[None], rule, ages=False)[0]
    return np.minimum(values, rule.states - 1)  # With two states, any but 0 is alive.


def from_list(places: Any, states: ArrayLike | None, rule: Rule) -> Tree:
    xy = _as_places(places)
    values = _as_states(states, len(xy), rule)
    x, y = (int(column.min()) if len(xy) else 0 for column in xy.T)
    if len(xy):
        _check_span(int(xy[:, 0].max()) - x + 1, int(xy[:, 1].max()) - y + 1)
    wide = xy if xy.dtype.kind != "i" else xy.astype(np.int64, copy=False)
    near = np.ascontiguousarray(wide - np.array([x, y], wide.dtype), np.int64)
    fields = build.gather_cells(near, np.ascontiguousarray(values), layers_for(rule.states))
    if isinstance(fields, int):
        raise ValueError(f"the cell {tuple(xy[fields].tolist())} is given two different states")
    return Tree(*fields).shifted(x, y)


def to_array(tree: Tree, x: int, y: int, width: int, height: int) -> NDArray[np.uint8]:
    bounds = x, y, width, height
    if min(width, height) < 0:
        raise ValueError(f"bounds must have a width and height of 0 or more: {brief(bounds)}")
    if max(width, 1) * max(height, 1) > MAX_ARRAY_CELLS:
        raise ValueError(
            f"{brief(width)} by {brief(height)} cells is over the limit of 2**32 for an array; "
            "pass smaller bounds=(x, y, width, height)"
        )
    return tree.to_cells(bounds)


def to_list(tree: Tree, population: int) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    if population > MAX_LISTED_CELLS:
        raise ValueError(
            f"{brief(population)} cells are over the limit of {MAX_LISTED_CELLS:,} for a list; "
            "use to_array for a window of them"
        )
    tree = _narrow(tree)
    xy, states = walk.list_cells(tree.leaves, _in_reading_order(tree.blocks()), population)
    return _moved(xy, tree.x, tree.y), states


def find(tree: Tree, small: Tree, dead: Tree | None) -> list[tuple[int, int]]:
    if not (bounds := small.bounds()):
        raise ValueError("the pattern to find has no cells")
    boxes = [bounds, *filter(None, [dead and dead.bounds()])]
    x, y = (min(box[axis] for box in boxes) for axis in (0, 1))
    width = max(box[0] + box[2] for box in boxes) - x
    height = max(box[1] + box[3] for box in boxes) - y
    if width * height > MAX_SOUGHT_AREA:
        raise ValueError(
            f"the pattern to find is {brief(width)} by {brief(height)} cells, over the limit of "
            f"{MAX_SOUGHT_AREA:,}; find a part of it"
        )
    if tree.block_count() > MAX_SEARCHED_BLOCKS:
        raise ValueError(
            f"find is limited to patterns with cells in {MAX_SEARCHED_BLOCKS:,} blocks of 16×16"
        )
    if small.highest_state() >> tree.layers:
        return []
    window = x - 1, y - 1, width + 2, height + 2
    cells = small.to_cells(window)
    tested = np.ones(cells.shape, bool) if dead is None else (cells | dead.to_cells(window)) > 0
    row, column = divmod(int(np.argmax(cells > 0)), width + 2)
    bordered = bool(tested[row - 1, column - 1 : column + 2].all() and tested[row, column - 1])
    tree = _narrow(tree)
    strips, wanted = _strips(cells, tested, row, column, tree.layers)
    found = walk.find_matches(tree.leaves, tree.blocks(), strips, wanted, bordered)
    shifts = _moved(_in_reading_order(found), tree.x - (x - 1 + column), tree.y - (y - 1 + row))
    return list(zip(*shifts.T.tolist(), strict=True))


def _strips(
    cells: NDArray[np.uint8], tested: NDArray[np.bool_], row: int, column: int, layers: int
) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """The tested cells of an array as `find_matches` takes them, from that at `[row, column]`.

    Strips that hold cells come first, as they are the likeliest to differ.
    """
    height, width = cells.shape

    def packed(bits: NDArray[Any]) -> NDArray[np.uint16]:
        whole = np.pad(bits, ((0, 0), (0, -width % 16)))
        return np.packbits(whole, axis=1, bitorder="little").view(np.uint16).reshape(-1)

    wanted = np.stack([packed(cells >> layer & 1) for layer in range(layers)], axis=1)
    dx, dy = np.meshgrid(np.arange(0, width, 16) - column, np.arange(height) - row)
    strips = np.stack([dx.ravel(), dy.ravel(), packed(tested)], axis=1, dtype=np.int64)
    order = np.argsort(~wanted.any(axis=1), kind="stable")
    order = order[strips[order, 2] > 0]
    return strips[order], wanted[order]


def _check_span(width: int, height: int) -> None:
    if max(width, height) > 1 << MAX_SPAN_BITS:
        raise ValueError(
            f"the cells span {brief(width)} by {brief(height)}, over the limit of "
            f"2**{MAX_SPAN_BITS} a side; take the parts one at a time"
        )


def _narrow(tree: Tree) -> Tree:
    _check_span(*(tree.bounds() or (0, 0, 0, 0))[2:])
    return trimmed(tree) if tree.level > WORD_LEVEL else tree


def _in_reading_order(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Sorted by y, in the second column, and then by x."""
    return rows[np.lexsort((rows[:, 0], rows[:, 1]))]


def _moved(xy: NDArray[np.int64], dx: int, dy: int) -> NDArray[Any]:
    """In 64 bits if every place fits, and otherwise as Python's integers."""
    if max(abs(dx), abs(dy)) < 1 << 62:
        xy += np.array([dx, dy])
        return xy
    exact: NDArray[Any] = xy.astype(object) + np.array([dx, dy], object)
    fits = ((exact >= -(1 << 63)) & (exact < 1 << 63)).all()
    return exact.astype(np.int64) if fits else exact
