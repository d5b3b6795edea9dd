"""A dictionary's words as the search reads them: one table for each length, made on first use."""

import copy
from array import array
from collections import defaultdict
from string import ascii_letters
from typing import NamedTuple
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from fastcore.words._filler.model import tables
from fastcore.words._filler.model.allowance import Allowance
from fastcore.words._filler.model.bitsets import WordBits
from fastcore.words._filler.model.constraints import LEAST_WEIGHT, small_codes
from fastcore.words._grids.cells import cell_splitter, marks_in
from fastcore.words.dictionary import Dictionary

MAX_LETTERS = 65_000


class WordTable(NamedTuple):
    """Words of one length, numbered from the best score down.

    Equal scores are shuffled, so that the start of any list of numbers is a fair sample.
    """

    rows: NDArray[np.uint16]
    """[word]: its letters, and then its score as a grade from 0 to 255."""
    scores: NDArray[np.int64]
    everything: NDArray[np.uint32]
    """0, 1, 2, ..."""
    postings: NDArray[np.uint32]
    """[position]: all the words, grouped by their letter there."""
    starts: NDArray[np.uint32]
    """[position, letter]: where that group starts. The unknown letter has an empty group."""
    frequencies: NDArray[np.float32]
    """[position, letter]: the share of the words in that group."""
    alphabetical: NDArray[np.uint32]
    """[word]: its place in code-point order, with the words that have marks last."""

    def matching(self, letters: list[int]) -> NDArray[np.uint32]:
        """The words that have these letters, where -1 stands for any."""
        words = self.everything
        for position, letter in enumerate(letters):
            if letter >= 0 and words is self.everything:
                start, stop = self.starts[position, letter : letter + 2]
                words = self.postings[position, start:stop]
            elif letter >= 0:
                words = words[self.rows[words, position] == letter]
        return words


class _Marked(NamedTuple):
    """The words of one length in cells that have combining marks."""

    letters: "array[int]"
    """End to end."""
    scores: "array[int]"


