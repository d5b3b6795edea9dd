"""The same literal results on every architecture and instruction set."""

import numpy as np
import pytest

from fastcore import board
from tests.support import digest


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ((3, 3, 3), "25181acf28fb5ade"),
        ((4, 4, 3), "14f2e1f27a2f0586"),
        ((4, 4, 4), "2bdadccc66e6d778"),
        ((5, 5, 4), "a8d50da5ca8fc280"),
        ((19, 19, 5), "171d7c672f683f83"),
    ],
    ids=str,
)
def test_batches(isa, sizes, expected):
    game, size = board.Game(*sizes), sizes[0] * sizes[1]
    raw = np.random.PCG64(1).random_raw(600_000 // size * size)
    cells = (raw % 3).astype(np.uint8).reshape(-1, *game.shape)
    results = []
    for order in ("little", "big"):
        packed = board.pack(cells, bitorder=order)
        results += [packed, board.unpack(packed, game.shape, bitorder=order)]
        results += [game.winner(packed, bitorder=order), *game.canonical(packed, bitorder=order)]
    assert digest(*results) == expected


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (board.Game(6, 7, 4, gravity=True), "e55ac54190ff23d5"),
        (board.Game(9, 9, 4), "73988976bff79efa"),
    ],
)
def test_self_play(isa, game, expected):
    def evaluate(planes, legal):
        keys = planes.reshape(len(legal), -1).astype(int) @ np.arange(planes[0].size) ** 2
        return 1 + (keys[:, None] + np.arange(game.actions)) % 7, keys % 19 / 9 - 1

    games, record = board.Environments(game, 8), []
    for ply in range(20):
        search = board.Search(game, games.packed, evaluate, noise=0.25, seed=ply)
        search.run(30)
        record += [search.visits, search.values, *games.step(search.visits.argmax(axis=1))]
        record += [games.packed, games.planes, games.legal]
    assert digest(*record) == expected


def test_players(isa):
    game, cells, record = board.Game(5, 5, 4), np.zeros((5, 5), np.uint8), []
    while not game.winner(board.pack(cells)):
        ply = len(record)
        move = game.mcts(cells, iterations=5000, seed=ply)
        record.append((move, game.solve(cells) if ply > 3 else None))
        cells[move] = 2 - ply % 2
    assert digest(repr(record)) == "2807ce66f6598588"


def test_a_search_that_fills_its_tree():
    assert board.Game(12, 12, 4).mcts(iterations=300_000) == (6, 6)
