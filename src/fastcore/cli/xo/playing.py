"""`fastcore xo --play`: a person against `Game.best_move`, a typed line for each move."""

import re
import sys
from string import ascii_lowercase

import click
import numpy as np

from fastcore import board
from fastcore.cli.console import printable
from fastcore.runtime.checks import brief

GAMES = {
    "noughts": board.Game(3, 3, 3),
    "connect4": board.Game(6, 7, 4, gravity=True),
    "gomoku": board.Game(15, 15, 5),
}
_MARKS = (".", click.style("X", fg="red", bold=True), click.style("O", fg="yellow", bold=True))
_DRAW = 3


def play(game: board.Game, *, second: bool, seconds: float, seed: int) -> None:
    """One game, which also ends when the person quits or the input does."""
    table, person = Table(game), 1 if second else 2
    how = "a column's number" if game.gravity else f"a cell, such as {table.name(table.centre)}"
    click.echo(f"You are {_MARKS[person]}, and {game.k} in a row win. Type {how}, undo or quit.")
    while not (outcome := game.winner(board.pack(table.cells))):
        if len(table.moves) % 2 != second:
            table.add(game.best_move(table.cells, seconds=seconds, seed=seed))
            click.echo(f"The computer plays {table.name(table.moves[-1])}.")
        else:
            click.echo(f"\n{table.picture()}\n")
            if not _take_turn(table):
                return
    verdicts = {person: "You win.", _DRAW: "A draw."}
    click.echo(f"\n{table.picture()}\n\n{verdicts.get(outcome, 'The computer wins.')}")


class Table:
    """A game so far. Columns are lettered and rows numbered, or with gravity, columns numbered."""

    def __init__(self, game: board.Game) -> None:
        self.game, self.cells = game, np.zeros(game.shape, np.uint8)
        self.moves: list[tuple[int, int]] = []
        self.centre = game.rows // 2, game.cols // 2
        numbers = [str(number) for number in range(1, 1 + max(game.shape))]
        self._columns = (numbers if game.gravity else list(ascii_lowercase))[: game.cols]
        self._rows = [""] * game.rows if game.gravity else numbers[: game.rows]

    def add(self, move: tuple[int, int]) -> None:
        self.cells[move] = 2 - len(self.moves) % 2
        self.moves.append(move)

    def take_back(self) -> None:
        """The last move of each side."""
        if len(self.moves) < 2:
            raise ValueError("You have no move to undo.")
        for _ in range(2):
            self.cells[self.moves.pop()] = 0

    def name(self, move: tuple[int, int]) -> str:
        return self._columns[move[1]] + self._rows[move[0]]

    def move_named(self, text: str) -> tuple[int, int]:
        """Where the stone lands. A cell's letter and number may come in either order."""
        parts = re.findall(r"\d+|[^\s,]", text)
        name = "".join(sorted(parts, key=str.isdigit))
        named = [move for move in np.ndindex(self.game.shape) if self.name(move) == name]
        if not named or len(parts) != (1 if self.game.gravity else 2):
            first, last = self.name((0, 0)), self.name((-1, -1))
            kind = "column" if self.game.gravity else "cell"
            raise ValueError(f"{printable(brief(text))} is not a {kind} from {first} to {last}.")
        free = [(row, col) for row, col in named if not self.cells[row, col]]
        if not free:
            raise ValueError(
                f"Column {name} is full." if self.game.gravity else f"{name} is taken."
            )
        return free[-1]

    def picture(self) -> str:
        """The last move is in brackets."""
        lines = ["   " + "".join(f"{column:>2} " for column in self._columns)]
        for row, label in enumerate(self._rows):
            marks = [f" {_MARKS[cell]} " for cell in self.cells[row]]
            if self.moves and self.moves[-1][0] == row:
                col = self.moves[-1][1]
                marks[col] = f"[{marks[col].strip()}]"
            lines.append(f"{label:>2} " + "".join(marks))
        return "\n".join(line.rstrip() for line in lines)


def _take_turn(table: Table) -> bool:
    """Ask until the person moves or takes a move back. False if they leave."""
    while True:
        click.echo("Your move: ", nl=False)
        line = sys.stdin.readline() if sys.stdin else ""
        if not (line.endswith("\n") and sys.stdin.isatty()):
            click.echo()  # No terminal has echoed the end of the line.
        text = line.strip().lower()
        if not line or text in ("q", "quit", "exit"):
            return False
        try:
            if text in ("u", "undo"):
                table.take_back()
            elif text:
                table.add(table.move_named(text))
            else:
                continue
        except ValueError as mistake:
            click.echo(mistake)
        else:
            return True
