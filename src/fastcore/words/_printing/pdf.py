"""A puzzle and its solution, or a submission, as a PDF, through the `fpdf2` package."""

import unicodedata
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from fastcore.runtime.files import StrPath
from fastcore.words._grids.cells import EMPTY, Slot
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._printing.fonts import covering
from fastcore.words._printing.layout import Layout
from fastcore.words._printing.shapes import Box, Page, Ring, Text
from fastcore.words._printing.wording import Wording
from fastcore.words._text.languages import printed

# Every viewer has Helvetica, with these characters.
_IN_HELVETICA = frozenset(bytes(range(256)).decode("cp1252", "ignore"))
_BASELINE = 0.3  # fpdf2 sets a line this share of its size below the middle of its cell.
_MOST_NAMED = 8
_OFFSETS = {"left": 0, "centre": 0.5, "right": 1}


def write_pdf(
    grid: Puzzle, wording: Wording, font: StrPath | None, highlight: Sequence[Slot]
) -> bytes:
    document = _document_for(grid, wording, font)
    layout = Layout(grid, wording, document.measure, highlight)
    first = layout.puzzle()
    for page in (first, layout.solution(first.width, first.height)):
        document.add(page)
    return document.finish(wording, grid.language)


def write_submission(
    grid: Puzzle, wording: Wording, font: StrPath | None, highlight: Sequence[Slot]
) -> bytes:
    empty = [s.name for s in grid.slots if any(grid.cells[y][x] == EMPTY for y, x in s.cells)]
    unclued = [slot.name for slot in grid.slots if not grid.clues.get(slot.name, "").strip()]
    for names, fault in ((empty, "an empty cell in"), (unclued, "no clue for")):
        if names:
            rest = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
            listed = ", ".join(names[:_MOST_NAMED]) + rest
            raise ValueError(f"a submission must be finished, and there is {fault} {listed}")
    for number, row in enumerate(grid.cells, 1):
        if EMPTY in row:  # It is in no slot.
            raise ValueError(f"row {number}, column {row.index(EMPTY) + 1} is empty")
    document = _document_for(grid, wording, font)
    for page in Layout(grid, wording, document.measure, highlight).submission():
        document.add(page)
    return document.finish(wording, grid.language)


def _document_for(grid: Puzzle, wording: Wording, font: StrPath | None) -> "_Document":
    letters = printed("".join(cell for row in grid.cells for cell in row), grid.language)
    return _Document(set(f"{wording.all_text()}{letters}0123456789"), font)


class _Document:
    def __init__(self, chars: set[str], font: StrPath | None) -> None:
        for name in ("fpdf", "uharfbuzz"):
            if not find_spec(name):
                raise ModuleNotFoundError(
                    ".pdf files need an extra: pip install 'fastcore-kernels[pdf]'", name=name
                )
        self._pdf: Any = import_module("fpdf").FPDF(unit="pt")
        self._pdf.alias_nb_pages(None)  # Or a clue's "{nb}" would become the number of pages.
        self._pdf.set_auto_page_break(False)
        self._pdf.c_margin, self._pdf.core_fonts_encoding = 0, "cp1252"
        self._family = "helvetica"
        if font is not None or not chars <= _IN_HELVETICA:
            seen = {char for char in chars if char not in " \n" and not _is_hint(char)}
            names = []
            for number, path in enumerate(dict.fromkeys(covering(seen, font).values())):
                names.append(f"font{number}")
                self._pdf.add_font(names[-1], fname=path)
            self._family = names[0]
            self._pdf.set_fallback_fonts(names[1:])

    def measure(self, text: str) -> float:
        self._prepare(Text(0, 0, text, 1))
        return float(self._pdf.get_string_width(text))

    def add(self, page: Page) -> None:
        pdf = self._pdf
        pdf.add_page(format=(page.width, page.height))
        for shape in page.shapes:
            match shape:
                case Box(x, y, width, height, colour):
                    pdf.set_fill_color(*colour)
                    pdf.rect(x, y, width, height, style="F")
                case Ring(x, y, radius, weight):
                    pdf.set_line_width(weight)
                    pdf.circle(x, y, radius)
                case Text() if shape.text:
                    self._write(shape)

    def finish(self, wording: Wording, language: str | None) -> bytes:
        self._pdf.set_title(wording.title)
        self._pdf.set_author(wording.author)
        if language:
            self._pdf.set_lang(language)
        return bytes(self._pdf.output())

    def _write(self, text: Text) -> None:
        pdf = self._pdf
        self._prepare(text)
        width = pdf.get_string_width(text.text)
        pdf.set_xy(text.x - _OFFSETS[text.align] * width, text.y - (0.5 + _BASELINE) * text.size)
        if (
            text.bold and self._family != "helvetica"
        ):  # An embedded font is made bold by an outline.
            with pdf.local_context(text_mode="FILL_STROKE", line_width=text.size / 25):
                pdf.cell(h=text.size, text=text.text)
        else:
            pdf.cell(h=text.size, text=text.text)

    def _prepare(self, text: Text) -> None:
        """Shaping is slow, and its kerning hinders a search, so only text that needs it gets it."""
        embedded = self._family != "helvetica"
        self._pdf.set_font(self._family, "B" if text.bold and not embedded else "", text.size)
        shaped = embedded and (text.right_to_left or any(map(_needs_shaping, text.text)))
        self._pdf.set_text_shaping(shaped, direction="rtl" if text.right_to_left else "ltr")


def _is_hint(char: str) -> bool:
    """Whether it only steers the letters around it, as a joiner or a mark of direction does."""
    return unicodedata.category(char) == "Cf" and unicodedata.bidirectional(char) != "AN"


def _needs_shaping(char: str) -> bool:
    is_mark = unicodedata.category(char)[0] == "M"
    return is_mark or _is_hint(char) or unicodedata.bidirectional(char) in ("R", "AL")
