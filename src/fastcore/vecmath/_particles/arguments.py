"""Checks the arguments that the particle functions share.

NaNs and infinities are left to the first pass that a function makes over an array.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.checks import brief, number
from fastcore.vecmath._particles.pairs import LIMIT
from fastcore.vecmath._roots.reals import check_finite, real_array, refuse_masked


class Kind(NamedTuple):
    """What the rows of an array stand for."""

    noun: str
    widths: tuple[int, ...]
    read: Callable[[str, object], tuple[NDArray[Any], np.dtype[Any]]]  # Also the type to work in.


def reals(name: str, given: object) -> tuple[NDArray[Any], np.dtype[Any]]:
    refuse_masked(name, given)
    return real_array(name, given)


POINTS = Kind("points", (2, 3), reals)


def rows(kind: Kind, name: str, given: object, width: int | None = None) -> NDArray[Any]:
    """A contiguous array of that width, or of any of the kind's. An empty list has no rows."""
    array, dtype = kind.read(name, given)
    allowed = kind.widths if width is None else (width,)
    if array.shape == (0,):
        array = array.reshape(0, allowed[0])
    if array.ndim != 2 or array.shape[1] not in allowed:
        shapes = " or ".join(f"(N, {columns})" for columns in allowed)
        raise ValueError(f"{name} must have shape {shapes}, not {array.shape}")
    if len(array) > LIMIT:
        raise ValueError(f"{name} may hold at most {LIMIT:,} {kind.noun}, not {len(array):,}")
    return contiguous(array, dtype)


def two_sets(
    kind: Kind, first: object, name: str, second: object
) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """A set that is named after its kind, and an optional second one of the same width."""
    own = rows(kind, kind.noun, first)
    if second is None:
        return own, None
    if not len(own) and np.ndim(first) == 1:  # type: ignore[arg-type]
        other = rows(kind, name, second)
        return own.reshape(0, other.shape[1]), other
    return own, rows(kind, name, second, own.shape[1])


def for_each_point(name: str, given: object, count: int, *, columns: bool) -> NDArray[Any]:
    """A contiguous array of shape (count,), or also (count, K) with `columns`."""
    array, dtype = reals(name, given)
    if array.shape[:1] != (count,) or array.ndim > 1 + columns:
        shapes = f"({count},) or ({count}, K)" if columns else f"({count},)"
        raise ValueError(f"{name} must have shape {shapes} to match the points, not {array.shape}")
    return contiguous(array, dtype)


def narrowed(name: str, array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """An array in the points' type."""
    # The largest is NaN if any is, and that fails the comparison too.
    if array.itemsize > dtype.itemsize and not np.abs(array).max(initial=0) <= np.finfo(dtype).max:
        check_finite(name, array)
        raise ValueError(f"{name} holds a number too large for {dtype}; use float64 points")
    return array.astype(dtype, copy=False)


def length(name: str, given: object) -> float:
    if isinstance(given, np.ndarray) and given.ndim == 0:
        given = given.item()
    return number(name, given, low=0)


def tolerance(given: object) -> float:
    return number("tolerance", given, low=0, high=0.1)


def box(given: object, points: NDArray[Any]) -> list[float] | None:
    if given is None:
        return None
    sides, dimensions = reals("box", given)[0], points.shape[1]
    if sides.shape not in ([(dimensions,)] if len(points) else [(2,), (3,)]):
        raise ValueError(f"box must have {dimensions} sides, one for each axis, not {brief(given)}")
    if not all(side > 0 for side in sides.tolist()):
        raise ValueError(f"the sides of box must be positive, or inf, not {brief(given)}")
    return [float(side) for side in sides]


def contiguous(array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    array = np.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()
