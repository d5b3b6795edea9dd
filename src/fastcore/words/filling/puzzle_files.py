"""The `.ipuz` and `.puz` formats, through the `ipuz` and `puzpy` packages.

Both ignore case and are written in capitals, so letters are read in lower case. A reader returns
the arguments of `Grid`.
"""

import html
import re
import struct
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from fastcore.runtime.checks import brief
from fastcore.words.filling.cells import (
    BLOCK,
    EMPTY,
    TEXT_FIELDS,
    Slot,
    capital,
    check_rows,
    check_size,
    find_slots,
    marks_in,
    split_cells,
)

if TYPE_CHECKING:
    from fastcore.words.filling.grid import Grid

_CROSSWORD = "http://ipuz.org/crossword"
_TAG = re.compile(r"</?(?:b|i|s|u|em|strong|big|small|sup|sub|span|p|div)\b[^<>]*>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_CIRCLED = 0x80


def read_ipuz(text: str) -> dict[str, Any]:
    ipuz = _require("ipuz")
    try:
        puzzle = ipuz.read(text.strip())
    except (ipuz.IPUZException, TypeError, AttributeError, LookupError, RecursionError) as error:
        raise ValueError(f"not a valid ipuz file ({brief(str(error))})") from None
    if not any(kind.startswith(_CROSSWORD) for kind in puzzle["kind"]):
        raise ValueError(f"holds no crossword: its kind is {brief(puzzle['kind'])}")
    width, height = puzzle["dimensions"]["width"], puzzle["dimensions"]["height"]
    check_size(width, height)
    solution = puzzle.get("solution") or [[None] * width] * height
    for name, table in (("puzzle", puzzle["puzzle"]), ("solution", solution)):
        if len(table) != height or any(len(row) != width for row in table):
            raise ValueError(f"its {name} is not {width} by {height}, as its dimensions say")

    cells = {(y, x): puzzle["puzzle"][y][x] for y in range(height) for x in range(width)}
    styles = {place: _ipuz_style(puzzle, cell) for place, cell in cells.items()}
    if any(style.get("barred") for style in styles.values()):
        raise ValueError("has bars between cells, and only grids with blocks can be read")
    rows = check_rows(
        "".join(_ipuz_letter(puzzle, y, x, solution[y][x]) for x in range(width))
        for y in range(height)
    )
    return {
        "rows": rows,
        "clues": _ipuz_clues(puzzle, find_slots(rows)),
        "circles": [place for place, style in styles.items() if style.get("shapebg") == "circle"],
        **{name: _from_html(puzzle.get(name, "")) for name in TEXT_FIELDS},
    }


def _ipuz_style(puzzle: dict[str, Any], cell: Any) -> dict[str, Any]:
    style = cell.get("style") if isinstance(cell, dict) else None
    if isinstance(style, str):
        style = puzzle.get("styles", {}).get(style)
    return style if isinstance(style, dict) else {}


def _ipuz_label(puzzle: dict[str, Any], y: int, x: int) -> Any:
    cell = puzzle["puzzle"][y][x]
    return cell.get("cell", 0) if isinstance(cell, dict) else cell


def _ipuz_letter(puzzle: dict[str, Any], y: int, x: int, answer: Any) -> str:
    cell, block = puzzle["puzzle"][y][x], puzzle.get("block", BLOCK)
    if isinstance(answer, dict):
        answer = answer.get("value")
    if _ipuz_label(puzzle, y, x) in (None, block) or answer == block:
        return BLOCK
    for value in (answer, cell.get("value") if isinstance(cell, dict) else None):
        if value not in (None, 0, "", " ", "?", puzzle.get("empty", 0)):
            return _one_letter(value, y, x)
    return EMPTY


def _ipuz_clues(puzzle: dict[str, Any], slots: tuple[Slot, ...]) -> dict[Slot, str]:
    """A clue belongs to the cell that the file labels with its number."""
    labelled = {(str(_ipuz_label(puzzle, s.row, s.col)), s.direction): s for s in slots}
    numbered = {(str(slot.number), slot.direction): slot for slot in slots} | labelled
    clues = {}
    for heading, listed in puzzle.get("clues", {}).items():
        direction = heading.partition(":")[0].lower()
        for clue in listed:
            if isinstance(clue, dict):
                clue = [
                    clue.get("number", (clue.get("numbers") or [None])[0]),
                    clue.get("clue", ""),
                ]
            slot = None if isinstance(clue, str) else numbered.get((str(clue[0]), direction))
            if slot is None:
                raise ValueError(f"the clue {brief(clue)} under {brief(heading)} fits no slot")
            clues[slot] = _from_html(clue[1])
    return clues


def write_ipuz(grid: "Grid") -> bytes:
    labels: list[list[Any]] = [[BLOCK if c == BLOCK else 0 for c in row] for row in grid.cells]
    clues: dict[str, list[Any]] = {"Across": [], "Down": []}
    for slot in grid.slots:
        labels[slot.row][slot.col] = slot.number
        clues[slot.direction.title()].append([slot.number, _to_html(grid.clues.get(slot.name, ""))])
    for y, x in grid.circles:
        labels[y][x] = {"cell": labels[y][x], "style": {"shapebg": "circle"}}
    puzzle = {
        "version": "http://ipuz.org/v2",
        "kind": [f"{_CROSSWORD}#1"],
        **{name: _to_html(getattr(grid, name)) for name in TEXT_FIELDS if getattr(grid, name)},
        "dimensions": {"width": grid.width, "height": grid.height},
        "puzzle": labels,
        "solution": [[0 if c == EMPTY else capital(c) for c in row] for row in grid.cells],
        "clues": clues,
    }
    return f"{_require('ipuz').write(puzzle)}\n".encode()


def read_puz(content: bytes) -> dict[str, Any]:
    puz = _require("puz")
    try:
        puzzle = puz.load(content)
        rebus = puzzle.rebus()
        answers = {at: rebus.get_rebus_solution(at) for at in rebus.get_rebus_squares()}
        marks = puzzle.markup().markup
    except (puz.PuzzleFormatError, ValueError, LookupError, struct.error) as error:
        cause = getattr(error, "message", str(error))
        raise ValueError(f"not a valid .puz file ({brief(cause)})") from None
    if puzzle.is_solution_locked():
        raise ValueError("its solution is scrambled; unlock it in the program that made it")
    width, area = puzzle.width, puzzle.width * puzzle.height
    if not area or len(puzzle.solution) != area:
        raise ValueError(f"its solution is not {width} by {puzzle.height}, as its header says")

    unsolved = puzzle.solution_state == puz.SolutionState.NotProvided
    cells = [
        BLOCK
        if cell in ".:"
        else EMPTY
        if unsolved or cell in "-? "
        else _one_letter(answers.get(at, cell), *divmod(at, width))
        for at, cell in enumerate(puzzle.solution)
    ]
    rows = check_rows("".join(cells[at : at + width]) for at in range(0, area, width))
    slots = sorted(find_slots(rows))  # By number, and across before down, like the file's clues.
    if puzzle.clues and len(puzzle.clues) != len(slots):
        raise ValueError(f"has {len(puzzle.clues)} clues for {len(slots)} slots")
    return {
        "rows": rows,
        "clues": dict(zip(slots, puzzle.clues, strict=False)),
        "circles": [divmod(at, width) for at, mark in enumerate(marks[:area]) if mark & _CIRCLED],
        **{name: getattr(puzzle, name) for name in TEXT_FIELDS},
    }


def write_puz(grid: "Grid") -> bytes:
    cells = "".join(map(capital, "".join(grid.rows)))
    clues = [grid.clues.get(slot.name, "") for slot in sorted(grid.slots)]
    texts = "".join([*clues, *(getattr(grid, name) for name in TEXT_FIELDS)])
    # Version 1.3 is Latin-1. Version 2.0 is UTF-8, but still has only one byte for a cell.
    latin = max(texts, default="") <= "\xff"
    if max(cells) > ("\xff" if latin else "\x7f") or "\0" in texts:
        stray = "\0" if "\0" in texts else max(cells)
        raise ValueError(f"the .puz format cannot hold this grid's {brief(stray)}; use .ipuz")

    puzzle = _require("puz").Puzzle("1.3" if latin else "2.0")
    puzzle.width, puzzle.height, puzzle.clues = grid.width, grid.height, clues
    puzzle.solution = cells.replace(EMPTY, "-").replace(BLOCK, ".")
    puzzle.fill = re.sub(r"[^.]", "-", puzzle.solution)
    for name in TEXT_FIELDS:
        setattr(puzzle, name, getattr(grid, name))
    for y, x in grid.circles:
        puzzle.markup().markup[y * grid.width + x] = _CIRCLED
    return bytes(puzzle.tobytes())


def _one_letter(value: object, y: int, x: int) -> str:
    if not isinstance(value, str) or len(split_cells(value)) != 1 or marks_in(value[0]):
        raise ValueError(
            f"row {y + 1}, column {x + 1} holds {brief(value)}, and a cell takes only one letter"
        )
    return value.lower()


def _from_html(text: str) -> str:
    return html.unescape(_TAG.sub("", _LINE_BREAK.sub("\n", text)))


def _to_html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")


def _require(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            f".{module} files need an extra: pip install 'fastcore-kernels[puzzles]'", name=module
        ) from None
