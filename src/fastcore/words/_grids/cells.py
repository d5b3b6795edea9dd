"""What a grid's rows may hold, and the slots that they form."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeAlias

from fastcore.runtime.checks import brief

BLOCK, EMPTY = "#", "."
MAX_SIDE = 100
TEXT_FIELDS = ("title", "author", "copyright", "notes")

Cells: TypeAlias = tuple[tuple[str, ...], ...]
Place: TypeAlias = tuple[int, int]
"""A row and a column, counted from 0."""

_RUN = re.compile(r"[^#]{2,}")
_STRAY = re.compile(r"[^\w#.]|_")


class Slot(NamedTuple):
    """The place of one entry: a run of two or more open cells.

    Attributes:
        number: The number in its first cell.
        direction: The way in which it runs.
        row: The row of its first cell, counted from 0.
        col: The column of its first cell, counted from 0.
        length: How many cells it has.
    """

    number: int
    direction: Literal["across", "down"]
    row: int
    col: int
    length: int

    @property
    def name(self) -> str:
        """Such as `"17-across"`."""
        return f"{self.number}-{self.direction}"

    @property
    def cells(self) -> list[tuple[int, int]]:
        """The `(row, col)` of each cell."""
        if self.direction == "across":
            return [(self.row, self.col + step) for step in range(self.length)]
        return [(self.row + step, self.col) for step in range(self.length)]


Slot.__module__ = "fastcore.words"


def marks_in(text: str) -> str:
    """Its combining marks, such as the vowel signs of Hindi and the tone marks of Thai."""
    return "".join(sorted(char for char in set(text) if unicodedata.category(char)[0] == "M"))


def cell_splitter(marks: str) -> Callable[[str], list[str]]:
    """A `split_cells` for text that has no marks but these."""
    return re.compile(rf"[^\W_][{marks}]*|.", re.DOTALL).findall if marks else list


def split_cells(text: str) -> list[str]:
    """One character a cell, except that a letter's combining marks stay with it."""
    return list(text) if text.isascii() else cell_splitter(marks_in(text))(text)


def outline(row: str) -> str:
    """The row without its letters' marks, and so with one character for each cell."""
    return row if row.isascii() else "".join([cell[0] for cell in split_cells(row)])


def find_slots(rows: tuple[str, ...]) -> tuple[Slot, ...]:
    rows = tuple(map(outline, rows))
    columns = map("".join, zip(*rows, strict=True))
    across = _runs(rows)
    down = sorted((y, x, length) for x, y, length in _runs(columns))
    starts = sorted({(y, x) for y, x, _ in across + down})
    numbers = {start: number for number, start in enumerate(starts, 1)}
    return (
        *(Slot(numbers[y, x], "across", y, x, length) for y, x, length in across),
        *(Slot(numbers[y, x], "down", y, x, length) for y, x, length in down),
    )


def _runs(lines: Iterable[str]) -> list[tuple[int, int, int]]:
    return [
        (n, run.start(), len(run[0])) for n, line in enumerate(lines) for run in _RUN.finditer(line)
    ]


def check_rows(given: Iterable[str]) -> tuple[str, ...]:
    """The rows as a tuple, if they form a rectangle of letters, digits, blocks and empty cells."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"rows must be a list of str, not {brief(given)}; Grid.parse reads text")
    rows = tuple(given)
    if not all(isinstance(row, str) for row in rows):
        raise TypeError(f"rows must be a list of str, not {brief(rows)}")
    if not any(rows):
        raise ValueError("the grid has no cells")
    outlines = list(map(outline, rows))
    check_size(max(map(len, outlines)), len(rows))
    for number, row in enumerate(outlines, 1):
        if problem := row_problem(row, len(outlines[0])):
            raise ValueError(f"row {number}, {problem}")
    return tuple(map(str, rows))


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise ValueError(
            f"the grid is {width:,} by {height:,}, and the limit is {MAX_SIDE} cells a side"
        )


def row_problem(row: str, width: int) -> str | None:
    """The column and the cause, if a row's outline has a stray character or the wrong width."""
    if stray := _STRAY.search(row):
        return (
            f"column {stray.start() + 1}: {brief(stray[0])} is not a letter, a digit, "
            "'#' (a block) or '.' (empty)"
        )
    if len(row) != width:
        return (
            f"column {min(len(row), width) + 1}: this row has {len(row)} cells, "
            f"and the first has {width}"
        )
    return None


def one_letter(value: str, y: int, x: int) -> str:
    """A cell of a puzzle file. Those ignore case, so it is read in lower case."""
    if len(split_cells(value)) != 1 or marks_in(value[0]):
        raise ValueError(
            f"row {y + 1}, column {x + 1} holds {brief(value)}, and a cell takes only one letter"
        )
    return value.lower()


def capital(letter: str) -> str:
    """The capital, unless it would not turn back into this letter, as with `ß`."""
    return letter.upper() if letter.upper().lower() == letter else letter
