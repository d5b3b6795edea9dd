"""Makes fields and potentials independent of units, by scaling with powers of two, which is exact.

Lengths are scaled until the cube of the longest, or for a potential its square, is near the top of
the type's range, and strengths until the weakest is near 1. What then leaves the range shows in the
result, as an infinity, a NaN or a tiny vector. Such float32 rows are done again in float64.
"""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.vecmath._field import pull, scaling, walk
from fastcore.vecmath._roots.reals import check_finite

_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
# The binary exponent to which the longest length is brought, for each size of float.
_LONGEST = {"field": {4: 30, 8: 300}, "potential": {4: 60, 8: 500}}
# A scaled float32 field below this may have lost digits to underflow.
_LEAST_SURE = 2.0**-100
# Below this tolerance the tree would open nearly every cell.
_LEAST_TOLERANCE = 1e-4
# What the tree costs for each source and for each target, in pairs of the direct sum.
_SOURCE_COST, _TARGET_COST = 150, 350


class Sources(NamedTuple):
    points: NDArray[Any]
    strengths: NDArray[Any]
    softening: float


class Options(NamedTuple):
    quantity: Literal["field", "potential"]
    method: int
    steps: int
    tolerance: float
    threads: int | None


class _Sizes(NamedTuple):
    longest: float  # Of the coordinates and the softening.
    weakest: float  # Of the strengths that are not 0.


def field_at(targets: NDArray[Any] | None, sources: Sources, options: Options) -> NDArray[Any]:
    """A row for each target, in the type of the sources' points, which stand in for None."""
    dtype = sources.points.dtype
    places = sources.points if targets is None else targets
    reach = max(_size_range("points", sources.points)[1], sources.softening)
    farthest = 0 if targets is None else _size_range("targets", targets)[1]
    weakest = _size_range("strengths", sources.strengths)[0]
    if not len(places) or not weakest:
        return np.zeros(_shape(places, options), dtype)
    sizes = _Sizes(max(reach, farthest), weakest)
    field, exponent = _scaled_field(targets, sources, sizes, dtype, options)
    sure = np.empty(len(field), bool)
    if dtype == _FLOAT32 and not scaling.rows_are_sure(field, _LEAST_SURE, sure):
        again = places[~sure] if sure.any() else targets
        farthest = 0 if again is None else scaling.size_range(again)[1]
        sizes = _Sizes(max(reach, farthest), weakest)
        wide, wide_exponent = _scaled_field(again, sources, sizes, _FLOAT64, options)
        scaling.scale_into(wide, wide_exponent - exponent, wide)
        field[~sure] = wide
    _check_range(options.quantity, field, exponent, dtype)
    result = np.empty(field.shape, dtype)
    scaling.scale_into(field, exponent, result)
    return result


def _shape(places: NDArray[Any], options: Options) -> tuple[int, int]:
    return len(places), places.shape[1] if options.quantity == "field" else 1


def _tree_is_faster(sources: int, targets: NDArray[Any] | None, tolerance: float) -> bool:
    count = sources if targets is None else len(targets)
    pairs = sources * count / (2 if targets is None else 1)
    return tolerance >= _LEAST_TOLERANCE and pairs > _SOURCE_COST * sources + _TARGET_COST * count


def _is_swamped(sources: Sources, sizes: _Sizes) -> bool:
    """Whether the softening is so long that the tree's float32 directions would underflow."""
    softening = sources.softening
    return (
        softening == sizes.longest and softening > 2.0**60 * scaling.size_range(sources.points)[1]
    )


def _size_range(name: str, array: NDArray[Any]) -> tuple[float, float]:
    least, greatest = scaling.size_range(array)
    if not math.isfinite(greatest):
        check_finite(name, array)
    return least, greatest


def _scaled_field(
    targets: NDArray[Any] | None,
    sources: Sources,
    sizes: _Sizes,
    dtype: np.dtype[Any],
    options: Options,
) -> tuple[NDArray[np.float64], int]:
    """The field, NaN if `dtype` is too narrow, and the power of two that restores its units."""
    points, strengths, softening = sources
    count, width = _shape(points if targets is None else targets, options)
    length_shift = _LONGEST[options.quantity][dtype.itemsize] - math.frexp(sizes.longest)[1]
    strength_shift = -math.frexp(sizes.weakest)[1]

    columns = _lines(points, length_shift, dtype)
    rows = columns if targets is None else _lines(targets, length_shift, dtype)
    if columns is None or rows is None:
        return np.full((count, width), math.nan), 0
    scaling.lay_out(strengths, strength_shift, columns[-1:])
    field = np.zeros((rows.shape[1], width))
    softening = math.ldexp(softening, length_shift)
    quantity, method, steps, tolerance, threads = options
    apart = None if targets is None else rows
    if _tree_is_faster(len(points), targets, tolerance) and not _is_swamped(sources, sizes):
        walk.set_fields(columns, len(points), apart, field[:count], softening, tolerance, threads)
    else:
        pull.add_fields(columns, apart, field, softening, method, steps, threads)
    units = 2 * length_shift if quantity == "field" else length_shift - pull.GAINS[dtype.itemsize]
    return field[:count], units - strength_shift


def _lines(points: NDArray[Any], shift: int, dtype: np.dtype[Any]) -> NDArray[Any] | None:
    """The scaled points as pull.h lays them out, with strengths of 0. None if digits are lost."""
    count, dimensions = points.shape
    width = count + -count % pull.PADDING
    room = np.zeros((dimensions + 1) * width + 2 * pull.PADDING, dtype)
    lines = room[: (dimensions + 1) * width].reshape(-1, width)
    if not scaling.lay_out(points, shift, lines):
        return None
    lines[:-1, count:] = lines[:-1, count - 1 : count]
    return lines


def _check_range(
    name: str, field: NDArray[np.float64], exponent: int, dtype: np.dtype[Any]
) -> None:
    largest = scaling.size_range(field)[1]
    if not math.isfinite(largest):
        raise ValueError(
            "the distances or strengths span too many powers of ten for float64; "
            "if some points all but coincide, give a softening"
        )
    limits = np.finfo(dtype)
    overflows = math.frexp(largest)[1] + exponent > limits.maxexp
    restored = math.inf if overflows else math.ldexp(largest, exponent)
    if largest and not float(limits.tiny) <= restored <= float(limits.max):
        power = round(math.log10(largest) + exponent * math.log10(2))
        mend = "float64 points or other units" if dtype == _FLOAT32 else "other units"
        raise ValueError(f"the {name} is about 1e{power}, which {dtype} cannot hold; use {mend}")
