"""Checks the text of a tile game, and turns it into the bytes that the generator reads."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from fastcore.runtime.checks import brief, integer, number
from fastcore.words._tiles.anagrams import BLANK_OFFSET, LETTER_LIMIT, RACK_LIMIT, SIDE_LIMIT
from fastcore.words.dictionary import Dictionary

MAX_VALUE = 10_000
_NO_LETTER = chr(LETTER_LIMIT)
_NOT_A_TILE = "is not a tile of this game; write capitals, and ? for a blank"


def rows_of(name: str, rows: Iterable[str]) -> tuple[str, ...]:
    """The rows in NFC, so that a letter with an accent takes one square however it was typed."""
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
        raise TypeError(f"{name} must be a list of rows, each a str, not {brief(rows)}")
    rows = tuple(rows)
    try:
        text = "".join(rows)
    except TypeError:
        wrong = next(row for row in rows if not isinstance(row, str))
        raise TypeError(f"each row of {name} must be a str, not {brief(wrong)}") from None
    return rows if text.isascii() else tuple(unicodedata.normalize("NFC", row) for row in rows)


def checked_premiums(premiums: Iterable[str]) -> tuple[str, ...]:
    rows = rows_of("premiums", premiums)
    if not (1 <= len(rows) <= SIDE_LIMIT and 1 <= len(rows[0]) <= SIDE_LIMIT):
        raise ValueError(f"premiums must have 1 to {SIDE_LIMIT} rows and columns")
    _check_shape("premiums", rows, len(rows), len(rows[0]))
    if stray := re.search("[^.dtDT]", "".join(rows)):
        raise ValueError(f"{_where('premiums', stray, len(rows[0]))} is none of . d t D T")
    return rows


def checked_values(values: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(values, Mapping):
        raise TypeError(f"values must be a mapping of capital to points, not {brief(values)}")
    if not 1 <= len(values) <= LETTER_LIMIT:
        raise ValueError(f"values must have 1 to {LETTER_LIMIT} letters, not {len(values):,}")
    checked = {}
    for key, value in values.items():
        if not isinstance(key, str):
            raise TypeError(f"a key of values must be a str, not {brief(key)}")
        capital = unicodedata.normalize("NFC", key)
        if len(capital) != 1 or capital.lower() == capital:
            raise ValueError(
                f"a key of values must be one capital letter, not {brief(key)};"
                " blanks need no entry"
            )
        checked[capital] = integer(f"the value of {capital}", value, low=0, high=MAX_VALUE)
    return checked


class Notation:
    """The letters of one game, and the shape of its board."""

    def __init__(self, capitals: Iterable[str], height: int, width: int) -> None:
        self.capitals = "".join(capitals)
        # An alphabet with İ pairs it with i, and I with ı, as Turkish does.
        special = (
            {"İ": "i", "I": "\N{LATIN SMALL LETTER DOTLESS I}"} if "İ" in self.capitals else {}
        )
        self.smalls = "".join(special.get(capital, capital.lower()) for capital in self.capitals)
        if len(set(self.smalls)) < len(self.smalls):
            raise ValueError("two capitals in values have the same small letter")
        self.height, self.width = height, width
        self._codes = dict.fromkeys(map(ord, ".?"), LETTER_LIMIT)
        for letter, (capital, small) in enumerate(zip(self.capitals, self.smalls, strict=True)):
            self._codes |= {ord(capital): letter, ord(small): letter + BLANK_OFFSET}
        self._not_square = re.compile(f"[^.{self.capitals}{self.smalls}]")
        self._not_tile = re.compile(f"[^?{self.capitals}]")

    def words(self, dictionary: Dictionary, min_score: int | None) -> Iterator[str]:
        """Each word once, whatever its case, in the form that `Anagrams` takes."""
        for capital, small in zip(self.capitals, self.smalls, strict=True):
            if dictionary.fold == "letters" and dictionary.normalize(small) != small.casefold():
                raise ValueError(
                    f"the tile {capital} is in no word, as fold='letters' turns it into"
                    f" {brief(dictionary.normalize(small))}; make the dictionary with the game's"
                    " language, or with fold='case'"
                )
        kept = dictionary if min_score is None else dictionary.complete("", min_score=min_score)
        if dictionary.fold is None and any(map(unicodedata.combining, dictionary.alphabet)):
            kept = dictionary = Dictionary(unicodedata.normalize("NFC", word) for word in kept)
        table = {ord(sign): self._spelling(sign) for sign in dictionary.alphabet}
        spellings = [spelling for spelling in table.values() if _NO_LETTER not in spelling]
        words = (word.translate(table) for word in kept)
        return words if len(set("".join(spellings))) == len("".join(spellings)) else _once(words)

    def _spelling(self, sign: str) -> str:
        signs = sign if sign in self.capitals + self.smalls else sign.upper()
        return "".join(chr(self._codes.get(ord(s), LETTER_LIMIT) % BLANK_OFFSET) for s in signs)

    def rows(self, board: Iterable[str]) -> tuple[str, ...]:
        rows = rows_of("board", board)
        _check_shape("board", rows, self.height, self.width)
        if stray := self._not_square.search("".join(rows)):
            raise ValueError(
                f"{_where('board', stray, self.width)} is not a letter of this game;"
                " an empty square is ."
            )
        return rows

    def rack(self, rack: str, rack_size: int) -> str:
        if not isinstance(rack, str):
            raise TypeError(f"rack must be a str, not {brief(rack)}")
        rack = unicodedata.normalize("NFC", rack)
        if stray := self._not_tile.search(rack):
            raise ValueError(f"the rack's {brief(stray[0])} {_NOT_A_TILE}")
        if len(rack) > rack_size:
            raise ValueError(f"the rack has {len(rack):,} tiles, and rack_size is {rack_size}")
        return rack

    def leaves(self, leaves: Mapping[str, float]) -> dict[str, float]:
        """With the tiles of each leave sorted, as in a `Play`."""
        if not isinstance(leaves, Mapping):
            raise TypeError(f"leaves must be a mapping of tiles to a value, not {brief(leaves)}")
        checked: dict[str, float] = {}
        for key, given in leaves.items():
            if not isinstance(key, str):
                raise TypeError(f"a key of leaves must be a str, not {brief(key)}")
            tiles = "".join(sorted(unicodedata.normalize("NFC", key)))
            if stray := self._not_tile.search(tiles):
                raise ValueError(f"in the leave {brief(key)}, {brief(stray[0])} {_NOT_A_TILE}")
            value = number(f"the value of the leave {key[:RACK_LIMIT]!r}", given)
            if (other := checked.setdefault(tiles, value)) != value:
                raise ValueError(f"the leave {brief(tiles)} has two values, {other} and {value}")
        return checked

    def encode(self, checked: str) -> bytes:
        return checked.translate(self._codes).encode()


def _once(words: Iterable[str]) -> Iterator[str]:
    seen = set()
    for word in words:
        if word not in seen:
            seen.add(word)
            yield word


def _check_shape(name: str, rows: tuple[str, ...], height: int, width: int) -> None:
    if len(rows) != height:
        raise ValueError(f"{name} must have {height} rows, not {len(rows):,}")
    if set(map(len, rows)) != {width}:
        y = next(y for y, row in enumerate(rows) if len(row) != width)
        raise ValueError(f"{name}[{y}] must have {width} squares, not {len(rows[y]):,}")


def _where(name: str, stray: re.Match[str], width: int) -> str:
    y, x = divmod(stray.start(), width)
    return f"{name}[{y}][{x}]: {brief(stray[0])}"
