"""A dictionary that answers every query by testing each of its words against the definition."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

Cell = tuple[int, int]

ALPHABETS = {
    "el": "αβγδεζηθικλμνξοπρστυφχψω",
    "es": "abcdefghijklmnñopqrstuvwxyz",
    "sv": "abcdefghijklmnopqrstuvwxyzåäö",
    "tr": "abcçdefgğhıijklmnoöpqrsştuüvwxyz",
}
"""One language of each kind. For another, add its letters in their order."""


class Dictionary:
    def __init__(
        self,
        words: Iterable[str | tuple[str, int]] | Mapping[str, int],
        *,
        fold: str | None = None,
        language: str | None = None,
    ) -> None:
        self.fold, self.language = fold or (language and "letters"), language
        self.letters = ALPHABETS[language] if language else ""
        given = words.items() if isinstance(words, Mapping) else words
        entries = ((entry, 50) if isinstance(entry, str) else entry for entry in given)
        # Of equal keys the last stays, which is the one with the highest score.
        self.scores = dict(sorted((self.normalize(word), score) for word, score in entries))

    def normalize(self, text: str) -> str:
        if self.fold is None:
            return text
        if "ı" in self.letters:
            text = re.sub("İ|[Ii]\u0307", "i", unicodedata.normalize("NFC", text)).replace("I", "ı")
        text = unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).casefold())
        if self.fold == "letters":
            text = only_letters(text, self.letters)
        return unicodedata.normalize("NFC", text)

    def __or__(self, other: "Dictionary") -> "Dictionary":
        return self._with(self.scores | self._with(other.scores).scores)

    def __sub__(self, words: Iterable[str]) -> "Dictionary":
        gone = set(map(self.normalize, words))
        return self._with({word: self.scores[word] for word in self if word not in gone})

    def _with(self, scores: Mapping[str, int]) -> "Dictionary":
        return Dictionary(scores, fold=self.fold, language=self.language)

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __contains__(self, word: str) -> bool:
        return self.normalize(word) in self.scores

    def score(self, word: str) -> int:
        return self.scores[self.normalize(word)]

    def scoring(self, min_score: int | None) -> list[str]:
        return [word for word in self if min_score is None or self.scores[word] >= min_score]

    def complete(
        self,
        prefix: str,
        *,
        limit: int | None = None,
        by_score: bool = False,
        min_score: int | None = None,
    ) -> list[str]:
        prefix = self.normalize(prefix)
        words = [word for word in self.scoring(min_score) if word.startswith(prefix)]
        if by_score:
            words.sort(key=lambda word: -self.scores[word])
        return words[:limit]

    def match(self, pattern: str, *, require: str = "", min_score: int | None = 0) -> list[str]:
        tokens = re.findall(r"[?*]|\[(?:\\.|[^\\\]])+\]|(?:\\.|[^\\?*[])+", pattern, re.DOTALL)
        fits = re.compile("".join(map(self._regex, tokens)), re.DOTALL).fullmatch
        required = Counter(self.normalize(require))
        return [
            word for word in self.scoring(min_score) if fits(word) and required <= Counter(word)
        ]

    def count(self, pattern: str, *, require: str = "", min_score: int | None = 0) -> int:
        return len(self.match(pattern, require=require, min_score=min_score))

    def anagrams(
        self, letters: str, *, partial: bool = False, min_score: int | None = None
    ) -> list[str]:
        tokens = re.findall(r"\?|(?:\\.|[^\\?])+", letters, re.DOTALL)
        blanks = tokens.count("?")
        tiles = Counter("".join(self.normalize(unescape(run)) for run in tokens if run != "?"))
        return [
            word
            for word in self.scoring(min_score)
            if (partial or len(word) == tiles.total() + blanks)
            and (Counter(word) - tiles).total() <= blanks
        ]

    def near(
        self, word: str, distance: int = 1, *, swaps: bool = False, min_score: int | None = None
    ) -> list[str]:
        word = self.normalize(word)
        return [
            other
            for other in self.scoring(min_score)
            if levenshtein(word, other, swaps) <= distance
        ]

    def boggle(
        self, rows: Sequence[Sequence[str]], *, min_length: int = 3, min_score: int | None = None
    ) -> list[str]:
        board = {
            (y, x): self.normalize(tile)
            for y, row in enumerate(rows)
            for x, tile in enumerate(row)
            if tile
        }
        return [
            word
            for word in self.scoring(min_score)
            if len(word) >= max(min_length, 1) and traces(word, board)
        ]

    def boggle_scores(
        self, boards: Iterable[Sequence[Sequence[str]]], *, min_score: int | None = None
    ) -> list[int]:
        points = {3: 1, 4: 1, 5: 2, 6: 3, 7: 5}
        scores = []
        for board in boards:
            rows = [[{"q": "qu", "Q": "QU"}.get(tile, tile) for tile in row] for row in board]
            words = self.boggle(rows, min_score=min_score)
            scores.append(sum(points.get(len(word), 11) for word in words))
        return scores

    def node(self, prefix: str = "", *, min_score: int | None = None) -> "Node | None":
        prefix = self.normalize(prefix)
        words = self.scoring(min_score)
        endings = {word.removeprefix(prefix) for word in words if word.startswith(prefix)}
        return Node(endings) if endings else None

    def _regex(self, token: str) -> str:
        if token in ("?", "*"):
            return "." if token == "?" else ".*"
        if not token.startswith("["):
            return re.escape(self.normalize(unescape(token)))
        negated = token.startswith("[^")
        members = re.findall(r"\\?(.)(?:-\\?(.))?", token[1 + negated : -1], re.DOTALL)
        ranges = [(self.normalize(low), self.normalize(high or low)) for low, high in members]
        inside = "|".join(self._range(low, high) for low, high in ranges if low)
        return f"(?{'!' if negated else '='}{inside or '(?!)'})."

    def _range(self, low: str, high: str) -> str:
        """In the order of the language's alphabet, or else of the code points."""
        if low in self.letters and high in self.letters:
            return f"[{self.letters[self.letters.index(low) : self.letters.index(high) + 1]}]"
        return f"[{re.escape(low)}-{re.escape(high)}]"


