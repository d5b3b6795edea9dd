"""Reads the boxes of `overlapping`. NaNs and infinities are left to the search."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.vecmath._boxes.rects import read_rows
from fastcore.vecmath._particles.arguments import Kind, reals

_FLOAT64, _INT32 = np.dtype(np.float64), np.dtype(np.int32)


def _read(name: str, given: object) -> tuple[NDArray[Any], np.dtype[Any]]:
    if isinstance(given, list | tuple):
        if given and (array := read_rows(name, tuple(given))) is not None:
            return array, _FLOAT64
    elif isinstance(given, Iterable) and not hasattr(given, "__getitem__"):
        raise TypeError(
            f"{name} must be an array or a list, not {type(given).__name__}; "
            "for a group of sprites, pass [s.rect for s in group]"
        )
    array = reals(name, given)[0]
    return array, _INT32 if array.dtype == _INT32 else _FLOAT64


BOXES = Kind("boxes", (4, 6), _read)
