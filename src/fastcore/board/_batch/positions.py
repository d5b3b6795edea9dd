"""A batch of positions as bitboards, which `Game`, `Environments` and `Search` all work on."""

from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from fastcore.board._batch import arrays
from fastcore.board._batch.arrays import Bytes
from fastcore.board._batch.moves import BitboardRules, spread
from fastcore.board._position.geometry import Geometry
from fastcore.board.move import Move, MoveArray
from fastcore.board.packed import SEQUENCES, Packed
from fastcore.runtime.checks import brief

Words: TypeAlias = NDArray[np.uint64]

OPEN, DRAWN = 0, 3
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1


class Positions(NamedTuple):
    """Nothing changes a batch: a move makes a new one, so a failed move leaves no trace."""

    geometry: Geometry
    shape: tuple[int, ...]  # Of the batch as the user knows it. The arrays have a row a position.
    stones: Words
    outcomes: Bytes

    @classmethod
    def empty(cls, geometry: Geometry, count: int) -> Self:
        stones = np.zeros((count, 2 * _words(geometry.size)), np.uint64)
        return cls(geometry, (count,), stones, np.zeros(count, np.uint8))

    @classmethod
    def load(cls, geometry: Geometry, boards: Bytes, outcomes: ArrayLike, big: bool) -> Self:
        """From valid (..., bytes) boards, and their (...) outcomes."""
        rows = boards.reshape(-1, boards.shape[-1])
        stones = np.empty((len(rows), 2 * _words(geometry.size)), np.uint64)
        rules_of(geometry).load(rows, _split_and_join(big)[0], stones)
        return cls(geometry, boards.shape[:-1], stones, np.ravel(outcomes))

    def packed(self, big: bool = False) -> Packed:
        stride = (self.geometry.size + 3) // 4
        boards = np.empty((*self.shape, stride), np.uint8)
        join = _split_and_join(big)[1]
        rules_of(self.geometry).store(self.stones, join, boards.reshape(-1, stride))
        return boards.view(Packed)

    def legal(self) -> NDArray[np.bool_]:
        actions = self.geometry.actions
        bitboards = np.empty((len(self.stones), _words(actions)), np.uint64)
        rules_of(self.geometry).legal(self.stones, self.outcomes, bitboards)
        return _spread(bitboards, np.empty((*self.shape, actions), np.bool_), actions)

    def planes(self, dtype: DTypeLike = np.float32) -> NDArray[Any]:
        geometry = self.geometry
        planes = np.empty((*self.shape, 2, geometry.rows, geometry.cols), dtype)
        return _spread(self.stones.reshape(-1, _words(geometry.size)), planes, geometry.size)

    def play(
        self,
        actions: NDArray[Any],
        rows: NDArray[Any] | None,
        *,
        keep_finished: bool = False,
        restart: bool = False,
    ) -> "Positions":
        """After one of `as_actions` on each. `BitboardRules.play` describes the options."""
        stones, outcomes = np.empty_like(self.stones), np.empty_like(self.outcomes)
        illegal = rules_of(self.geometry).play(
            self.stones, self.outcomes, self.flat(actions), stones, outcomes, keep_finished, restart
        )
        if illegal >= 0:
            action = int(np.broadcast_to(actions, self.shape).flat[illegal])
            fault = self.geometry.why_illegal(action, over=bool(self.outcomes[illegal]))
            name = arrays.board_name(self.shape, illegal)
            raise ValueError(f"action {action} is illegal on {name}: {fault}")
        if rows is not None:
            self._check_landings(self.flat(rows), self.flat(actions))
        return Positions(self.geometry, self.shape, stones, outcomes)

    def _check_landings(self, rows: NDArray[np.int64], cols: NDArray[np.int64]) -> None:
        """Refuse a move whose stone would fall to another row, as it is for another position."""
        height, width = self.geometry.rows, self.geometry.cols
        planes = self.planes(np.bool_).reshape(-1, 2, height, width)
        both = planes[np.arange(len(planes)), :, :, cols]
        columns = both[:, 0] | both[:, 1]
        landings = np.where(columns.any(axis=1), columns.argmax(axis=1), height) - 1
        if (wrong := (landings != rows) & (self.outcomes == OPEN)).any():
            first = int(wrong.argmax())
            raise ValueError(
                f"the move ({rows[first]}, {cols[first]}) is illegal on "
                f"{arrays.board_name(self.shape, first)}: a stone in that column lands in row "
                f"{landings[first]}"
            )

    def flat(self, actions: NDArray[Any]) -> NDArray[np.int64]:
        """An action for each row."""
        if actions.shape != self.shape:
            try:
                actions = np.broadcast_to(actions, self.shape)
            except ValueError:
                raise ValueError(
                    f"actions must have the shape {self.shape}, one for each board, not "
                    f"{actions.shape}"
                ) from None
        return _contiguous(actions, np.int64).reshape(-1)

    def broadcast(self, actions: NDArray[Any]) -> "Positions":
        """The batch repeated as NumPy would, to meet these actions. `play` refuses a mismatch."""
        try:
            shape = np.broadcast_shapes(self.shape, actions.shape)
        except ValueError:
            return self
        if shape == self.shape:
            return self
        width = self.stones.shape[1]
        stones = np.broadcast_to(self.stones.reshape(*self.shape, width), (*shape, width))
        outcomes = np.broadcast_to(self.outcomes.reshape(self.shape), shape)
        return Positions(
            self.geometry,
            shape,
            _contiguous(stones, np.uint64).reshape(-1, width),
            _contiguous(outcomes, np.uint8).reshape(-1),
        )


