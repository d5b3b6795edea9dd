"""Which arrays count as real numbers, and the type of their results."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.checks import brief

_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)


def real_array(name: str, given: Any) -> tuple[NDArray[Any], np.dtype[Any]]:
    """`given` as an array, and the type of its result."""
    values = np.asarray(given)
    if values.dtype.kind == "O" and all(isinstance(item, int | float) for item in values.flat):
        try:
            values = values.astype(np.float64)  # Python integers past 64 bits.
        except OverflowError:
            raise ValueError(f"{name} holds an integer that is too large for float64") from None
    kind, size = values.dtype.kind, values.dtype.itemsize
    if kind not in "biuf" or size > 8:
        raise TypeError(
            f"{name} must hold integers, float32 or float64, not {values.dtype}; "
            "convert it with .astype(float)"
        )
    return values, _FLOAT32 if kind == "f" and size <= 4 else _FLOAT64


def check_finite(name: str, array: NDArray[Any]) -> None:
    finite = np.isfinite(array)
    if not finite.all():
        index = np.unravel_index(finite.argmin(), array.shape)[0]
        raise ValueError(f"{name}[{index}] must be finite, not {brief(array[index].tolist())}")


def refuse_masked(name: str, array: object) -> None:
    if hasattr(array, "_mask") and isinstance(array, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array; choose its values with .filled() first")
