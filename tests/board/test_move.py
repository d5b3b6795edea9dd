"""A (row, col) move where an action belongs."""

import copy
import json
import pickle

import numpy as np
import pytest

from fastcore.board import Environments, Game, Move, Search, Solver, pack, unpack

GAMES = [Game(4, 5, 3, gravity=True), Game(3, 4)]
PLAYERS = [
    lambda game, cells: game.best_move(cells, nodes=100),
    lambda game, cells: game.mcts(cells, iterations=50),
    lambda game, cells: game.solve(cells).moves[0],
    lambda game, cells: Solver(game).solve(cells).moves[0],
    lambda game, cells: game.map_move(game.map_move(game.solve(cells).moves[0], 2), 2),
    lambda game, cells: pickle.loads(pickle.dumps(game.solve(cells))).moves[0],
]


def after(cells, move):
    cells = cells.copy()
    cells[move] = 2 - np.count_nonzero(cells) % 2
    return cells.tolist()


def stepped(game, count, actions):
    games = Environments(game, count)
    games.step(1)
    games.step(actions)
    return games.packed


def advanced(game, count, actions):
    search = Search(game, pack([game.from_actions([1])] * count), print)
    search.advance(actions)
    return search.packed


def played(game, count, actions):
    return game.play(pack([game.from_actions([1])] * count), actions)


@pytest.mark.parametrize("game", GAMES, ids=repr)
@pytest.mark.parametrize("player", PLAYERS)
def test_a_players_move_is_played_and_is_a_pair(game, player):
    cells = game.from_actions([1])
    row, col = move = player(game, cells)
    assert unpack(game.play(pack(cells), move), game.shape).tolist() == after(cells, move)
    assert (move, hash(move)) == ((row, col), hash((row, col)))
    assert (str(move), json.dumps(move)) == (f"({row}, {col})", f"[{row}, {col}]")


@pytest.mark.parametrize("game", GAMES, ids=repr)
@pytest.mark.parametrize("play", [played, stepped, advanced])
def test_a_move_is_one_action_on_any_number_of_boards(game, play):
    cells, moves = game.from_actions([1]), [Move(game.rows - 1, 2), Move(2, 1)]
    for count in 1, 2, 3:
        boards = unpack(play(game, count, moves[0]), game.shape)
        assert boards.tolist() == [after(cells, moves[0])] * count
    assert unpack(play(game, 2, moves), game.shape).tolist() == [after(cells, m) for m in moves]
    np.testing.assert_array_equal(play(game, 2, (0, 2)), play(game, 2, np.array([0, 2])))


@pytest.mark.parametrize("play", [played, stepped, advanced])
@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (Move(3, 1), r"move \(3, 1\) is illegal on board 0: .* lands in row 2"),
        ([Move(3, 0), Move(2, 0)], r"move \(2, 0\) is illegal on board 1: .* lands in row 3"),
        (Move(0, 5), r"within \(4, 5\), not \(0, 5\)"),
        (Move(-1, 0), "within"),
        ([Move(3, 0), 1], "all integers or all moves"),
    ],
)
def test_a_move_that_cannot_be_played(play, actions, message):
    with pytest.raises(ValueError, match=message):
        play(GAMES[0], 2, actions)


@pytest.mark.parametrize("play", [played, stepped, advanced])
@pytest.mark.parametrize(("count", "pairs"), [(1, (2, 0)), (3, (2, 0)), (2, [(2, 0), (2, 2)])])
def test_a_plain_pair_is_refused_without_a_board_for_each_number(play, count, pairs):
    with pytest.raises(ValueError, match=r"Move\(row, col\)"):
        play(GAMES[1], count, pairs)


def test_one_board_takes_two_actions_in_any_form_but_a_plain_pair():
    game, empty = Game(3, 3), pack(np.zeros((3, 3), int))
    with pytest.raises(ValueError, match=r"\(1, 2\) is ambiguous"):
        game.play(empty, (1, 2))
    for actions in [1, 2], range(1, 3), np.array([1, 2]), ([1, 2], [1, 2]), (1, 2, 3):
        boards = unpack(game.play(empty, actions), game.shape).reshape(-1, 9)
        assert boards.argmax(axis=1).tolist() == np.ravel(actions).tolist()


def test_a_finished_game_ignores_its_move():
    game = GAMES[0]
    boards = [game.from_actions([0, 1, 0, 1, 0]), game.from_actions([])]
    search = Search(game, pack(boards), print)
    search.advance(Move(3, 0))
    np.testing.assert_array_equal(search.packed, pack([boards[0], game.from_actions([0])]))


def test_a_move_is_no_list_of_actions():
    with pytest.raises(TypeError, match=r"\(0, 1\) is a move"):
        Game().from_actions(Move(0, 1))


@pytest.mark.parametrize("game", GAMES, ids=repr)
@pytest.mark.parametrize("play", [played, stepped, advanced])
def test_an_array_from_map_move_holds_moves(game, play):
    move = Move(game.rows - 1, 0)
    mapped, moves = game.map_move(move, [0, 2]), [move, game.map_move(move, 2)]
    copies = [mapped.copy(), copy.copy(mapped), copy.deepcopy(mapped)]
    copies += [pickle.loads(pickle.dumps(mapped, protocol)) for protocol in (4, 5)]
    for given in mapped, *copies, mapped[:2], mapped[[0, 1]], list(mapped):
        np.testing.assert_array_equal(play(game, 2, given), play(game, 2, moves))
    np.testing.assert_array_equal(play(game, 2, mapped[1]), play(game, 2, moves[1]))
    for columns in mapped[:, 1], mapped.T[1], mapped[[0, 1], 1].copy(), mapped @ (0, 1):
        np.testing.assert_array_equal(play(game, 2, columns), play(game, 2, [0, game.cols - 1]))
