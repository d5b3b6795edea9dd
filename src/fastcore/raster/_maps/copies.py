"""The copy of some cells that `tilemap[...]` gives, to which a write would be lost."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def read_only_copy(cells: NDArray[np.int32]) -> NDArray[np.int32]:
    plain = cells.copy()
    plain.flags.writeable = False
    copy = plain.view(Cells)
    copy._from_map = True
    return copy


class Cells(np.ndarray[Any, np.dtype[np.int32]]):
    """A read-only array, on which `|=` and the like give a new one, as they do on a number.

    Python runs `tilemap[key] |= flag` as a read, an `|=` on what was read, and a write. A part of
    this array is not written back in that way, so there `|=` raises.
    """

    _from_map = False

    def __setitem__(self, key: Any, value: Any) -> None:
        _check_writable(self)
        super().__setitem__(key, value)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """Results are plain arrays."""
        if method == "at":  # NumPy lets it write to a read-only array.
            _check_writable(inputs[0])
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        if "where" in options:
            options["where"] = _plain(options["where"])
        return getattr(ufunc, method)(*map(_plain, inputs), **options)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.copy().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def copy(self, order: Any = "C") -> Any:
        return np.array(self, order=order)


def _check_writable(cells: NDArray[Any]) -> None:
    if not cells.flags.writeable:
        raise ValueError(
            "these cells are a read-only copy; change the map with tilemap[layer, y, x] = ..., "
            "or take a .copy() to work on"
        )


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Cells) else value


def _on_a_copy(name: str) -> Callable[[Cells, Any], Any]:
    def operate(cells: Cells, other: Any) -> Any:
        return getattr(np.ndarray, name)(cells.copy() if cells._from_map else cells, other)

    return operate


_OPERATORS = "or and xor add sub mul floordiv mod pow lshift rshift"
for _name in _OPERATORS.split():
    setattr(Cells, f"__i{_name}__", _on_a_copy(f"__i{_name}__"))
