"""A dictionary's words as the search reads them: one table for each length, made on first use."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fastcore.words.dictionary import Dictionary

MAX_LETTERS = 65_000
_TOP_GRADE = 255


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
    alphabetical: NDArray[np.intp]
    """[word]: its place in alphabetical order."""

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


class Lexicon:
    """The words that may go into a grid: those of letters and digits, with a high enough score."""

    def __init__(self, dictionary: Dictionary, min_score: int) -> None:
        self.min_score = min_score
        self.alphabet = "".join(filter(str.isalnum, dictionary.alphabet))
        if len(self.alphabet) > MAX_LETTERS:
            raise ValueError(
                f"the dictionary has {len(self.alphabet):,} different letters, "
                f"and the filler's limit is {MAX_LETTERS:,}"
            )
        self.numbers = {letter: number for number, letter in enumerate(self.alphabet)}
        self.unknown = len(self.alphabet)
        self._by_code = np.full(ord(dictionary.alphabet[-1:] or "\0") + 1, self.unknown, np.uint16)
        self._by_code[[ord(letter) for letter in self.alphabet]] = range(self.unknown)
        self.tables: dict[int, WordTable] = {}

    def table(self, dictionary: Dictionary, length: int) -> WordTable:
        if length not in self.tables:
            self.tables.setdefault(length, self._build(*dictionary._of_length(length)))
        return self.tables[length]

    def spell(self, table: WordTable, word: int) -> str:
        return "".join([self.alphabet[letter] for letter in table.rows[word, :-1].tolist()])

    def _build(self, code_points: NDArray[np.uint32], scores: NDArray[np.int64]) -> WordTable:
        letters = self._by_code[code_points]
        usable = np.flatnonzero((scores >= self.min_score) & (letters != self.unknown).all(axis=1))
        count, length = len(usable), letters.shape[1]
        order = _shuffle(count)
        order = order[np.argsort(-scores[usable[order]], kind="stable")]
        scores = scores[usable[order]]

        rows = np.empty((count, length + 1), np.uint16)
        rows[:, :-1] = letters[usable[order]]
        if count:
            rows[:, -1] = _grades(scores)
        postings = np.empty((length, count), np.uint32)
        starts = np.zeros((length, self.unknown + 2), np.uint32)
        for position in range(length):
            column = rows[:, position]
            postings[position] = np.argsort(column, kind="stable")
            starts[position, 1:] = np.bincount(column, minlength=self.unknown + 1).cumsum()
        shares = np.diff(starts[:, :-1]) / max(count, 1)
        frequencies = np.where(shares > 0, shares + 1e-5, 0).astype(np.float32)
        everything = np.arange(count, dtype=np.uint32)
        return WordTable(rows, scores, everything, postings, starts, frequencies, order)


def _shuffle(count: int) -> NDArray[np.intp]:
    """A permutation that is the same on every machine and with every NumPy."""
    keys = np.arange(count, dtype=np.uint32)
    for _ in range(2):  # Each step is reversible, so no two keys end up equal.
        keys *= np.uint32(0x9E3779B1)
        keys ^= keys >> 15
    return np.argsort(keys)


def _grades(scores: NDArray[np.int64]) -> NDArray[np.int64]:
    """Falling scores on a scale that ends at the best. A list with one score is all top grade."""
    spread = max(int(scores[0] - scores[-1]), 1)
    grades: NDArray[np.int64] = _TOP_GRADE - (scores[0] - scores) * _TOP_GRADE // spread
    return grades


# A lexicon does not refer to its dictionary, so both are freed together.
_LEXICONS: WeakKeyDictionary[Dictionary, tuple[Lexicon, ...]] = WeakKeyDictionary()
_KEPT = 4


def lexicon_of(dictionary: Dictionary, min_score: int) -> Lexicon:
    """A dictionary keeps the lexicons of its last few values of `min_score`."""
    kept = _LEXICONS.get(dictionary, ())
    for lexicon in kept:
        if lexicon.min_score == min_score:
            return lexicon
    lexicon = Lexicon(dictionary, min_score)
    _LEXICONS[dictionary] = (lexicon, *kept)[:_KEPT]
    return lexicon
