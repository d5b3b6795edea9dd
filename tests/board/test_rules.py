import pickle
import pickletools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcore import board
from fastcore.board import Game
from pyref import board as ref
from tests.board.positions import parse, scattered

# On both sides of each kernel's limit: 16, 30, 32 and 64 cells.
SHAPES = [(1, 1), (2, 2), (2, 4), (3, 3), (3, 4), (3, 5), (4, 4), (2, 8), (8, 2), (1, 16), (16, 1)]
SHAPES += [(1, 17), (5, 5), (5, 6), (4, 8), (3, 11), (6, 6), (8, 8), (5, 13), (19, 2), (19, 19)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_winner_matches_the_reference(isa, shape):
    cells = scattered(1, max(400 // sum(shape), 12), shape)
    for k in range(1, max(shape) + 1):
        expected = [ref.winner(one, k) for one in cells.tolist()]
        assert Game(*shape, k).winner(board.pack(cells)).tolist() == expected


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_line_wins_and_none_wraps_round_an_edge(isa, shape):
    rows, cols = shape
    for k in {k for k in (2, 3, 4, 5, 9, max(shape)) if 2 <= k <= max(shape)}:
        lines = {tuple(r * cols + c for r, c in line) for line in ref.lines(rows, cols, k)}
        runs = [
            tuple(range(first, first + k * step, step))
            for step in {1, cols, cols + 1, cols - 1} - {0}
            for first in range(rows * cols - (k - 1) * step)
        ]
        cells = np.zeros((len(runs), rows * cols), np.uint8)
        np.put_along_axis(cells, np.array(runs), 1, axis=1)
        for player in (1, 2):
            outcomes = Game(rows, cols, k).winner(board.pack(player * cells.reshape(-1, *shape)))
            assert outcomes.tolist() == [player * (run in lines) for run in runs]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_canonical_matches_the_reference(isa, shape):
    game, cells = Game(*shape, 1), scattered(2, 600 // sum(shape), shape)
    cells[::3] = np.maximum(cells[::3], cells[::3, ::-1])  # Ties between symmetries.
    least, symmetries = game.canonical(board.pack(cells))
    expected = [ref.canonical(one) for one in cells.tolist()]
    assert least.tobytes() == b"".join(ref.pack(form) for form, _ in expected)
    assert symmetries.tolist() == [symmetry for _, symmetry in expected]


@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (7, 9)], ids=str)
def test_big_bit_order_and_batch_shapes(shape):
    game, cells = Game(*shape), scattered(3, 60, shape).reshape(3, 20, *shape)
    little, big = board.pack(cells), board.pack(cells, bitorder="big")
    np.testing.assert_array_equal(game.winner(big, bitorder="big"), game.winner(little))
    (forms, used), (least, symmetries) = game.canonical(big, bitorder="big"), game.canonical(little)
    assert (board.unpack(forms, shape, bitorder="big") == board.unpack(least, shape)).all()
    np.testing.assert_array_equal(used, symmetries)
    assert used.shape == game.winner(little).shape == (3, 20)
    assert game.winner(little[2, 5].tobytes()) == game.winner(little)[2, 5]
    assert game.canonical(little[2, 5])[1] == used[2, 5]
    assert game.winner(little[:0]).shape == game.canonical(little[:0])[1].shape == (0, 20)


@given(st.integers(1, 19), st.integers(1, 19), st.booleans())
def test_a_move_follows_its_cell_through_a_symmetry(rows, cols, square):
    game = Game(rows, rows if square else cols, 1)
    numbers = np.arange(game.rows * game.cols).reshape(game.shape)
    moves = np.argwhere(numbers >= 0)
    for symmetry in range(game.symmetries):
        mapped = game.map_move(moves, symmetry)
        image = np.array(ref.image(numbers.tolist(), symmetry))
        np.testing.assert_array_equal(image[tuple(mapped.T)], numbers.ravel())
        np.testing.assert_array_equal(game.map_move(mapped, symmetry, inverse=True), moves)
        assert game.map_move(tuple(moves[-1]), np.uint8(symmetry)) == tuple(mapped[-1])


@pytest.mark.native
@pytest.mark.parametrize(
    ("game", "positions", "up_to_symmetry"),
    [
        (Game(3, 3, 3), 5_478, 765),
        (Game(3, 4, 3), 111_973, 28_275),
        (Game(4, 4, 3), 6_036_001, 756_387),
        (Game(4, 4, 4), 9_722_011, 1_217_977),
    ],
    ids=str,
)
def test_reachable_positions(game, positions, up_to_symmetry):
    size = game.rows * game.cols

    def packed(words):
        return words.view(np.uint8).reshape(-1, 4)[:, : (size + 3) // 4]

    def distinct(words):
        words.sort()
        return np.concatenate([words[:1], words[1:][words[1:] != words[:-1]]])

    layer, found, forms = np.zeros(1, np.uint32), 0, 0
    for ply in range(size + 1):
        found += len(layer)
        forms += np.count_nonzero(game.canonical(packed(layer))[1] == 0)
        going = layer[game.winner(packed(layer)) == 0]
        stone = 2 - ply % 2
        children = [going[going >> 2 * c & 3 == 0] | stone << 2 * c for c in range(size)]
        layer = distinct(np.concatenate(children))
    assert (found, forms) == (positions, up_to_symmetry)


@pytest.mark.parametrize("method", [Game.winner, Game.canonical])
@pytest.mark.parametrize("game", [Game(4, 4, 2), Game(4, 4, 3), Game(3, 3), Game(6, 6)], ids=str)
def test_the_unused_code_is_found_in_any_cell_of_any_board(isa, method, game):
    for number in range(70):
        packed = board.pack(np.ones((70, *game.shape)))
        cell = number % (game.rows * game.cols)
        packed[number, cell // 4] |= 3 << cell % 4 * 2
        with pytest.raises(ValueError, match=f"board {number} .* unused code 3"):
            method(game, packed)


@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (6, 6)], ids=str)
def test_a_batch_of_several_chunks(isa, shape):
    game, packed = Game(*shape), board.pack(scattered(4, 101, shape))
    copies = (1800 if shape < (6, 6) else 600, 1)
    many = np.tile(packed, (*copies, 1))
    assert (game.winner(many) == game.winner(packed)).all()
    for results, expected in zip(game.canonical(many), game.canonical(packed), strict=True):
        assert (results == expected).all()


def test_a_line_longer_than_k_counts():
    assert Game(2, 5, 3).winner(board.pack(parse("OOOOO/XX.XX"))) == 2


@pytest.mark.parametrize(
    "value", [Game(), board.Solution(0, 8, [(1, 1)])], ids=["Game", "Solution"]
)
def test_a_pickle_names_only_the_package(value):
    stored = pickle.dumps(value, 2)
    names = [name for code, name, _ in pickletools.genops(stored) if code.name == "GLOBAL"]
    assert names == [f"fastcore.board {type(value).__name__}"]
    assert pickle.loads(stored) == value


def test_a_solution_pickled_by_the_first_release_loads():
    stored = (
        b"\x80\x02cfastcore.board.game\nSolution\nq\x00"
        b"K\x00K\x08]q\x01K\x01K\x01\x86q\x02a\x87q\x03\x81q\x04."
    )
    assert pickle.loads(stored) == board.Solution(0, 8, [(1, 1)])


def test_a_game_pickled_by_the_first_release_plays():
    game = pickle.loads(b"\x80\x02cfastcore.board.game\nGame\nq\x00K\x03K\x04K\x03\x87q\x01Rq\x02.")
    assert game == Game(3, 4, 3, gravity=False)
    assert game.solve()[:2] == (1, 7)


def test_a_game_is_an_immutable_value():
    game = Game(np.int8(15), 15, k=5)
    assert repr(game) == "Game(rows=15, cols=15, k=5)"
    assert {pickle.loads(pickle.dumps(game)), game} == {Game(15, 15, 5)}
    stored = b"cfastcore.board.game\nGame\n(I15\nI15\nI5\ntR."  # Must open in every version.
    assert pickle.loads(stored) == game
    with pytest.raises(AttributeError):
        game.k = 4


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Game(20, 4), ValueError, "rows must be at most 19"),
        (lambda: Game(4, 0), ValueError, "cols must be at least 1"),
        (lambda: Game(3, 4, 5), ValueError, "k on a 3×4 board must be at most 4"),
        (lambda: Game(4.0), TypeError, "rows must be an integer"),
        (lambda: Game(3, 3).winner(bytes(4)), ValueError, "packs to 3 bytes"),
        (lambda: Game().map_move((4, 0), 0), ValueError, r"within \(4, 4\)"),
        (lambda: Game().map_move((0, -1), 0), ValueError, r"within \(4, 4\)"),
        (lambda: Game().map_move(5, 0), ValueError, r"\(row, col\)"),
        (lambda: Game().map_move((0.5, 0), 0), TypeError, "integers"),
        (lambda: Game().map_move([(0, 0)] * 2, [1, 2, 3]), ValueError, "shape mismatch"),
        (lambda: Game(3, 4).map_move((0, 0), 4), ValueError, "0 to 3, not 4"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
