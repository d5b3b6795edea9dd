import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastcore.board import Game, Search, pack
from pyref import board as ref
from tests.board.positions import parse, random_actions, unfinished

CONNECT_FOUR = Game(6, 7, 4, gravity=True)
EMPTY = np.zeros((3, 11), np.uint8)


def constant(planes, legal):
    return np.ones(legal.shape), np.zeros(len(legal))


def arbitrary(planes, legal):
    """Depends on every stone, and gives some priors of 0, and some to illegal actions."""
    stones = np.reshape(planes, (len(legal), -1)).astype(np.int64)
    keys = stones @ np.arange(3, stones.shape[1] + 3) ** 3
    priors = (keys[:, None] + 11) * np.arange(5, len(legal[0]) + 5) ** 2 % 13 % 5 / 7
    return priors, keys % 201 / 100 - 1


@pytest.mark.parametrize(
    ("evaluate", "options"),
    [(constant, {}), (arbitrary, {"c_puct": 2.5}), (arbitrary, {"noise": 0.3, "seed": 2**64 - 1})],
)
@pytest.mark.parametrize(
    "game", [Game(3, 3), Game(4, 5, 3, gravity=True), Game(9, 8, 2, gravity=True), Game(5, 14, 2)]
)
def test_whole_games_match_the_reference(game, evaluate, options):
    def one(board, legal):
        priors, values = evaluate([ref.planes(board)], np.array([legal]))
        return priors[0].tolist(), float(values[0])

    def value(tree):  # A Game gives a lost root -1, where other rules gave it as a reward.
        return -1 if ref.winner(tree.state, game.k) in (ref.CROSS, ref.NOUGHT) else tree.value

    def checked(planes, legal):
        assert (planes.dtype, legal.dtype) == (np.float32, bool)
        assert legal.any(axis=1).all()
        assert 0 < len(legal) <= 3
        return evaluate(planes, legal)

    boards, rng = [unfinished(n, game, 2 * n) for n in range(3)], np.random.default_rng(7)
    search = Search(game, pack(boards), checked, **options)
    trees = [
        ref.Search(ref.KInARow(game.k, game.gravity), cells, one, index=index, **options)
        for index, cells in enumerate(boards)
    ]
    while (legal := game.legal(search.packed)).any():
        for simulations in rng.choice([0, 3, 25], 2):
            for each in (search, *trees):
                each.run(simulations)
        assert search.visits.tolist() == [tree.visits for tree in trees]
        assert search.values.tolist() == list(map(value, trees))
        search.advance(actions := random_actions(rng, legal))
        for tree, action in zip(trees, actions, strict=True):
            tree.advance(action)
        assert np.array_equal(search.packed, pack([tree.state for tree in trees]))
    search.run(10**9)
    assert not search.visits.any()
    assert search.values.tolist() == list(map(value, trees))


def test_finished_games_have_exact_values():
    boards = ["OXO/OXX/XO.", "OXO/XOX/XO.", "OOO/XX./...", "OXO/OXX/XOO", "OOO/XXO/X.X"]
    search = Search(Game(3, 3), pack(list(map(parse, boards))), lambda _, legal: (legal, [-1, -1]))
    search.run(5)
    assert search.values.tolist() == [0, 1, -1, 0, 1]
    assert search.visits.sum(axis=1).tolist() == [5, 5, 0, 0, 0]
    search.advance([8, 8, -1, 99, 0])
    assert search.values.tolist() == [0, -1, -1, 0, 1]


def test_one_call_serves_all_trees_and_a_subtree_is_kept():
    sizes = []
    search = Search(
        CONNECT_FOUR, EMPTY, lambda *both: sizes.append(len(both[0])) or constant(*both)
    )
    search.run(70)
    search.advance(3)
    assert search.visits.sum(axis=1).tolist() == [9] * 3
    search.run(1)
    assert sizes == [3] * 72


def test_the_noise_is_dirichlet():
    search = Search(CONNECT_FOUR, np.zeros((400, 11), np.uint8), constant, noise=1, c_puct=1000)
    search.run(200)
    shares = search.visits / 200  # With so large a c_puct, the visits follow the priors.
    assert shares.mean(axis=0) == pytest.approx([1 / 7] * 7, abs=0.02)
    assert shares.var() == pytest.approx(1 / 7 * 6 / 7 / (10 + 1), rel=0.15)


def fail(priors, values):
    raise ZeroDivisionError("from the network")


