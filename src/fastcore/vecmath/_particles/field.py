"""Makes `inverse_square` independent of units, by scaling with powers of two, which is exact.

Lengths are scaled until the cube of the longest is near the top of the type's range, and strengths
until the weakest is near 1. What then leaves the range shows in the result, as an infinity, a NaN
or a tiny vector. Such float32 rows are done again in float64.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.vecmath._particles import pull

_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
# The binary exponent to which the longest length is brought, for each size of float.
_LONGEST = {4: 30, 8: 300}
# A scaled float32 field below this may have lost digits to underflow.
_LEAST_SURE = 2.0**-100


class Sources(NamedTuple):
    points: NDArray[Any]
    strengths: NDArray[Any]
    softening: float


class Options(NamedTuple):
    method: int
    steps: int
    threads: int | None


def field_at(targets: NDArray[Any] | None, sources: Sources, options: Options) -> NDArray[Any]:
    """The field in the type of the sources' points, which stand in for targets of None."""
    dtype = sources.points.dtype
    places = sources.points if targets is None else targets
    if not len(places) or not sources.strengths.any():
        return np.zeros(places.shape, dtype)
    with np.errstate(all="ignore"):
        field, exponent = _scaled_field(targets, sources, dtype, options)
        if dtype == _FLOAT32:
            size = np.abs(field.T, order="C").sum(axis=0)
            unsure = ~((size >= _LEAST_SURE) & (size < math.inf))
            if unsure.any():
                again = targets if unsure.all() else places[unsure]
                wide, wide_exponent = _scaled_field(again, sources, _FLOAT64, options)
                field[unsure] = np.ldexp(wide, wide_exponent - exponent)
        _check_range(field, exponent, dtype)
        return np.ldexp(field, exponent, out=field).astype(dtype, copy=False)


def _scaled_field(
    targets: NDArray[Any] | None, sources: Sources, dtype: np.dtype[Any], options: Options
) -> tuple[NDArray[np.float64], int]:
    """The field, NaN if `dtype` is too narrow, and the power of two that restores its units."""
    points, strengths, softening = sources
    places = points if targets is None else targets
    longest = max(float(np.abs(points).max()), float(np.abs(places).max()), softening)
    length_shift = _LONGEST[dtype.itemsize] - math.frexp(longest)[1]
    strength_shift = -math.frexp(np.abs(strengths[strengths != 0]).min())[1]

    columns = _lines(points, length_shift, dtype)
    rows = columns if targets is None else _lines(targets, length_shift, dtype)
    if columns is None or rows is None:
        return np.full(places.shape, math.nan), 0
    columns[-1, : len(points)] = np.ldexp(strengths, strength_shift, dtype=np.float64)
    field = np.zeros((rows.shape[1], points.shape[1]))
    softening = math.ldexp(softening, length_shift)
    pull.add_fields(columns, None if targets is None else rows, field, softening, *options)
    return field[: len(places)], 2 * length_shift - strength_shift


def _lines(points: NDArray[Any], shift: int, dtype: np.dtype[Any]) -> NDArray[Any] | None:
    """The scaled points as pull.h lays them out, with strengths of 0. None if digits are lost."""
    count, dimensions = points.shape
    width = count + -count % pull.PADDING
    room = np.zeros((dimensions + 1) * width + 2 * pull.PADDING, dtype)
    lines = room[: (dimensions + 1) * width].reshape(-1, width)
    axes = lines[:-1, :count]
    axes[...] = np.ldexp(points, shift, dtype=np.promote_types(points.dtype, dtype)).T
    axes += 0  # This turns -0 into 0.
    lines[:-1, count:] = axes[:, -1:]
    if shift >= 0 and points.itemsize <= dtype.itemsize:
        return lines
    return lines if np.array_equal(np.ldexp(axes, -shift, dtype=np.float64), points.T) else None


def _check_range(field: NDArray[np.float64], exponent: int, dtype: np.dtype[Any]) -> None:
    largest = float(np.abs(field).max())
    if not math.isfinite(largest):
        raise ValueError(
            "the distances or strengths span too many powers of ten for float64; "
            "if some points all but coincide, give a softening"
        )
    limits = np.finfo(dtype)
    if largest and not limits.tiny <= np.ldexp(largest, exponent) <= limits.max:
        power = round(math.log10(largest) + exponent * math.log10(2))
        mend = "float64 points or other units" if dtype == _FLOAT32 else "other units"
        raise ValueError(f"the field is about 1e{power}, which {dtype} cannot hold; use {mend}")
