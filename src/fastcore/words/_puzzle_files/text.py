"""Grids as text, in the forms that people type."""

import re
import unicodedata
from collections.abc import Sequence

from fastcore.words._grids.cells import BLOCK, EMPTY, check_size, outline, row_problem

_OTHER_EMPTIES = "?_-"
_SYMBOLS = str.maketrans(dict.fromkeys(_OTHER_EMPTIES, EMPTY) | dict.fromkeys("■█", BLOCK))
_SPACED = re.compile(r"\S(?:\s+\S)+")


def parse_rows(text: str) -> tuple[str, ...]:
    """Blank lines, indentation and spaces between all the cells are ignored."""
    lines = unicodedata.normalize("NFC", without_end_mark(text.removeprefix("\ufeff"))).splitlines()
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    typed = [line for _, line in numbered]
    if typed and all(map(_SPACED.fullmatch, map(outline, typed))):
        typed = ["".join(line.split()) for line in typed]
    outlines = list(map(outline, typed))
    check_size(max(map(len, outlines), default=0), len(typed))

    rows = tuple(line.translate(_SYMBOLS) for line in typed)
    for number, (row, (line_number, _)) in enumerate(zip(outlines, numbered, strict=True), 1):
        if problem := row_problem(row.translate(_SYMBOLS), len(outlines[0])):
            line = "" if line_number == number else f"line {line_number}, "
            raise ValueError(f"{line}row {number}, {problem}")
    if BLOCK not in "".join(rows):
        _refuse_dots_as_blocks(outlines)
    return rows


def without_end_mark(text: str) -> str:
    """DOS programs end a text file with Ctrl-Z."""
    return text.rstrip().rstrip("\x1a")


def format_rows(rows: Sequence[str]) -> str:
    """Text that reads back as these rows: where a `.` would be in doubt, it has `?`."""
    text = "\n".join(rows)
    in_doubt = BLOCK not in text and _looks_solved(list(map(outline, rows)))
    return text.replace(EMPTY, "?") if in_doubt else text


def _refuse_dots_as_blocks(typed: list[str]) -> None:
    """Across Lite and other programs write a block as a dot, and have no `#`."""
    cells = "".join(typed)
    if EMPTY not in cells:
        return
    others = [symbol for symbol in _OTHER_EMPTIES if symbol in cells]
    if others:
        sign = f"the grid has both '.' and {others[0]!r}, and no '#'"
    elif _looks_solved(typed):
        sign = "the dots lie like the blocks of a solved crossword"
    else:
        return
    row, col = divmod(cells.index(EMPTY), len(typed[0]))
    raise ValueError(
        f"row {row + 1}, column {col + 1}: '.' may mean a block here, since {sign}; "
        "write each block as '#', or else every empty cell as '?'"
    )


def _looks_solved(typed: Sequence[str]) -> bool:
    """Mostly letters, and either too large to be open or with symmetric dots."""
    dots = [cell == EMPTY for cell in "".join(typed)]
    side = min(len(typed), len(typed[0]))
    return 3 * sum(dots) <= len(dots) and (side >= 9 or (side >= 5 and dots == dots[::-1]))
