"""Cells that are passed where packed boards belong."""

import numpy as np
import pytest

from fastcore import board
from tests.board.positions import scattered

CALLS = [
    board.Game.winner,
    board.Game.canonical,
    lambda game, packed: board.unpack(packed, game.shape),
]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (4, 7), (3, 2), (2, 1), (3, 4), (6, 7)], ids=str)
def test_cells_are_refused_with_advice(call, shape):
    game, batch = board.Game(*shape, 2), scattered(1, 5, shape)
    others = [batch[0].astype(dtype) for dtype in (int, np.int8, float, bool)]
    flat = batch[0].ravel().tolist()
    for cells in batch[0].tolist(), batch.tolist(), np.zeros(shape), flat, *others:
        with pytest.raises(ValueError, match=r"call pack\(\)"):
            call(game, cells)


def test_uint8_cells_are_refused_where_their_shape_gives_them_away():
    with pytest.raises(ValueError, match=r"call pack\(\)"):
        board.Game(6, 7).winner(np.zeros((6, 7), np.uint8))


def test_packed_lists_work():
    game = board.Game(3, 3)
    assert game.winner([6, 6, 2]) == 2
    assert game.winner([[6, 6, 2], [0, 0, 0], [2, 0, 0]]).tolist() == [2, 0, 0]
    assert game.winner([[0, 0, 0], [2, 0, 0]]).tolist() == [0, 0]
    assert game.winner(np.zeros((0, 3, 3), int)).shape == (0, 3)


def test_what_pack_gives_is_never_taken_for_cells():
    packed = board.pack(np.zeros((3, 3, 3)))
    for boards in packed, list(packed):
        assert board.Game(3, 3).winner(boards).tolist() == [0, 0, 0]


@pytest.mark.parametrize("cells", [[[0] * 4] * 4, np.zeros((4, 4)), np.zeros((4, 4), np.int8)])
def test_cells_are_no_stream(cells):
    for chunks in cells, [cells]:
        with pytest.raises(TypeError, match=r"call pack\(\)"):
            list(board.split_frames(chunks, (4, 4)))
