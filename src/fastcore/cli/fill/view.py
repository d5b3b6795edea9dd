"""The observers behind `fastcore fill --trace` and `--live`."""

from itertools import islice
from time import perf_counter

import click
from rich.cells import cell_len, set_cell_size

from fastcore.cli import terminal
from fastcore.words import FillEvent, Grid, Slot

_BLOCK, _GIVEN, _PLACED = "\x1b[48;5;236m", "\x1b[1;34;107m", "\x1b[30;107m"
_JUST_PLACED, _JUST_REMOVED, _PLAIN = "\x1b[30;102m", "\x1b[30;101m", "\x1b[0m"
_QUIT_KEYS = b"qQ\x11"
_PAUSE = 0.04  # Seconds between steps, and at full speed between frames.


class Stopped(Exception):
    """The viewer pressed a key to quit."""


def trace(event: FillEvent, *, must_finish: bool) -> None:
    """With `must_finish`, the search goes on when the reader of the trace has gone."""
    sign = "+" if event.kind == "place" else "-"
    try:
        click.echo(f"{sign} {event.slot.name} {event.word}", err=True)
    except OSError:
        if not must_finish:
            raise


class LiveView:
    """Draws each step, slowly enough to follow. Use it inside `terminal.full_screen`."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.words: dict[Slot, str] = {}
        self.taken_back = 0
        self.hurrying = self.paused = False
        self.next_frame = 0.0

    def __call__(self, event: FillEvent) -> None:
        if event.kind == "place":
            self.words[event.slot] = event.word
        else:
            del self.words[event.slot]
            self.taken_back += 1
        if self.hurrying and perf_counter() < self.next_frame:
            return
        self.next_frame = perf_counter() + _PAUSE
        terminal.show(self.frame(event))
        self.obey(terminal.read_keys(0 if self.hurrying else _PAUSE))
        while self.paused:
            terminal.show(self.frame(event))
            self.obey(terminal.read_keys(None))

    def obey(self, keys: bytes) -> None:
        for key in keys:
            if key in _QUIT_KEYS:
                raise Stopped
            self.paused ^= key in b" "
            self.hurrying ^= key in b"fF"

    def laid(self, slot: Slot, word: str) -> list[str]:
        """What each of the slot's cells holds of a word. A rebus takes several letters."""
        letters = iter(Grid.split_cells(word))
        sizes = (len(Grid.split_cells(self.grid.cells[y][x])) for y, x in slot.cells)
        return ["".join(islice(letters, size)) for size in sizes]

    def frame(self, event: FillEvent) -> str:
        letters = {
            cell: letter
            for slot, word in self.words.items()
            for cell, letter in zip(slot.cells, self.laid(slot, word), strict=True)
        }
        latest = set(event.slot.cells)
        highlight = _JUST_PLACED if event.kind == "place" else _JUST_REMOVED
        lines = []
        for y, row in enumerate(self.grid.cells):
            line = ""
            for x, given in enumerate(row):
                style = {"#": _BLOCK, ".": _PLACED}.get(given, _GIVEN)
                letter = " " if given == "#" else letters.get((y, x), given)
                letter = self.grid.capitals(letter)
                line += highlight if (y, x) in latest else style
                line += set_cell_size(f" {letter}" if cell_len(letter) < 3 else letter, 3) + _PLAIN
            lines.append(line)
        state = ", paused" if self.paused else ""
        status = f"{len(self.words)} placed, {self.taken_back:,} taken back{state}"
        return "\n".join([f"{status}    Space: pause  F: full speed  Q: quit", "", *lines])
