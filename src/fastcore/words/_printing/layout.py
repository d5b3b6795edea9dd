"""Lays a puzzle out on one page, in the largest type that fits, and its solution on another.

A submission has the filled grid on one page, and its clues and answers on as many as they need.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastcore.words._grids.cells import Slot, split_cells
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._printing.shapes import (
    Measure,
    Page,
    Shape,
    Text,
    grid_shapes,
    is_right_to_left,
)
from fastcore.words._printing.wording import MAX_CHARACTERS, Wording

_A4 = 595.28, 841.89
_LETTER = 612, 792
_MARGIN, _GUTTER = 36, 12
_LEADING = 1.2
_BOLD = 1.12  # How much wider bold type may be.
_LEAST_CELL, _MOST_CELL = 13, 44
_CLOSING = ",.:;!?)、。，．：；！？）」』ーะาำ"
_LONGEST_NUMBER = 5  # Characters, as in "1, 13". A longer one stands above its clue.
_LONGEST_WORD = 200  # Characters. A longer one is not measured whole.
_GROWTH, _MAX_GROWTH = 2**0.25, 17  # Viewers take pages of up to 14,400 points.


class _Plan(NamedTuple):
    size: float
    """Of the clues' type."""
    columns: int
    covered: int
    """How many of the columns the grid may stand over."""


_PLANS = (
    *(_Plan(size, 3, 2) for size in (11, 10)),
    *(_Plan(size, 4, 3) for size in (9.5, 9, 8.5, 8, 7.5)),
    *(_Plan(size, 3, 2) for size in (8.5, 8)),
    *(_Plan(size, 5, 3) for size in (8, 7.5, 7, 6.5, 6)),
)


class _Row(NamedTuple):
    """A line in a column of clues."""

    number: str
    text: str
    right_to_left: bool = False
    is_heading: bool = False
    is_long_number: bool = False


