"""Across Lite's `.puz` format, through the `puzpy` package."""

import struct
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from fastcore.runtime.checks import brief
from fastcore.words._grids.cells import (
    BLOCK,
    EMPTY,
    TEXT_FIELDS,
    Place,
    check_rows,
    find_slots,
    is_rebus,
    split_cells,
)
from fastcore.words._grids.edits import Edit
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._text.languages import capital, small

Item = TypeVar("Item")

_BLOCKS, _BLANK = ".:", "-"  # A diagramless puzzle has the second kind of block.
_MARKS, _REBUS_KEYS, _REBUS_ANSWERS, _REBUS_GUESSES = b"GEXT", b"GRBS", b"RTBL", b"RUSR"
_TIMER = b"LTIM"
_WRONG, _REVEALED, _CIRCLED = 0x20, 0x40, 0x80
_MAX_REBUSES = 100  # A key has two digits.

# Version 1 is Windows-1252, which puzpy takes for Latin-1. The five unassigned bytes stay as is.
_FROM_LATIN = {
    byte: char for byte in range(0x80, 0xA0) if (char := bytes([byte]).decode("cp1252", "ignore"))
}
_TO_LATIN = {ord(char): chr(byte) for byte, char in _FROM_LATIN.items()}
_WINDOWS_1252 = frozenset("".join(map(chr, range(256))).translate(_FROM_LATIN))


def read_puz(content: bytes, language: str | None) -> dict[str, Any]:
    """The arguments of `Grid`."""
    puz = _puzpy()
    try:
        puzzle = _load(content)
        rebus = puzzle.rebus()
        answers = {at: rebus.get_rebus_solution(at) for at in rebus.get_rebus_squares()}
    except (puz.PuzzleFormatError, ValueError, LookupError, struct.error) as error:
        cause = getattr(error, "message", str(error))
        raise ValueError(f"not a valid .puz file ({brief(cause)})") from None
    if puzzle.is_solution_locked():
        raise ValueError("its solution is scrambled; unlock it in the program that made it")
    width, area = puzzle.width, puzzle.width * puzzle.height
    if not area or len(puzzle.solution) != area or len(puzzle.fill) != area:
        raise ValueError(f"its cells are not {width} by {puzzle.height}, as its header says")

    unsolved = puzzle.solution_state == puz.SolutionState.NotProvided
    cells = [
        BLOCK
        if cell in _BLOCKS
        else EMPTY
        if unsolved or cell in "-? "
        else small(_first_answer(_decoded(puzzle, answers.get(at) or ""), cell), language)
        for at, cell in enumerate(puzzle.solution)
    ]
    rows = check_rows(cells[at : at + width] for at in range(0, area, width))
    slots = sorted(find_slots(rows))  # By number, and across before down, like the file's clues.
    if puzzle.clues and len(puzzle.clues) != len(slots):
        raise ValueError(f"has {len(puzzle.clues)} clues for {len(slots)} slots")
    marks = puzzle.extensions.get(_MARKS, b"")[:area]
    return {
        "rows": rows,
        "language": language,
        "clues": dict(zip(slots, puzzle.clues, strict=False)),
        "circles": [divmod(at, width) for at, mark in enumerate(marks) if mark & _CIRCLED],
        **{name: getattr(puzzle, name) for name in TEXT_FIELDS},
    }


def extras_of_puz(content: bytes) -> list[str]:
    """Names what a valid file holds and a grid does not."""
    puzzle = _load(content)
    sections, rebus = puzzle.extensions, puzzle.rebus()
    known = (_MARKS, _REBUS_KEYS, _REBUS_ANSWERS, _REBUS_GUESSES, _TIMER)
    extras = {
        "solver's letters": puzzle.fill.strip(f"{_BLOCKS}{_BLANK} ") or any(rebus.fill),
        "timer": sections.get(_TIMER, b"").partition(b",")[0].strip(b"0"),
        "marks of wrong or revealed letters": any(m & ~_CIRCLED for m in sections.get(_MARKS, b"")),
        "second answers of cells": any(
            "/" in rebus.get_rebus_solution(at) for at in rebus.get_rebus_squares()
        ),
        "diagramless layout": puzzle.puzzletype == _puzpy().PuzzleType.Diagramless,
        "text around the puzzle": puzzle.preamble.strip() or puzzle.postscript.strip(b"\0\r\n "),
    }
    unknown = [name.decode("latin-1") for name in sections if name not in known and sections[name]]
    return [name for name in extras if extras[name]] + [f"section {brief(n)}" for n in unknown]


