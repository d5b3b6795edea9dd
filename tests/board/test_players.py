from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore.board import Game
from pyref import board as ref
from tests.board.positions import parse, unfinished

GAMES = [(3, 3, 3), (3, 4, 3), (4, 4, 3), (4, 4, 4), (5, 5, 4), (1, 9, 3), (7, 2, 3), (2, 3, 2)]
GAMES += [(2, 2, 1), (6, 6, 5), (7, 8, 5), (2, 19, 9)]
games = st.sampled_from(GAMES).map(lambda sizes: Game(*sizes))
seeds = st.integers(0, 2**64 - 1)


@pytest.mark.parametrize(
    ("game", "value", "plies"),
    [(Game(3, 3, 3), 0, 9), (Game(3, 4, 3), 1, 7), (Game(4, 4, 3), 1, 5), (Game(4, 4, 4), 0, 16)],
    ids=str,
)
def test_known_values(game, value, plies):
    solution = game.solve()
    assert (solution.value, solution.plies) == (value, plies)


@pytest.mark.native
def test_five_by_five_is_a_draw():
    assert Game(5, 5, 4).solve()[:2] == (0, 25)


@pytest.mark.native
def test_exactly_the_reachable_boards_are_solved():
    game, reachable = Game(3, 3), ref.reachable(3, 3, 3)
    assert len(reachable) == 5_478
    for position in product(product(range(3), repeat=3), repeat=3):
        if position in reachable:
            solution = game.solve(position)
            if ref.canonical(position)[1] == 0:
                assert solution == ref.solve(position, 3)
        else:
            with pytest.raises(ValueError, match="no game reaches"):
                game.solve(position)


@given(games, seeds, st.integers(1, 7))
def test_endgames_match_the_reference(game, seed, empties):
    position = unfinished(seed, game, game.rows * game.cols - empties)
    assert game.solve(position) == ref.solve(position, game.k)


@pytest.mark.native
@pytest.mark.parametrize(
    ("game", "stones"),
    [(Game(4, 4, 3), 1), (Game(4, 4, 4), 2), (Game(4, 5, 4), 3), (Game(5, 5, 4), 5)],
    ids=str,
)
def test_a_solution_follows_from_those_of_its_children(game, stones):
    """This reaches positions too deep for the reference, all the way to the end of a game."""
    for seed in range(4):
        position = unfinished(seed, game, stones)
        while not ref.winner(position, game.k):
            results = {}
            for move in ref.empty_cells(position):
                value, plies, _ = game.solve(ref.play(position, move))
                results[move] = -value, plies + 1
            best = max(results.values(), key=lambda result: (result[0], -result[0] * result[1]))
            moves = [move for move, result in results.items() if result == best]
            assert game.solve(position) == (*best, moves)
            position = ref.play(position, moves[seed % len(moves)])


def test_a_short_win_is_found_on_the_largest_board():
    cells = np.zeros((19, 19), int)
    cells[9, 7:9] = cells[7:9, 9] = 2  # One more stone makes two open threes.
    cells[::18, ::18] = 1
    assert Game(19, 19, 5).solve(cells) == (1, 5, [(9, 9)])


def test_timeout():
    game = Game(15, 15, 5)
    with pytest.raises(TimeoutError, match=r"within 0\.02 s"):
        game.solve(timeout=0.02)
    assert Game().solve(timeout=float("inf")).value == 1


@pytest.mark.parametrize("player", [Game.solve, Game.mcts, Game.best_move])
@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("X.../..../..../....", "0 O and 1 X"),
        ("OO../..../..../....", "2 O and 0 X"),
        ("OOO./XX../...X/....", "went on after O had won"),
        ("OO.O/XXX./O.../....", "went on after X had won"),
        ("OOO./XX.X/X..X/OOO.", "no one move makes all its lines"),
    ],
)
def test_an_unreachable_position_is_named(player, text, fault):
    with pytest.raises(ValueError, match=f"no game reaches the board {text}: .*{fault}"):
        player(Game(), parse(text))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Game(3, 3).mcts(parse("OOO/XX./...")), ValueError, "over on the board OOO/XX"),
        (lambda: Game(3, 3).mcts(parse("OXO/OXX/XOO")), ValueError, "the game is over"),
        (lambda: Game().mcts(iterations=0), ValueError, "iterations must be at least 1"),
        (lambda: Game().mcts(seed="1"), TypeError, "seed must be an integer or None"),
        (lambda: Game().solve(timeout=-1), ValueError, "0 seconds or more"),
        (lambda: Game().solve(np.zeros((3, 3))), ValueError, r"shape \(4, 4\), not \(3, 3\)"),
        (lambda: Game().solve(np.full((4, 4), 3)), ValueError, "holds 3 at row 0, column 0"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
