"""The array type that tells packed boards from cells."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastcore.runtime.checks import brief

PackedLike: TypeAlias = ArrayLike | bytes | bytearray | memoryview
SEQUENCES = list, tuple, deque

# These rearrange their first argument, but would return a plain array. `stack` and its like call
# `concatenate`.
_REARRANGE = {np.broadcast_to, np.concatenate, np.copy, np.delete, np.roll, np.unique}
# These would keep the type for other contents. `zeros_like` and its like call `empty_like`.
_REFILL = {np.empty_like, np.unpackbits}


class Packed(np.ndarray[Any, np.dtype[np.uint8]]):
    """A uint8 array of (..., bytes) packed boards, whose type says that it does not hold cells.

    Every call that gives packed boards gives one. Indexing, copying, joining and pickling keep the
    type, and arithmetic gives a plain array. `Packed(boards)` gives the type back to packed boards
    that have lost it, such as those from `np.load`. It does not copy a uint8 array, and it does not
    pack cells: `pack` does that.

    >>> Packed([[2, 0, 0], [0, 1, 0]])[1]
    Packed([0, 1, 0], dtype=uint8)
    """

    __slots__ = ()

    def __new__(cls, boards: PackedLike) -> Self:
        array = np.asarray(memoryview(boards) if isinstance(boards, bytes) else boards)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"packed boards must be bytes or integers, not {brief(boards)}")
        if array.dtype != np.uint8 and not np.isin(array, np.arange(256)).all():
            raise ValueError(f"packed boards hold only bytes (0 to 255), unlike {brief(boards)}")
        return array.astype(np.uint8, copy=False).view(cls)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __array_function__(
        self,
        func: Callable[..., Any],
        types: Iterable[type],
        args: Any,
        kwargs: Mapping[str, Any],
    ) -> Any:
        result = super().__array_function__(func, types, args, kwargs)
        if func in _REFILL:
            return np.asarray(result)
        sources = args[1:] if func is np.where else args[0] if func in _REARRANGE and args else ()
        if not is_packed(sources) or kwargs.get("out") is not None:
            return result
        if isinstance(result, tuple):  # From `unique`, with indices or counts.
            return result[0].view(Packed), *result[1:]
        return result.view(Packed)


def is_packed(value: object) -> bool:
    """Whether its type says so. Other item types come from calls such as `argsort`."""
    if isinstance(value, SEQUENCES):
        return bool(value) and all(map(is_packed, value))
    return isinstance(value, Packed) and value.dtype == np.uint8