def as_actions(actions: ArrayLike, boards: Positions) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """Actions or moves as actions, and for moves with gravity, the rows where they must land."""
    try:
        array = np.asarray(actions)
    except ValueError:
        raise ValueError(
            f"actions must be all integers or all moves, in rows of one length: {brief(actions)}"
        ) from None
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"actions must be integers, not {brief(actions)}")
    if array.shape[-1:] != (2,):
        return array, None
    if not _holds_move(actions):
        a_board_each = boards.shape[-1:] == (2,) and array.ndim <= len(boards.shape)
        if not a_board_each and _holds_pair(actions):
            raise ValueError(
                f"{brief(actions)} is ambiguous: write a move as Move(row, col), and two actions "
                "as a list"
            )
        return array, None
    geometry = boards.geometry
    shape = geometry.rows, geometry.cols
    if ((array < 0) | (array >= shape)).any():
        raise ValueError(f"a move must be a (row, col) within {shape}, not {brief(actions)}")
    rows, cols = np.moveaxis(array.astype(np.int64), -1, 0)
    return (cols, rows) if geometry.gravity else (rows * geometry.cols + cols, None)


def _holds_move(value: object) -> bool:
    if isinstance(value, MoveArray):
        return value.holds_moves
    return isinstance(value, Move) or (
        isinstance(value, SEQUENCES) and any(map(_holds_move, value))
    )


def _holds_pair(value: object) -> bool:
    """Whether the innermost sequences, which are all pairs, include a tuple."""
    return isinstance(value, SEQUENCES) and any(
        _holds_pair(item) if np.ndim(item) else isinstance(value, tuple) for item in value
    )


def plane_type(dtype: DTypeLike) -> np.dtype[Any]:
    chosen = np.dtype(dtype)
    if chosen.kind not in "biuf" or chosen.itemsize > 8:
        raise TypeError(f"dtype must be bool, an integer or a float of up to 64 bits, not {chosen}")
    return chosen


@lru_cache(maxsize=32)
def rules_of(geometry: Geometry) -> BitboardRules:
    return BitboardRules(
        geometry.rows, geometry.cols, geometry.k, geometry.gravity, *geometry.bit_lines
    )


def _words(bits: int) -> int:
    return (bits + 63) // 64


def _contiguous(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    if array.size < 1 << 20:
        return np.require(array, dtype, ["C", "A"])
    return arrays.copy_into(np.empty(array.shape, dtype), array)


def _spread(bitboards: Words, out: NDArray[Any], bits: int) -> NDArray[Any]:
    spread(bitboards, _items_of_bytes(out.dtype), out.reshape(-1, bits).view(np.uint8))
    return out


@lru_cache(maxsize=32)
def _items_of_bytes(dtype: np.dtype[Any]) -> Bytes:
    return _BITS.astype(dtype).view(np.uint8)


@lru_cache(maxsize=2)
def _split_and_join(big: bool) -> tuple[Bytes, Bytes]:
    """The table from a packed byte to X's four bits below O's, and its inverse."""
    cells = _BITS.reshape(256, 4, 2)[:, :: -1 if big else 1]
    split = cells.transpose(0, 2, 1).reshape(256, 8) @ (1 << np.arange(8))
    return split.astype(np.uint8), np.argsort(split).astype(np.uint8)
