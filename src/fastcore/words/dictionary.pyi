from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastcore.runtime.files import StrPath
from fastcore.words.node import Node

_Fold: TypeAlias = Literal["case", "letters"] | None
_Words: TypeAlias = Iterable[str | tuple[str, SupportsIndex]] | Mapping[str, SupportsIndex]

@disjoint_base
class Dictionary:
    """An immutable set of scored words, compiled for the queries of word games.

    Queries are folded like the words, but a search raises ValueError rather than drop a sign such
    as `_`. Each search takes `min_score`, to leave out the words that score less.

    `a | b` has the words of both, and the scores of `b` where they differ. `d - words` leaves some
    out. Each gives a new dictionary, with the fold and language of the one on the left.

    Args:
        words: An iterable of str or of `(word, score)` pairs, or a mapping of word to score. A
            score is an integer. A word without one has 50, and one given twice keeps its highest.
        fold: `None` keeps words exactly. `"case"` applies case folding and NFC. `"letters"` also
            takes accents off Latin letters, and drops all but letters and digits.
        language: A code such as `"es"`, `"sv"`, `"tr"` or `"el"`. The letters of its alphabet stay
            apart, and other accents go. With a language, `fold=None` stands for `"letters"`.

    >>> d = Dictionary({"Café": 70, "ice cream": 60}, fold="letters")
    >>> list(d), "CAFE" in d, d.score("Ice-cream")
    (['cafe', 'icecream'], True, 60)
    >>> list(Dictionary(["Año", "canción"], language="es"))
    ['año', 'cancion']
    """

    def __new__(cls, words: _Words, *, fold: _Fold = None, language: str | None = None) -> Self: ...
    @classmethod
    def from_file(
        cls,
        path: StrPath,
        *,
        fold: _Fold | Literal["auto"] = "auto",
        language: str | None = None,
        encoding: str = "utf-8-sig",
    ) -> Self:
        """Read a word list, which may be gzipped.

        A line holds a word, or a word and its score with a semicolon, comma or tab between them.
        Blank lines, `#` comments and a header such as `word;score` are skipped. The fold
        `"auto"` is `"case"`, or `"letters"` if there is a language.

        >>> from pathlib import Path
        >>> _ = Path("animals.txt").write_text("word;score\\nCat;60\\nemu\\n")
        >>> list(Dictionary.from_file("animals.txt").items())
        [('cat', 60), ('emu', 50)]
        """
    @staticmethod
    def english() -> Dictionary:
        """The bundled English list: words of a to z, scored from 90 for common to 10 for rare.

        Slurs, obscenities and words for sexual or racial violence score 0, so `min_score=1` keeps
        them out of a query. Its fold is `"letters"`.

        >>> english = Dictionary.english()
        >>> english.score("house") > english.score("housel")
        True
        """
    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what `save` wrote. A truncated or altered file raises ValueError."""
    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Read what `to_bytes` gave."""
    @staticmethod
    def is_compiled(path: StrPath) -> bool:
        """Whether a file starts like those that `save` writes, and so is one for `load`.

        A pipe or a missing file gives False, and is not read.
        """
    def save(self, path: StrPath) -> None:
        """Write the compiled form, which loads far faster than a list compiles.

        A name that ends in `.gz` is gzipped. Saving over a word list or any other file that is not
        compiled raises ValueError, unless its suffix is `.fcw`.

        >>> Dictionary(["cat"]).save("cat.fcw")
        >>> list(Dictionary.load("cat.fcw"))
        ['cat']
        """
    def to_bytes(self) -> bytes:
        """The compiled form, as `save` writes it."""
    @property
    def fold(self) -> _Fold:
        """How words and queries are folded, which is `None`, `"case"` or `"letters"`."""
    @property
    def language(self) -> str | None:
        """The code of the language that the fold follows, or `None`."""
    @property
    def alphabet(self) -> str:
        """Each character that occurs in a word, in code-point order."""
    @property
    def nbytes(self) -> int:
        """The memory in use, with the indexes that queries have built so far."""
    def __len__(self) -> int: ...
    def __contains__(self, word: str, /) -> bool: ...
    def __or__(self, other: _Words, /) -> Dictionary: ...
    def __sub__(self, words: _Words | Mapping[str, object], /) -> Dictionary: ...
    def __iter__(self) -> Iterator[str]: ...
    def items(self) -> Iterator[tuple[str, int]]:
        """Iterate over the pairs of word and score."""
    def normalize(self, text: str) -> str:
        """`text` folded as this dictionary folds its words.

        >>> Dictionary([], fold="letters").normalize("Crème brûlée")
        'cremebrulee'
        """
    def score(self, word: str) -> int:
        """The word's score. A word that is not in the dictionary raises KeyError."""
    def complete(
        self,
        prefix: str,
        *,
        limit: int | None = None,
        by_score: bool = False,
        min_score: int | None = None,
    ) -> list[str]:
        """The first `limit` words that start with `prefix`, or with `by_score` the best.

        Words of equal score stay in code-point order.

        >>> d = Dictionary({"cab": 20, "car": 80, "cat": 90, "dog": 90})
        >>> d.complete("ca"), d.complete("ca", limit=2, by_score=True)
        (['cab', 'car', 'cat'], ['cat', 'car'])
        """
    def match(self, pattern: str, *, require: str = "", min_score: int | None = 0) -> list[str]:
        r"""The words that fit, hold each letter of `require` and score `min_score` or more.

        `?` is one letter and `*` any run. `[abc]` or `[a-c]` is one of those letters, and `[^abc]`
        any other. A backslash makes the next character a plain letter. A letter that `require`
        holds twice must be in the word twice.

        >>> d = Dictionary(["cat", "coat", "cot", "cut"])
        >>> d.match("c[^u]t"), d.match("c*t", require="o")
        (['cat', 'cot'], ['coat', 'cot'])
        """
    def count(self, pattern: str, *, require: str = "", min_score: int | None = 0) -> int:
        """How many words `match` would give.

        >>> Dictionary(["cat", "coat", "cot"]).count("c?t")
        2
        """
    def anagrams(
        self, letters: str, *, partial: bool = False, min_score: int | None = None
    ) -> list[str]:
        """The words that use all these tiles, or with `partial` some of them. `?` is a blank.

        >>> d = Dictionary(["act", "at", "cat", "cut"])
        >>> d.anagrams("tc?"), d.anagrams("tac", partial=True)
        (['act', 'cat', 'cut'], ['act', 'at', 'cat'])
        """
    def near(
        self, word: str, distance: int = 1, *, swaps: bool = False, min_score: int | None = None
    ) -> list[str]:
        """The words at most `distance` insertions, deletions and substitutions from `word`.

        With `swaps`, a swap of two neighbouring letters is one edit too.

        >>> Dictionary(["at", "cart", "cat", "cut", "dog"]).near("cat")
        ['at', 'cart', 'cat', 'cut']
        >>> Dictionary(["ten", "the"]).near("teh", swaps=True)
        ['ten', 'the']
        """
    def boggle(
        self,
        rows: Iterable[str | Iterable[str]],
        *,
        min_length: int = 3,
        min_score: int | None = None,
    ) -> list[str]:
        """The words spelled by a path through touching tiles that uses none twice.

        A row is a str, or a list of tiles such as `["qu", "i", "t"]`, where `""` is a hole.
        `min_length` counts letters.

        >>> Dictionary(["quit", "quite", "tie", "tit"]).boggle([["qu", "i"], "te"])
        ['quit', 'quite', 'tie']
        """
    def boggle_scores(
        self,
        boards: Iterable[Iterable[str | Iterable[str]]],
        *,
        min_score: int | None = None,
        threads: int | None = None,
    ) -> NDArray[np.int64]:
        """The points on each Boggle board, as an int64 array. The tile `q` stands for `qu`.

        Words of 3 or 4 letters score 1, of 5 score 2, of 6 score 3, of 7 score 5, and longer ones
        11. Each word counts once.

        >>> Dictionary(["quit", "quite", "tie"]).boggle_scores([["qi", "te"], ["ti", "ex"]])
        array([4, 1])
        """
    def node(self, prefix: str = "", *, min_score: int | None = None) -> Node | None:
        """The trie's `Node` for this prefix, or None if no word starts with it.

        With `min_score`, the node and all that it leads to know only the words that score so much.

        >>> Dictionary(["car", "cat"]).node("ca").letters
        'rt'
        """
    def _lowest_score(self) -> int: ...
    def _of_length(
        self, length: int, deadline: float
    ) -> tuple[NDArray[np.uint32], NDArray[np.int64]]: ...
