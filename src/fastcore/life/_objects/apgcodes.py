"""The codes by which Catagolue names objects."""

import re

import numpy as np
from numpy.typing import NDArray

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_AS_DIGITS = bytes.maketrans(bytes(range(32)), _DIGITS[:32].encode())
_BLANKS = re.compile("0{2,39}")


def least_code(cells: NDArray[np.uint8]) -> str:
    """Of the codes of all eight orientations, the one that takes precedence."""
    views = (np.rot90(side, turns) for side in (cells, cells.T) for turns in range(4))
    return min(map(_wechsler, views), key=precedence)


def precedence(code: str) -> tuple[int, str]:
    """The shortest code comes first, and of those the first in order."""
    return len(code), code


def _wechsler(cells: NDArray[np.uint8]) -> str:
    """The extended Wechsler format: strips of five rows, a digit a column, with z between them."""
    strips = (
        np.packbits(cells[top : top + 5], axis=0, bitorder="little").tobytes()
        for top in range(0, len(cells), 5)
    )
    code = "z".join(strip.translate(_AS_DIGITS).decode().rstrip("0") for strip in strips)
    return _BLANKS.sub(lambda run: _blanks(len(run[0])), code) or "0"


def _blanks(count: int) -> str:
    return "wx"[count - 2] if count < 4 else "y" + _DIGITS[count - 4]
