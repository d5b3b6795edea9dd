"""Names what a save leaves out: a grid's own fields, and those of the file that it came from."""

import re
from collections.abc import Iterator

from fastcore.runtime.checks import brief
from fastcore.words._grids.cells import BLOCK, TEXT_FIELDS
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._puzzle_files.ipuz_answers import answer_slots
from fastcore.words._puzzle_files.ipuz_reading import LANGUAGE_FIELD, Document
from fastcore.words._puzzle_files.markup import has_formatting
from fastcore.words._puzzle_files.puz import extras_of_puz
from fastcore.words._text.languages import DOTLESS_I, has_dotless_i

# These hold the grid itself or say how to read the file, or what they hold is named another way.
_PLAIN_FIELDS = frozenset(
    [
        *("version", "kind", "dimensions", "block", "empty", "checksum", LANGUAGE_FIELD),
        *("puzzle", "solution", "saved", "styles", "clues", "showenumerations", *TEXT_FIELDS),
    ]
)
_PLAIN_CLUE_FIELDS = frozenset(["number", "numbers", "clue", "cells", "continued"])
_NAME = re.compile(r"[a-z]{1,30}")
_MOST_NAMED = 40


def describe_losses(grid: Puzzle, source: str | bytes | None, suffix: str) -> str | None:
    """The warning for a save as `.txt`, `.puz` or `.ipuz`, or None if all is kept."""
    names = ["shading"] if grid.shaded and suffix != ".ipuz" else []
    if suffix == ".txt":
        names += [name for name in (*TEXT_FIELDS, "clues", "circles") if getattr(grid, name)]
    if suffix == ".puz" and has_dotless_i(grid.language) and any(DOTLESS_I in r for r in grid.rows):
        names.append("language")  # Without it, the file's I is read as i.
    keeper: str | None = ".ipuz"
    if isinstance(source, str) and suffix != ".ipuz":
        names += dict.fromkeys(_extras_of_ipuz(Document(source, grid.language)))
    elif isinstance(source, bytes) and suffix != ".puz" and (extras := extras_of_puz(source)):
        names += extras
        keeper = None if grid.shaded or grid.bars else ".puz"
    if not names:
        return None
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} more"]
    listed = " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    message = f"{'text' if suffix == '.txt' else f'the saved {suffix}'} has no {listed}"
    if grid.shaded and suffix == ".puz":
        message += ", and shows shaded cells as circles"
    return f"{message}; save as {keeper} to lose nothing" if keeper else message


def _extras_of_ipuz(document: Document) -> Iterator[str]:
    fields = document.fields
    yield from (_named(key) for key in fields if key not in _PLAIN_FIELDS and _is_set(fields[key]))
    if document.diagramless:
        yield "diagramless layout"
    if document.has_second_answers:
        yield "second answers of cells"
    texts = [fields.get(name) for name in TEXT_FIELDS]
    texts += [clue.fields.get("clue") for clue in document.clues]
    if any(has_formatting(text) for text in texts if text):
        yield "HTML formatting"
    yield from _extras_of_clues(document)
    yield from _extras_of_cells(document)


def _extras_of_clues(document: Document) -> Iterator[str]:
    for clue in document.clues:
        if clue.text and not clue.slot:
            yield f"clues under {brief(clue.heading)}"
        elif clue.slot and clue.text not in ("", document.shown_clues[clue.slot].text):
            yield "second clues for a slot"
        if ":" in clue.heading:
            yield "headings of the clues"
        if len(answer_slots(document, clue)) > 1:
            yield "links between clues"
        for key, value in clue.fields.items():
            if key not in _PLAIN_CLUE_FIELDS and _is_set(value):
                yield "enumerations" if key == "enumeration" else f"{_named(key)} of a clue"


def _extras_of_cells(document: Document) -> Iterator[str]:
    blanks = (None, 0, "0", "", " ", document.empty, document.block)
    saved = document.fields.get("saved", [])
    guesses = (cell for row in saved for cell in row) if document.fits(saved) else ()
    if any((c.get("value") if isinstance(c, dict) else c) not in blanks for c in guesses):
        yield "solver's letters"
    numbers = {(slot.row, slot.col): str(slot.number) for slot in document.slots}
    if any(label != numbers.get(place) for place, label in document.labels.items()):
        yield "custom labels of cells"
    for y, row in enumerate(document.puzzle):
        for x, cell in enumerate(row):
            parts = cell if isinstance(cell, dict) else {"cell": cell}
            if parts.get("cell", 0) is None and document.cells[y][x] == BLOCK:
                yield "omitted cells"
            if parts.get("value") not in blanks:
                yield "letters given to the solver"
            for key, value in document.style(cell).items():
                is_kept = key in ("barred", "highlight") or (key, value) == ("shapebg", "circle")
                if not is_kept and _is_set(value):
                    yield f"{_named(key)} of a cell"


def _is_set(value: object) -> bool:
    return value is not False and value not in (None, "", [], {})


def _named(key: str) -> str:
    return key if _NAME.fullmatch(key) else brief(key)
