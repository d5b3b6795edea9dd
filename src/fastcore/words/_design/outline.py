"""What a pattern must keep, and the limits that it must stay within."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple

from fastcore.words._grids.cells import BLOCK, EMPTY, Place, Slot

SYMMETRIES = ("half", "mirror", "none")


class Limits(NamedTuple):
    """The fields are those of `design`."""

    width: int
    height: int
    symmetry: str
    max_words: int
    max_blocks: int
    long_entries: int

    def opposite(self, row: int, col: int) -> Place:
        """The cell that is a block if this one is."""
        if self.symmetry == "none":
            return row, col
        return self.height - 1 - row if self.symmetry == "half" else row, self.width - 1 - col


class Outline(NamedTuple):
    """A placed theme, or a constructor's start."""

    letters: Mapping[Place, str]
    blocks: Collection[Place]
    given: Sequence[Slot]
    """The entries that need not be listed. Their numbers mean nothing."""
    marked: Collection[Place] = ()
    """Cells that stay open though they have no letter."""

    def draw(self, rng: Random) -> "Outline":
        """Unlike a theme, an outline has only one placing."""
        return self

    def rows(self, masks: Sequence[int], width: int) -> list[list[str]]:
        """The letters in a pattern. Bit c of a row's mask is set if column c is open."""
        return [
            [self.letters.get((y, x), EMPTY) if mask >> x & 1 else BLOCK for x in range(width)]
            for y, mask in enumerate(masks)
        ]

    def gives(self, slot: Slot) -> bool:
        return any(slot[1:] == each[1:] for each in self.given)
