"""A map's tiles, and which of them no cell may hold."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastcore.raster._map_input.cells import INDEX_MASK, checked_cells
from fastcore.raster.sprite import Sprite

Fault = tuple[int, int, str]  # The tiles from one index up to another, and why they are no use.


class Tiles(tuple[Sprite, ...]):
    """It carries its faults, so that a map that is made from another's `tiles` knows them too."""

    faults: tuple[Fault, ...]
    _faulty: NDArray[np.bool_]  # For each tile, and then for all the indexes past them.

    def __new__(cls, sprites: Iterable[Sprite], faults: Iterable[Fault] = ()) -> Self:
        tiles = super().__new__(cls, sprites)
        tiles.faults, tiles._faulty = tuple(faults), np.zeros(len(tiles) + 1, bool)
        for start, stop, _ in tiles.faults:
            tiles._faulty[start:stop] = True
        tiles._faulty[-1] = True
        return tiles

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)

    def checked(self, name: str, cells: NDArray[Any]) -> NDArray[np.int32]:
        """A copy as int32, once every cell is known to be empty or to hold a tile that works."""
        if self.faults and (found := self.first_unusable(cells)):
            _, index, cause = found
            if cause:
                raise ValueError(f"{name} cannot hold the index {index:,}: {cause}")
        return checked_cells(name, cells, len(self))

    def first_unusable(self, cells: NDArray[Any]) -> tuple[int, int, str] | None:
        """Such a cell's place in the flattened array, its index, and its fault if it has one."""
        indexes = cells.astype(np.int32, copy=False) & INDEX_MASK
        bad = (cells >= 0) & self._faulty[np.minimum(indexes, len(self))]
        if not bad.any():
            return None
        place = int(bad.argmax())
        index = int(indexes.flat[place])
        causes = (cause for start, stop, cause in self.faults if start <= index < stop)
        return place, index, next(causes, "")
