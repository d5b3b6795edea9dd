from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastcore.board import Game, pack
from fastcore.board._players import lookahead
from fastcore.board._players.threats import Threats
from pyref import board as ref
from tests import support
from tests.board.positions import parse, unfinished, with_stones, without_threats

GOMOKU, CONNECT_FOUR = Game(15, 15, 5), Game(6, 7, 4, gravity=True)
IMPORTS = "from fastcore.board import *\ngomoku = Game(15, 15, 5)\n"
# By the fewest fours that win. Each was found at random, and its count checked by `pyref`.
WINS_BY_FOURS = [
    (Game(8, 8, 5), 4, "X..XXO../.X....../.X.OO..O/OX..X..X/.O..OO../......X./...X.X.X/O..OXOOO"),
    (Game(8, 8, 5), 5, ".....OXX/X.X...../X.O....X/...O...O/....XO../..OOOXX./OX...X.O/.X.OXO.O"),
    (CONNECT_FOUR, 4, "......./......./..X..../O.O..OO/X.OX.OX/X.OOXXX"),
    (CONNECT_FOUR, 5, "......./......./......./O.O.O.X/XXO.X.O/XXXOXOO"),
]


def self_play(game, **limits):
    cells, moves = game.from_actions([]), []
    while not game.winner(pack(cells)):
        moves.append(game.best_move(cells, **limits))
        assert moves[-1] in ref.landings(cells.tolist(), game.gravity).values()
        cells[moves[-1]] = 1 + len(moves) % 2
    return moves


@pytest.mark.parametrize(
    ("game", "stones"),
    [
        (Game(3, 3), 0),
        (Game(4, 4, 3), 0),
        (Game(4, 4, 4), 3),
        (Game(5, 5, 4), 8),
        (Game(2, 2, 1), 0),
        (Game(1, 9, 3), 0),
        (Game(4, 5, 3, gravity=True), 0),
        (CONNECT_FOUR, 16),
    ],
    ids=str,
)
def test_it_is_perfect_where_the_solver_finishes(game, stones):
    for seed in range(10):
        position = (without_threats if seed % 2 else unfinished)(seed, game, stones + seed // 2)
        if not ref.winner(position, game.k):
            assert game.best_move(position, seconds=1e6, seed=seed) in game.solve(position).moves


@pytest.mark.parametrize(
    ("game", "stones"), [(Game(6, 6, 4), 9), (Game(7, 7, 5), 22), (CONNECT_FOUR, 16)], ids=str
)
def test_with_one_node_it_finds_the_wins_by_fours_that_the_reference_does(game, stones):
    found = 0
    for seed in range(12):
        position = without_threats(seed, game, stones)
        wins = (ref.wins_by_fours(position, game.k, fours, game.gravity) for fours in (1, 2, 3))
        if shortest := next(filter(None, wins), None):
            assert game.best_move(position, nodes=1) in shortest
            found += 1
    assert found >= 3


@pytest.mark.parametrize(("game", "fours", "text"), WINS_BY_FOURS)
@pytest.mark.parametrize("limit", [{"nodes": 1}, {"seconds": 0}], ids=str)
def test_it_plays_out_a_long_win_by_fours(game, fours, text, limit):
    position = parse(text)
    player = ref.mover(position)
    for _ in range(fours):
        position = ref.play(position, game.best_move(position, **limit))
        position = ref.play(position, ref.winning_moves(position, game.k, player, game.gravity)[0])
        assert not ref.winner(position, game.k)
    assert ref.winner(ref.play(position, game.best_move(position, **limit)), game.k) == player


def test_it_makes_two_open_threes_and_stops_the_other_from_doing_so():
    pairs = [(7, 5), (7, 6), (5, 7), (6, 7)]
    assert GOMOKU.best_move(with_stones(GOMOKU, pairs, []), nodes=3000) == (7, 7)
    cells = with_stones(GOMOKU, [], pairs)
    assert 7 in GOMOKU.best_move(cells, nodes=3000)


def test_the_threat_search_alone_keeps_the_value_of_an_endgame():
    """With gravity it tries every move, so without limits it is exact about wins and losses."""
    game, decided = CONNECT_FOUR, 0
    for seed in range(25):
        position = without_threats(seed, game, 26)
        threats = Threats(game._unfinished(position), game._geometry.lines, game.gravity)
        moves = threats.sensible_moves()
        if len(moves) > 1 and game.solve(position).value == 1:
            move = divmod(lookahead.choose(threats, moves, np.inf, 10**9, 0), game.cols)
            assert game.solve(ref.play(position, move)).value == -1
            decided += 1
    assert decided >= 5


@pytest.mark.parametrize("game", [Game(9, 9, 5), Game(7, 9, 5, gravity=True)], ids=str)
def test_it_beats_mcts_with_either_colour(game):
    for side in (1, 2):
        cells = game.from_actions([])
        while not game.winner(pack(cells)):
            mover = ref.mover(cells)
            ours = mover == side
            move = game.best_move(cells, nodes=3000) if ours else game.mcts(cells, iterations=100)
            cells[move] = mover
        assert game.winner(pack(cells)) == side


def test_whole_games_are_the_same_everywhere(isa):
    games = [GOMOKU, CONNECT_FOUR, Game(2, 19, 9), Game(5, 12, 5, gravity=True), Game(9, 9, 2)]
    record = [self_play(game, nodes=400, seconds=0, seed=7) for game in games]
    assert support.digest(repr(record)) == "906c7b7585dfee4b"


def test_the_seed_breaks_ties():
    moves = {Game(4, 4, 3).best_move(nodes=10**30, seed=seed) for seed in range(20)}
    assert moves == {(1, 1), (1, 2), (2, 1), (2, 2)}


def test_any_array_serves_and_is_left_alone():
    cells = np.array(without_threats(0, Game(7, 9, 5), 9), ">i2")
    expected = Game(7, 9, 5).best_move(cells.tolist(), nodes=300)
    for given in (np.asfortranarray(cells, np.uint8), cells, cells.astype(np.uint8)):
        given.flags.writeable = False
        assert Game(7, 9, 5).best_move(given, nodes=300) == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"board": parse("OOO/XX./...")}, ValueError, "the game is over"),
        ({"seconds": -1}, ValueError, "seconds must be 0 seconds or more"),
        ({"seconds": "1"}, TypeError, "seconds must be a number"),
        ({"nodes": 0}, ValueError, "nodes must be at least 1"),
        ({"nodes": 1.5}, TypeError, "nodes must be an integer"),
        ({"seed": 0.5}, TypeError, "seed must be an integer or None"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        Game(3, 3).best_move(**arguments)


def test_threads_share_a_game():
    with ThreadPoolExecutor(4) as pool:
        moves = set(pool.map(lambda _: GOMOKU.best_move(nodes=3000), range(8)))
    assert moves == {GOMOKU.best_move(nodes=3000)}


@pytest.mark.native
@pytest.mark.parametrize("share", [0, 1], ids=["threat search", "solver"])
def test_ctrl_c(share):
    setup = "from fastcore.board._players import best_move\n"
    setup += "empty, geometry = gomoku.from_actions([]), gomoku._geometry"
    call = f"best_move.choose(empty, geometry, 600, None, 0, share={share})"
    support.assert_interruptible(IMPORTS + setup, call)


@pytest.mark.native
def test_memory_error():
    support.assert_memory_error(
        IMPORTS, "gomoku.best_move()", "gomoku.best_move(nodes=9)", headroom=2 << 20
    )


@pytest.mark.native
def test_no_leak():
    support.assert_no_leak(IMPORTS, "Game(3, 3).best_move(nodes=9)", calls=1000)
