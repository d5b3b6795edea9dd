"""What a page is made of, and a grid in those terms. Lengths are points, from the top left."""

import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from fastcore.words._grids.cells import BLOCK, EMPTY, Bar, Place, Slot, split_cells
from fastcore.words._grids.puzzle import Puzzle
from fastcore.words._text.languages import printed

Measure: TypeAlias = Callable[[str], float]
"""The width of some text, in ems."""

Colour: TypeAlias = tuple[int, int, int]

INK, SHADE, PAPER = (0, 0, 0), (210, 210, 210), (255, 255, 255)
_FIRST_TINT, _TINT = (255, 140, 130), (255, 200, 194)
LETTER_SIZE, NUMBER_SIZE, LEAST_MARGIN = 0.56, 0.27, 0.06  # Shares of a cell's side.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: Colour = INK


class Ring(NamedTuple):
    x: float
    y: float
    radius: float
    weight: float


class Text(NamedTuple):
    """One line. `y` is its baseline, and `align` says which part of it is at `x`."""

    x: float
    y: float
    text: str
    size: float
    align: Literal["left", "centre", "right"] = "left"
    bold: bool = False
    right_to_left: bool = False


Shape: TypeAlias = Box | Ring | Text


class Page(NamedTuple):
    width: float
    height: float
    shapes: list[Shape]


def cell_colours(grid: Puzzle, highlight: Sequence[Slot]) -> dict[Place, Colour]:
    """Those of the open cells that are not white."""
    colours = dict.fromkeys(grid.shaded, SHADE)
    colours |= {place: _TINT for slot in highlight for place in slot.cells}
    return colours | {place: _FIRST_TINT for slot in highlight[:1] for place in slot.cells}


def grid_shapes(
    grid: Puzzle,
    left: float,
    top: float,
    side: float,
    measure: Measure,
    *,
    letters: bool,
    highlight: Sequence[Slot],
) -> Iterator[Shape]:
    """From the back to the front. `side` is that of a cell."""
    cells = [(y, x, cell) for y, row in enumerate(grid.cells) for x, cell in enumerate(row)]
    width, height, thin, thick = grid.width * side, grid.height * side, side / 50, side / 9
    numbers = {(slot.row, slot.col): str(slot.number) for slot in grid.slots}
    colours = cell_colours(grid, highlight)
    for y, x, cell in cells:
        if cell == BLOCK or (y, x) in colours:
            yield Box(left + x * side, top + y * side, side, side, colours.get((y, x), INK))
    for y, x in sorted(grid.circles):
        yield Ring(left + (x + 0.5) * side, top + (y + 0.5) * side, 0.48 * side, thin * 0.7)
        if (y, x) in numbers:  # The ring gives way to the number.
            gap = (0.08 + NUMBER_SIZE * measure(numbers[y, x])) * side, 0.33 * side
            yield Box(left + x * side, top + y * side, *gap, colours.get((y, x), PAPER))
    for y in range(grid.height + 1):
        weight = thin if 0 < y < grid.height else 3 * thin
        yield Box(left - weight / 2, top + y * side - weight / 2, width + weight, weight)
    for x in range(grid.width + 1):
        weight = thin if 0 < x < grid.width else 3 * thin
        yield Box(left + x * side - weight / 2, top - weight / 2, weight, height + weight)
    for bar in sorted(grid.bars):
        box = bar_box(bar, side, thick)
        yield box._replace(x=left + box.x, y=top + box.y)
    for (y, x), number in sorted(numbers.items()):
        corner = left + (x + 0.08) * side, top + (y + 0.29) * side
        yield Text(*corner, number, NUMBER_SIZE * side)
    for y, x, cell in cells if letters else ():
        if cell not in (BLOCK, EMPTY):
            for line, size, baseline in cell_lines(printed(cell, grid.language), measure):
                middle = left + (x + 0.5) * side, top + (y + baseline) * side
                yield Text(*middle, line, size * side, "centre", False, is_right_to_left(line))


def bar_box(bar: Bar, side: float, weight: float) -> Box:
    y, x, where = bar
    if where == "right":
        return Box((x + 1) * side - weight / 2, y * side, weight, side)
    return Box(x * side, (y + 1) * side - weight / 2, side, weight)


def cell_lines(text: str, measure: Measure) -> list[tuple[str, float, float]]:
    """Each line of a cell's letters, with its size and its baseline as shares of the cell's side.

    A long rebus takes several lines, below the cell's number.
    """
    letters = split_cells(text)
    count = 1 if len(letters) <= 6 else round(math.sqrt(len(letters) / 2))
    step = math.ceil(len(letters) / count)
    lines = ["".join(letters[at : at + step]) for at in range(0, len(letters), step)]
    widest = max(1.0, *map(measure, lines))
    size = min(LETTER_SIZE, 0.62 / len(lines), (1 - 2 * LEAST_MARGIN) / widest)
    first = 0.62 + size * (0.86 - len(lines) / 2)  # Capitals stand about 0.72 of their size high.
    return [(line, size, first + n * size) for n, line in enumerate(lines)]


def is_right_to_left(text: str) -> bool:
    """As its first letter is."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)