def write_puz(grid: Puzzle, source: bytes | None, shift: Place) -> bytes:
    """A new file, or the grid's changes over the file that it came from."""
    if grid.bars:
        raise ValueError("the .puz format cannot hold this grid's bars; use .ipuz")
    if grid.circles and not grid.shaded <= grid.circles:
        raise ValueError(
            "the .puz format has only circles to show shading with, and this grid has both; "
            "use .ipuz, or remove one of the two"
        )
    puzzle = _load(source) if source else _puzpy().Puzzle()
    edit = Edit(read_puz(source, grid.language)["rows"] if source else (), grid, shift)
    _write_cells(puzzle, edit)
    _write_sections(puzzle, edit)
    puzzle.width, puzzle.height = grid.width, grid.height
    if puzzle.clues or grid.clues or not source:
        puzzle.clues = [grid.clues.get(slot.name, "") for slot in sorted(grid.slots)]
    for name in TEXT_FIELDS:
        setattr(puzzle, name, getattr(grid, name))
    rebuses = {
        at: capital(cell, grid.language)
        for at, (_, _, cell) in enumerate(edit.cells())
        if is_rebus(cell)
    }
    _choose_encoding(puzzle, "".join(rebuses.values()), is_new=not source)
    if added := {at: text for at, text in rebuses.items() if edit.changed(*divmod(at, grid.width))}:
        _add_rebuses(puzzle, added)
    if not _is_utf8(puzzle):
        _translate(puzzle, _TO_LATIN)
    puzzle._extensions_order = []  # puzpy drops the empty sections that are listed here.
    return bytes(puzzle.tobytes())


def _first_answer(rebus: str, letter: str) -> str:
    """A rebus such as `B/M` is a choice. The solution's own letter tells which comes first."""
    choices = [choice.strip() for choice in rebus.split("/") if choice.strip()] or [rebus or letter]
    return next((choice for choice in choices if choice.startswith(letter)), choices[0])


def _write_cells(puzzle: Any, edit: Edit) -> None:
    """The solution, and the solver's letters. A diagramless puzzle may hide its blocks there."""
    block = next((cell for cell in puzzle.solution if cell in _BLOCKS), puzzle.blacksquare())
    guesses = zip(puzzle.solution, puzzle.fill, strict=True)
    hidden = any(cell in _BLOCKS and guess not in _BLOCKS for cell, guess in guesses)
    fill = _carry(edit, puzzle.fill, lambda cell: block if cell == BLOCK and not hidden else _BLANK)
    solution = _carry(edit, puzzle.solution, lambda cell: _BLANK)

    states = _puzpy().SolutionState
    has_letters = any(cell not in (BLOCK, EMPTY) for _, _, cell in edit.cells())
    solved_now = puzzle.solution_state == states.NotProvided and has_letters
    if solved_now:
        puzzle.solution_state = states.Unlocked
    for at, (y, x, cell) in enumerate(edit.cells()):
        if edit.changed(y, x) or (solved_now and cell == EMPTY):
            first = split_cells(cell)[0]  # It stands in for a rebus.
            solution[at] = {BLOCK: block, EMPTY: _BLANK}.get(cell) or capital(
                first, edit.grid.language
            )
            if len(solution[at]) > 1:
                raise _cannot_hold(cell)
    puzzle.solution, puzzle.fill = "".join(solution), "".join(fill)


def _write_sections(puzzle: Any, edit: Edit) -> None:
    """Those with an item for each cell. The others, such as the timer, stay as they are."""
    sections, area = puzzle.extensions, puzzle.width * puzzle.height
    marks, keys = (
        _carry(edit, sections.get(name, b"").ljust(area, b"\0"), lambda cell: 0)
        for name in (_MARKS, _REBUS_KEYS)
    )
    circled = edit.grid.circles | edit.grid.shaded
    for at, (y, x, _) in enumerate(edit.cells()):
        marks[at] = marks[at] & ~_CIRCLED | (_CIRCLED if (y, x) in circled else 0)
        if edit.changed(y, x):
            keys[at] = 0
            marks[at] &= ~(_WRONG if puzzle.fill[at] == puzzle.solution[at] else _REVEALED)
    for name, table in ((_REBUS_KEYS, keys), (_MARKS, marks)):
        if any(table) or name in sections:
            sections[name] = bytes(table)
    if _REBUS_GUESSES in sections and not edit.same_blocks:
        guesses = sections[_REBUS_GUESSES].split(b"\0") + [b""] * area
        sections[_REBUS_GUESSES] = b"\0".join([*_carry(edit, guesses, lambda cell: b""), b""])


