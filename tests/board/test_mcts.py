import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcore.board import Game
from fastcore.board._players.threats import Threats
from pyref import board as ref
from tests.board.positions import parse, unfinished, with_stones, without_threats

GAMES = [Game(*sizes) for sizes in [(3, 3, 3), (3, 4, 3), (4, 4, 3), (4, 4, 4), (1, 9, 3)]]
GAMES += [Game(*sizes) for sizes in [(7, 2, 3), (2, 3, 2), (2, 2, 1), (2, 10, 9), (5, 5, 4)]]
GAMES += [Game(*sizes, gravity=True) for sizes in [(6, 7, 4), (4, 4, 3), (1, 6, 3), (5, 2, 2)]]
GOMOKU = Game(15, 15, 5)
games, seeds = st.sampled_from(GAMES), st.integers(0, 2**64 - 1)


@settings(max_examples=40)
@given(games, seeds, st.integers(0, 4), st.integers(1, 80))
def test_it_matches_the_reference(game, seed, stones, iterations):
    position = unfinished(seed, game, stones)
    if game.rows * game.cols > 25:
        iterations = iterations // 5 + 1
    move = game.mcts(position, iterations=iterations, seed=seed)
    assert move == ref.mcts(position, game.k, iterations, seed, game.gravity, ref.rounded_ucb1)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("game", "text"),
    [
        (Game(3, 3), "O../.X./..O"),
        (Game(3, 3), "O../.X./..."),
        (Game(3, 3), "OX./.../..."),
        (Game(3, 4), "..../.O../...."),
        (Game(3, 4, gravity=True), "..../..../O..."),
    ],
    ids=["draw", "open draw", "win", "loss", "gravity"],
)
def test_it_matches_the_reference_in_a_deep_tree(game, text, seed):
    move = game.mcts(parse(text), iterations=500, seed=seed)
    assert move == ref.mcts(parse(text), 3, 500, seed, game.gravity, ref.rounded_ucb1)


@given(st.integers(2, 2**31), st.floats(0, 1), st.floats(0, 1))
def test_the_rounded_score_is_close_to_ucb1(parent_visits, share_of_visits, share_of_wins):
    visits = max(int(parent_visits**share_of_visits), 1)
    counts = round(2 * visits * share_of_wins) / 2, visits, parent_visits
    assert 0 <= ref.ucb1(*counts) - ref.rounded_ucb1(*counts) + 1e-9 < 0.022


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_sensible_moves_are_the_references_and_one_is_perfect(game):
    size = game.rows * game.cols
    for seed in range(12):
        position = (without_threats if seed % 3 else unfinished)(seed, game, seed * size // 15)
        if ref.winner(position, game.k):
            continue
        cells = Threats(game._unfinished(position), game._geometry.lines, game.gravity)
        moves = [divmod(cell, game.cols) for cell in cells.sensible_moves()]
        assert moves == ref.sensible_moves(position, game.k, game.gravity)
        if len(ref.empty_cells(position)) <= 16:
            assert set(moves) & set(game.solve(position).moves)


@pytest.mark.parametrize("game", [*GAMES[:4], Game(3, 19, 6), Game(6, 7, 4, gravity=True)], ids=str)
def test_it_takes_a_win_and_blocks_a_threat(game):
    wins, blocks, cells = 0, 0, game.rows * game.cols
    for seed in range(60):
        position = unfinished(seed, game, cells // 4 + seed % (cells // 2))
        own = ref.winning_moves(position, game.k, ref.mover(position), game.gravity)
        threats = ref.winning_moves(position, game.k, 3 - ref.mover(position), game.gravity)
        if own or threats:
            assert game.mcts(position, iterations=1, seed=seed) in (own or threats)
            wins, blocks = wins + bool(own), blocks + (not own)
    assert wins
    assert blocks


@pytest.mark.parametrize("iterations", [1, 30, 1000])
@pytest.mark.parametrize(
    ("own", "other", "answers"),
    [
        ([], [(7, 6), (7, 7), (7, 8)], {(7, 5), (7, 9)}),
        ([], [(5, 5), (6, 6), (8, 8)], {(4, 4), (7, 7), (9, 9)}),
        ([(7, 4)], [(7, 6), (7, 7), (7, 8)], {(7, 5), (7, 9), (7, 10)}),
        ([(2, 5), (2, 6), (2, 7)], [(7, 6), (7, 7), (7, 8)], {(2, 4), (2, 8)}),
    ],
    ids=["solid", "broken", "hemmed in", "an open four comes first"],
)
def test_it_stops_an_open_three(own, other, answers, iterations):
    cells = with_stones(GOMOKU, own, other)
    assert {GOMOKU.mcts(cells, iterations=iterations, seed=seed) for seed in range(6)} <= answers


def test_with_gravity_it_stops_an_open_two_and_plays_under_no_threat():
    game = Game(6, 7, 4, gravity=True)
    open_two, row_above = game.from_actions([2, 2, 3]), game.from_actions([0, 1, 1, 2, 2, 6, 0])
    assert {game.mcts(open_two, iterations=1, seed=seed)[1] for seed in range(30)} == {1, 4}
    assert 3 not in {game.mcts(row_above, iterations=1, seed=seed)[1] for seed in range(30)}


@pytest.mark.parametrize("game", [*GAMES[:3], Game(4, 4, 3, gravity=True)], ids=str)
def test_it_keeps_the_value_of_a_small_game(game):
    for seed in range(20):
        position = unfinished(seed, game, seed % 4)
        after = ref.play(position, game.mcts(position, iterations=50_000, seed=seed))
        assert game.solve(after).value == -game.solve(position).value


@pytest.mark.parametrize(
    ("text", "value"), [("..../..../..../....", 1), ("..../.O../..../....", -1)]
)
def test_it_stops_at_a_proof(text, value):
    """Without one, this many games would take minutes."""
    after = ref.play(parse(text), Game().mcts(parse(text), iterations=2**31 - 1))
    assert Game().solve(after).value == -value


def test_the_seed_decides_the_move():
    moves = [Game(4, 4, 4).mcts(iterations=200, seed=seed) for seed in [*range(10), *range(10)]]
    assert moves[:10] == moves[10:]
    assert len(set(moves)) > 2