class Layout:
    def __init__(
        self, grid: Puzzle, wording: Wording, measure: Measure, highlight: Sequence[Slot]
    ) -> None:
        self._grid, self._wording, self._measure = grid, wording, functools.cache(measure)
        self._unbreakable_parts = functools.cache(_unbreakable_parts)
        self._grid_shapes = functools.partial(
            grid_shapes, grid, measure=self._measure, highlight=highlight
        )

    def puzzle(self) -> Page:
        """On A4 or, if the type would be too small to read, on larger paper of the same shape."""
        growth = 1.0
        while growth < _MAX_GROWTH:
            width, height = _A4[0] * growth, _A4[1] * growth
            frame, top, bottom = self._frame(width, height)
            for plan in _PLANS if self._wording.lists else [_Plan(11, 1, 1)]:
                if (shapes := self._try(width, top, bottom, plan)) is not None:
                    return Page(width, height, frame + shapes)
            growth *= _GROWTH
        raise ValueError("the puzzle's text does not fit on the largest page")

    def solution(self, width: float, height: float) -> Page:
        shapes: list[Shape] = []
        top = self._paragraph(shapes, self._wording.title, _MARGIN, width, 18, bold=True)
        top = self._paragraph(shapes, self._wording.solution, top, width, 12) + _GUTTER
        side = self._cell_side(width - 2 * _MARGIN, height - _MARGIN - top)
        left = (width - side * self._grid.width) / 2
        shapes += self._grid_shapes(left, top, side, letters=True)
        return Page(width, height, shapes)

    def submission(self) -> Iterator[Page]:
        width, height = _LETTER
        shapes, top, bottom = self._frame(width, height, notes_size=11)
        if bottom - top < height / 3:
            raise ValueError("the title, author and notes leave no room for the grid; shorten them")
        side = self._cell_side(width - 2 * _MARGIN, bottom - top - 2 * _GUTTER)
        left = (width - side * self._grid.width) / 2
        shapes += self._grid_shapes(left, top + _GUTTER, side, letters=True)
        yield Page(width, height, shapes)
        yield from self._answer_pages(width, height)

    def _answer_pages(self, width: float, height: float, size: float = 11) -> Iterator[Page]:
        """Each clue with its answer at the right, and a blank line below for an editor's notes."""
        answers, margin, leading = self._wording.answers, 2 * _MARGIN, size * _LEADING
        room, bottom, indent = width - 2 * margin, height - margin, self._indent(size)
        answer_ems = min(max(map(self._measure, answers.values()), default=0), 0.45 * room / size)
        column = room - answer_ems * size - 2 * _GUTTER
        blocks = self._blocks((column - indent) / size, column / size, MAX_CHARACTERS)
        lists = self._wording.lists.items()
        keys = [(heading, number) for heading, clues in lists for number, _ in clues]
        shapes: list[Shape] = []
        y = float(margin)
        for key, block in zip(keys, blocks, strict=True):
            headings = sum(row.is_heading for row in block)
            rows = [*block[:headings], *[_Row("", "")] * bool(headings), *block[headings:]]
            beside = [""] * (len(rows) - len(block) + headings)
            beside += self._wrap(answers.get(key, ""), answer_ems + 0.01)
            y += leading * bool(headings and shapes)
            whole = max(len(rows), len(beside)) * leading
            for n, (row, answer) in enumerate(itertools.zip_longest(rows, beside)):
                if shapes and y + (leading if n else whole) > bottom:
                    yield Page(width, height, shapes)
                    shapes, y = [], margin
                y += leading
                shapes += _set(row, margin, y, column, indent, size) if row else []
                if answer:
                    x = width - margin - answer_ems * size
                    shapes.append(Text(x, y, answer, size, right_to_left=is_right_to_left(answer)))
            y += leading
        if shapes:
            yield Page(width, height, shapes)

    def _indent(self, size: float) -> float:
        """The room for the numbers of the clues."""
        numbers = (number for clues in self._wording.lists.values() for number, _ in clues)
        widths = (self._measure(number) for number in numbers if len(number) <= _LONGEST_NUMBER)
        return (max(widths, default=1) * _BOLD + 0.5) * size

    def _frame(
        self, width: float, height: float, notes_size: float = 9
    ) -> tuple[list[Shape], float, float]:
        """The text at the head and the foot of the page, and where the room between them lies."""
        wording = self._wording
        shapes: list[Shape] = []
        top = self._paragraph(shapes, wording.title, _MARGIN, width, 18, bold=True)
        top = self._paragraph(shapes, wording.author, top, width, 11)
        top = self._paragraph(shapes, wording.notes, top, width, notes_size) + _GUTTER / 2
        bottom = height - _MARGIN - self._paragraph([], wording.copyright, 0, width, 7)
        self._paragraph(shapes, wording.copyright, bottom + 4, width, 7)
        return shapes, top, bottom

    def _try(self, width: float, top: float, bottom: float, plan: _Plan) -> list[Shape] | None:
        """The grid is at the top right, and the columns of clues start beside it or below it."""
        wording, grid = self._wording, self._grid
        pitch = (width - 2 * _MARGIN + _GUTTER) / plan.columns
        share = 0.62 if wording.lists else 1
        side = self._cell_side(plan.covered * pitch - _GUTTER, share * (bottom - top))
        if side < _LEAST_CELL:
            return None
        spare = width - 2 * _MARGIN - side * grid.width
        left = _MARGIN + (spare if wording.lists else spare / 2)
        below = top + side * grid.height + _GUTTER
        starts = [
            (x, top if x + pitch <= left + 0.01 else below)
            for x in (_MARGIN + n * pitch for n in range(plan.columns))
        ]
        clues = self._columns(starts, pitch - _GUTTER, bottom, plan.size)
        if clues is None:
            return None
        return [*self._grid_shapes(left, top, side, letters=False), *clues]

    def _cell_side(self, width: float, height: float) -> float:
        return min(width / self._grid.width, height / self._grid.height, _MOST_CELL)

    def _paragraph(
        self,
        shapes: list[Shape],
        text: str,
        top: float,
        page: float,
        size: float,
        bold: bool = False,
    ) -> float:
        """Adds text that runs across the page, and gives the height at which it ends."""
        if not text:
            return top
        backwards = is_right_to_left(text)
        x = page - _MARGIN if backwards else _MARGIN
        lines = self._wrap(text, (page - 2 * _MARGIN) / size / (_BOLD if bold else 1))
        for line in itertools.islice(lines, int(2 * page / size)):  # So many overflow the page.
            shapes.append(
                Text(x, top + size, line, size, "right" if backwards else "left", bold, backwards)
            )
            top += size * _LEADING
        return top + 4

    def _columns(
        self, starts: list[tuple[float, float]], width: float, bottom: float, size: float
    ) -> list[Text] | None:
        """The clues, or None if they do not fit. One is split only if no column could hold it."""
        indent = self._indent(size)
        leading, shortest = size * _LEADING, bottom - max(y for _, y in starts)
        columns, placed = iter(starts), []
        x, y = start = next(columns)
        too_many = len(starts) * int(bottom / leading)
        for block in self._blocks((width - indent) / size, width / size, too_many):
            y += leading * (block[0].is_heading and (x, y) != start)
            whole = len(block) * leading
            for n, row in enumerate(block):
                while y + (whole if n == 0 and whole <= shortest else leading) > bottom:
                    if (following := next(columns, None)) is None:
                        return None
                    x, y = start = following
                placed += _set(row, x, y + size, width, indent, size)
                y += leading
            y += 0.25 * size
        return placed

    def _blocks(self, ems: float, heading_ems: float, most: int) -> Iterator[list[_Row]]:
        """The rows of each clue, up to `most`. A heading goes with the first clue under it."""
        for heading, clues in self._wording.lists.items():
            rows = [
                _Row("", line, is_heading=True) for line in self._wrap(heading, heading_ems / _BOLD)
            ]
            for number, text in clues:
                is_long = len(number) > _LONGEST_NUMBER
                if is_long:
                    above = itertools.islice(self._wrap(number, heading_ems / _BOLD), most)
                    rows += [_Row("", line, is_long_number=True) for line in above]
                numbers = itertools.chain([] if is_long else [number], itertools.repeat(""))
                backwards = itertools.repeat(is_right_to_left(text))
                lines = itertools.islice(self._wrap(text, ems), most)
                yield [*rows, *map(_Row, numbers, lines, backwards)]
                rows = []

    def _wrap(self, text: str, ems: float) -> Iterator[str]:
        """Lines of at most this width. A word that no line could hold is broken between letters."""
        for paragraph in text.split("\n"):
            line, used = "", 0.0
            for word in paragraph.split(" "):
                gap = " " if line else ""
                is_whole = len(word) <= _LONGEST_WORD and self._measure(word) <= ems
                for part in [word] if is_whole else self._unbreakable_parts(word):
                    needed = self._measure(gap) + self._measure(part)
                    if line and used + needed > ems:
                        yield line
                        line, used, gap, needed = "", 0.0, "", self._measure(part)
                    line, used, gap = line + gap + part, used + needed, ""
            yield line


def _unbreakable_parts(word: str) -> list[str]:
    """Its letters, each with its marks and with a closing sign that must not start a line."""
    parts: list[str] = []
    for cell in split_cells(word):
        if parts and cell[0] in _CLOSING and parts[-1][-1] not in _CLOSING:
            parts[-1] += cell
        else:
            parts.append(cell)
    return parts


def _set(row: _Row, x: float, y: float, width: float, indent: float, size: float) -> list[Text]:
    if row.is_heading or row.is_long_number:
        return [Text(x, y, row.text, size, bold=True)]
    if row.right_to_left:
        number = Text(x + width - indent + size / 2, y, row.number, size, bold=True)
        text = Text(x + width - indent, y, row.text, size, "right", right_to_left=True)
    else:
        number = Text(x + indent - size / 2, y, row.number, size, "right", bold=True)
        text = Text(x + indent, y, row.text, size)
    return [each for each in (number, text) if each.text]
