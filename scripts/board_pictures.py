"""Draws the positions of the guide to boards. Run it from the repository's root."""

import doctest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastcore.board import Move
from fastcore.raster import Canvas

PAPER, CELL, MARKED, BLUE, ORANGE = "#fbfaf7", "#ebe9e1", "#f7d860", "#2868b4", "#dd6820"


def draw(cells: NDArray[np.uint8], marked: list[Move], side: int) -> Canvas:
    """Each cell is `side` pixels wide."""
    canvas = Canvas(side * cells.shape[1], side * cells.shape[0], color=PAPER)
    for (row, col), stone in np.ndenumerate(cells):
        ground = MARKED if (row, col) in marked else CELL
        canvas.rects(side * col + 1, side * row + 1, side - 2, side - 2, ground)
        x, y, reach = side * (col + 0.5), side * (row + 0.5), side / 4
        if stone == 2:
            canvas.circles(x, y, 0.34 * side, BLUE)
            canvas.circles(x, y, 0.23 * side, ground)
        elif stone == 1:
            ends = [y - reach, y + reach]
            canvas.lines(x - reach, ends, x + reach, ends[::-1], ORANGE, width=side / 9)
    return canvas


def main() -> None:
    guide: dict[str, Any] = {}
    exec(doctest.script_from_examples(Path("docs/board.md").read_text("utf-8")), guide)
    stones, position = guide["stones"], guide["position"]
    draw(stones, [guide["gomoku"].best_move(stones)], 22).save("docs/img/board-gomoku.png")
    draw(position, guide["connect4"].solve(position).moves, 40).save("docs/img/board-connect4.png")


if __name__ == "__main__":
    main()
