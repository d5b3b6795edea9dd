"""Cells that are passed where packed boards belong, and the reverse."""

import copy
import io
import pickle
from collections import deque

import numpy as np
import pytest

from fastcore import board
from tests.board.positions import scattered

GAME = board.Game(3, 3)
# Three boards whose bytes are also the cells of one.
LOOKALIKE = [[2, 0, 0], [0, 1, 0], [2, 1, 2]]
CALLS = [
    board.Game.winner,
    board.Game.canonical,
    board.Game.legal,
    board.Game.planes,
    lambda game, packed: game.play(packed, game.actions - 2),
    lambda game, packed: board.unpack(packed, game.shape),
    lambda game, packed: board.Search(game, packed, print),
]
SHAPES = [(3, 3), (4, 4), (4, 7), (3, 2), (2, 1), (3, 4), (6, 7)]


def lookalike():
    return board.pack([board.unpack(row, GAME.shape) for row in LOOKALIKE])


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_cells_are_refused_with_advice(call, shape):
    game, batch = board.Game(*shape, 2), scattered(1, 5, shape)
    others = [batch[0].astype(dtype) for dtype in (int, np.int8, float, bool)]
    ours = game.from_actions([0]), board.unpack(board.pack(batch), shape)
    lists = batch[0].tolist(), batch.tolist(), batch[0].ravel().tolist(), list(batch)
    for cells in batch, memoryview(batch), np.zeros(shape), *others, *ours, *lists:
        with pytest.raises(ValueError, match=r"call pack\(\)"):
            call(game, cells)


def test_a_column_of_noughts_wins():
    cells = GAME.from_actions([0, 1, 3, 4, 6])
    with pytest.raises(ValueError, match=r"call pack\(\) on cells"):
        GAME.winner(cells)
    assert GAME.winner(board.pack(cells)) == 2


@pytest.mark.parametrize("call", CALLS)
def test_every_packed_array_that_is_returned_works(call):
    empty = np.zeros((3, 3, 3))
    games = board.Environments(GAME, 3)
    for packed in (
        board.pack(empty),
        board.pack(empty, out=np.empty((3, 3), np.uint8)),
        games.packed,
        pickle.loads(pickle.dumps(games)).packed,
        board.Search(GAME, games.packed, print).packed,
        GAME.play(games.packed, 0),
        GAME.canonical(games.packed)[0],
        next(board.split_frames(bytes(9), GAME.shape)),
    ):
        assert (packed.shape, packed.max() <= 2) == (GAME.shape, True)
        call(GAME, packed)


@pytest.mark.parametrize(
    "keep",
    [
        lambda p: p[:],
        lambda p: p[[0, 1, 2]],
        lambda p: p[np.ones(3, bool)],
        lambda p: p[::-1][::-1],
        lambda p: p.copy(),
        lambda p: p.ravel().reshape(3, 3),
        lambda p: np.take(p, range(3), axis=0),
        lambda p: np.concatenate([p[:1], p[1:]]),
        lambda p: np.stack(list(p)),
        lambda p: np.vstack(tuple(p)),
        lambda p: np.append(p[:1], p[1:], axis=0),
        lambda p: np.delete(np.tile(p, (2, 1)), [3, 4, 5], axis=0),
        lambda p: np.roll(p, 3, axis=0),
        lambda p: np.unique(p, axis=0)[[1, 0, 2]],
        lambda p: np.unique(p, axis=0, return_counts=True)[0][[1, 0, 2]],
        lambda p: np.where([[True], [False], [True]], p, p),
        lambda p: np.broadcast_to(p, (2, 3, 3))[1],
        lambda p: pickle.loads(pickle.dumps(p, 2)),
        lambda p: pickle.loads(pickle.dumps(p, 5)),
        np.copy,
        copy.copy,
        copy.deepcopy,
        list,
        deque,
    ],
)
def test_rearranged_boards_stay_packed(keep):
    assert board.unpack(keep(lookalike()), GAME.shape)[:, 0, 0].tolist() == [2, 0, 2]


def saved_and_loaded(packed):
    np.save(file := io.BytesIO(), packed)
    return np.load(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize(
    "lose",
    [
        np.array,
        np.asarray,
        saved_and_loaded,
        lambda p: p.tolist(),
        lambda p: p.astype(int),
        lambda p: np.frombuffer(p.tobytes(), np.uint8).reshape(3, 3),
    ],
)
def test_boards_that_lost_their_type_get_advice_that_works(lose):
    plain = lose(lookalike())
    with pytest.raises(ValueError, match=r"or Packed\(\) on boards that are packed"):
        GAME.winner(plain)
    assert board.unpack(board.Packed(plain), GAME.shape)[:, 0, 0].tolist() == [2, 0, 2]
    assert GAME.winner(lose(board.Packed([[2, 0, 0], [42, 0, 0], [0] * 3]))).tolist() == [0, 2, 0]


def test_cells_that_are_made_from_packed_boards_are_plain():
    packed = lookalike()
    mixed = np.stack([packed, GAME.from_actions([])]), [packed, GAME.from_actions([])]
    for cells in (
        packed & 3,
        np.zeros_like(packed),
        np.unpackbits(packed, count=9).reshape(3, 3),
        *mixed,
    ):
        with pytest.raises(ValueError, match=r"call pack\(\)"):
            GAME.winner(cells)
    assert type(packed.max()) is np.uint8
    with pytest.raises(TypeError, match="out is for cells"):
        board.unpack(packed[0], GAME.shape, out=packed)


@pytest.mark.parametrize(
    "call",
    [board.pack, board.to_text, GAME.solve, GAME.best_move, GAME.mcts, board.Solver(GAME).solve],
)
def test_packed_boards_are_no_cells(call):
    packed = board.Environments(GAME, 3).packed
    for boards in packed, packed[0], list(packed):
        with pytest.raises(ValueError, match=r"unpack\(\) gives their cells"):
            call(boards)


@pytest.mark.parametrize("boards", [[256], [-1], [0.5], [np.nan], ["a"]])
def test_packed_holds_only_bytes(boards):
    with pytest.raises((TypeError, ValueError), match="bytes"):
        board.Packed(boards)


def test_a_pickle_names_the_package():
    for value in lookalike(), GAME.best_move():
        assert b"fastcore.board\n" in pickle.dumps(value, 0)


def test_packed_lists_work():
    game = board.Game(3, 3)
    assert game.winner([6, 6, 2]) == 2
    assert game.winner([[6, 6, 2], [0, 0, 0], [2, 0, 0]]).tolist() == [2, 0, 0]
    assert game.winner([[0, 0, 0], [2, 0, 0]]).tolist() == [0, 0]
    assert game.winner(np.zeros((0, 3, 3), int)).shape == (0, 3)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_uint8_cells_are_no_stream(shape):
    cells = scattered(1, 4, shape)
    for chunks in cells, cells[0], [cells[0]], memoryview(cells):
        with pytest.raises(ValueError, match=r"call pack\(\)"):
            list(board.split_frames(chunks, shape))


@pytest.mark.parametrize("cells", [[[0] * 4] * 4, np.zeros((4, 4)), np.zeros((4, 4), np.int8)])
def test_cells_are_no_stream(cells):
    for chunks in cells, [cells]:
        with pytest.raises(TypeError, match=r"call pack\(\)"):
            list(board.split_frames(chunks, (4, 4)))
