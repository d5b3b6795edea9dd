"""Spells and pairs the theme entries, and draws places for them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from fastcore.runtime.checks import brief
from fastcore.words._design.blocks import MIN_ENTRY
from fastcore.words._design.outline import Outline
from fastcore.words._filler.model.problem import Problem
from fastcore.words._grids.answers import letters_of
from fastcore.words._grids.cells import Slot

Entry = tuple[str, ...]
"""A letter for each cell."""

_MARGIN = 2  # Rows above the first entry. An entry nearer the edge makes a hard stack.
_LOOSE_SHARE = 1 / 8


class Placed(NamedTuple):
    row: int
    col: int
    entry: Entry


def spell_entries(texts: Sequence[str], blank: Problem) -> list[Entry]:
    """Each text in the dictionary's letters, checked against an empty grid of the right size."""
    width, room = blank.grid.width, blank.grid.width * blank.grid.height
    entries: list[Entry] = []
    for text in texts:
        letters = letters_of(blank.dictionary.normalize(text))
        if not MIN_ENTRY <= len(letters) <= width:
            raise ValueError(
                f"{brief(text)} has {len(letters)} letters, and an entry needs "
                f"{MIN_ENTRY} to {width}"
            )
        entry = tuple(map(blank.as_listed, letters))
        if unlisted := [letter for letter in entry if letter not in blank.vocabulary.numbers]:
            raise ValueError(
                f"no word of the dictionary has {brief(unlisted[0])}, so none could cross "
                f"{brief(text)}; spell it another way"
            )
        if entry in entries:
            raise ValueError(f"{brief(text)} is in the theme twice")
        if (room := room - len(entry)) < 0:
            raise ValueError("the theme has more letters than the grid has cells")
        entries.append(entry)
    return entries


class Theme:
    """Each entry faces the last other one of its length, so a symmetric list keeps its order."""

    def __init__(self, entries: Sequence[Entry], width: int, height: int) -> None:
        self.width, self.height = width, height
        self.pairs: list[tuple[Entry, Entry]] = []
        left, lone = list(entries), []
        while left:
            first = left.pop(0)
            if partners := [at for at, other in enumerate(left) if len(other) == len(first)]:
                self.pairs.append((first, left.pop(partners[-1])))
            else:
                lone.append(first)
        self.middle = [Placed(height // 2, (width - len(entry)) // 2, entry) for entry in lone]
        if len(lone) > 1:
            raise ValueError(
                f"{_described(lone[0])} and {_described(lone[1])} have no partner of their length "
                "to face, and only one entry can take the middle row"
            )
        if lone and (height % 2 == 0 or (width - len(lone[0])) % 2):
            raise ValueError(
                f"{_described(lone[0])} has no partner of its length to face, and cannot stand in "
                f"the very middle of a {width}×{height} grid; add a partner, or change the size"
            )

    def draw(self, rng: Random) -> list[Placed] | None:
        """Places for all the entries, or None if those drawn overlap or are out of order."""
        spots = zip(self._rows(rng), self.pairs, strict=True)
        uppers, lowers = [], []
        for row, (upper, lower) in spots:
            spare = self.width - len(upper)
            col = rng.choice((0, spare, 0, spare, rng.randint(0, spare)))
            uppers.append(Placed(row, col, upper))
            lowers.append(Placed(self.height - 1 - row, spare - col, lower))
        placed = [*uppers, *self.middle, *reversed(lowers)]
        cells = [(row, col + at) for row, col, entry in placed for at in range(len(entry))]
        return placed if cells == sorted(set(cells)) else None

    def outline(self, rng: Random) -> Outline | None:
        """The entries at the places of one `draw`, each with a block at both ends."""
        if (placed := self.draw(rng)) is None:
            return None
        letters = {(y, x): c for y, col, entry in placed for x, c in enumerate(entry, col)}
        ends = {(y, x) for y, col, entry in placed for x in (col - 1, col + len(entry))}
        given = [Slot(0, "across", row, col, len(entry)) for row, col, entry in placed]
        return Outline(letters, {(y, x) for y, x in ends if 0 <= x < self.width}, given)

    def _rows(self, rng: Random) -> list[int]:
        """For the upper entries. Mostly a row is left between any two, where there is room."""
        count = len(self.pairs)
        last = self.height // 2 - 2 if self.middle else (self.height - 3) // 2
        packed = range(_MARGIN, last + 1 - (count - 1))
        if len(packed) >= count and rng.random() >= _LOOSE_SHARE:
            return [row + gaps for gaps, row in enumerate(sorted(rng.sample(packed, count)))]
        return sorted(rng.choices(range((self.height + 1) // 2), k=count))


def _described(entry: Entry) -> str:
    return f"{brief(''.join(entry))} ({len(entry)} letters)"
