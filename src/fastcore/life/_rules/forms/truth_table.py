"""A rule as a table of the 512 configurations of live cells in a 3×3 neighbourhood."""

from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter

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
_EXAMPLES = itemgetter(*map(_CASES.index, range(18)))


@dataclass(frozen=True)
class TruthTable:
    """Only state 1 is alive. One that does not survive counts up through any further states."""

    table: bytes = field(repr=False)
    """The next state for each configuration, in which bit `3 * row + column` is a live cell."""

    radius = 1

    @classmethod
    def isotropic(cls, table: bytes) -> "TruthTable":
        """One that is known to have all the symmetries, which saves looking for them."""
        form = cls(table)
        vars(form)["symmetries"] = SQUARE
        return form

    @property
    def quiescent(self) -> bool:
        return not self.table[0]

    @lazy
    def counts(self) -> tuple[int, int] | None:
        """The counts of eight neighbours for birth and for survival as bit masks, if they tell."""
        outcomes = bytes(_EXAMPLES(self.table))
        if _CASES.translate(outcomes.ljust(256)) != self.table:
            return None
        masks = sum(alive << case for case, alive in enumerate(outcomes))
        return masks & 511, masks >> 9

    @lazy
    def symmetries(self) -> frozenset[Symmetry]:
        return frozenset(symmetry for symmetry in SQUARE if self.seen_through(symmetry) == self)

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
