"""`TileGame` against Appel and Jacobson's generator in Python, and `boggle_scores` against a loop.

Both use `english()` and one thread. Greedy bots play 100 whole games, and the time includes drawing
and placing their tiles, but not building either side's index. The peer needs most of half a minute
for those, so the default run gives both sides the first ten.
"""

import pytest

from bench.words import workloads
from bench.words.tile_plays import TilePlays, greedy_game
from fastcore.words import Dictionary, TileGame

POINTS = [0, 0, 0, 1, 1, 2, 3, 5] + [11] * 25


def games(engine, count):
    return [list(greedy_game(engine.best, seed)) for seed in range(count)]


@pytest.mark.parametrize("count", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_greedy_games(clock, report, count):
    game, peer = TileGame(Dictionary.english()), TilePlays(Dictionary.english())
    ours = clock("fastcore", lambda: games(game, count))
    theirs = clock("Python over a trie of dicts", lambda: games(peer, count), rounds=1)
    assert ours.result == theirs.result
    report.versus(f"The best play, over {count} games of tiles", ours, theirs, target=100)
    report.figure(f"Greedy games of tiles, over {count}", count / ours.seconds, "a second")


def test_boggle_scores(clock, report):
    english, boards = Dictionary.english(), workloads.boards(1000)
    spelled = [
        [[tile.replace("q", "qu") for tile in row] if "q" in row else row for row in board]
        for board in boards
    ]

    def loop():
        return [sum([POINTS[len(word)] for word in english.boggle(rows)]) for rows in spelled]

    ours = clock("fastcore", lambda: english.boggle_scores(boards, threads=1))
    theirs = clock("A loop over `boggle`", loop)
    assert ours.result.tolist() == theirs.result
    report.versus("`boggle_scores`, 1,000 boards of 4×4", ours, theirs, target=10)
