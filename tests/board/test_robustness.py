import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from fastcore import board
from tests import support
from tests.board.positions import scattered, unfinished

pytestmark = pytest.mark.native

IMPORTS = "import numpy as np\nfrom fastcore.board import *\n"
STILL_WORKS = "assert Game().solve().plies == 5 and Game().mcts(iterations=9)"


def test_fork():
    support.assert_survives_fork(IMPORTS, "Game().solve(), Game().mcts(iterations=999)")


@pytest.mark.parametrize("sizes", [(4, 4, 4), (5, 4, 4), (9, 8, 6)], ids=str)
def test_eight_threads_share_a_new_game(sizes):
    game = board.Game(*sizes)
    cells, endgame = scattered(0, 5000, game.shape), unfinished(0, game, game.rows * game.cols - 12)

    def work(_):
        packed = board.pack(cells)
        arrays = board.unpack(packed, game.shape), game.winner(packed), *game.canonical(packed)
        return support.digest(*arrays), repr(game.solve(endgame)), game.mcts(iterations=2000)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(16))) == {work(0)}


@pytest.mark.parametrize(
    "call",
    [
        "pack(zeros.reshape(-1, 2, 2))",
        "pack(zeros.reshape(1 << 16, -1))",
        "pack(zeros.view(np.int16).reshape(-1, 4, 4))",
        "unpack(zeros[: 1 << 29].reshape(-1, 4), (4, 4))",
        "Game(4, 4).winner(zeros.reshape(-1, 4))",
        "Game(16, 16, 5).winner(zeros[: 1 << 28].reshape(-1, 64))",
        "Game(16, 16, 5).canonical(zeros[: 1 << 28].reshape(-1, 64))",
        "Game(16, 16, 5).legal(zeros[: 1 << 28].reshape(-1, 64))",
        "Game(4, 4).planes(zeros[: 1 << 25].reshape(-1, 4))",
        "Game(4, 4).play(zeros[:4], zeros[: 1 << 26])",
        "Environments(Game(), 1 << 25).step(0)",
        "Search(Game(1, 1, 1), zeros[:1], lambda _, legal: (legal, [0])).run(10**9)",
        "Search(Game(16, 16), zeros[: 1 << 22].reshape(-1, 64), lambda _, x: (x, x[:, 0])).run(9)",
        "Game(19, 19, 5).solve()",
        "Game(19, 19, 19).mcts(iterations=10**9)",
    ],
)
def test_ctrl_c(call):
    support.assert_interruptible(IMPORTS + "zeros = np.zeros(1 << 32, np.uint8)", call, STILL_WORKS)


@pytest.mark.parametrize(
    "call",
    [
        "unpack(np.zeros((1 << 21, 4), np.uint8), (4, 4))",
        "Game(5, 5, 4).solve()",
        "Game(9, 9, 5).mcts()",
    ],
)
def test_memory_error(call):
    support.assert_memory_error(IMPORTS, call, STILL_WORKS)


def test_a_search_that_runs_out_of_memory_can_go_on():
    setup = "search = Search(Game(16, 16, 5), [[0] * 64] * 32, lambda _, x: (x, 0 * x[:, 0]))"
    after = """
    before = search.visits.sum(axis=1)
    search.run(3)
    assert before.min() == before.max() > 0 and (search.visits.sum(axis=1) == before + 3).all()
    """
    support.assert_memory_error(IMPORTS + setup, "search.run(10**6)", after)


def test_a_search_that_has_filled_memory_uses_it_again_after_a_restart():
    setup = "search = Search(Game(9, 9, 5), [[0] * 21] * 64, lambda _, x: (x, 0 * x[:, 0]))"
    after = """
    resource.setrlimit(resource.RLIMIT_AS, (in_use + (16 << 20), limits[1]))
    search.restart([True] * 64)
    search.run(20)
    assert (search.visits.sum(axis=1) == 20).all()
    """
    support.assert_memory_error(IMPORTS + setup, "search.run(10**6)", after, headroom=16 << 20)


def test_a_search_reuses_what_it_discards():
    setup = """
    search = Search(Game(16, 16, 16), [[0] * 64] * 8, lambda _, x: (x, 0 * x[:, 0]))

    def move():
        search.run(20)
        search.advance(next(cells))

    cells = iter(range(256))
    """
    support.assert_no_leak(IMPORTS + textwrap.dedent(setup), "move()", calls=100)


def test_no_leak():
    setup = """
    from contextlib import suppress
    from fastcore.board import *
    game, cells = Game(3, 3), [[0] * 3] * 3

    def work():
        game.canonical(packed := pack(cells)), game.winner(packed), unpack(packed, (3, 3))
        game.solve(), game.mcts(iterations=20)
        Environments(game, 9).step(0), Search(game, packed, lambda _, x: (x, [0])).run(2)
        with suppress(TimeoutError):
            game.solve(timeout=0)
    """
    support.assert_no_leak(setup, "work()", calls=4000)


@pytest.mark.huge
@pytest.mark.parametrize("shape", [(2**27 + 9, 4, 4), (2**28 + 9, 3, 3), (1, 50_001, 50_001)])
def test_more_than_two_billion_cells(shape):
    support.run_python(
        IMPORTS,
        f"""
        cells = np.zeros({shape}, np.uint8)
        cells[-1, -1, -3:] = 2
        packed = pack(cells)
        cells = unpack(packed, cells.shape[1:])
        assert cells[-1, -1, -3:].tolist() == [2, 2, 2] and np.count_nonzero(cells) == 3
        if len(cells) > 1:
            game = Game(*cells.shape[1:])
            assert np.flatnonzero(game.winner(packed)).tolist() == [len(cells) - 1]
            assert game.canonical(packed)[0][-1, 0] == 0b101010
        """,
    )
