"""Turns what users pass into checked, contiguous bytes. Errors name the board at fault."""

from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastcore.board._batch import codec
from fastcore.board.packed import PackedLike, is_packed
from fastcore.runtime.checks import brief, choice

Bytes: TypeAlias = NDArray[np.uint8]

_CHUNK = 1 << 16  # Items. Python sees Ctrl-C between chunks.


def is_big(bitorder: str) -> bool:
    return choice("bitorder", bitorder, ("little", "big")) == "big"


def packed_size(shape: tuple[int, ...]) -> int:
    return (shape[0] * shape[1] + 3) // 4


def as_boards(boards: ArrayLike) -> Bytes:
    """(..., H, W) bytes, which may still hold cells above 2."""
    if is_packed(boards):
        raise ValueError("expected cells, but these boards are packed; unpack() gives their cells")
    array = _numbers("a board", boards)
    if array.ndim < 2 or 0 in array.shape[-2:]:
        raise ValueError(
            f"a board is unpacked cells, in at least one row and column, but the shape is "
            f"{array.shape}"
        )
    narrowed = _narrow(array)
    if isinstance(narrowed, int):
        _reject_cell(array, narrowed)
    return narrowed


def as_board(board: ArrayLike) -> Bytes:
    """One valid (H, W) board, as a copy that no other thread can change after the checks."""
    cells = as_boards(board)
    if cells.ndim != 2:
        raise ValueError(f"pass one board of shape (rows, cols), not a batch of {cells.shape}")
    cells = cells.copy()
    if cells.max() > 2:
        reject_board(cells, 0)
    return cells


def reject_board(boards: Bytes, number: int) -> NoReturn:
    size = boards.shape[-2] * boards.shape[-1]
    _reject_cell(boards, number * size + int(np.argmax(boards.reshape(-1, size)[number] > 2)))


def as_packed(packed: PackedLike, shape: tuple[int, int]) -> Bytes:
    """(..., bytes) boards of this shape, which `check_packed` may still reject."""
    array = _numbers("packed", memoryview(packed) if isinstance(packed, bytes) else packed)
    stride = packed_size(shape)
    if array.shape[-1:] != (stride,):
        several = array.ndim == 1 and array.size > stride and array.dtype == np.uint8
        mend = "; split_frames() cuts a run of bytes into boards" if several else ""
        like_cells = array.shape[-2:] == shape or array.shape[-1:] == (shape[0] * shape[1],)
        if like_cells and not is_packed(packed):
            mend += f"; if these are cells, call pack() on them in the shape {shape}"
        raise ValueError(
            f"a {shape[0]}×{shape[1]} board packs to {stride} bytes, so packed must have the "
            f"shape (..., {stride}), not {array.shape}{mend}"
        )
    narrowed = _narrow(array)
    if isinstance(narrowed, int):
        name = board_name(array.shape[:-1], narrowed // stride)
        raise ValueError(f"{name} holds {array.flat[narrowed]}, which is not a byte (0 to 255)")
    # With four rows, and on a few small boards, a row has as many cells as a board has bytes.
    if array.shape[-2:] == shape:
        refuse_cells(packed, narrowed, shape)
    return narrowed


def as_chunk(chunk: Any, shape: tuple[int, int]) -> bytes:
    """One read from a stream of packed boards."""
    numbers = isinstance(chunk, list | tuple) or getattr(chunk, "dtype", np.uint8) != np.uint8
    if numbers or (data := memoryview(chunk)).itemsize != 1:
        raise TypeError(
            f"a chunk must be bytes or a uint8 array, not {brief(chunk)}; "
            "if these are cells, call pack() on them first"
        )
    if data.ndim > 1:
        refuse_cells(chunk, np.asarray(data), shape)
    return data.tobytes()


def could_be_cells(array: NDArray[Any], shape: tuple[int, int]) -> bool:
    """Whether an array of bytes has the shape and the values of one or more boards of cells."""
    if array.shape[-2:] != shape or not array.size:
        return False
    chunks = np.nditer(array, ["external_loop", "buffered"], buffersize=min(array.size, _CHUNK))
    return all(np.max(chunk) <= 2 for chunk in chunks)


def refuse_cells(given: object, array: NDArray[Any], shape: tuple[int, int]) -> None:
    """`array` holds the bytes of `given`, which was passed as packed boards."""
    if not is_packed(given) and could_be_cells(array, shape):
        raise ValueError(
            f"expected packed boards, but these could be the cells of a {shape[0]}×{shape[1]} "
            "board; call pack() on cells, or Packed() on boards that are packed already"
        )


def check_packed(packed: Bytes, shape: tuple[int, int], big: bool) -> None:
    rows = packed.reshape(-1, packed.shape[-1])
    number = codec.check(rows, shape[0] * shape[1], big)
    if number >= 0:
        board = rows[number]
        has_code_3 = (board & board >> 1 & 0x55).any()
        fault = "holds the unused code 3" if has_code_3 else "has padding bits that are not zero"
        shown = board[:16].tobytes().hex(" ") + " ..." * (len(board) > 16)
        raise ValueError(
            f"{board_name(packed.shape[:-1], number)} ({shown}) {fault}; "
            "check the shape, the bit order and where the data starts"
        )


def copy_into(target: NDArray[Any], source: NDArray[Any]) -> NDArray[Any]:
    """`target[...] = source`, in chunks between which Python sees Ctrl-C."""
    with _chunks(source, target) as chunks:
        for given, written in chunks:
            written[...] = given
    return target


def _numbers(name: str, value: Any) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"the rows of {name} must be of one length: {brief(value)}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array of small integers, not {brief(value)}")
    return array


def _narrow(array: NDArray[Any]) -> Bytes | int:
    """`array` as contiguous bytes, or else the flat index of its first value that is no byte."""
    if array.dtype == np.uint8 and array.flags.c_contiguous:
        return array
    narrowed = np.empty(array.shape, np.uint8)
    with _chunks(array, narrowed) as chunks, np.errstate(invalid="ignore"):
        for given, written in chunks:
            written[...] = given
            if (changed := written != given).any():
                return chunks.iterindex + int(changed.argmax())
    return narrowed


def _chunks(source: NDArray[Any], target: Bytes) -> np.nditer:
    return np.nditer(
        [source, target],
        ["external_loop", "buffered", "zerosize_ok"],
        [["readonly"], ["writeonly"]],
        order="C",
        buffersize=min(source.size, _CHUNK),
    )


def _reject_cell(boards: NDArray[Any], flat_index: int) -> NoReturn:
    number, cell = divmod(flat_index, boards.shape[-2] * boards.shape[-1])
    row, col = divmod(cell, boards.shape[-1])
    raise ValueError(
        f"{board_name(boards.shape[:-2], number)} holds {boards.flat[flat_index]} at row {row}, "
        f"column {col}; a cell is 0 (empty), 1 (X) or 2 (O)"
    )


def board_name(batch: tuple[int, ...], number: int) -> str:
    if len(batch) < 2:
        return f"board {number}" if batch else "the board"
    return f"board {tuple(map(int, np.unravel_index(number, batch)))}"
