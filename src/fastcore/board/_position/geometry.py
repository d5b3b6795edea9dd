"""The tables that the kernels need for one game. A cell's number is `row * cols + col`."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.caching import lazy

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
TABLE_CELLS = 30  # The most whose image leaves three bits of a word for its symmetry.


class Geometry:
    """Each table is built on first use. Threads that race to build one get equal copies."""

    def __init__(self, rows: int, cols: int, k: int, gravity: bool) -> None:
        self.rows, self.cols, self.k, self.size = rows, cols, k, rows * cols
        self.gravity, self.actions = gravity, cols if gravity else rows * cols
        # The numbers of the game's symmetries. The tables have a row for each, in this order.
        self.symmetries = range(0, 4, 2) if gravity else range(8 if rows == cols else 4)

    @lazy
    def lines(self) -> NDArray[np.int16]:
        """[line, place]: the cells of every k in a row."""
        lines = [
            np.add.outer(self._line_starts(down, across), np.arange(self.k) * step)
            for down, across in _DIRECTIONS
            for step in [down * self.cols + across]
        ]
        return np.concatenate(lines).astype(np.int16)

    @lazy
    def starts(self) -> NDArray[np.uint64]:
        """[word, direction]: a packed board with both bits set in each cell that begins a line."""
        words = [0] * 4
        for index, direction in enumerate(_DIRECTIONS):
            words[index] = sum(3 << 2 * cell for cell in self._line_starts(*direction).tolist())
        return np.array(
            [[mask >> low & 2**64 - 1 for mask in words] for low in range(0, 2 * self.size, 64)],
            np.uint64,
        )

    @lazy
    def shifts(self) -> NDArray[np.uint8]:
        """[step, direction]: `board &= board >> shift` for each step finds the runs of k.

        A step may double the run, but shifts by less than a word. There are at least two steps.
        """
        distances = [2 * (down * self.cols + across) for down, across in _DIRECTIONS]
        # On a board of up to 16 cells the word has 32 bits.
        longest = 31 if self.size <= 16 and self.k <= 4 else 63
        runs = [1 if self._line_starts(*direction).size else self.k for direction in _DIRECTIONS]
        steps: list[list[int]] = []
        while len(steps) < 2 or min(runs) < self.k:
            gains = [
                min(run, self.k - run, longest // max(distance, 1))
                for run, distance in zip(runs, distances, strict=True)
            ]
            steps.append([gain * distance for gain, distance in zip(gains, distances, strict=True)])
            runs = [run + gain for run, gain in zip(runs, gains, strict=True)]
        return np.array(steps, np.uint8)

    @lazy
    def bit_lines(self) -> tuple[list[int], list[int]]:
        """For each direction: a bit for each cell that begins a line, and the step along one."""
        starts = [
            sum(1 << cell for cell in self._line_starts(*way).tolist()) for way in _DIRECTIONS
        ]
        steps = [down * self.cols + across for down, across in _DIRECTIONS]
        return starts, [step if mask else 0 for mask, step in zip(starts, steps, strict=True)]

    @lazy
    def sources(self) -> NDArray[np.int16]:
        """[symmetry, cell]: where the image's cell comes from."""
        cells = np.arange(self.size, dtype=np.int16).reshape(self.rows, self.cols)
        bases = [cells, cells.T] if self.rows == self.cols else [cells]
        images = [
            base[::down, ::across] for base in bases for across in (1, -1) for down in (1, -1)
        ]
        return np.array([images[symmetry].ravel() for symmetry in self.symmetries])

    @lazy
    def targets(self) -> NDArray[np.int16]:
        """[symmetry, cell]: where the cell goes."""
        return np.argsort(self.sources).astype(np.int16)

    @lazy
    def byte_images(self) -> NDArray[np.uint64]:
        """[place, value, symmetry]: one byte's share of a packed image, three bits up.

        A game with fewer than eight symmetries has them over again.
        """
        weights = np.zeros(((self.size + 3) // 4 * 4, 8), np.uint64)
        weights[: self.size] = 8 << 2 * np.resize(self.targets, (8, self.size)).T.astype(np.uint64)
        cells = np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3
        return cells.astype(np.uint64) @ weights.reshape(-1, 4, 8)

    def why_illegal(self, action: int, *, over: bool) -> str:
        if not 0 <= action < self.actions:
            return f"an action is 0 to {self.actions - 1}"
        if over:
            return "the game is over"
        return "that column is full" if self.gravity else "that cell is taken"

    def _line_starts(self, down: int, across: int) -> NDArray[np.intp]:
        row, col = np.divmod(np.arange(self.size), self.cols)
        last_row, last_col = row + down * (self.k - 1), col + across * (self.k - 1)
        return np.flatnonzero((last_row < self.rows) & (last_col >= 0) & (last_col < self.cols))


geometry_of = lru_cache(maxsize=32)(Geometry)
