"""The share of games that `best_move` wins, at 0.1 s a move on one thread, as O and X by turns.

A draw counts as no win. Games in which Debian's `gomoku` thinks for over 3 s are left out.
"""

from itertools import count, islice
from pathlib import Path

import pytest

from bench.board import matches
from fastcore.board import Game

pytestmark = pytest.mark.slow


def player(board):
    return Game(*board.shape, 5).best_move(board, seconds=0.1)


def share_won(report, work, against, games, target):
    results = (against(player, number) for number in count())
    counted = list(islice((result for result in results if result is not None), games))
    report.figure(
        f"{work}: won of {games} games", 100 * counted.count(1) / games, "%", at_least=target
    )


def test_greedy(report):
    share_won(report, "Gomoku, 15×15, against a one-ply player", matches.against_greedy, 150, 98)


@pytest.mark.skipif(not Path(matches.BSD_GOMOKU).exists(), reason="needs Debian's bsdgames")
def test_bsd(report):
    share_won(report, "Gomoku, 19×19, against bsdgames", matches.against_bsd, 20, 80)
