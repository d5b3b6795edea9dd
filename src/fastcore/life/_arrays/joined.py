"""Grids whose edges are twisted or shifted.

Each such grid tiles the plane with moved, turned or mirrored copies of itself. So a margin of the
copies around it, n cells deep, lets an engine run n generations before anything that is wrong at
the margin's own edge reaches the grid. A rule that can tell a copy from the grid gets a new margin
in every generation.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastcore.life._arrays.cells import blocks, copy_into
from fastcore.life._arrays.engine import Engine
from fastcore.life._rules.rule import Rule
from fastcore.life._rules.topology import Topology

_DEEPEST = 40
_FREE_MARGIN = 1 << 16  # Cells in a batch. Beyond this, a margin is about as large as its grid.


class Joined:
    def __init__(
        self,
        cells: NDArray[np.uint8],
        rule: Rule,
        start: Callable[[NDArray[np.uint8], int], Engine],
    ) -> None:
        assert rule.topology
        grid, (worlds, height, width) = rule.topology, cells.shape
        half_perimeter, area = height + width, max(_FREE_MARGIN // worlds, height * width)
        # A margin d deep holds 2d(half_perimeter + 2d) cells.
        room = (math.isqrt(half_perimeter**2 + 4 * area) - half_perimeter) // 4
        self._depth = depth = max(1, min(_DEEPEST, room)) if rule.suits_copies else 1
        self._inside = np.s_[:, depth:-depth, depth:-depth]
        self._start = start
        self._padded = np.zeros((worlds, height + 2 * depth, width + 2 * depth), np.uint8)
        copy_into(self._padded[self._inside], cells)
        self._margin, self._sources = _margin(grid, depth)
        self.generation = 0
        self.nbytes = self._padded.nbytes + self._margin.nbytes + self._sources.nbytes
        self._run(0)  # The engine decides what a cell's byte reads back as.

    def population(self, each: NDArray[np.int64] | None = None) -> int:
        cells = self._padded[self._inside]
        if each is not None:
            for block in blocks(cells.shape):
                each[block[0]] += np.count_nonzero(cells[block], axis=(1, 2))
        return sum(int(np.count_nonzero(cells[block])) for block in blocks(cells.shape))

    def read(self, out: NDArray[np.uint8]) -> None:
        copy_into(out, self._padded[self._inside])

    def step(self, generations: int) -> None:
        for done in range(0, generations, self._depth):
            self._run(min(self._depth, generations - done))

    def _run(self, generations: int) -> None:
        flat = self._padded.reshape(len(self._padded), -1)
        for worlds, places in blocks((len(flat), len(self._margin))):
            flat[worlds, self._margin[places]] = flat[worlds].take(self._sources[places], axis=1)
        engine = self._start(self._padded, generations)
        engine.step(generations)
        stepped = np.empty(self._padded.shape, np.uint8)
        engine.read(stepped)
        self._padded, self.generation = stepped, self.generation + generations


def _margin(grid: Topology, depth: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The flat indices of the cells around the grid, and of the grid's cells that they show."""
    width, height = grid.width, grid.height

    def index(x: NDArray[np.intp], y: NDArray[np.intp]) -> NDArray[np.intp]:
        return ((y + depth) * (width + 2 * depth) + (x + depth)).ravel()

    ends = np.r_[-depth : width + depth], np.r_[-depth:0, height : height + depth][:, None]
    sides = np.r_[-depth:0, width : width + depth], np.r_[:height][:, None]
    return (
        np.concatenate([index(*ends), index(*sides)]),
        np.concatenate([index(*grid.cell_at(*ends)), index(*grid.cell_at(*sides))]),
    )
