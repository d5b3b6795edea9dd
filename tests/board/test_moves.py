"""`legal`, `play`, `planes` and `Environments`."""

import copy
import pickle

import numpy as np
import pytest

from fastcore.board import Environments, Game, pack, unpack
from pyref import board as ref
from tests.board.positions import random_actions, scattered

CONNECT_FOUR = Game(6, 7, 4, gravity=True)
# Around the ends of a bitboard's word, and with no room for some directions.
RULES = [(1, 1, 1), (1, 6, 2), (7, 1, 3), (3, 3, 3), (4, 4, 1), (6, 7, 4), (8, 8, 5), (4, 16, 9)]
RULES += [(5, 13, 3), (16, 8, 4), (19, 19, 3)]
GAMES = [Game(*rules, gravity=gravity) for rules in RULES for gravity in (False, True)]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_any_valid_board(game):
    boards = scattered(3, 24, game.shape)
    moves = [ref.legal_moves(cells, game.k, game.gravity) for cells in boards.tolist()]
    for order in ("little", "big"):
        packed = pack(boards, bitorder=order)
        legal = game.legal(packed, bitorder=order)
        assert [np.flatnonzero(row).tolist() for row in legal] == [list(each) for each in moves]
        assert game.planes(packed, bitorder=order).tolist() == list(
            map(ref.planes, boards.tolist())
        )
        which, actions = (each[::7] for each in np.nonzero(legal))
        after = unpack(
            game.play(packed[which], actions, bitorder=order), game.shape, bitorder=order
        )
        for index, action, cells in zip(which, actions, after, strict=True):
            assert np.array_equal(cells, ref.play(boards[index].tolist(), moves[index][action]))


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float16, ">f4", np.float32, int, float])
@pytest.mark.parametrize("shape", [(1, 1), (6, 7), (8, 8), (9, 15)])
def test_planes_of_any_type(isa, shape, dtype):
    boards = scattered(4, 2100, shape).reshape(3, 700, *shape)
    mover = 2 - np.count_nonzero(boards, axis=(2, 3), keepdims=True) % 2
    planes = Game(*shape, 1).planes(pack(boards)[::-1], dtype=dtype)[::-1]
    assert planes.dtype == dtype
    assert np.array_equal(planes, np.stack([boards == mover, boards == 3 - mover], axis=2))


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_environments_follow_the_rules(game):
    games, rng, ended = Environments(game, 16), np.random.default_rng(5), 0
    while ended < 32:
        packed, legal = games.packed, games.legal
        assert np.array_equal(legal, game.legal(packed))
        assert np.array_equal(games.planes, game.planes(packed))
        after = game.play(packed, actions := random_actions(rng, legal))
        outcomes, (reward, done) = game.winner(after), games.step(actions)
        assert np.array_equal(done, outcomes != 0)
        assert np.array_equal(reward, np.isin(outcomes, (1, 2)))
        assert np.array_equal(games.packed, after * ~done[:, None])
        ended += done.sum()


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (CONNECT_FOUR, "connect_four"),
        (Game(4, 5, 4, gravity=True), "connect_four(rows=4,columns=5)"),
        (Game(9, 8, 5, gravity=True), "connect_four(rows=9,columns=8,x_in_row=5)"),
        (Game(3, 3, 3), "tic_tac_toe"),
        (Game(9, 9, 5), "mnk(m=9,n=9,k=5)"),
    ],
)
def test_random_games_agree_with_openspiel(game, name):
    rival = pytest.importorskip("pyspiel").load_game(name)
    games, rng = Environments(game, 12), np.random.default_rng(6)
    states = [rival.new_initial_state() for _ in range(len(games))]
    for _ in range(150):
        legal, boards = games.legal, unpack(games.packed, game.shape)
        reward, done = games.step(actions := random_actions(rng, legal))
        for index, state in enumerate(states):
            assert np.flatnonzero(legal[index]).tolist() == state.legal_actions()
            assert [".ox"[cell] for cell in boards[index].flat] == list("".join(str(state).split()))
            mover = state.current_player()
            state.apply_action(actions[index])
            assert (reward[index], done[index]) == (state.returns()[mover], state.is_terminal())
            if done[index]:
                states[index] = rival.new_initial_state()


