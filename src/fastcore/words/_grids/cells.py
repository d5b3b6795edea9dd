"""What a grid's rows may hold, and the slots that they form."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import countOf
from string import ascii_letters, digits
from typing import Any, Literal, NamedTuple, TypeAlias

from fastcore.runtime.checks import brief

BLOCK, EMPTY = "#", "."
MAX_SIDE = 100
MAX_REBUS = 50
TEXT_FIELDS = ("title", "author", "copyright", "notes")

Cells: TypeAlias = tuple[tuple[str, ...], ...]
Place: TypeAlias = tuple[int, int]
"""A row and a column, counted from 0."""
Side: TypeAlias = Literal["right", "bottom"]
Bar: TypeAlias = tuple[int, int, Side]

REBUS = re.compile(r"\[([^\[\]]*)\]")
"""A cell of several letters, as a row's text has it."""

_RUN = re.compile(r"[^#]{2,}")
_PLAIN_CELLS = frozenset(ascii_letters + digits + BLOCK + EMPTY)


class Slot(NamedTuple):
    """The place of one entry: a run of two or more open cells with no bar between them.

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


def marks_in(text: str) -> str:
    """Its combining marks, such as the vowel signs of Hindi and the tone marks of Thai."""
    return "".join(sorted(char for char in set(text) if unicodedata.category(char)[0] == "M"))


def cell_splitter(marks: str) -> Callable[[str], list[str]]:
    """A `split_cells` for text that has no marks but these."""
    return re.compile(rf"[^\W_][{marks}]*|.", re.DOTALL).findall if marks else list


def split_cells(text: str) -> list[str]:
    """One character a cell, except that a letter's combining marks stay with it."""
    return list(text) if text.isascii() else cell_splitter(marks_in(text))(text)


def outline(text: str) -> str:
    """The text without its letters' marks."""
    return text if text.isascii() else "".join([cell[0] for cell in split_cells(text)])


def is_rebus(cell: str) -> bool:
    return len(cell) > 1 and len(split_cells(cell)) > 1


def split_row(row: str) -> list[str]:
    """A row's cells, where the letters between square brackets share one."""
    if "[" not in row:
        return split_cells(row)
    parts = enumerate(REBUS.split(row))
    return [cell for n, part in parts for cell in ([part] if n % 2 else split_cells(part))]


def join_row(cells: Sequence[str]) -> str:
    text = "".join(cells)
    if len(text) == len(cells):
        return text
    return "".join([f"[{cell}]" if is_rebus(cell) else cell for cell in cells])


def find_slots(cells: Cells, bars: Collection[Bar] = ()) -> tuple[Slot, ...]:
    rows = ["".join([cell[0] for cell in row]) for row in cells]
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    across = list(_runs(rows, [(y, x) for y, x, side in bars if side == "right"]))
    ends = [(x, y) for y, x, side in bars if side == "bottom"]
    down = sorted((y, x, length) for x, y, length in _runs(columns, ends))
    starts = sorted({(y, x) for y, x, _ in across + down})
    numbers = {start: number for number, start in enumerate(starts, 1)}
    return (
        *(Slot(numbers[y, x], "across", y, x, length) for y, x, length in across),
        *(Slot(numbers[y, x], "down", y, x, length) for y, x, length in down),
    )


def _runs(lines: list[str], ends: list[Place]) -> Iterator[tuple[int, int, int]]:
    """The line, start and length of each run. `ends` has the cells that a bar follows."""
    cuts = [[0, len(line)] for line in lines]
    for n, last in ends:
        cuts[n].append(last + 1)
    for n, line in enumerate(lines):
        for start, stop in pairwise(sorted(cuts[n])):
            for run in _RUN.finditer(line, start, stop):
                yield n, run.start(), len(run[0])


def check_rows(given: Iterable[Iterable[str]]) -> Cells:
    """The cells, if they form a rectangle of letters, digits, blocks and empty cells."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"rows must be a list of str, not {brief(given)}; Grid.parse reads text")
    rows = tuple(map(cells_of, given))
    if not any(rows):
        raise ValueError("the grid has no cells")
    check_size(max(map(len, rows)), len(rows))
    for number, row in enumerate(rows, 1):
        if problem := row_problem(row, len(rows[0])):
            raise ValueError(f"row {number}, {problem}")
    return rows


def cells_of(row: Any) -> tuple[str, ...]:
    if isinstance(row, str):
        return tuple(split_row(row))
    if isinstance(row, (list, tuple, Iterable)):  # The last test is the slowest.
        cells = tuple(row)
        if countOf(map(type, cells), str) == len(cells):
            return cells
        if all(isinstance(cell, str) for cell in cells):
            return tuple(map(str, cells))
    raise TypeError(f"rows must be a list of str, or of lists of cells, but one is {brief(row)}")


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise ValueError(
            f"the grid is {width:,} by {height:,}, and the limit is {MAX_SIDE} cells a side"
        )


def row_problem(row: Sequence[str], width: int) -> str | None:
    """The column and the cause, if a row has a stray character or the wrong width."""
    if not _PLAIN_CELLS.issuperset(row):
        for number, cell in enumerate(row, 1):
            if problem := _cell_problem(cell):
                return f"column {number}: {problem}"
    if len(row) != width:
        return (
            f"column {min(len(row), width) + 1}: this row has {len(row)} cells, "
            f"and the first has {width}"
        )
    return None


def _cell_problem(cell: str) -> str | None:
    letters = outline(cell)
    if len(letters) > MAX_REBUS:
        return f"the cell has {len(letters):,} letters, and the limit is {MAX_REBUS}"
    if cell in (BLOCK, EMPTY) or letters.isalnum():
        return None
    if len(letters) > 1:
        return f"{brief(cell)} is not a rebus, which has only letters and digits"
    return f"{brief(cell)} is not a letter, a digit, '#' (a block) or '.' (empty)"


def grouped_like(letters: Sequence[str], cells: list[str]) -> Sequence[str]:
    """The letters in groups like these cells, if they spell each rebus. Otherwise as they are."""
    sizes = [len(split_cells(cell)) for cell in cells]
    if len(letters) != sum(sizes):
        return letters
    groups = ["".join(letters[a:b]) for a, b in pairwise(accumulate(sizes, initial=0))]
    rebuses = [(a, b) for a, b, size in zip(groups, cells, sizes, strict=True) if size > 1]
    return groups if all(a.casefold() == b.casefold() for a, b in rebuses) else letters
