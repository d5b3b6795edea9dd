"""`TileGame`: the legal plays of a game in the style of Scrabble."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from fastcore.runtime.checks import brief, choice, integer
from fastcore.runtime.pickling import attributes_of, set_attributes
from fastcore.words._tiles.anagrams import RACK_LIMIT, Anagrams
from fastcore.words._tiles.generator import Generator
from fastcore.words._tiles.notation import MAX_VALUE, Notation, checked_premiums, checked_values
from fastcore.words.dictionary import Dictionary

_TOP_HALF = (
    "T..d...T...d..T",
    ".D...t...t...D.",
    "..D...d.d...D..",
    "d..D...d...D..d",
    "....D.....D....",
    ".t...t...t...t.",
    "..d...d.d...d..",
)
_PREMIUMS = (*_TOP_HALF, "T..d...D...d..T", *reversed(_TOP_HALF))
_WORTH = {1: "AEILNORSTU", 2: "DG", 3: "BCMP", 4: "FHVWY", 5: "K", 8: "JX", 10: "QZ"}
_VALUES = {letter: value for value, letters in _WORTH.items() for letter in letters}


class Play(NamedTuple):
    """One turn's word in a `TileGame`.

    Attributes:
        word: The whole word along the line, as the board will show it: a blank is a small letter.
        row: The row of the word's first letter, from 0.
        col: The column of the word's first letter, from 0.
        direction: `"across"` or `"down"`. One tile is across if it makes a word across.
        score: The points for every word that the play makes, with any bonus.
        leave: The tiles left on the rack, sorted.
    """

    word: str
    row: int
    col: int
    direction: str
    score: int
    leave: str


class _Compiled(NamedTuple):
    """All that a `TileGame` builds again when it is unpickled."""

    notation: Notation
    generator: Generator


@dataclass(frozen=True, eq=False, repr=False)
class TileGame:
    """The rules of a game in the style of Scrabble. The default is the usual English game.

    A board is rows of text: `.` is empty, a capital is a tile, and a small letter is a blank. A
    rack is capitals, with `?` for a blank.

    Attributes:
        dictionary: The words that may be played, in any case.
        premiums: The board's squares, as rows of text. `d` and `t` double and triple a letter, `D`
            and `T` double and triple a word, and `.` is plain.
        values: The points for each capital. These letters are the game's alphabet.
        rack_size: How many tiles a full rack has.
        bonus: The points for laying that many tiles in one play.
        min_score: Words that score less in the dictionary may not be played. None allows all.
        leaves: What the tiles left on the rack are worth, as in `{"S": 8, "?": 25, "QU": -2.5}`.
            A leave that is not listed has the sum of its tiles' values. Plays are ranked by their
            score plus the value of their leave.

    >>> game = TileGame(Dictionary(["cat", "cats"]), premiums=["....D"])
    >>> game.best([".CAT."], "SE")
    Play(word='CATS', row=0, col=1, direction='across', score=12, leave='E')
    """

    dictionary: Dictionary
    _: KW_ONLY
    premiums: Sequence[str] = _PREMIUMS
    values: Mapping[str, int] = field(default_factory=_VALUES.copy)
    rack_size: int = 7
    bonus: int = 50
    min_score: int | None = None
    leaves: Mapping[str, float] | None = None
    _compiled: _Compiled = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.dictionary, Dictionary):
            raise TypeError(f"dictionary must be a Dictionary, not {brief(self.dictionary)}")
        premiums, values = checked_premiums(self.premiums), checked_values(self.values)
        rack_size = integer("rack_size", self.rack_size, low=1, high=RACK_LIMIT)
        bonus = integer("bonus", self.bonus, low=0, high=MAX_VALUE)
        notation = Notation(values, len(premiums), len(premiums[0]))
        min_score = None if self.min_score is None else integer("min_score", self.min_score)
        leaves = None if self.leaves is None else notation.leaves(self.leaves)
        words = notation.words(self.dictionary, min_score)
        anagrams = Anagrams(words, max(notation.height, notation.width))
        if self.dictionary.alphabet and not any(
            sign in notation.smalls or sign.upper() in values for sign in self.dictionary.alphabet
        ):
            raise ValueError("no letter of the dictionary has a tile; give its letters as values")
        letters = list(zip(values, notation.smalls, values.values(), strict=True))
        encoded = {notation.encode(tiles): value for tiles, value in (leaves or {}).items()}
        generator = Generator(anagrams, premiums, letters, rack_size, bonus, encoded)
        checked = {
            "premiums": premiums,
            "values": MappingProxyType(values),
            "rack_size": rack_size,
            "bonus": bonus,
            "min_score": min_score,
            "leaves": None if leaves is None else MappingProxyType(leaves),
            "_compiled": _Compiled(notation, generator),
        }
        set_attributes(self, checked)

    def __getstate__(self) -> dict[str, Any]:
        leaves = None if self.leaves is None else dict(self.leaves)
        plain = {"values": dict(self.values), "leaves": leaves}
        return attributes_of(self, without={"_compiled"}) | plain

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        set_attributes(self, state)
        TileGame.__post_init__(self)

    def __repr__(self) -> str:
        shape = f"{len(self.premiums)} rows and {len(self.premiums[0])} columns"
        return f"<TileGame of {shape}, with {self.dictionary!r}>"

    def plays(self, board: Iterable[str], rack: str) -> list[Play]:
        """Every legal play: the best first, and equal ones by row, column, direction and word."""
        return self._search(board, rack, only_best=False)

    def best(self, board: Iterable[str], rack: str) -> Play | None:
        """The first of `plays`, found far sooner, or None if there is no play."""
        plays = self._search(board, rack, only_best=True)
        return plays[0] if plays else None

    def place(self, board: Iterable[str], play: Play) -> tuple[str, ...]:
        """A new board with the play's word on it.

        A word that runs off the board or changes a tile raises ValueError. It is not looked up.
        """
        rows = list(self._compiled.notation.rows(board))
        if not isinstance(play, Play) or not isinstance(play.word, str):
            raise TypeError(f"play must be a Play whose word is a str, not {brief(play)}")
        down = choice("direction", play.direction, ("across", "down")) == "down"
        y, x = integer("row", play.row, low=0), integer("col", play.col, low=0)
        for tile in play.word:
            if tile not in self.values and tile not in self._compiled.notation.smalls:
                raise ValueError(f"{brief(tile)} is not a letter of this game")
            if y >= len(rows) or x >= len(rows[y]):
                raise ValueError(f"{brief(play.word)} runs off the board")
            if rows[y][x] not in (".", tile):
                raise ValueError(f"{brief(play.word)} would change the tile at board[{y}][{x}]")
            rows[y] = rows[y][:x] + tile + rows[y][x + 1 :]
            y, x = y + down, x + (not down)
        return tuple(rows)

    def _search(self, board: Iterable[str], rack: str, *, only_best: bool) -> list[Play]:
        notation, generator = self._compiled
        squares = notation.encode("".join(notation.rows(board)))
        tiles = notation.encode(notation.rack(rack, self.rack_size))
        return generator.plays(squares, tiles, only_best, Play)