class Vocabulary:
    """The words that may go into a grid: those of letters and digits, with a high enough score.

    A letter with combining marks fills one cell, so it counts as a letter of its own.
    """

    def __init__(self, dictionary: Dictionary, min_score: int, allowance: Allowance) -> None:
        self.min_score = min_score
        plain = list(filter(str.isalnum, dictionary.alphabet))
        self.numbers = {letter: number for number, letter in enumerate(plain)}
        self.marked = self._read_marked_words(dictionary, allowance)
        self.alphabet = list(self.numbers)
        if len(self.alphabet) > MAX_LETTERS:
            raise ValueError(
                f"the dictionary has {len(self.alphabet):,} different letters, "
                f"and the filler's limit is {MAX_LETTERS:,}"
            )
        self.unknown = len(self.alphabet)
        # A given entry's stems may rest on letters that no word has, so those get numbers too.
        self.spare_numbers = {
            letter: spare for spare, letter in enumerate(ascii_letters, self.unknown + 1)
        }
        self.small = small_codes([*self.alphabet, "", *ascii_letters])
        self._by_code = np.full(ord(dictionary.alphabet[-1:] or "\0") + 1, self.unknown, np.uint16)
        self._by_code[[ord(letter) for letter in plain]] = range(len(plain))
        self.tables: dict[int, WordTable] = {}
        self.bits: dict[int, WordBits] = {}
        self._wider: Vocabulary | None = None

    def narrowed(self, min_score: int) -> "Vocabulary":
        """The words that score at least this. Its tables are quickly cut from this one's."""
        narrow = copy.copy(self)
        narrow.min_score, narrow.tables, narrow.bits, narrow._wider = min_score, {}, {}, self
        return narrow

    def table(self, dictionary: Dictionary, length: int, allowance: Allowance) -> WordTable:
        """Raises OutOfTime if it has yet to be made, and the allowance runs out first."""
        if length not in self.tables:
            self.tables.setdefault(length, self._build(dictionary, length, allowance))
        return self.tables[length]

    def cells(self, table: WordTable, word: int) -> list[str]:
        return [self.alphabet[letter] for letter in table.rows[word, :-1].tolist()]

    def spell(self, table: WordTable, word: int) -> str:
        return "".join(self.cells(table, word))

    def _read_marked_words(
        self, dictionary: Dictionary, allowance: Allowance
    ) -> dict[int, _Marked]:
        """Adds each new letter with marks to `numbers`."""
        marks, numbers = marks_in(dictionary.alphabet), self.numbers
        split, is_plain = cell_splitter(marks), set(marks).isdisjoint
        is_usable = {*marks, *numbers}.issuperset
        found: dict[int, _Marked] = defaultdict(lambda: _Marked(array("I"), array("q")))
        for word, score in dictionary.items() if marks else ():
            allowance.check()
            if score < self.min_score or is_plain(word) or not is_usable(word) or word[0] in marks:
                continue
            cells = split(word)
            letters, scores = found[len(cells)]
            letters.extend([numbers.setdefault(cell, len(numbers)) for cell in cells])
            scores.append(score)
        return dict(found)

    def _words(
        self, dictionary: Dictionary, length: int, allowance: Allowance
    ) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
        """The letters and scores, in the order of `WordTable.alphabetical`."""
        if self._wider is not None:
            table = self._wider.table(dictionary, length, allowance)
            scores = np.empty_like(table.scores)
            scores[table.alphabetical] = table.scores
            kept = scores >= self.min_score
            letters = tables.alphabetical_rows(table.rows, table.alphabetical, allowance)
            return letters.compress(kept, axis=0), scores[kept]
        code_points, scores = dictionary._of_length(length, allowance.hard_deadline)
        letters, scores = tables.usable_words(
            code_points, scores, self._by_code, self.unknown, self.min_score, allowance
        )
        del code_points
        if length in self.marked:
            more_letters, more_scores = self.marked[length]
            letters = np.vstack([letters, np.array(more_letters, np.uint16).reshape(-1, length)])
            scores = np.concatenate([scores, more_scores])
        return letters, scores

    def _build(self, dictionary: Dictionary, length: int, allowance: Allowance) -> WordTable:
        allowance.check()
        letters, scores = self._words(dictionary, length, allowance)
        count, order = len(scores), tables.best_first(scores, allowance)
        rows, scores = tables.graded_rows(letters, scores, order, allowance)

        postings = np.empty((length, count), np.uint32)
        starts = np.zeros((length, self.unknown + 2), np.uint32)
        tables.group_by_letter(rows, postings, starts, allowance)
        shares = np.diff(starts[:, :-1]) / max(count, 1)
        frequencies = np.where(shares > 0, shares + LEAST_WEIGHT, 0).astype(np.float32)
        everything = np.arange(count, dtype=np.uint32)
        return WordTable(rows, scores, everything, postings, starts, frequencies, order)


# A vocabulary does not refer to its dictionary, so both are freed together. A WeakKeyDictionary
# would do that by a callback in Python, which swallows a Ctrl-C that lands in it.
_VOCABULARIES: dict[ref[Dictionary], tuple[Vocabulary, ...]] = {}
_KEPT = 4


def vocabulary_of(dictionary: Dictionary, min_score: int, allowance: Allowance) -> Vocabulary:
    """A dictionary keeps the vocabularies of its last few values of `min_score`."""
    min_score = max(min_score, dictionary._lowest_score())  # All that keep every word share one.
    kept = _VOCABULARIES.get(ref(dictionary), ())
    for vocabulary in kept:
        if vocabulary.min_score == min_score:
            return vocabulary
    vocabulary = Vocabulary(dictionary, min_score, allowance)
    _VOCABULARIES[ref(dictionary, _VOCABULARIES.pop)] = (vocabulary, *kept)[:_KEPT]
    return vocabulary
