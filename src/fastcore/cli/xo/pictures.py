"""The pictures of `fastcore xo`: the plot of read times, and a game move by move."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fastcore.cli.xo.measuring import READS, Series

PLOT_SIZE = 800, 368

_SCALE = 3  # Pillow's shapes have hard edges, so they are drawn larger and then reduced.
_PAPER, _INK, _FAINT = "#fbfaf7", "#26282e", "#dedbd3"
_ORANGE, _BLUE = "#dd6b20", "#2b6cb0"


class _Sheet:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _SCALE, height * _SCALE), _PAPER)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def line(self, ends: Sequence[float], color: str, width: int = 1) -> None:
        self._draw.line([value * _SCALE for value in ends], color, width * _SCALE)

    def box(self, corners: Sequence[float], color: str) -> None:
        self._draw.rectangle([value * _SCALE for value in corners], color)

    def ring(self, x: float, y: float, radius: float, color: str, width: int) -> None:
        corners = (x - radius, y - radius, x + radius, y + radius)
        self._draw.ellipse([value * _SCALE for value in corners], None, color, width * _SCALE)

    def text(self, x: float, y: float, words: str, anchor: str, size: int = 14) -> None:
        font = ImageFont.load_default(size * _SCALE)
        self._draw.text((x * _SCALE, y * _SCALE), words, _INK, font, anchor)

    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self._image.reduce(_SCALE))


def plot(results: Sequence[Series]) -> NDArray[np.uint8]:
    """A box plot of each series, above a dot for each read, on an axis from zero."""
    left, right, top, bottom = 200, PLOT_SIZE[0] - 30, 60, PLOT_SIZE[1] - 60
    pitch = (bottom - top) // len(results)
    sheet = _Sheet(*PLOT_SIZE)
    sheet.text(20, 28, f"Reading one frame: {READS:,} reads, less 5% at each end", "lm", 18)

    longest = max(series.microseconds[-1] for series in results)
    decade = 10.0 ** math.floor(math.log10(longest / 8))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor * 8 >= longest)
    ticks = math.ceil(longest / step)
    for tick in range(ticks + 1):
        x = left + (right - left) * tick / ticks
        sheet.line((x, top, x, bottom), _FAINT)
        sheet.text(x, bottom + 14, f"{tick * step:g}", "mm")
    sheet.text((left + right) / 2, bottom + 40, "microseconds", "mm")

    for row, series in enumerate(results):
        y, color = top + pitch * row + 20, _BLUE if series.form == "packed" else _ORANGE
        sheet.text(left - 16, y, f"{series.form}, {series.mode}", "rm")
        sheet.text(left - 16, y + 19, f"{series.frame_bytes:,} bytes a frame", "rm", 12)
        xs = left + (right - left) * series.microseconds / (ticks * step)
        low, lower, median, upper, high = np.percentile(xs, [0, 25, 50, 75, 100])
        sheet.line((low, y, high, y), color, 2)
        sheet.box((lower, y - 10, upper, y + 10), color)
        sheet.line((median, y - 13, median, y + 13), _INK, 2)
        for x, drop in zip(xs, np.random.default_rng(0).uniform(18, 30, len(xs)), strict=True):
            sheet.ring(x, y + drop, 1, color + "50", 1)
    return sheet.pixels()


def filmstrip(positions: Sequence[NDArray[np.uint8]], *, across: int) -> NDArray[np.uint8]:
    """A game's boards after each move, with the new stone's cell shaded."""
    cell, gap = 28, 24
    rows, cols = positions[0].shape
    width, height = cols * cell + gap, rows * cell + gap
    sheet = _Sheet(across * width + gap, math.ceil((len(positions) - 1) / across) * height + gap)
    for index, (before, after) in enumerate(itertools.pairwise(positions)):
        for (row, col), stone in np.ndenumerate(after):
            x = gap + index % across * width + (col + 0.5) * cell
            y = gap + index // across * height + (row + 0.5) * cell
            shade = "#f6e3a1" if stone != before[row, col] else "#ece9e1"
            sheet.box((x - 13, y - 13, x + 13, y + 13), shade)
            if stone == 1:
                sheet.line((x - 7, y - 7, x + 7, y + 7), _ORANGE, 3)
                sheet.line((x - 7, y + 7, x + 7, y - 7), _ORANGE, 3)
            elif stone == 2:
                sheet.ring(x, y, 9, _BLUE, 3)
    return sheet.pixels()
