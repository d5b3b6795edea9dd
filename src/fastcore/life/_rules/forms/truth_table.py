"""A rule as a table of the 512 ways in which a 3×3 patch can hold live cells."""

from dataclasses import dataclass, field
from functools import cache

from fastcore.life._rules.forms.symmetry import SQUARE, Symmetry, moved_cell
from fastcore.runtime.caching import lazy

CENTRE = 1 << 4
"""The cell's own bit in a patch."""
NEIGHBOURS = {
    "moore": 0b111_101_111,
    "hexagonal": 0b110_101_011,
    "von neumann": 0b010_101_010,
    "one-dimensional": 0b000_101_000,
}
"""The bits of a patch that each neighbourhood holds. Bit 0 is the north-west."""

# A patch's case is its count of neighbours, and 9 more if its centre is alive.
_CASES = bytes((patch & ~CENTRE).bit_count() + 9 * bool(patch & CENTRE) for patch in range(512))
_EXAMPLES = [_CASES.index(case) for case in range(18)]


@dataclass(frozen=True)
class TruthTable:
    """Only state 1 is alive. One that does not survive counts up through any further states."""

    table: bytes = field(repr=False)
    """Whether a cell is alive next, for each patch: bit `3 * row + column` is a live cell."""

    radius = 1

    @property
    def quiescent(self) -> bool:
        return not self.table[0]

    @lazy
    def counts(self) -> tuple[int, int] | None:
        """The counts of eight neighbours for birth and for survival as bit masks, if they tell."""
        outcomes = bytes(self.table[patch] for patch in _EXAMPLES)
        if _CASES.translate(outcomes.ljust(256)) != self.table:
            return None
        masks = sum(alive << case for case, alive in enumerate(outcomes))
        return masks & 511, masks >> 9

    @lazy
    def symmetries(self) -> frozenset[Symmetry]:
        return frozenset(symmetry for symmetry in SQUARE if self.seen_through(symmetry) == self)

    def seen_through(self, symmetry: Symmetry) -> "TruthTable":
        """The rule that does to a patch what this one does to its image."""
        return TruthTable(bytes(map(self.table.__getitem__, images(symmetry))))


@cache
def images(symmetry: Symmetry) -> list[int]:
    """What a symmetry makes of each patch."""
    patches = [0]
    for cell in range(9):
        bit = 1 << moved_cell(cell, symmetry)
        patches += [patch | bit for patch in patches]
    return patches
