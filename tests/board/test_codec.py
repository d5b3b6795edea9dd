from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

from fastcore import board
from pyref import board as ref
from tests.board.positions import parse, scattered

EXAMPLE = parse("O.X./.XO./..X./O.O.")
BITORDERS = ["little", "big"]


@pytest.mark.parametrize(("bitorder", "code"), [("little", "12241022"), ("big", "84180488")])
def test_the_example(isa, bitorder, code):
    assert board.pack(EXAMPLE, bitorder=bitorder).tobytes().hex() == code
    for kind in (bytes, bytearray, memoryview, list):
        packed = kind(bytes.fromhex(code))
        assert board.unpack(packed, (4, 4), bitorder=bitorder).tolist() == EXAMPLE


def test_text():
    text = board.to_text(EXAMPLE)
    assert text == "\n\nO| |X| \n-------\n |X|O| \n-------\n | |X| \n-------\nO| |O| \n-------\n"
    assert len(text) == 66
    for shape in [(1, 1), (2, 7), (19, 3)]:
        cells = scattered(1, 1, shape)[0]
        assert board.to_text(cells) == ref.to_text(cells.tolist())


@given(
    array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4),
    array_shapes(min_dims=2, max_dims=2, max_side=21),
    st.sampled_from(BITORDERS),
)
def test_matches_the_reference(isa, batch, shape, bitorder):
    cells = scattered(0, int(np.prod(batch)), shape)
    expected = [ref.pack(one, bitorder) for one in cells.tolist()]
    packed = board.pack(cells.reshape(*batch, *shape), bitorder=bitorder)
    assert packed.shape == (*batch, (shape[0] * shape[1] + 3) // 4)
    assert packed.tobytes() == b"".join(expected)
    unpacked = board.unpack(packed, shape, bitorder=bitorder)
    assert unpacked.shape == (*batch, *shape)
    assert unpacked.tobytes() == cells.tobytes()
    assert [list(map(list, ref.unpack(one, shape, bitorder))) for one in expected] == cells.tolist()


@pytest.mark.parametrize(("count", "shape"), [(70_001, (3, 3)), (40_001, (4, 4)), (3, (771, 773))])
def test_batches_and_boards_of_several_chunks(isa, count, shape):
    cells = scattered(2, count, shape)
    padded = np.pad(cells.reshape(count, -1), [(0, 0), (0, -cells[0].size % 4)])
    packed = board.pack(cells)
    np.testing.assert_array_equal(packed, padded.reshape(count, -1, 4) @ [1, 4, 16, 64])
    np.testing.assert_array_equal(board.unpack(packed, shape), cells)
    packed[-1, -1] = cells[-1, -1, -1] = 3
    with pytest.raises(ValueError, match=f"board {count - 1} holds 3 at row {shape[0] - 1},"):
        board.pack(cells)
    with pytest.raises(ValueError, match=f"board {count - 1} .* unused code 3"):
        board.unpack(packed, shape)


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "i8", "u8", "f4", ">f8"])
def test_any_numeric_type_and_layout(dtype):
    cells = scattered(3, 6000, (3, 5))
    packed = board.pack(cells)
    awkward = np.asfortranarray(cells.astype(dtype))[::-1]
    awkward.flags.writeable = False
    np.testing.assert_array_equal(board.pack(awkward), packed[::-1])
    np.testing.assert_array_equal(board.unpack(np.asfortranarray(packed, ">i4"), (3, 5)), cells)


@pytest.mark.parametrize("step", [1, 2])
def test_out_is_filled_and_returned_and_nothing_beside_it(isa, step):
    cells = scattered(4, 33, (3, 7))
    for call, expected in [
        (lambda out: board.pack(cells, out=out), board.pack(cells)),
        (lambda out: board.unpack(board.pack(cells), (3, 7), out=out), cells),
    ]:
        space = np.full((33 * step + 2, *expected.shape[1:]), 255, np.uint8)
        out = space[1:-1:step]
        assert call(out) is out
        np.testing.assert_array_equal(out, expected)
        out[...] = 255
        assert (space == 255).all()


def test_out_may_overlap_the_input():
    cells = scattered(5, 500, (4, 4))
    space = cells.copy()
    packed = board.pack(space, out=space.reshape(-1, 4)[:500])
    np.testing.assert_array_equal(board.unpack(packed, (4, 4), out=space), cells)


