"""`rsqrt` and `normalize`: argument checks, types and memory layout."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.runtime import checks
from fastcore.vecmath._roots import kernels
from fastcore.vecmath._roots.methods import check_method, check_steps
from fastcore.vecmath._roots.reals import real_array, refuse_masked
from fastcore.vecmath._ufuncs import UFUNCS

# Up to this many elements, one ufunc call is the cheapest way.
_SMALL = 1 << 18
# Arrays that need converting or gathering go through buffers of this many elements.
_BUFFER = 1 << 18
_OPERAND_FLAGS: Any = [
    [access, "contig", "aligned", "overlap_assume_elementwise"]
    for access in ("readonly", "writeonly")
]


def rsqrt(
    x: Any,
    *,
    method: str = "lomont",
    steps: int = 1,
    out: Any = None,
    threads: int | None = None,
) -> Any:
    """1 / sqrt(x), element by element.

    float32 stays float32, and float64 and integers give float64. Scalars, masked arrays, pandas,
    xarray and Dask come back as their own kind. Zeros, negatives, infinities and NaN give what
    `1 / np.sqrt(x)` gives, without its warnings.

    `method` is one of `METHODS`, and `steps` counts its Newton steps, from 0 to 3. The defaults are
    within 0.18%. `threads` applies to plain arrays.

    >>> rsqrt(np.float32([1, 4, 0]))
    array([0.9983081 , 0.49915406,        inf], dtype=float32)
    >>> float(rsqrt(4, method="exact"))
    0.5
    """
    number, steps = check_method(method), check_steps(steps)
    ufunc = UFUNCS[number][steps]
    checks.thread_count(threads)
    if _has_own_kind(x) or _has_own_kind(out):
        return ufunc(x) if out is None else ufunc(x, out=out)

    values, dtype = real_array("x", x)
    if out is not None:
        checks.output(out, values.shape, dtype)
    if values.ndim == 0 or (values.size <= _SMALL and threads in (None, 1)):
        return ufunc(values, out=out)

    if out is None:
        out = np.empty_like(values, dtype)
    with np.nditer(
        [values, out],
        ["external_loop", "buffered", "grow_inner", "copy_if_overlap", "zerosize_ok"],
        _OPERAND_FLAGS,
        [dtype, dtype],
        buffersize=_BUFFER,
    ) as runs:
        for source, target in runs:
            kernels.rsqrt(source, target, number, steps, threads)
    return out


def normalize(
    vectors: ArrayLike,
    *,
    method: str = "exact",
    steps: int = 1,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """Scale the vectors along the last axis to length 1, as a plain array.

    A zero vector stays zero, and lengths whose squares would overflow or underflow come out right.
    Types, `method` and `steps` are as for `rsqrt`.

    >>> normalize([[3, 4], [0, 0]])
    array([[0.6, 0.8],
           [0. , 0. ]])
    """
    number, steps = check_method(method), check_steps(steps)
    checks.thread_count(threads)
    refuse_masked("vectors", vectors)
    refuse_masked("out", out)
    values, dtype = real_array("vectors", vectors)
    if values.ndim == 0:
        raise ValueError(f"vectors needs an axis of components, as in [x, y], not just {values}")

    if out is None:
        out = np.empty(values.shape, dtype)
    else:
        checks.output(out, values.shape, dtype)
        if np.may_share_memory(values, out) and not _same_elements(values, out):
            values = values.copy()
    _normalize_into(values, np.asarray(out), dtype, (number, steps, threads))
    return out


def _normalize_into(
    values: NDArray[Any],
    out: NDArray[Any],
    dtype: np.dtype[Any],
    options: tuple[int, int, int | None],
) -> None:
    """Normalize directly where the layouts allow it, and otherwise a buffer's worth at a time."""
    rows = math.prod(values.shape[:-1]), values.shape[-1]
    if _is_direct(values, dtype) and _is_direct(out, dtype):
        kernels.normalize(values.reshape(rows), out.reshape(rows), *options)
    elif values.size <= _BUFFER or values.ndim == 1:
        buffer = np.array(values, dtype, order="C").reshape(rows)
        kernels.normalize(buffer, buffer, *options)
        out[...] = buffer.reshape(out.shape)
    else:
        count = _BUFFER * len(values) // values.size
        for start in range(0, len(values), max(count, 1)):
            part = slice(start, start + count) if count else start
            _normalize_into(values[part], out[part], dtype, options)


def _has_own_kind(array: object) -> bool:
    return hasattr(array, "__array_ufunc__") and type(array) not in (np.ndarray, np.memmap)


def _is_direct(array: NDArray[Any], dtype: np.dtype[Any]) -> bool:
    return array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned


def _same_elements(a: NDArray[Any], b: NDArray[Any]) -> bool:
    return (a.ctypes.data, a.strides, a.itemsize) == (b.ctypes.data, b.strides, b.itemsize)
