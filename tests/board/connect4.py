"""Connect Four positions with the scores that BitBully gives, in sets by stones and plies left."""

from pathlib import Path
from typing import NamedTuple

from fastcore.board import Game

CONNECT_FOUR = Game(6, 7, 4, gravity=True)
PATH = Path(__file__).with_name("connect4.txt")


class Kind(NamedTuple):
    stones: range
    plies: range
    count: int


SETS = {
    "endgames": Kind(range(29, 41), range(1, 14), 100),
    "short middle games": Kind(range(15, 29), range(3, 15), 300),
    "long middle games": Kind(range(15, 28), range(15, 28), 200),
    "short openings": Kind(range(4, 15), range(3, 15), 200),
    "medium openings": Kind(range(4, 15), range(15, 29), 20),
    "long openings": Kind(range(6, 14), range(29, 37), 8),
}


class Case(NamedTuple):
    columns: str
    score: int

    @property
    def board(self):
        return CONNECT_FOUR.from_actions(map(int, self.columns))

    @property
    def value(self):
        return (self.score > 0) - (self.score < 0)

    @property
    def plies(self):
        empties = 42 - len(self.columns)
        if self.score > 0:
            return 2 * ((empties + 1) // 2 - self.score) + 1
        return 2 * (empties // 2 + self.score) + 2 if self.score else empties


def cases(name):
    lines = (line.split() for line in PATH.read_text().splitlines() if not line.startswith("#"))
    every, kind = (Case(columns, int(score)) for columns, score in lines), SETS[name]
    return [case for case in every if len(case.columns) in kind.stones and case.plies in kind.plies]
