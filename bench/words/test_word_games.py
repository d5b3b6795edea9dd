"""`TileGame` against Appel and Jacobson's generator in Python, and `boggle_scores` against a loop.

Both use `english()` and one thread. Greedy bots play 100 whole games, and the time includes drawing
and placing their tiles, but not building either side's index. The peer needs most of half a minute
for those, so the default run gives both sides the first ten.

With a table of 50,000 leaves and without one, `best` is timed against release 0.2.0, which has no
leaves, on the turns of games that the table's bot has played. That bot also plays a greedy one,
from both sides of each bag.
"""

import itertools

import pytest

from bench.words import workloads
from bench.words.leaves import best_plays, common_leaves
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


def lead_of(first, second, seed):
    bots = itertools.cycle((first, second))
    turns = greedy_game(lambda board, rack: next(bots).best(board, rack), seed)
    return sum((-1) ** n * play.score for n, (_, _, play) in enumerate(turns) if play)


def test_leaves(clock, report):
    greedy = TileGame(Dictionary.english())
    thrifty = TileGame(Dictionary.english(), leaves=common_leaves(50_000))
    turns = [turn[:2] for game in games(thrifty, 40) for turn in game]
    firsts = [next(iter(thrifty.plays(*turn)), None) for turn in turns[:50]]
    assert [thrifty.best(*turn) for turn in turns[:50]] == firsts
    for game, kind, target in (
        (thrifty, "a table of 50,000 leaves", 0.7),
        (greedy, "no leaves", 1),
    ):
        ours = clock(f"fastcore, with {kind}", best_plays(turns, game), rounds=15)
        work = f"The best play in 40 games, with {kind}"
        report.versus_release(work, ours, best_plays, turns, rounds=15, target=target)

    leads = [lead_of(thrifty, greedy, seed) for seed in range(500)]
    leads += [-lead_of(greedy, thrifty, seed) for seed in range(500)]
    share = 100 * sum(lead > 0 for lead in leads) / len(leads)
    report.figure(
        "Games of tiles won with leaves, of 1,000 against greedy", share, "%", at_least=55
    )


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
