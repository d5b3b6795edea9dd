"""Turns what users pass as cells into the bytes that the engines read."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life._rules.rule import Rule
from fastcore.runtime.checks import brief

OLDEST = 15
"""Ages stop here."""

_BLOCK_CELLS = 1 << 20


def as_numbers(cells: ArrayLike) -> NDArray[np.generic]:
    """`cells` as an array of any shape, of bools, integers or floats."""
    array = np.asanyarray(cells)
    if hasattr(array, "mask"):
        raise TypeError("cells must not be a masked array; pass cells.filled(0)")
    if array.dtype.kind not in "biuf":
        mend = "; pass its .to_array()" if hasattr(cells, "to_array") else ""
        mend = "; pass its .cells" if hasattr(type(cells), "cells") else mend
        raise TypeError(f"cells must be an array of bools or numbers, not {brief(cells)}{mend}")
    return np.asarray(array)


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) not in (2, 3) or not (shape[-2] and shape[-1]):
        raise ValueError(
            f"cells must have shape (H, W) or (N, H, W), with H and W at least 1, not {shape}"
        )


def as_batch(array: NDArray[Any]) -> NDArray[Any]:
    """A view of a row, a world or a batch as (N, H, W)."""
    return array if array.ndim == 3 else array[None] if array.ndim == 2 else array[None, None]


def as_cells(array: NDArray[Any], rule: Rule, ages: bool) -> NDArray[np.uint8]:
    """Bytes that hold ages, Generations states, or else anything but 0 for a live cell."""
    if rule.states > 2:
        return as_states(array, rule.states, f"the states of {rule.name}")
    if ages:
        return as_states(array, OLDEST + 1, "ages", clip=True)
    if array.itemsize == 1:
        return array if array.dtype.kind == "u" else array.view(np.uint8)
    alive = np.empty(array.shape, bool)
    for block in blocks(array.shape):
        if array.dtype.kind == "f" and np.isnan(array[block]).any():
            raise ValueError("cells hold NaN, which is neither dead nor alive; use 0 or 1")
        alive[block] = array[block]
    return alive.view(np.uint8)


def as_states(
    array: NDArray[Any], count: int, meaning: str, *, clip: bool = False
) -> NDArray[np.uint8]:
    """Whole numbers below `count`, as bytes. With `clip`, larger ones become the largest."""
    if array.dtype == np.uint8 and all(array[block].max() < count for block in blocks(array.shape)):
        return array
    states = np.empty(array.shape, np.uint8)
    for block in blocks(array.shape):
        values = array[block].astype(np.uint8) if array.dtype == bool else array[block]
        values = np.minimum(values, count - 1) if clip else values
        wrong = [value for value in (values.min(), values.max()) if not 0 <= value < count]
        if not wrong:
            states[block] = values
            wrong = list(values[values != states[block]][:1]) if array.dtype.kind == "f" else []
        if wrong:
            raise ValueError(
                f"cells hold {wrong[0]}, but {meaning} are whole numbers from 0 to {count - 1}"
            )
    return states


def contiguous(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return cells if cells.flags.c_contiguous else copy_into(np.empty(cells.shape, np.uint8), cells)


def copy_into(out: NDArray[np.uint8], cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    for block in blocks(cells.shape):
        out[block] = cells[block]
    return out


def blocks(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    """Indices that cut an array into blocks, since NumPy does not answer Ctrl-C within a call."""
    if 0 in shape:
        return
    sides = list(shape)
    while math.prod(sides) > _BLOCK_CELLS:
        sides[sides.index(max(sides))] = (max(sides) + 1) // 2
    cuts = [
        [slice(start, start + side) for start in range(0, size, side)]
        for size, side in zip(shape, sides, strict=True)
    ]
    yield from itertools.product(*cuts)
