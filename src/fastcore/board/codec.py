"""Boards as cells, as packed bytes and as text."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fastcore.board._batch import arrays, codec
from fastcore.board._batch.arrays import Bytes
from fastcore.board.packed import Packed, PackedLike
from fastcore.runtime.checks import integer, output, pair


def pack(boards: ArrayLike, *, bitorder: str = "little", out: Bytes | None = None) -> Bytes:
    """Pack (..., H, W) cells of 0 (empty), 1 (X) and 2 (O) into (..., bytes), four cells a byte.

    Cells go row by row, and each board is padded with zeros to whole bytes. A byte's first cell is
    in its low bits if `bitorder` is "little", and in its high bits if it is "big".

    The result is a `Packed` array, or `out`. An `out` that could then be taken for cells comes back
    as a `Packed` view.

    >>> cells = [[2, 0, 1, 0], [0, 1, 2, 0], [0, 0, 1, 0], [2, 0, 2, 0]]
    >>> pack(cells).tobytes().hex(" ")
    '12 24 10 22'
    >>> pack(cells, bitorder="big").tobytes().hex(" ")
    '84 18 04 88'
    """
    big, cells = arrays.is_big(bitorder), arrays.as_boards(boards)
    *batch, rows, cols = cells.shape
    # Cells are checked as they are packed, so `out` gets the result only once that has succeeded.
    packed = np.empty((*batch, arrays.packed_size((rows, cols))), np.uint8)
    if out is not None:
        output(out, packed.shape, np.uint8)
    invalid = codec.pack(cells.reshape(-1, rows * cols), packed.reshape(-1, packed.shape[-1]), big)
    if invalid >= 0:
        arrays.reject_board(cells, invalid)
    if out is None:
        return packed.view(Packed)
    arrays.copy_into(out, packed)
    needs_type = not isinstance(out, Packed) and arrays.could_be_cells(packed, (rows, cols))
    return out.view(Packed) if needs_type else out


def unpack(
    packed: PackedLike, shape: Sequence[int], *, bitorder: str = "little", out: Bytes | None = None
) -> Bytes:
    """Unpack (..., bytes) into (..., H, W) cells, where `shape` is (H, W).

    `packed` may also be a `bytes` object that holds one board.

    >>> unpack(bytes([0x12, 0x09]), (2, 3))
    array([[2, 0, 1],
           [0, 1, 2]], dtype=uint8)
    """
    big, (rows, cols) = arrays.is_big(bitorder), _board_shape(shape)
    source = arrays.as_packed(packed, (rows, cols))
    if isinstance(out, Packed):
        raise TypeError("out is for cells, so it cannot be a Packed array; pass np.asarray(out)")
    if out is not None:  # Or a fault in a late board would leave it half written.
        arrays.check_packed(source, (rows, cols), big)
    whole = (*source.shape[:-1], rows, cols)
    target = np.empty(whole, np.uint8) if out is None else output(out, whole, np.uint8)
    direct = target.flags.c_contiguous and not np.may_share_memory(target, source)
    cells = np.asarray(target) if direct else np.empty(whole, np.uint8)
    frames = source.reshape(-1, source.shape[-1])
    if codec.unpack(frames, cells.reshape(-1, rows * cols), big) >= 0:
        arrays.check_packed(source, (rows, cols), big)
    return target if direct else arrays.copy_into(target, cells)


def to_text(board: ArrayLike) -> str:
    r"""Draw one board: two newlines, then each row above a line of dashes.

    >>> to_text([[2, 0, 1], [0, 1, 2]])
    '\n\nO| |X\n-----\n |X|O\n-----\n'
    """
    cells = arrays.as_board(board)
    rule = "-" * (2 * cells.shape[1] - 1)
    rows = ("|".join([" XO"[cell] for cell in row.tolist()]) for row in cells)
    return "\n\n" + "".join([f"{row}\n{rule}\n" for row in rows])


def split_frames(
    chunks: Iterable[bytes | bytearray | memoryview], shape: Sequence[int]
) -> Iterator[Packed]:
    """For each chunk read from a stream of packed boards, yield the (N, bytes) that it completes.

    A board may be split between chunks, and N may be 0. A stream that ends inside a board raises
    ValueError. The boards' contents are checked when they are used.

    >>> [frames.tolist() for frames in split_frames([b"abc", b"defgh"], (4, 4))]
    [[], [[97, 98, 99, 100], [101, 102, 103, 104]]]
    """
    shape = _board_shape(shape)
    if isinstance(chunks, bytes | bytearray | memoryview):
        chunks = [chunks]
    elif isinstance(chunks, np.ndarray) and chunks.dtype == np.uint8:
        arrays.refuse_cells(chunks, chunks, shape)  # One by one, their rows would pass as chunks.
    stride, pending, count = arrays.packed_size(shape), bytearray(), 0
    for chunk in chunks:
        pending += arrays.as_chunk(chunk, shape)
        whole = len(pending) // stride
        frames = np.frombuffer(pending[: whole * stride], np.uint8).reshape(whole, stride)
        del pending[: whole * stride]
        count += whole
        yield frames.view(Packed)
    if pending:
        raise ValueError(
            f"the stream ended inside board {count}, after {len(pending)} of its {stride} bytes"
        )


def _board_shape(shape: Sequence[int]) -> tuple[int, int]:
    rows, cols = pair("shape", shape, "one board's (rows, cols)")
    return integer("rows", rows, low=1, high=2**31), integer("cols", cols, low=1, high=2**31)