def _add_rebuses(puzzle: Any, added: dict[int, str]) -> None:
    """Numbers all the rebus answers afresh, so that the table has only those in use."""
    sections, rebus = puzzle.extensions, puzzle.rebus()
    kept = {at: _decoded(puzzle, rebus.get_rebus_solution(at)) for at in rebus.get_rebus_squares()}
    del puzzle.helpers["rebus"]  # puzpy would write its own view of these sections over them.
    answers = dict(sorted((kept | added).items()))
    keys = {answer: key for key, answer in enumerate(dict.fromkeys(answers.values()))}
    if len(keys) > _MAX_REBUSES:
        raise ValueError(
            f"the .puz format holds {_MAX_REBUSES} different rebus cells, and this grid has "
            f"{len(keys):,}; use .ipuz"
        )
    places = range(puzzle.width * puzzle.height)
    sections[_REBUS_KEYS] = bytes(keys[answers[at]] + 1 if at in answers else 0 for at in places)
    table = "".join(f"{key:2}:{answer};" for answer, key in keys.items())
    sections[_REBUS_ANSWERS] = _encoded(puzzle, table)


def _carry(edit: Edit, items: Sequence[Item], new: Callable[[str], Item]) -> list[Item]:
    """`Edit.carry`, for items that run on from row to row."""
    rows = [items[y * len(row) : (y + 1) * len(row)] for y, row in enumerate(edit.before)]
    return [item for row in edit.carry(rows, new) for item in row]


def _choose_encoding(puzzle: Any, rebuses: str, *, is_new: bool) -> None:
    """A file keeps its version if it can. Version 2 is UTF-8, but has only one byte for a cell."""
    cells = puzzle.solution + puzzle.fill
    texts = "".join([rebuses, *puzzle.clues, *(getattr(puzzle, name) for name in TEXT_FIELDS)])
    if "\0" in texts:
        raise _cannot_hold("\0")
    strays = set(cells + texts) - _WINDOWS_1252
    if strays and not cells.isascii():
        raise _cannot_hold(max(strays.intersection(cells) or cells))
    # Readers disagree on the characters that Windows adds to Latin-1, so a new file avoids them.
    prefers_utf8 = max(texts, default="") > "\xff" if is_new else _is_utf8(puzzle)
    utf8 = cells.isascii() and (prefers_utf8 or bool(strays))
    if utf8 == _is_utf8(puzzle):
        return
    for name in (_REBUS_ANSWERS, _REBUS_GUESSES):
        if name in puzzle.extensions:
            text = _decoded(puzzle, puzzle.extensions[name].decode(puzzle.encoding))
            # What the grid's own cells hold can be encoded, by the checks above.
            puzzle.extensions[name] = text.encode("utf-8" if utf8 else "cp1252", "replace")
    puzzle.set_version("2.0" if utf8 else "1.3")


def _load(content: bytes) -> Any:
    puzzle = _puzpy().load(content)
    if not _is_utf8(puzzle):
        _translate(puzzle, _FROM_LATIN)
    return puzzle


def _is_utf8(puzzle: Any) -> bool:
    return bool(puzzle.version_tuple() >= (2,))


def _decoded(puzzle: Any, text: str) -> str:
    return text if _is_utf8(puzzle) else text.translate(_FROM_LATIN)


def _encoded(puzzle: Any, text: str) -> bytes:
    return bytes(puzzle.encode(text if _is_utf8(puzzle) else text.translate(_TO_LATIN)))


def _translate(puzzle: Any, table: dict[int, str]) -> None:
    puzzle.clues = [clue.translate(table) for clue in puzzle.clues]
    for name in (*TEXT_FIELDS, "solution", "fill"):
        setattr(puzzle, name, getattr(puzzle, name).translate(table))


def _cannot_hold(text: str) -> ValueError:
    return ValueError(f"the .puz format cannot hold this grid's {brief(text)}; use .ipuz")


def _puzpy() -> ModuleType:
    try:
        return import_module("puz")
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            ".puz files need an extra: pip install 'fastcore-kernels[puzzles]'", name="puz"
        ) from None
