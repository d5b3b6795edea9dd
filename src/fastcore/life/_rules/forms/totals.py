"""A rule of Larger than Life: a count over a wide neighbourhood, and the counts that give life."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.forms.symmetry import SQUARE, Symmetry
from fastcore.runtime.caching import lazy

Spans: TypeAlias = tuple[tuple[int, int], ...]
"""Runs of counts, each as its least and its greatest. They rise, and do not touch."""

SHAPES: dict[str, tuple[str, Callable[[Any, Any, int], Any]]] = {
    "M": ("moore", lambda x, y, r: 1),
    "N": ("von neumann", lambda x, y, r: abs(x) + abs(y) <= r),
    "C": ("circular", lambda x, y, r: x * x + y * y <= r * r + r),
    "2": ("euclidean", lambda x, y, r: x * x + y * y <= r * r),
    "B": ("checkerboard", lambda x, y, r: (x + y) % 2),
    "D": ("aligned checkerboard", lambda x, y, r: (x + y + 1) % 2),
    "+": ("cross", lambda x, y, r: x * y == 0),
    "X": ("saltire", lambda x, y, r: abs(x) == abs(y)),
    "*": ("star", lambda x, y, r: (x * y == 0) | (abs(x) == abs(y))),
    "#": ("hash", lambda x, y, r: (abs(x) == 1) | (abs(y) == 1)),
    "H": ("hexagonal", lambda x, y, r: abs(x - y) <= r),
    "A": ("asterisk", lambda x, y, r: (x * y == 0) | (x == y)),
    "3": ("tripod", lambda x, y, r: np.where(x + y < 0, x * y == 0, x == y)),
    "G": ("gaussian", lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y))),
}
"""For each letter, the neighbourhood's name, and the weight of the cell at (x, y) at range r."""


@dataclass(frozen=True)
class Totals:
    """Only state 1 is alive. One that does not survive counts up through any further states."""

    radius: int
    shape: str
    """A key of `SHAPES`, or "@" or "W" for weights that are `listed`."""
    middle: bool
    """Whether a cell counts itself."""
    birth: Spans
    survival: Spans
    listed: tuple[int, ...] = ()
    """A weight for each cell, in reading order."""
    state_weights: tuple[int, ...] = ()
    """What a cell's weight is multiplied by in each state, if not by 1 when alive and else by 0."""

    @property
    def quiescent(self) -> bool:
        return not any(least <= self.empty_count <= greatest for least, greatest in self.birth)

    @property
    def empty_count(self) -> int:
        """The count in empty space."""
        return self.state_weights[0] * sum(self.listed) if self.state_weights else 0

    @property
    def weights(self) -> NDArray[np.int32]:
        """What a live cell adds to the count, as `[radius + dy, radius + dx]`."""
        return _weights(self.radius, self.shape, self.middle, self.listed)

    @property
    def runs(self) -> NDArray[np.int32]:
        """`weights` as rows (row, first column, column past the last, weight), without zeros."""
        padded = np.pad(self.weights, ((0, 0), (1, 1)))
        rows, columns = np.nonzero(np.diff(padded))
        weights = padded[rows, columns + 1]
        runs = np.stack([rows, columns, np.roll(columns, -1), weights], axis=1)
        return np.ascontiguousarray(runs[weights != 0], np.int32)

    @lazy
    def symmetries(self) -> frozenset[Symmetry]:
        def image(symmetry: Symmetry) -> NDArray[np.int32]:
            weights = self.weights.T if symmetry.transpose else self.weights
            return weights[:: -1 if symmetry.flip_y else 1, :: -1 if symmetry.flip_x else 1]

        return frozenset(each for each in SQUARE if np.array_equal(image(each), self.weights))


@lru_cache(maxsize=8)  # At 4 MB for the widest, these are too large for each rule to keep.
def _weights(radius: int, shape: str, middle: bool, listed: tuple[int, ...]) -> NDArray[np.int32]:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    weights = np.empty((y.size, x.size), np.int32)
    weights[:] = np.reshape(listed, weights.shape) if listed else SHAPES[shape][1](x, y, radius)
    # As in Golly, a Gaussian's peak always counts, and so does a listed weight, but alone.
    if shape != "W":
        weights[radius, radius] = middle + (shape == "G") * (radius + 1) ** 2
    weights.flags.writeable = False
    return weights
