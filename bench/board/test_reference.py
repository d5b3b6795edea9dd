"""Each kernel against `pyref.board`, which gets its boards as lists."""

import numpy as np

from fastcore import board
from pyref import board as ref

CELLS = np.random.default_rng(0).integers(0, 3, (2000, 4, 4), np.uint8)
LISTS, PACKED = CELLS.tolist(), board.pack(CELLS)
GAME, EMPTY = board.Game(3, 3), [[0] * 3] * 3


def compare(clock, report, work, ours, plain):
    timings = clock("fastcore", ours, rounds=200), clock("pyref", plain, rounds=3)
    report.reference(work, *timings)
    return [timing.result for timing in timings]


def test_pack(clock, report):
    calls = lambda: board.pack(CELLS), lambda: list(map(ref.pack, LISTS))
    ours, plain = compare(clock, report, "Pack 2,000 4×4 boards", *calls)
    assert ours.tobytes() == b"".join(plain)


def test_unpack(clock, report):
    frames = list(map(bytes, PACKED))
    calls = lambda: board.unpack(PACKED, (4, 4)), lambda: [ref.unpack(f, (4, 4)) for f in frames]
    np.testing.assert_array_equal(*compare(clock, report, "Unpack 2,000 4×4 boards", *calls))


def test_winner(clock, report):
    game = board.Game()
    calls = lambda: game.winner(PACKED), lambda: [ref.winner(cells, 3) for cells in LISTS]
    np.testing.assert_array_equal(*compare(clock, report, "Winner of 2,000 4×4 boards", *calls))


def test_canonical(clock, report):
    game = board.Game()
    calls = lambda: game.canonical(PACKED), lambda: list(map(ref.canonical, LISTS))
    (_, ours), plain = compare(clock, report, "Canonical form of 2,000 4×4 boards", *calls)
    assert ours.tolist() == [symmetry for _, symmetry in plain]


def test_solve(clock, report):
    ours, plain = compare(clock, report, "Solve 3×3", GAME.solve, lambda: ref.solve(EMPTY, 3))
    assert ours == plain


def test_mcts(clock, report):
    calls = (
        lambda: GAME.mcts(iterations=1000),
        lambda: ref.mcts(EMPTY, 3, 1000, 0, score=ref.rounded_ucb1),
    )
    ours, plain = compare(clock, report, "MCTS, 1,000 simulations, 3×3", *calls)
    assert ours == plain