def test_a_failed_call_leaves_out_as_it_was():
    cells, packed = np.ones((50_000, 4, 4), np.uint8), np.zeros((50_000, 4), np.uint8)
    cells[-1, -1, -1] = 9
    with pytest.raises(ValueError, match="holds 9"):
        board.pack(cells, out=packed)
    assert not packed.any()
    packed[-1, -1] = 3
    with pytest.raises(ValueError, match="code 3"):
        board.unpack(packed, (4, 4), out=cells)
    assert cells.all()


@pytest.mark.parametrize("value", [3, 4, 255, 256, 258, -1, -254, 0.5, np.nan, np.inf])
@pytest.mark.parametrize("cols", [2, 3, 4])
def test_a_bad_cell_is_named(isa, value, cols):
    cells = np.zeros((9, 1000, 3, cols), np.min_scalar_type(value))
    cells[8, 7, 2, 1] = value
    with pytest.raises(ValueError, match=rf"board \(8, 7\) holds {value} at row 2, column 1; "):
        board.pack(cells)
    with pytest.raises(ValueError, match=rf"the board holds {value} at row 2, column 1; "):
        board.to_text(cells[8, 7])


@pytest.mark.parametrize("bitorder", BITORDERS)
@pytest.mark.parametrize("cols", [5, 6, 7, 8])
def test_exactly_the_bytes_that_pack_makes_are_accepted(isa, bitorder, cols):
    for last in range(256):
        cells = ref.unpack(bytes([0, last]), (1, 8), bitorder)[0]
        packed = [[0, 0], [0, last], [0, 0]]
        if 3 in cells or any(cells[cols:]):
            fault = "unused code 3" if 3 in cells else "padding"
            with pytest.raises(ValueError, match=rf"board 1 \(00 {last:02x}\) .*{fault}"):
                board.unpack(packed, (1, cols), bitorder=bitorder)
        else:
            assert tuple(board.unpack(packed, (1, cols), bitorder=bitorder)[1, 0]) == cells[:cols]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: board.pack([0, 1]), ValueError, r"shape is \(2,\)"),
        (lambda: board.pack(np.zeros((3, 0))), ValueError, "at least one row"),
        (lambda: board.pack([[0, 1], [0]]), ValueError, "one length"),
        (lambda: board.pack(["O.", ".X"]), TypeError, "small integers"),
        (lambda: board.pack([[0, 2**70]]), TypeError, "small integers"),
        (lambda: board.pack(EXAMPLE, bitorder="msb"), ValueError, "'little', 'big'"),
        (lambda: board.pack(EXAMPLE, out=np.zeros(5, "u1")), ValueError, r"shape \(4,\)"),
        (lambda: board.unpack(bytes(8), (4, 4)), ValueError, r"not \(8,\); split_frames"),
        (lambda: next(board.split_frames([np.ones(4, int)], (4, 4))), TypeError, "must be bytes"),
        (lambda: board.unpack(b"abc", (4, 4)), ValueError, r"4×4 board packs to 4 bytes.*\(3,\)"),
        (lambda: board.unpack([0, 256], (2, 4)), ValueError, "holds 256, which is not a byte"),
        (lambda: board.unpack(b"a", (0, 4)), ValueError, "rows must be at least 1"),
        (lambda: board.unpack(b"a", 4), TypeError, r"\(rows, cols\), not 4"),
        (lambda: board.unpack(b"a", (1, 2, 2)), ValueError, "one board's"),
        (lambda: board.to_text([EXAMPLE]), ValueError, "not a batch"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


@given(st.lists(st.integers(0, 60)))
def test_frames_are_put_together_wherever_the_stream_is_cut(cuts):
    packed = board.pack(scattered(6, 20, (3, 3)))
    edges = [0, *sorted(cuts), 60]
    chunks = [packed.tobytes()[start:stop] for start, stop in pairwise(edges)]
    batches = list(board.split_frames(chunks, (3, 3)))
    assert np.cumsum([len(batch) for batch in batches]).tolist() == [e // 3 for e in edges[1:]]
    np.testing.assert_array_equal(np.concatenate(batches), packed)


def test_a_chunk_may_be_a_strided_array():
    packed = board.pack(scattered(6, 20, (3, 3)))[::2]
    np.testing.assert_array_equal(next(board.split_frames([packed], (3, 3))), packed)


def test_a_stream_that_ends_inside_a_frame_is_reported():
    frames = board.split_frames(bytes(11), (4, 4))
    assert len(next(frames)) == 2
    with pytest.raises(ValueError, match="ended inside board 2, after 3 of its 4 bytes"):
        next(frames)
