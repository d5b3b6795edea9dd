"""Turns what users pass as cells into the bytes that the kernels read."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.life.rules import Rule
from fastcore.runtime.checks import brief

OLDEST = 15
"""Ages stop here."""


def as_numbers(cells: ArrayLike) -> NDArray[np.generic]:
    """`cells` as an array of any shape, of bools, integers or floats."""
    array = np.asanyarray(cells)
    if hasattr(array, "mask"):
        raise TypeError("cells must not be a masked array; pass cells.filled(0)")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"cells must be an array of bools or numbers, not {brief(cells)}")
    return np.asarray(array)


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) not in (2, 3) or 0 in shape[-2:]:
        raise ValueError(
            f"cells must have shape (H, W) or (N, H, W), with H and W at least 1, not {shape}"
        )


def as_cells(array: NDArray[np.generic], rule: Rule, ages: bool) -> NDArray[np.uint8]:
    """Bytes that hold ages, Generations states, or else anything but 0 for a live cell."""
    if rule.states > 2:
        return as_states(array, rule.states, f"the states of {rule.name}")
    if ages:
        return as_states(array, OLDEST + 1, "ages", clip=True)
    if array.dtype.itemsize == 1:
        return array.view(np.uint8)
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ValueError("cells hold NaN, which is neither dead nor alive; use 0 or 1")
    return array.astype(bool).view(np.uint8)


def as_states(
    array: NDArray[np.generic], count: int, meaning: str, *, clip: bool = False
) -> NDArray[np.uint8]:
    """Whole numbers below `count`, as bytes. With `clip`, larger ones become the largest."""
    if array.dtype.kind == "b":  # A view would show a true byte that is not 1.
        return array.astype(np.uint8)
    if array.size == 0:
        return np.empty(array.shape, np.uint8)
    lowest, highest = 0 if array.dtype.kind == "u" else array.min(), array.max()
    if not lowest >= 0:
        wrong = lowest
    elif highest >= count and not clip:
        wrong = highest
    else:
        clipped = np.minimum(array, count - 1) if highest >= count else array
        states = clipped.astype(np.uint8, copy=False)
        if array.dtype.kind != "f" or np.array_equal(states, clipped):
            return states
        wrong = clipped[states != clipped][0]
    raise ValueError(f"cells hold {wrong}, but {meaning} are whole numbers from 0 to {count - 1}")
