import itertools
import pickle

import numpy as np
import pytest

from fastcore.board import Game, pack, unpack
from pyref import board as ref
from tests.board.positions import parse, scattered

CONNECT_FOUR = Game(6, 7, 4, gravity=True)


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("rules", [(1, 1, 1), (1, 5, 2), (5, 1, 2), (6, 7, 4), (8, 19, 5)])
def test_from_actions_follows_a_game_to_its_end(rules, gravity):
    game, rng, actions = Game(*rules, gravity=gravity), np.random.default_rng(1), []
    position = ref.from_actions(game.shape, [])
    while moves := ref.legal_moves(position, game.k, gravity):
        actions.append(rng.choice(list(moves)))
        position = ref.play(position, moves[actions[-1]])
        assert np.array_equal(game.from_actions(actions), position)
    with pytest.raises(ValueError, match=rf"actions\[{len(actions)}\] is 0, but the game is over"):
        game.from_actions([*actions, 0])


@pytest.mark.parametrize(
    ("game", "actions", "error", "message"),
    [
        (CONNECT_FOUR, itertools.repeat(3), ValueError, r"\[6\] is 3, but that column is full"),
        (CONNECT_FOUR, [0, 7], ValueError, r"\[1\] is 7, but an action is 0 to 6"),
        (CONNECT_FOUR, [-(2**70)], ValueError, "an action is 0 to 6"),
        (CONNECT_FOUR, "443", TypeError, "a sequence of integers"),
        (CONNECT_FOUR, 4, TypeError, "a sequence of integers"),
        (Game(), [(1, 2)], TypeError, r"actions\[0\] must be an integer"),
        (Game(), [5, 5], ValueError, "that cell is taken"),
    ],
)
def test_from_actions_names_the_fault(game, actions, error, message):
    with pytest.raises(error, match=message):
        game.from_actions(actions)


@pytest.mark.parametrize("shape", [(4, 4), (3, 3), (5, 6), (6, 7), (4, 1), (19, 19)])
def test_the_only_symmetry_is_the_mirror(shape):
    game, boards = Game(*shape, gravity=True), scattered(2, 40, shape)
    least, used = game.canonical(pack(boards))
    expected = [ref.canonical(cells.tolist(), gravity=True) for cells in boards]
    assert np.array_equal(unpack(least, shape), [form for form, _ in expected])
    assert used.tolist() == [symmetry for _, symmetry in expected]
    assert game.symmetries == 2
    assert game.map_move((1, 0), [0, 2]).tolist() == [[1, 0], [1, shape[1] - 1]]
    for symmetry in (1, 3, 4, -2):
        with pytest.raises(ValueError, match="0 or 2 with gravity"):
            game.map_move((0, 0), symmetry)


@pytest.mark.parametrize(
    ("text", "message"),
    [("..../.O../....", "row 1, column 1 floats"), ("..../XOX./OOOX", "another on top")],
)
def test_a_board_that_gravity_rules_out_is_refused(text, message):
    for player in (Game.solve, Game.mcts, Game.best_move):
        with pytest.raises(ValueError, match=message):
            player(Game(3, 4, gravity=True), parse(text))


def test_gravity_is_part_of_the_value():
    assert repr(CONNECT_FOUR) == "Game(rows=6, cols=7, k=4, gravity=True)"
    assert pickle.loads(pickle.dumps(CONNECT_FOUR)) == CONNECT_FOUR != Game(6, 7, 4)
    assert (CONNECT_FOUR.actions, Game(6, 7, 4).actions) == (7, 42)
    with pytest.raises(TypeError, match="True or False"):
        Game(gravity="no")
