"""A grid and a dictionary, put in the search's terms and back."""

import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.caching import lazy
from fastcore.runtime.checks import brief, integer
from fastcore.words._filler.search.layout import Layout
from fastcore.words._filler.vocabulary import WordTable, vocabulary_of
from fastcore.words._grids.cells import BLOCK, EMPTY, Slot, outline
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_GRACE = 0.05  # Seconds past the deadline, so that a zero timeout still fills an easy grid.


class Obstacle(NamedTuple):
    """Why a grid has no fill, and the slot to blame if there is just one."""

    reason: str
    slot: Slot | None = None


class Problem:
    """`slots`, `spans` and `tables` run in step, and a fill is a list of one word number for each.

    They leave out the given entries that are not among the usable words, which ask nothing more
    of the search than their letters do.

    Indexing a vast list is slow on its first use, and raises TimeoutError soon after `deadline`.
    """

    def __init__(
        self,
        grid: Grid,
        dictionary: Dictionary,
        min_score: int,
        allow_repeats: bool,
        deadline: float,
    ) -> None:
        if not isinstance(grid, Grid):
            raise TypeError(f"grid must be a Grid, not {brief(grid)}; Grid.parse reads text")
        if not isinstance(dictionary, Dictionary):
            raise TypeError(f"dictionary must be a Dictionary, not {brief(dictionary)}")
        self.grid, self.dictionary, self.allow_repeats = grid, dictionary, bool(allow_repeats)
        min_score = integer("min_score", min_score, low=-(2**62), high=2**62)
        self.deadline = deadline + _GRACE
        self.vocabulary = vocabulary_of(dictionary, min_score, self.deadline)

        typed = [cell for row in grid.cells for cell in row]
        spelling = {cell: self._as_listed(cell) for cell in set(typed) - {BLOCK, EMPTY}}
        self.cells = [spelling.get(cell, cell) for cell in typed]
        numbers, unknown = self.vocabulary.numbers, self.vocabulary.unknown
        self.given = [-1 if c == EMPTY else numbers.get(c, unknown) for c in self.cells]
        self.slots = [slot for slot in grid.slots if self._is_searched(slot)]
        self.spans = [self.span(slot) for slot in self.slots]

    @lazy
    def tables(self) -> list[WordTable]:
        return [self.table(slot.length) for slot in self.slots]

    def check_every_cell_is_in_a_slot(self) -> None:
        unreached = {at for at, cell in enumerate(self.cells) if cell == EMPTY}
        if unreached := unreached.difference(*self.spans):
            row, col = divmod(min(unreached), self.grid.width)
            raise ValueError(
                f"row {row + 1}, column {col + 1} is in no slot of two or more cells; "
                "give it a letter, or make it a block"
            )

    def layout(self) -> Layout:
        return Layout(
            self.spans, self.tables, self.given, self.vocabulary.unknown, self.allow_repeats
        )

    def table(self, length: int) -> WordTable:
        return self.vocabulary.table(self.dictionary, length, self.deadline)

    def span(self, slot: Slot) -> range:
        """The slot's cells, numbered row by row."""
        width = self.grid.width
        start, step = slot.row * width + slot.col, 1 if slot.direction == "across" else width
        return range(start, start + step * slot.length, step)

    def pattern(self, slot: Slot) -> str:
        span = self.span(slot)
        return "".join(self.cells[span.start : span.stop : span.step])

    def matching(self, slot: Slot) -> NDArray[np.uint32]:
        """The words that agree with the slot's letters and repeat no other given entry."""
        words = self._agreeing(slot)
        if self.allow_repeats:
            return words
        taken = [word for other, word in self._given_words[slot.length] if other != slot]
        return words[~np.isin(words, taken)] if taken else words

    def plain_obstacle(self) -> Obstacle | None:
        """A breach of the rule against repeats that the search would miss, or be slow to prove."""
        if self.allow_repeats:
            return None
        seen: dict[str, Slot] = {}
        for slot in self.grid.slots:
            entry = self.pattern(slot)
            if EMPTY not in entry and seen.setdefault(entry, slot) != slot:
                return Obstacle(f"{slot.name} repeats {seen[entry].name}, {entry!r}", slot)
        for length, slots in Counter(slot.length for slot in self.slots).items():
            if 0 < (words := len(self.table(length).scores)) < slots:
                reason = f"{slots} slots need {length}-letter words, and the list has only {words}"
                return self.lone_obstacle() or Obstacle(reason)
        return None

    def lone_obstacle(self) -> Obstacle | None:
        """The first slot that no word fits, whatever goes into the others."""
        for slot in self.slots:
            words, given = self._agreeing(slot), self._given_words[slot.length]
            if len(words) <= len(given) and not self.matching(slot).size:
                return Obstacle(f"no word fits {slot.name}, {self.pattern(slot)!r}", slot)
        return None

    def spell(self, index: int, word: int) -> str:
        return self.vocabulary.spell(self.tables[index], word)

    def filled(self, words: list[int]) -> Grid:
        cells, width = list(self.cells), self.grid.width
        for span, table, word in zip(self.spans, self.tables, words, strict=True):
            cells[span.start : span.stop : span.step] = self.vocabulary.cells(table, word)
        rows = ["".join(cells[at : at + width]) for at in range(0, len(cells), width)]
        return self.grid.replace(rows=rows)

    def total_score(self, words: list[int]) -> int:
        return sum(table.scores.item(word) for table, word in zip(self.tables, words, strict=True))

    def _agreeing(self, slot: Slot) -> NDArray[np.uint32]:
        return self.table(slot.length).matching([self.given[at] for at in self.span(slot)])

    @lazy
    def _given_words(self) -> dict[int, list[tuple[Slot, int]]]:
        """The given entries that are usable words, by length."""
        found = defaultdict(list)
        for slot in self.slots:
            if EMPTY not in self.pattern(slot):
                found[slot.length].append((slot, self._agreeing(slot).item()))
        return found

    def _is_searched(self, slot: Slot) -> bool:
        pattern = self.pattern(slot)
        if EMPTY in pattern:
            return True
        spelt = all(self.given[at] != self.vocabulary.unknown for at in self.span(slot))
        listed = (
            spelt and pattern in self.dictionary and self.dictionary.normalize(pattern) == pattern
        )
        return listed and self.dictionary.score(pattern) >= self.vocabulary.min_score

    def _as_listed(self, letter: str) -> str:
        """A given letter as the dictionary has it: folded, and in its case and Unicode form."""
        folded = self.dictionary.normalize(letter)
        for cased in (folded, folded.lower(), folded.upper()):
            for form in (cased, *(unicodedata.normalize(name, cased) for name in ("NFC", "NFD"))):
                if form in self.vocabulary.numbers:
                    return form
        return folded if len(base := outline(folded)) == 1 and base.isalnum() else letter