def test_boards_and_actions_broadcast():
    empty = pack(CONNECT_FOUR.from_actions([]))
    pairs = CONNECT_FOUR.play(
        CONNECT_FOUR.play(empty, range(7))[:, None], np.arange(7, dtype=">u2")
    )
    assert np.array_equal(pairs[2, 5], pack(CONNECT_FOUR.from_actions([2, 5])))
    assert CONNECT_FOUR.play(pairs, 3).shape == (7, 7, 11)
    assert CONNECT_FOUR.play(empty.tobytes(), 3).shape == (11,)


def test_an_empty_batch():
    games = Environments(CONNECT_FOUR, 0)
    assert [each.shape for each in games.step([])] == [(0,), (0,)]
    assert CONNECT_FOUR.play(games.packed, []).shape == (0, 11)
    assert CONNECT_FOUR.legal(games.packed).shape == games.legal.shape == (0, 7)
    assert CONNECT_FOUR.planes(games.packed).shape == games.planes.shape == (0, 2, 6, 7)


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([1, 1, 0], ValueError, "action 0 is illegal on board 2: that column is full"),
        ([1, -1, 1], ValueError, "action -1 is illegal on board 1: an action is 0 to 6"),
        ([1, 2**32 + 1, 1], ValueError, "action 4294967297 is illegal on board 1"),
        (np.full(3, 2**64 - 1, np.uint64), ValueError, "action 18446744073709551615 is illegal"),
        ([1, 1], ValueError, r"must have the shape \(3,\), one for each board, not \(2,\)"),
        ([1.0, 1.0, 1.0], TypeError, "must be integers"),
        ([True, True, True], TypeError, "must be integers"),
    ],
)
def test_a_bad_action_changes_nothing(actions, error, message):
    games = Environments(CONNECT_FOUR, 3)
    for _ in range(6):
        games.step(0)
    before = games.packed
    with pytest.raises(error, match=message):
        games.step(actions)
    with pytest.raises(error, match=message):
        CONNECT_FOUR.play(before, actions)
    assert np.array_equal(games.packed, before)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Game(1, 4, 1).play(pack([[2, 0, 0, 0]]), 1), ValueError, "the game is over"),
        (lambda: Game().play(np.full((2, 2, 4), 2, "u1"), 0), ValueError, r"board \(0, 0\)"),
        (lambda: CONNECT_FOUR.legal(bytes([3] * 11)), ValueError, "unused code 3"),
        (lambda: CONNECT_FOUR.planes(np.zeros((6, 7))), ValueError, r"call pack\(\)"),
        (lambda: Game().planes(bytes(4), dtype=object), TypeError, "dtype must be"),
        (lambda: Environments((6, 7, 4), 1), TypeError, "must be a Game"),
        (lambda: Environments(Game(), -1), ValueError, "count must be at least 0"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_an_observation_is_the_callers_to_keep():
    games = Environments(CONNECT_FOUR, 2)
    kept = games.packed, games.planes, ~games.legal, *games.step([0, 1])
    games.step([0, 1])
    assert not any(array.any() for array in kept)
    games.packed[:] = games.legal[:] = 0
    assert games.packed.any()
    assert games.legal.all()


@pytest.mark.parametrize("clone", [copy.copy, lambda games: pickle.loads(pickle.dumps(games))])
def test_a_copy_goes_its_own_way(clone):
    games = Environments(CONNECT_FOUR, 2)
    games.step([3, 4])
    games.label = "mine"
    other = clone(games)
    other.step([3, 3])
    assert np.array_equal(other.packed, CONNECT_FOUR.play(games.packed, 3))
    assert (other.label, repr(other)) == ("mine", f"Environments({CONNECT_FOUR}, 2)")
    assert b"fastcore.board." not in pickle.dumps(games)
