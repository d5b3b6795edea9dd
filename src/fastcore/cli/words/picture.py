"""The picture of `fastcore demo`: a Boggle board, the path of its best word, and its long words."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fastcore.runtime.pictures import save_picture

Cell = tuple[int, int]

_PITCH, _MARGIN = 192, 48  # Drawn at twice the final size, for smooth edges.
_COLUMNS, _LINES, _COLUMN_WIDTH = 3, 14, 230
_COMMON = 50
_BACKGROUND, _TILE, _INK, _PATH, _LIT, _RARE = (
    "#1b2233", "#f3ead7", "#1b2233", "#f08a3c", "#ffc879", "#7f8ba6"
)  # fmt: skip


def draw_board(rows: Sequence[str], scores: Mapping[str, int], path: Path) -> None:
    """`scores` holds the words that are on the board."""
    words = sorted((word for word in scores if scores[word]), key=lambda w: (-len(w), -scores[w]))
    best = next(word for word in words if scores[word] >= _COMMON)
    route = next(_routes(rows, best, ()))
    left = 2 * _MARGIN + _PITCH * len(rows[0])
    size = left + _COLUMNS * _COLUMN_WIDTH, 2 * _MARGIN + _PITCH * len(rows)
    picture = Image.new("RGB", size, _BACKGROUND)
    pen = ImageDraw.Draw(picture)
    large, medium, small = map(ImageFont.load_default, (96, 52, 38))

    pen.line(list(map(_centre, route)), _PATH, 26)
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            x, y = _centre((row, column))
            colour = _LIT if (row, column) in route else _TILE
            pen.rounded_rectangle((x - 70, y - 70, x + 70, y + 70), 26, colour)
            pen.text((x, y), letter.upper(), _INK, large, "mm")

    pen.text((left, _MARGIN + 16), f"{len(scores)} words", _TILE, medium)
    for index, word in enumerate(words[: _COLUMNS * _LINES]):
        column, line = divmod(index, _LINES)
        colour = _PATH if word == best else _TILE if scores[word] >= _COMMON else _RARE
        pen.text((left + column * _COLUMN_WIDTH, _MARGIN + 100 + 46 * line), word, colour, small)
    save_picture(np.asarray(picture.reduce(2)), path)


def _centre(cell: Cell) -> tuple[int, int]:
    return _MARGIN + _PITCH * cell[1] + _PITCH // 2, _MARGIN + _PITCH * cell[0] + _PITCH // 2


def _routes(rows: Sequence[str], word: str, route: tuple[Cell, ...]) -> Iterator[tuple[Cell, ...]]:
    if len(route) == len(word):
        yield route
        return
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            touches = not route or max(abs(row - route[-1][0]), abs(column - route[-1][1])) == 1
            if letter == word[len(route)] and touches and (row, column) not in route:
                yield from _routes(rows, word, (*route, (row, column)))