@pytest.mark.parametrize("good_calls", [0, 1, 9])
@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (fail, ZeroDivisionError, "from the network"),
        (lambda p, v: (p, v + np.array([0, 0, np.nan])), ValueError, "position 2 .* NaN as the"),
        (lambda p, v: (p + np.array([np.nan] + [0] * 6), v), ValueError, "NaN among the priors"),
        (lambda p, v: (p, v * 0 - 1.5), ValueError, "the value -1.5"),
        (lambda p, v: (p - 1, v), ValueError, "apply softmax"),
        (lambda p, v: (p + np.inf, v), ValueError, "infinite"),
        (lambda p, v: (v, p), ValueError, r"shape \(3, 7\) and values of shape \(3,\), not"),
        (lambda p, v: (p, None), TypeError, "values that are numbers"),
        (lambda p, v: p, TypeError, r"must return \(priors, values\)"),
    ],
)
def test_a_failed_evaluation_leaves_no_trace(spoil, error, message, good_calls):
    calls = iter(range(99))

    def flaky(planes, legal):
        answer = arbitrary(planes, legal)
        return spoil(*answer) if next(calls) == good_calls else answer

    packed = pack([CONNECT_FOUR.from_actions([0] * 6)] * 3)
    search, steady = (Search(CONNECT_FOUR, packed, each, noise=0.2) for each in (flaky, arbitrary))
    with pytest.raises(error, match=message):
        search.run(20)
    search.run(20 - max(good_calls - 1, 0))
    steady.run(20)
    assert np.array_equal(search.visits, steady.visits)
    assert np.array_equal(search.values, steady.values)


def test_answers_in_any_usual_form_are_taken_and_left_alone():
    priors, values = np.ones((7, 3), np.float32).T, np.full((3, 1), 1 + 1e-6)

    def careless(planes, legal):
        planes[:] = legal[:] = 0
        return [priors, values]

    search = Search(CONNECT_FOUR, EMPTY, careless)
    search.run(7)
    assert (search.visits == 1).all()
    assert (search.values == -1).all()
    assert (priors == 1).all()
    assert (values > 1).all()


def test_an_illegal_advance_changes_no_tree():
    search = Search(CONNECT_FOUR, EMPTY, constant)
    search.run(14)
    with pytest.raises(ValueError, match="action 7 is illegal on board 2"):
        search.advance([0, 0, 7])
    assert (search.visits == 2).all()
    assert not search.packed.any()


@pytest.mark.parametrize("shape", [(), (0,), (2, 3)])
def test_a_batch_of_any_shape(shape):
    search = Search(CONNECT_FOUR, np.zeros((*shape, 11), np.uint8), constant)
    search.run(14)
    search.advance(np.zeros(shape, int))
    assert (search.visits.shape, search.values.shape) == ((*shape, 7), shape)
    assert search.visits.sum() == np.prod(shape)


def test_a_running_search_keeps_others_out():
    def meddle(planes, legal):
        for call in (lambda: search.run(1), lambda: search.advance(0), lambda: search.visits):
            assert isinstance(pool.submit(call).exception(), RuntimeError)
        return constant(planes, legal)

    search = Search(CONNECT_FOUR, EMPTY, meddle)
    with ThreadPoolExecutor(1) as pool:
        search.run(2)
    assert search.visits.sum() == 6


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Search(None, EMPTY, constant), TypeError, "must be a Game"),
        (lambda: Search(CONNECT_FOUR, EMPTY, None), TypeError, "must be a function"),
        (lambda: Search(CONNECT_FOUR, EMPTY + 3, constant), ValueError, "unused code"),
        (lambda: Search(CONNECT_FOUR, EMPTY, constant, noise=2), ValueError, "at most 1,"),
        (lambda: Search(CONNECT_FOUR, EMPTY, constant, noise=True), TypeError, "a number"),
        (lambda: Search(CONNECT_FOUR, EMPTY, constant, c_puct=np.nan), ValueError, "c_puct"),
        (lambda: Search(CONNECT_FOUR, EMPTY, constant).run(-1), ValueError, "at least 0"),
        (lambda: copy.copy(Search(CONNECT_FOUR, EMPTY, constant)), TypeError, "make a new one"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("game", [CONNECT_FOUR, Game(9, 9, 5, gravity=True)])
def test_a_board_that_is_upside_down_is_refused(game):
    upright = game.from_actions(range(1, game.cols))
    with pytest.raises(ValueError, match="on board 1 the stone at row 0, column 1 floats"):
        Search(game, pack([upright, upright[::-1]]), constant)
    with pytest.raises(ValueError, match="on the board the stone at row 0, column 1 floats"):
        Search(game, pack(upright[::-1]), constant)
