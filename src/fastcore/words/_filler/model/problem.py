"""A grid and a dictionary, put in the search's terms and back."""

import copy
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.caching import lazy
from fastcore.runtime.checks import brief
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.bitsets import WordBits
from fastcore.words._filler.model.constraints import Kind, Layout, PairRules
from fastcore.words._filler.model.options import Options
from fastcore.words._filler.model.regions import Regions
from fastcore.words._filler.model.tables import find_words
from fastcore.words._filler.model.vocabulary import Vocabulary, WordTable, vocabulary_of
from fastcore.words._grids.answers import letters_of, words_of
from fastcore.words._grids.cells import BLOCK, EMPTY, Slot, is_rebus, outline, split_cells
from fastcore.words.dictionary import Dictionary
from fastcore.words.grid import Grid

_Entry = tuple[Kind, NDArray[np.uint16], NDArray[np.uint64] | None, bytes | None]


class Problem:
    """`slots`, `spans` and `tables` run in step, and a fill is a list of one word number for each.

    They leave out the given entries that are not among the usable words, which ask nothing more
    of the search than their letters do. With `only`, they also leave out the open slots that do
    not cross a chosen one. Those that do are `loose`: each must have a word, but the word scores
    nothing, is not written, and need not agree with other loose ones.

    `cells` has one letter for each cell, row by row, and then the further letters of each rebus.
    `entries` has the text of every entry that is given whole.

    Indexing a vast list is slow on its first use, and raises OutOfTime if `allowance` runs out.
    """

    def __init__(
        self,
        grid: Grid,
        dictionary: Dictionary,
        options: Options,
        allowance: Allowance,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        if not isinstance(grid, Grid):
            raise TypeError(f"grid must be a Grid, not {brief(grid)}; Grid.parse reads text")
        if not isinstance(dictionary, Dictionary):
            raise TypeError(f"dictionary must be a Dictionary, not {brief(dictionary)}")
        if dictionary.language not in (None, grid.language):
            grid = grid.replace(language=dictionary.language)
        self.grid, self.dictionary, self.options = grid, dictionary, options
        self.allowance = allowance
        self.vocabulary = vocabulary or vocabulary_of(dictionary, options.min_score, self.allowance)

        typed = [cell for row in grid.cells for cell in row]
        spelling = {cell: self._letters_of(cell) for cell in set(typed)}
        self.cells = [spelling[cell][0] for cell in typed]
        self._rebuses: dict[int, list[int]] = {}
        for at, cell in enumerate(typed) if any(s[1:] for s in spelling.values()) else ():
            if len(letters := spelling[cell]) > 1:
                first = len(self.cells)
                self.cells += letters[1:]
                self._rebuses[at] = [at, *range(first, len(self.cells))]
        numbers, unknown = self.vocabulary.numbers, self.vocabulary.unknown
        self.given = [-1 if c == EMPTY else numbers.get(c, unknown) for c in self.cells]
        self._gaps = {at for at, letter in enumerate(self.given) if letter < 0}
        self.slots: list[Slot] = []
        self.spans: list[Sequence[int]] = []
        self.entries: dict[Slot, str] = {}
        for slot, span in zip(grid.slots, map(self.span, grid.slots), strict=True):
            if is_given := self._gaps.isdisjoint(span):
                self.entries[slot] = self.pattern(slot)
            if not is_given or self._is_usable(self.entries[slot], span):
                self.slots.append(slot)
                self.spans.append(span)
        self.loose = [False] * len(self.slots)
        if options.only is not None:
            self._narrow_to(options.only)

    @lazy
    def tables(self) -> list[WordTable]:
        of_length = {length: self.table(length) for length in set(map(len, self.spans))}
        tables = [of_length[len(span)] for span in self.spans]
        for index in compress(range(len(tables)), self.loose):
            tables[index] = tables[index]._replace(scores=np.zeros_like(tables[index].scores))
        return tables

    @lazy
    def layout(self) -> Layout:
        return Layout(self.spans, self.tables, self.given, self.vocabulary.unknown, self.pair_rules)

    @lazy
    def bitsets(self) -> list[WordBits]:
        """Each slot's words, for the cell search. They stay with the vocabulary."""
        bits, lengths = self.vocabulary.bits, list(map(len, self.spans))
        for length in set(lengths).difference(bits):
            rows = self.table(length).rows
            bits[length] = WordBits(rows, self.vocabulary.unknown, self.allowance)
        return [bits[length] for length in lengths]

    @lazy
    def regions(self) -> Regions:
        return Regions(self.spans)

    @lazy
    def pair_rules(self) -> PairRules:
        return PairRules(self._ruled, self.vocabulary.small, self.options)

    @lazy
    def _ruled(self) -> list[_Entry]:
        """The slots, the other given entries, and then the theme's words."""
        excluded, entries = self._excluded, []
        for slot, span, table, loose in zip(
            self.slots, self.spans, self.tables, self.loose, strict=True
        ):
            if slot in self.entries:
                entries.append(self._given_entry(slot))
            else:
                kind = Kind.LOOSE if loose else Kind.OPEN
                entries.append((kind, table.rows, excluded.get(len(span)), self._rebus_of(slot)))
        searched = set(self.slots) if self.entries else ()
        entries += [self._given_entry(slot) for slot in self.entries if slot not in searched]
        for answer in () if self.options.allow_related else self.options.theme:
            for word in words_of(answer):
                if len(letters := letters_of(self.dictionary.normalize(word))) > 1:
                    row = self._row_of(map(self.as_listed, letters))
                    entries.append((Kind.THEME_WORD, row, None, None))
        return entries

    @lazy
    def open_slots(self) -> int:
        """How many slots have a letter to be found."""
        gaps = (any(self.given[at] < 0 for at in span) for span in self.spans)
        return sum(gap and not loose for gap, loose in zip(gaps, self.loose, strict=True))

    def under(self, options: Options) -> "Problem":
        """The same grid and words, with other options."""
        return Problem(self.grid, self.dictionary, options, self.allowance)

    def holding(self, words: list[int]) -> "Problem":
        """The same problem, except that these words' letters are in `given`. -1 is no word."""
        held = copy.copy(self)
        held.given = list(self.given)
        for name in ("layout", "open_slots"):
            vars(held).pop(name, None)
        self.layout.write(words, list(range(self.vocabulary.unknown)), held.given)
        return held

    def part(self, region: list[bool], words: list[int]) -> "Problem":
        """`holding(words)`, cut down to a region's slots, which it numbers afresh.

        Each word outside the region counts as a given entry. A slot there with -1 is forgotten.
        """
        part, ruled, given = self.holding(words), self._ruled, Kind.GIVEN
        for name in ("slots", "spans", "tables", "loose"):
            setattr(part, name, list(compress(getattr(self, name), region)))
        outside = [
            (given, rows if kind is given else rows[word : word + 1], None, rebus)
            for (kind, rows, _, rebus), word, inside in zip(ruled, words, region, strict=False)
            if word >= 0 and not inside
        ]
        for name in ("pair_rules", "bitsets", "regions"):
            vars(part).pop(name, None)
        vars(part)["_ruled"] = [*compress(ruled, region), *outside, *ruled[len(words) :]]
        return part

    def check_every_cell_is_in_a_slot(self) -> None:
        if self.options.only is not None:
            return
        if unreached := self._gaps.difference(*self.spans):
            row, col = divmod(min(unreached), self.grid.width)
            raise ValueError(
                f"row {row + 1}, column {col + 1} is in no slot of two or more cells; "
                "give it a letter, or make it a block"
            )

    def table(self, length: int) -> WordTable:
        return self.vocabulary.table(self.dictionary, length, self.allowance)

    def span(self, slot: Slot) -> Sequence[int]:
        """Where in `cells` each letter of the slot's entry is."""
        width = self.grid.width
        start, step = slot.row * width + slot.col, 1 if slot.direction == "across" else width
        span = range(start, start + step * slot.length, step)
        if self._rebuses:
            return [at for cell in span for at in self._rebuses.get(cell, [cell])]
        return span

    def pattern(self, slot: Slot) -> str:
        return "".join([self.cells[at] for at in self.span(slot)])

    def agreeing(self, index: int) -> NDArray[np.uint32]:
        """A slot's words that fit its letters."""
        return self.tables[index].matching([self.given[at] for at in self.spans[index]])

    def matching(self, index: int) -> NDArray[np.uint32]:
        """Those of them that are not excluded, and that clash with no given entry."""
        return self.pair_rules.admitted(index, self.agreeing(index))

    def usable(self, length: int) -> NDArray[np.uint32]:
        """The words of one length that are not excluded."""
        words = self.table(length).everything
        if (bits := self._excluded.get(length)) is None:
            return words
        return words[np.flatnonzero(bits[words // 64] >> words % 64 & 1 == 0)]

    def look_up(self, words: Iterable[str]) -> dict[int, NDArray[np.int64]]:
        """By length, the numbers of those words that some slot's table has, in the order given."""
        lengths, number_of = set(map(len, self.spans)), cache(self._number_of)
        wanted: dict[int, dict[tuple[int, ...], None]] = defaultdict(dict)
        for word in words:
            self.allowance.check()
            if len(cells := split_cells(self.dictionary.normalize(word))) in lengths:
                wanted[len(cells)][tuple(map(number_of, cells))] = None
        found = {
            length: find_words(
                self.table(length).rows, np.array([*rows], np.uint16), self.allowance
            )
            for length, rows in wanted.items()
        }
        return {length: places[places >= 0] for length, places in found.items()}

    def number_in(self, index: int, entry: str) -> int:
        """The number of this entry, if it is one that `matching` lists for the slot; or else -1."""
        letters = list(map(self._number_of, split_cells(self.dictionary.normalize(entry))))
        given = [self.given[at] for at in self.spans[index]]
        if len(letters) != len(given) or any(
            0 <= a != b for a, b in zip(given, letters, strict=True)
        ):
            return -1
        words = self.pair_rules.admitted(index, self.tables[index].matching(letters))
        return words.item() if words.size else -1

    def spell(self, index: int, word: int) -> str:
        return self.vocabulary.spell(self.tables[index], word)

    def filled(self, words: list[int]) -> Grid:
        cells, width = list(self.cells), self.grid.width
        self.layout.write(words, self.vocabulary.alphabet, cells)
        for cell, letters in self._rebuses.items():
            cells[cell] = "".join([cells[at] for at in letters])
        starts = range(0, width * self.grid.height, width)
        rows = tuple([tuple(cells[at : at + width]) for at in starts])
        # The checks of `replace` would make `fills` take 1.4 times as long.
        return self.grid.replace(rows=rows) if self._rebuses else self.grid._with_cells(rows)

    def total_score(self, words: list[int]) -> int:
        return sum(table.scores.item(word) for table, word in zip(self.tables, words, strict=True))

    def mean_score(self, words: list[int]) -> float:
        """Of every whole entry that the dictionary has, whether or not it is usable."""
        others = self._unusable_scores
        count = self.loose.count(False) + len(others)
        return (self.total_score(words) + sum(others)) / max(count, 1)

    @lazy
    def _unusable_scores(self) -> list[int]:
        searched = set(self.slots) if self.entries else ()
        others = [entry for slot, entry in self.entries.items() if slot not in searched]
        return [self.dictionary.score(entry) for entry in others if self._is_listed(entry)]

    @lazy
    def _excluded(self) -> dict[int, NDArray[np.uint64]]:
        """By length, a bit for each word of the table."""
        found, exclude = {}, [*self.options.exclude, *self.options.replaced]
        for length, words in self.look_up(exclude).items() if exclude else ():
            found[length] = np.zeros(len(self.table(length).scores) // 64 + 1, np.uint64)
            np.bitwise_or.at(found[length], words // 64, 1 << words.astype(np.uint64) % 64)
        return found

    def _narrow_to(self, only: Iterable[Slot | str]) -> None:
        chosen = {at for slot in only for at in self.span(self.grid.slot(slot))}
        gaps = [self._gaps.intersection(span) for span in self.spans]
        kept = [not each or not each.isdisjoint(chosen) for each in gaps]
        self.slots, self.spans = list(compress(self.slots, kept)), list(compress(self.spans, kept))
        self.loose = [not each <= chosen for each in compress(gaps, kept)]

    def _is_listed(self, entry: str) -> bool:
        return entry in self.dictionary and self.dictionary.normalize(entry) == entry

    def _is_usable(self, entry: str, span: Sequence[int]) -> bool:
        spelt = all(self.given[at] != self.vocabulary.unknown for at in span)
        listed = spelt and self._is_listed(entry)
        return listed and self.dictionary.score(entry) >= self.vocabulary.min_score

    def _given_entry(self, slot: Slot) -> _Entry:
        row = self._row_of([self.cells[at] for at in self.span(slot)])
        return Kind.GIVEN, row, None, self._rebus_of(slot)

    def _row_of(self, letters: Iterable[str]) -> NDArray[np.uint16]:
        """A table of one word."""
        numbers, spare = self.vocabulary.numbers, self.vocabulary.spare_numbers
        row = [numbers.get(each, spare.get(each, self.vocabulary.unknown)) for each in letters]
        return np.array([[*row, 0]], np.uint16)

    def _number_of(self, letter: str) -> int:
        return self.vocabulary.numbers.get(self.as_listed(letter), self.vocabulary.unknown)

    def _rebus_of(self, slot: Slot) -> bytes | None:
        """For each letter of the entry, how many of its cell's letters there are from it on."""
        if not self._rebuses:
            return None
        cells = (row * self.grid.width + col for row, col in slot.cells)
        sizes = (len(self._rebuses.get(cell, [cell])) for cell in cells)
        return bytes(min(left, 255) for size in sizes for left in range(size, 0, -1))

    def _letters_of(self, cell: str) -> list[str]:
        if is_rebus(cell):
            return list(map(self.as_listed, split_cells(self.dictionary.normalize(cell) or cell)))
        return [cell if cell in (BLOCK, EMPTY) else self.as_listed(cell)]

    def as_listed(self, letter: str) -> str:
        """A given letter as the dictionary has it: folded, and in its case and Unicode form."""
        folded = self.dictionary.normalize(letter)
        for cased in (folded, folded.lower(), folded.upper()):
            for form in (cased, *(unicodedata.normalize(name, cased) for name in ("NFC", "NFD"))):
                if form in self.vocabulary.numbers:
                    return form
        return folded if len(base := outline(folded)) == 1 and base.isalnum() else letter
