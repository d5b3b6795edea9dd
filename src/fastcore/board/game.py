"""The rules of k in a row, and three players."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from fastcore.board._batch import arrays
from fastcore.board._batch import packed as kernels
from fastcore.board._batch.arrays import Bytes
from fastcore.board._batch.positions import Positions, as_actions, plane_type
from fastcore.board._players import best_move, mcts
from fastcore.board._players.threats import Threats
from fastcore.board._position.geometry import TABLE_CELLS, Geometry, geometry_of
from fastcore.board._position.position import is_in_play, replay
from fastcore.board._solvers import exact
from fastcore.board.move import Move, as_moves
from fastcore.board.packed import Packed, PackedLike
from fastcore.runtime import checks
from fastcore.runtime.checks import brief, callback, flag, integer, seed_bits, time_limit

_MAX_SIDE = 19
_X, _O = 1, 2
_CHUNK = 1 << 19  # Bytes of boards for one kernel call. Python sees Ctrl-C between calls.
_OTHER_BITORDER = np.array(
    [(b & 3) << 6 | (b & 12) << 2 | b >> 2 & 12 | b >> 6 for b in range(256)], np.uint8
)


class Solution(NamedTuple):
    """What perfect play makes of a position.

    Attributes:
        value: 1 if the player to move wins, 0 for a draw and -1 for a loss.
        plies: The moves left, by both players. A draw fills the board.
        moves: Every `Move` that wins soonest, loses latest or holds the draw, in reading order.
    """

    value: int
    plies: int
    moves: list[Move]


@dataclass(frozen=True)
class Game:
    """O and X take turns, O first, until one has `k` or more in a row, a column or a diagonal.

    A game is immutable, and pickles.

    Attributes:
        rows: The board's height, up to 19.
        cols: The board's width, up to 19.
        k: How many in a row win, up to the longer side.
        gravity: Whether a stone falls towards the last row, as in Connect Four, which is
            `Game(6, 7, 4, gravity=True)`.

    >>> Game(3, 4, k=3).solve()[:2]
    (1, 7)
    """

    rows: int = 4
    cols: int = 4
    k: int = 3
    gravity: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        rows = integer("rows", self.rows, low=1, high=_MAX_SIDE)
        cols = integer("cols", self.cols, low=1, high=_MAX_SIDE)
        k = integer(f"k on a {rows}×{cols} board", self.k, low=1, high=max(rows, cols))
        vars(self).update(rows=rows, cols=cols, k=k, gravity=flag("gravity", self.gravity))

    def __repr__(self) -> str:
        gravity = ", gravity=True" * self.gravity
        return f"{type(self).__qualname__}(rows={self.rows}, cols={self.cols}, k={self.k}{gravity})"

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols), as `unpack` takes it."""
        return self.rows, self.cols

    @property
    def symmetries(self) -> int:
        """8 for a square board and 4 for any other. With gravity it is 2, numbered 0 and 2."""
        return len(self._geometry.symmetries)

    @property
    def actions(self) -> int:
        """How many actions there are: one a column with gravity, and otherwise one a cell.

        A cell's action is `row * cols + col`.
        """
        return self._geometry.actions

    def from_actions(self, actions: Iterable[int]) -> Bytes:
        """The (rows, cols) board after these actions, from the empty one.

        >>> Game(2, 3, gravity=True).from_actions([1, 1, 0]).tolist()
        [[0, 1, 0], [2, 2, 0]]
        """
        if isinstance(actions, str) or not np.iterable(actions):
            raise TypeError(f"actions must be a sequence of integers, not {brief(actions)}")
        if isinstance(actions, Move):
            raise TypeError(f"{actions} is a move, not a sequence of actions; play() takes a move")
        board = np.zeros(self.shape, np.uint8)
        given = enumerate(islice(actions, board.size + 1))  # One too many is enough to refuse.
        numbers = [integer(f"actions[{index}]", action) for index, action in given]
        played, outcome = replay(board, self.k, self.gravity, numbers)
        if played < len(numbers):
            fault = self._geometry.why_illegal(numbers[played], over=bool(outcome))
            raise ValueError(f"actions[{played}] is {brief(numbers[played])}, but {fault}")
        return board

    def winner(self, packed: PackedLike, *, bitorder: str = "little") -> Any:
        """For (..., bytes) boards, a (...) uint8 array: 0 open, 1 X has won, 2 O has, 3 a draw.

        A board on which both have a line, which no game reaches, gives 3.

        >>> from fastcore.board import pack
        >>> print(Game(3, 3).winner(pack([[2, 1, 0], [1, 2, 0], [0, 0, 2]])))
        2
        """
        big = arrays.is_big(bitorder)
        return self._outcomes(arrays.as_packed(packed, self.shape), big)[()]

    def legal(self, packed: PackedLike, *, bitorder: str = "little") -> NDArray[np.bool_]:
        """For (..., bytes) boards, whether each of the (..., actions) is legal.

        A finished game has no legal action.

        >>> from fastcore.board import pack
        >>> Game(2, 3, gravity=True).legal(pack([[0, 1, 0], [0, 2, 0]])).tolist()
        [True, False, True]
        """
        return self._positions(packed, bitorder).legal()

    def play(self, packed: PackedLike, actions: ArrayLike, *, bitorder: str = "little") -> Packed:
        """The (..., bytes) boards after one of the (...) actions on each. The two broadcast.

        A `Move` counts as one action. O is to move if the number of stones is even. An illegal
        action raises ValueError, which names its board.

        >>> from fastcore.board import pack, unpack
        >>> game = Game(2, 3, gravity=True)
        >>> unpack(game.play(pack([[0, 0, 0], [0, 2, 0]]), [0, 1]), game.shape).tolist()
        [[[0, 0, 0], [1, 2, 0]], [[0, 1, 0], [0, 2, 0]]]
        """
        positions = self._positions(packed, bitorder)
        chosen, rows = as_actions(actions, positions)
        return positions.broadcast(chosen).play(chosen, rows).packed(arrays.is_big(bitorder))

    def planes(
        self, packed: PackedLike, *, dtype: DTypeLike = np.float32, bitorder: str = "little"
    ) -> NDArray[Any]:
        """For (..., bytes) boards, a network's (..., 2, rows, cols) input.

        The first plane has a 1 for each of the mover's stones, and the second for the other side's.

        >>> from fastcore.board import pack
        >>> Game(1, 4).planes(pack([[2, 1, 2, 0]]), dtype=int).tolist()
        [[[0, 1, 0, 0]], [[1, 0, 1, 0]]]
        """
        chosen = plane_type(dtype)
        return self._positions(packed, bitorder).planes(chosen)

    def canonical(self, packed: PackedLike, *, bitorder: str = "little") -> tuple[Packed, Any]:
        """For (..., bytes) boards, their canonical forms and the (...) symmetries that give them.

        The canonical form is the image that is smallest when compared from its last cell back. Of
        several symmetries that give it, the lowest is returned. See `map_move` for the numbering.

        >>> from fastcore.board import pack, unpack
        >>> least, symmetry = Game(2, 3).canonical(pack([[0, 0, 0], [0, 1, 2]]))
        >>> unpack(least, (2, 3)).tolist(), int(symmetry)
        ([[2, 1, 0], [0, 0, 0]], 3)
        """
        big, geometry = arrays.is_big(bitorder), self._geometry
        boards = arrays.as_packed(packed, self.shape)
        least, symmetries = np.empty_like(boards), np.empty(boards.shape[:-1], np.uint8)
        # On batches, the 4×4 kernel is 8× as fast as the table, and that is 4 to 9× the last way.
        four_by_four = self.shape == (4, 4) and not self.gravity
        if not four_by_four:
            arrays.check_packed(boards, self.shape, big)
        for span, chunk in _in_little_order(boards, big):
            forms, used = least.reshape(symmetries.size, -1)[span], symmetries.reshape(-1)[span]
            if four_by_four:
                if not kernels.canonical_4x4(chunk, forms, used):
                    arrays.check_packed(boards, self.shape, big)
            elif geometry.size <= TABLE_CELLS:
                kernels.canonical_by_table(chunk, forms, used, geometry.byte_images)
            else:
                kernels.canonical_by_cells(chunk, forms, used, geometry.sources)
            if self.gravity:
                used *= geometry.symmetries.step
            if big:
                forms[...] = _OTHER_BITORDER.take(forms)
        return least.view(Packed), symmetries[()]

    def map_move(self, move: ArrayLike, symmetry: ArrayLike, *, inverse: bool = False) -> Any:
        """Where `symmetry` takes the (row, col) `move`, or with `inverse`, where it came from.

        A symmetry transposes the board if 4 is among its bits, then mirrors it left to right if
        2 is, and turns it upside down if 1 is. One move gives a `Move`. Arrays of (..., 2) moves
        and (...) symmetries broadcast, and give an array, which `play` takes as moves.

        >>> Game(4, 4).map_move((0, 1), 6)
        (1, 3)
        >>> Game(4, 4).map_move((1, 3), 6, inverse=True)
        (0, 1)
        """
        moves, chosen = np.asarray(move), np.asarray(symmetry)
        if moves.dtype.kind not in "iu" or chosen.dtype.kind not in "iu":
            raise TypeError(
                f"move and symmetry must hold integers, not {brief(move)} and {brief(symmetry)}"
            )
        if moves.shape[-1:] != (2,) or ((moves < 0) | (moves >= self.shape)).any():
            raise ValueError(f"move must be a (row, col) within {self.shape}, not {brief(move)}")
        numbers = self._geometry.symmetries
        if ((chosen < 0) | (chosen > numbers[-1]) | (chosen & numbers.step - 1 != 0)).any():
            allowed = "0 or 2 with gravity" if self.gravity else f"0 to {numbers[-1]}"
            raise ValueError(f"symmetry must be {allowed}, not {brief(symmetry)}")
        np.broadcast_shapes(moves.shape[:-1], chosen.shape)  # Raises ValueError if they do not.
        table = self._geometry.sources if flag("inverse", inverse) else self._geometry.targets
        cells = table[chosen // numbers.step, moves.astype(np.intp) @ (self.cols, 1)].astype(
            np.intp
        )
        if cells.ndim == 0:
            return Move(*divmod(int(cells), self.cols))
        return as_moves(np.stack(np.divmod(cells, self.cols), axis=-1))

    def solve(
        self,
        board: ArrayLike | None = None,
        *,
        timeout: float | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> Solution:
        """The exact solution of a (rows, cols) position, by default the empty board.

        Raises TimeoutError after `timeout` seconds. `progress` is given the number of positions
        searched so far, several times a second. A finished game has no plies and no moves. For many
        positions of one game, a `Solver` is faster.

        >>> Game(3, 3).solve([[2, 0, 0], [0, 0, 0], [0, 0, 0]])
        Solution(value=0, plies=8, moves=[(1, 1)])
        """
        limit, progress = time_limit(timeout), callback("progress", progress)
        cells, engine = self._position(board)[0], exact.solver_for(self._geometry)
        return Solution(*exact.solve(engine, cells, limit, progress, moves=True))

    def best_move(
        self,
        board: ArrayLike | None = None,
        *,
        seconds: float = 1.0,
        nodes: int | None = None,
        seed: int | None = 0,
    ) -> Move:
        """A strong (row, col) for a position, by default the empty board, within about `seconds`.

        The move is perfect if the exact solver finishes in its share of the time. Otherwise it
        comes from a search of threats, which finds any win by up to five fours in a row. With
        `nodes`, it searches about that many positions and ignores the clock, so that the same
        arguments always give the same move. `seed` breaks ties.

        >>> game = Game(6, 7, 4, gravity=True)
        >>> game.best_move(game.from_actions([3, 3, 2, 2]))
        (5, 4)
        """
        seconds = checks.seconds("seconds", seconds)
        nodes = None if nodes is None else integer("nodes", nodes, low=1)
        seed = seed_bits(seed)
        cell = best_move.choose(self._unfinished(board), self._geometry, seconds, nodes, seed)
        return Move(*divmod(cell, self.cols))

    def mcts(
        self,
        board: ArrayLike | None = None,
        *,
        iterations: int = 100_000,
        seed: int | None = 0,
        timeout: float | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> Move:
        """The (row, col) that Monte Carlo tree search picks after `iterations` random games.

        It stops sooner if it proves a win or a loss, and after `timeout` seconds it returns the
        best move so far. However few the games, it takes a win, blocks a threat, and stops an open
        three unless it makes a four. `progress` is given the games so far, several times a second.

        >>> Game(3, 3).mcts([[2, 0, 0], [0, 0, 0], [0, 0, 0]])
        (1, 1)
        """
        iterations = integer("iterations", iterations, low=1, high=2**31 - 1)
        seed, progress = seed_bits(seed), callback("progress", progress)
        deadline = perf_counter() + time_limit(timeout)
        threats = Threats(self._unfinished(board), self._geometry.lines, self.gravity)
        moves = threats.sensible_moves()
        if len(moves) == 1:
            cell = moves[0]
        else:
            cell = mcts.choose(threats, moves, iterations, seed, deadline, progress)
        return Move(*divmod(cell, self.cols))

    @property
    def _geometry(self) -> Geometry:
        return geometry_of(self.rows, self.cols, self.k, self.gravity)

    def _positions(self, packed: PackedLike, bitorder: str = "little") -> Positions:
        big, boards = arrays.is_big(bitorder), arrays.as_packed(packed, self.shape)
        return Positions.load(self._geometry, boards, self._outcomes(boards, big), big)

    def _outcomes(self, boards: Bytes, big: bool) -> Bytes:
        """What `winner` gives. This checks the boards too."""
        geometry, outcomes = self._geometry, np.empty(boards.shape[:-1], np.uint8)
        # The 4×4 kernel is 2.3× as fast on batches. It checks as it goes, so `check_packed` then
        # only names the fault.
        four_by_four = self.shape == (4, 4) and self.k >= 3
        if not four_by_four:
            arrays.check_packed(boards, self.shape, big)
        for span, chunk in _in_little_order(boards, big):
            out = outcomes.reshape(-1)[span]
            if not four_by_four:
                kernels.outcomes(chunk, out, geometry.size, geometry.starts, geometry.shifts)
            elif not kernels.outcomes_4x4(chunk, out, self.k):
                arrays.check_packed(boards, self.shape, big)
        return outcomes

    def _position(self, board: ArrayLike | None) -> tuple[Bytes, int, bool]:
        """The cells of a reachable board, the player to move, and whether the other has won."""
        given = np.zeros(self.shape, np.uint8) if board is None else arrays.as_board(board)
        if given.shape != self.shape:
            raise ValueError(f"the board must have the shape {self.shape}, not {given.shape}")
        cells, lines = given.ravel(), self._geometry.lines
        if is_in_play(given, self.k, self.gravity):  # Makes endgames 3.4× as fast to solve.
            return cells, _X if np.count_nonzero(cells) % 2 else _O, False
        _, crosses, noughts = np.bincount(cells, minlength=3).tolist()
        mover = _O if noughts == crosses else _X
        owners = np.bitwise_and.reduce(cells[lines], axis=1)
        complete = lines[owners != 0]
        # The cells that all the lines share, of which the last move must be one.
        last = np.bincount(complete.ravel(), minlength=cells.size) == len(complete)
        stones = given != 0
        covered = np.concatenate([np.zeros(self.cols, bool), stones[:-1].ravel()])
        if self.gravity and len(floating := np.argwhere(stones[:-1] & ~stones[1:])):
            row, col = floating[0]
            fault = f"the stone at row {row}, column {col} floats, but stones fall to the last row"
        elif noughts - crosses not in (0, 1):
            fault = f"it has {noughts} O and {crosses} X, but O moves first and the turns alternate"
        elif (owners == mover).any():
            fault = f"play went on after {' XO'[mover]} had won"
        elif not last.any():
            fault = "no one move makes all its lines, so play went on after a win"
        elif self.gravity and len(complete) and covered[last].all():
            fault = "its winning stone has another on top, so play went on after a win"
        else:
            return cells, mover, len(complete) > 0
        raise ValueError(f"no game reaches {self._name(cells)}: {fault}")

    def _unfinished(self, board: ArrayLike | None) -> Bytes:
        """A reachable (rows, cols) board on which there is a move to make."""
        cells, _, won = self._position(board)
        if won or cells.all():
            raise ValueError(
                f"the game is over on {self._name(cells)}; check with winner(pack(board)) first"
            )
        return cells.reshape(self.shape)

    def _name(self, cells: Bytes) -> str:
        rows = ("".join(".XO"[cell] for cell in row) for row in cells.reshape(self.shape))
        return f"the board {'/'.join(rows)}"


def _in_little_order(boards: Bytes, big: bool) -> Iterator[tuple[slice, Bytes]]:
    """Chunks of the flattened batch, each with its place in it."""
    rows = boards.reshape(-1, boards.shape[-1])
    step = _CHUNK // rows.shape[1]
    for first in range(0, len(rows), step):
        span = slice(first, first + step)
        yield span, _OTHER_BITORDER.take(rows[span]) if big else rows[span]
