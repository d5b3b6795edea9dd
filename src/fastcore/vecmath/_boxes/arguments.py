"""Checks the boxes of `overlapping`. NaNs and infinities are left to the search."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.vecmath._boxes.rects import read_rows
from fastcore.vecmath._particles.arguments import contiguous, reals
from fastcore.vecmath._particles.pairs import LIMIT

_FLOAT64, _INT32 = np.dtype(np.float64), np.dtype(np.int32)
Boxes = NDArray[Any]


def two_sets(boxes: object, others: object) -> tuple[Boxes, Boxes | None]:
    """Contiguous arrays of one width, 4 or 6. An empty list takes the other set's."""
    first = _array("boxes", boxes)
    if others is None:
        return _shaped("boxes", first, (4, 6)), None
    second = _array("others", others)
    if first.shape == (0,):
        second = _shaped("others", second, (4, 6))
        return first.reshape(0, second.shape[1]), second
    first = _shaped("boxes", first, (4, 6))
    return first, _shaped("others", second, first.shape[1:])


def _array(name: str, given: object) -> Boxes:
    if isinstance(given, list | tuple):
        if given and (array := read_rows(name, tuple(given))) is not None:
            return array
    elif isinstance(given, Iterable) and not hasattr(given, "__getitem__"):
        raise TypeError(
            f"{name} must be an array or a list, not {type(given).__name__}; "
            "for a group of sprites, pass [s.rect for s in group]"
        )
    array = reals(name, given)[0]
    if array.ndim and len(array) > LIMIT:
        raise ValueError(f"{name} may hold at most {LIMIT:,} boxes, not {len(array):,}")
    return contiguous(array, _INT32 if array.dtype == _INT32 else _FLOAT64)


def _shaped(name: str, array: Boxes, widths: tuple[int, ...]) -> Boxes:
    if array.shape == (0,):
        return array.reshape(0, widths[0])
    if array.ndim != 2 or array.shape[1] not in widths:
        shapes = " or ".join(f"(N, {width})" for width in widths)
        raise ValueError(f"{name} must have shape {shapes}, not {array.shape}")
    return array
