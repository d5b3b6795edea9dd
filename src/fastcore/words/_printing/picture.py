"""Draws a grid in pixels. Pillow is imported on first use."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fastcore.runtime.files import StrPath
from fastcore.words._grids.cells import BLOCK, EMPTY, Slot
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._printing.fonts import covering, lacking
from fastcore.words._printing.shapes import bar_box, cell_colours, cell_lines
from fastcore.words._text.languages import printed

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

_PAPER, _INK, _LETTER, _CIRCLE = (255, 255, 255), (24, 26, 32), (22, 62, 140), (140, 140, 140)
_SAMPLE_SIZE = 64


def draw(
    grid: Puzzle, size: int, letters: bool, font: StrPath | None, highlight: Sequence[Slot]
) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw, ImageFont

    cells = {cell for row in grid.cells for cell in row if letters} - {BLOCK, EMPTY}
    shown = {cell: printed(cell, grid.language) for cell in cells}
    font_for = _fonts(set(shown.values()), font)
    lines = {cell: _lines(text, font_for(text, _SAMPLE_SIZE)) for cell, text in shown.items()}
    colours = cell_colours(grid, highlight)

    number_font = ImageFont.load_default(round(0.25 * size))
    border = max(size // 24, 1)
    extent = grid.width * size + 2 * border + 1, grid.height * size + 2 * border + 1
    image = Image.new("RGB", extent, _INK)
    pen = ImageDraw.Draw(image)
    for y, row in enumerate(grid.cells):
        for x, cell in enumerate(row):
            left, top = border + x * size, border + y * size
            inside = left + 1, top + 1, left + size - 1, top + size - 1
            if cell != BLOCK:
                pen.rectangle(inside, colours.get((y, x), _PAPER))
            if (y, x) in grid.circles:
                pen.ellipse(inside, outline=_CIRCLE)
            for line, share, baseline in lines.get(cell, ()):
                middle = left + 0.52 * size, top + baseline * size
                letter_font = font_for(shown[cell], max(round(share * size), 2))
                pen.text(middle, line, _LETTER, letter_font, anchor="ms")
    for bar in grid.bars:
        box = bar_box(bar, size, 2 * border)
        near = border + box.x, border + box.y
        pen.rectangle((*near, near[0] + box.width, near[1] + box.height), _INK)
    for number, y, x in {(slot.number, slot.row, slot.col) for slot in grid.slots}:
        inset = 0.06 + 0.03 * ((y, x - 1, "right") in grid.bars)
        corner = border + (x + inset) * size, border + (y + 0.01) * size
        pen.text(corner, str(number), _INK, number_font)
    return np.array(image)


def _fonts(texts: set[str], first: StrPath | None) -> Callable[[str, int], "FreeTypeFont"]:
    """A function that gives the font for one of these texts, in a size."""
    from PIL import ImageFont

    @functools.cache
    def sized(path: str | None, size: int) -> "FreeTypeFont":
        font = ImageFont.truetype(path, size) if path else ImageFont.load_default(size)
        assert isinstance(font, ImageFont.FreeTypeFont)
        return font

    # Pillow's own font has little beyond ASCII.
    is_plain = first is None and not lacking(sized(None, _SAMPLE_SIZE), set("".join(texts)))
    paths = {} if is_plain else covering(texts, first)
    return lambda text, size: sized(paths.get(text), size)


def _lines(text: str, sample: "FreeTypeFont") -> list[tuple[str, float, float]]:
    return cell_lines(text, lambda line: sample.getlength(line) / _SAMPLE_SIZE)
