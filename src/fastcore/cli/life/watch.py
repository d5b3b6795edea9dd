"""`fastcore life --watch`, and cells as coloured text."""

import re
import shutil
import time

import numpy as np
from numpy.typing import NDArray
from rich.color import Color, ColorSystem

from fastcore.cli import terminal
from fastcore.cli.console import printable
from fastcore.cli.life.options import Bounds
from fastcore.life import Pattern, Universe, Viewport, draw

_HELP = "q quit  space pause  n next  +/- speed  arrows move  i/o zoom  f fit  c centre"
_KEY = re.compile(rb"\x1b[\[O]([ABCD])|\x1b\[[0-9;]*.|(.)", re.DOTALL)
_ARROWS = {b"A": (0, -1), b"B": (0, 1), b"C": (1, 0), b"D": (-1, 0)}
_SLOWEST_FRAME = 0.2  # Seconds. Beyond this, more speed would leave the keys unanswered.
_LARGEST_SCALE = 2**1000


def terminal_colors(pattern: Pattern) -> list[int | None]:
    """The number of each age's or state's colour, among a terminal's 256."""
    (colors,) = draw([range(256)], rule=pattern.rule).tolist()
    exact = (Color.from_rgb(*rgb) for rgb in colors)
    return [color.downgrade(ColorSystem.EIGHT_BIT).number for color in exact]


def as_text(cells: NDArray[np.uint8], colors: list[int | None]) -> str:
    """Two rows of cells a line, so that each is about square."""
    rows = np.pad(cells, ((0, len(cells) % 2), (0, 0))).tolist()
    lines = []
    for upper_row, lower_row in zip(rows[::2], rows[1::2], strict=True):
        line, style = [], None
        for upper, lower in zip(upper_row, lower_row, strict=True):
            ink, paper = upper or lower, lower if upper else 0
            if style is None or paper != style[1] or ink not in (0, style[0]):
                style = ink, paper
                line.append(f"\x1b[38;5;{colors[ink]};48;5;{colors[paper]}m")
            line.append("▀" if upper else "▄" if lower else " ")
        lines.append("".join(line) + "\x1b[0m")
    return "\n".join(lines)


class Player:
    def __init__(self, universe: Universe, view: Bounds | None) -> None:
        self.universe, self.colors = universe, terminal_colors(universe.pattern)
        self.paused, self.speed, self.step_seconds = False, 1, 0.0
        box = view or Viewport.box_around([universe.pattern])
        self.centre, self.scale = _centre(box), _fitting_scale(box)
        if self.scale == 2 and not view:  # Much of it shows as it is.
            self.scale = 1
        self.view: Viewport | None = None
        self.cells = np.zeros((0, 0), np.uint8)

    def advance(self, generations: int) -> None:
        start = time.perf_counter()
        self.universe.step(generations)
        self.step_seconds = time.perf_counter() - start
        self._look()

    def frame(self) -> str:
        width, height = (side * self.scale for side in _screen())
        view = (self.centre[0] - width // 2, self.centre[1] - height // 2, width, height)
        if not self.view or (view, self.scale) != (self.view.bounds, self.view.scale):
            self.view = Viewport(view, scale=self.scale)
            self._look()
        universe, speed = self.universe, "paused" if self.paused else f"{self.speed:,} a frame"
        status = f"generation {universe.generation:,}  population {universe.population:,}  {speed}"
        if self.scale > 1:
            status += f"  1:{self.scale:,}"
        return f"{as_text(self.cells, self.colors)}\n{status}  {printable(universe.rule)}\n{_HELP}"

    def press(self, arrow: bytes, key: bytes) -> None:
        if arrow:
            (x, y), (dx, dy) = self.centre, _ARROWS[arrow]
            across, down = ((side // 8 + 1) * self.scale for side in _screen())
            self.centre = x + dx * across, y + dy * down
        elif key == b" ":
            self.paused = not self.paused
        elif key == b"n":
            self.paused = True
            self.advance(1)
        elif key in (b"+", b"=") and self.step_seconds < _SLOWEST_FRAME:
            self.speed *= 2
        elif key == b"-":
            self.speed = max(1, self.speed // 2)
        elif key == b"o":
            self.scale = min(2 * self.scale, _LARGEST_SCALE)
        elif key == b"i":
            self.scale = max(1, self.scale // 2)
        elif key in (b"c", b"f"):
            box = Viewport.box_around([self.universe.pattern])
            self.centre = _centre(box)
            self.scale = _fitting_scale(box) if key == b"f" else self.scale

    def _look(self) -> None:
        if self.view:
            self.cells = self.view.see(self.universe.pattern)


def watch(universe: Universe, view: Bounds | None, fps: int) -> None:
    """Play until the user quits."""
    player = Player(universe, view)
    with terminal.full_screen():
        due = time.perf_counter() + 1 / fps
        while True:
            terminal.show(player.frame())
            # A pause wakes now and then, as the window may have changed its size.
            keys = terminal.read_keys(0.5 if player.paused else max(due - time.perf_counter(), 0))
            for arrow, key in _KEY.findall(keys):
                if key in (b"q", b"Q", b"\x11"):
                    return
                player.press(arrow, key)
            if not player.paused and time.perf_counter() >= due:
                due = time.perf_counter() + 1 / fps
                player.advance(player.speed)


def _screen() -> tuple[int, int]:
    """The cells that the terminal can show, across and down."""
    columns, lines = shutil.get_terminal_size()
    return columns, 2 * max(lines - 2, 1)


def _fitting_scale(box: Bounds) -> int:
    most = max((length - 1) // side for length, side in zip(box[2:], _screen(), strict=True))
    return min(1 << most.bit_length(), _LARGEST_SCALE)


def _centre(view: Bounds) -> tuple[int, int]:
    x, y, width, height = view
    return x + width // 2, y + height // 2