class Node:
    """A prefix, as the set of endings that make words of it."""

    def __init__(self, endings: set[str]) -> None:
        self.endings = endings
        self.is_word = "" in endings
        self.letters = "".join(sorted({ending[:1] for ending in endings}))

    def child(self, letter: str) -> "Node | None":
        endings = {ending[1:] for ending in self.endings if ending[:1] == letter}
        return Node(endings) if endings else None


def only_letters(decomposed: str, alphabet: str = "") -> str:
    """Letters and digits. Marks stay if they make a letter of the alphabet, or on other scripts."""
    scripts = {"LATIN", *(unicodedata.name(letter).split()[0] for letter in alphabet)}
    clusters = [" "]
    for char in decomposed:
        if unicodedata.category(char).startswith("M"):
            clusters[-1] += char
        else:
            clusters.append(char)
    kept = ""
    for base, *marks in map(list, clusters):
        if base.isalpha() and not any(name in unicodedata.name(base, "") for name in scripts):
            kept += base + "".join(marks)
        elif base.isalpha() or base.isdecimal():
            forms = [*(letter for mark in marks for letter in with_mark(base, mark)), base]
            kept += next((form for form in forms if form in set(alphabet)), plain_letter(base))
    return kept


def with_mark(base: str, mark: str) -> list[str]:
    """A comma below and a cedilla count as each other."""
    marks = "\u0326\u0327" if mark in "\u0326\u0327" else mark
    return [unicodedata.normalize("NFC", base + each) for each in marks]


def plain_letter(char: str) -> str:
    """o for ø, l for ł, oe for œ, and so on."""
    name = unicodedata.name(char, "").replace("DOTLESS ", "").partition(" WITH ")[0]
    latin = re.fullmatch(r"LATIN SMALL (?:LETTER|LIGATURE) (.|AE|OE)", name)
    return latin[1].lower() if latin else char


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)


def levenshtein(a: str, b: str, swaps: bool = False) -> int:
    """With `swaps`, this is the optimal string alignment distance."""
    rows = [list(range(len(b) + 1))]
    for i, letter in enumerate(a, 1):
        above, row = rows[-1], [i]
        for j, other in enumerate(b, 1):
            row.append(min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (letter != other)))
            if swaps and i > 1 and j > 1 and (a[i - 2], letter) == (other, b[j - 2]):
                row[j] = min(row[j], rows[-2][j - 2] + 1)
        rows = [above, row]
    return rows[-1][-1]


def traces(rest: str, board: Mapping[Cell, str], path: tuple[Cell, ...] = ()) -> bool:
    """Whether the path can go on through unused, touching tiles that spell `rest`."""
    return not rest or any(
        traces(rest.removeprefix(tile), board, (*path, cell))
        for cell, tile in board.items()
        if rest.startswith(tile) and cell not in path and (not path or touch(cell, path[-1]))
    )


def touch(a: Cell, b: Cell) -> bool:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1
