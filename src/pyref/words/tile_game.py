"""A tile game that tries every word at every square, and keeps what the rules allow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

Cell = tuple[int, int]
Tiles = dict[Cell, str]

STEPS = {"across": (0, 1), "down": (1, 0)}


class Play(NamedTuple):
    word: str
    row: int
    col: int
    direction: str
    score: int
    leave: str


@dataclass
class TileGame:
    words: Iterable[str]
    premiums: Sequence[str]
    values: Mapping[str, int]
    rack_size: int = 7
    bonus: int = 50
    leaves: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        self.words = {word.upper() for word in self.words if set(word.upper()) <= set(self.values)}

    def plays(self, board: Sequence[str], rack: str) -> list[Play]:
        squares = {(y, x): sign for y, row in enumerate(board) for x, sign in enumerate(row)}
        old = {cell: sign for cell, sign in squares.items() if sign != "."}
        plays = []
        for word, (y, x), (direction, (dy, dx)) in product(self.words, squares, STEPS.items()):
            cells = [(y + i * dy, x + i * dx) for i in range(len(word))]
            if len(word) < 2 or cells[-1] not in squares:
                continue
            for new in spellings(dict(zip(cells, word, strict=True)), old, rack):
                tiles = old | new
                made = words_made(tiles, new)
                if cells not in made or not all(
                    spell(tiles, run).upper() in self.words for run in made
                ):
                    continue
                joins = any(cell in old for run in made for cell in run)
                opens = not old and (len(board) // 2, len(board[0]) // 2) in new
                repeats = direction == "down" and len(new) == 1 and len(made) == 2
                if (joins or opens) and not repeats:
                    score = sum(self.score(tiles, new, run) for run in made)
                    score += self.bonus * (len(new) == self.rack_size)
                    leave = "".join(sorted((Counter(rack) - taken(new)).elements()))
                    plays.append(Play(spell(tiles, cells), y, x, direction, score, leave))
        return sorted(plays, key=lambda p: (-self.equity(p), p.row, p.col, p.direction, p.word))

    def equity(self, play: Play) -> float:
        """The score, and the value of the leave: as listed, or else that of its tiles."""
        listed = {"".join(sorted(tiles)): value for tiles, value in (self.leaves or {}).items()}
        total = 0.0
        for tile in play.leave:  # `sum` rounds in another way from Python 3.12 on.
            total += listed.get(tile, 0)
        return play.score + listed.get(play.leave, total)

    def score(self, tiles: Tiles, new: Tiles, run: list[Cell]) -> int:
        total, factor = 0, 1
        for y, x in run:
            premium = self.premiums[y][x] if (y, x) in new else "."
            total += self.values.get(tiles[y, x], 0) * {"d": 2, "t": 3}.get(premium, 1)
            factor *= {"D": 2, "T": 3}.get(premium, 1)
        return total * factor


def spellings(letters: Tiles, old: Tiles, rack: str) -> Iterator[Tiles]:
    """Each way to lay the letters that the board lacks, as tiles or blanks from the rack."""
    if all(old.get(cell, letter).upper() == letter for cell, letter in letters.items()):
        gaps = [cell for cell in letters if cell not in old]
        for signs in product(*((letters[cell], letters[cell].lower()) for cell in gaps)):
            new = dict(zip(gaps, signs, strict=True))
            if taken(new) <= Counter(rack):
                yield new


def taken(new: Tiles) -> Counter[str]:
    return Counter("?" if sign.islower() else sign for sign in new.values())


def words_made(tiles: Tiles, new: Tiles) -> list[list[Cell]]:
    """The whole runs of two or more tiles that hold a new one."""
    runs = []
    for (y, x), (dy, dx) in product(new, STEPS.values()):
        while (y - dy, x - dx) in tiles:
            y, x = y - dy, x - dx
        run = []
        while (y, x) in tiles:
            run.append((y, x))
            y, x = y + dy, x + dx
        if len(run) > 1 and run not in runs:
            runs.append(run)
    return runs


def spell(tiles: Tiles, run: list[Cell]) -> str:
    return "".join(tiles[cell] for cell in run)
