"""A rule as a table of the 512 configurations of live cells in a 3×3 neighbourhood."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastcore.life._rules.forms.symmetry import SQUARE, Symmetry, moved_cell
from fastcore.runtime.caching import lazy

CENTRE = 1 << 4
"""The cell's own bit in a configuration."""
NEIGHBOURS = {
    "moore": 0b111_101_111,
    "hexagonal": 0b110_101_011,
    "von neumann": 0b010_101_010,
    "one-dimensional": 0b000_101_000,
}
"""The bits that each neighbourhood holds. Bit 0 is the north-west."""

# A configuration's case is its count of neighbours, and 9 more if its centre is alive.
_CASES = bytes((config & ~CENTRE).bit_count() + 9 * bool(config & CENTRE) for config in range(512))
_EXAMPLES = [_CASES.index(case) for case in range(18)]


@dataclass(frozen=True)
class TruthTable:
    """Only state 1 is alive. One that does not survive counts up through any further states."""

    table: bytes = field(repr=False)
    """The next state for each configuration, in which bit `3 * row + column` is a live cell."""

    radius = 1

    @property
    def quiescent(self) -> bool:
        return not self.table[0]

    @lazy
    def counts(self) -> tuple[int, int] | None:
        """The counts of eight neighbours for birth and for survival as bit masks, if they tell."""
        outcomes = bytes(self.table[config] for config in _EXAMPLES)
        if _CASES.translate(outcomes.ljust(256)) != self.table:
            return None
        masks = sum(alive << case for case, alive in enumerate(outcomes))
        return masks & 511, masks >> 9

    @lazy
    def symmetries(self) -> frozenset[Symmetry]:
        symmetries, configs = _all_images()
        seen = np.frombuffer(self.table, np.uint8).take(configs).tobytes()
        if seen == len(SQUARE) * self.table:
            return SQUARE
        return frozenset(
            s for n, s in enumerate(symmetries) if seen.startswith(self.table, 512 * n)
        )

    def seen_through(self, symmetry: Symmetry) -> "TruthTable":
        """The rule that does to a configuration what this one does to its image."""
        return TruthTable(bytes(map(self.table.__getitem__, images(symmetry))))


@cache
def images(symmetry: Symmetry) -> list[int]:
    """What a symmetry makes of each configuration."""
    configs = [0]
    for cell in range(9):
        bit = 1 << moved_cell(cell, symmetry)
        configs += [config | bit for config in configs]
    return configs


@cache
def _all_images() -> tuple[list[Symmetry], NDArray[np.intp]]:
    return list(SQUARE), np.array([images(symmetry) for symmetry in SQUARE], np.intp)
