"""The process at the other end of `fastcore xo`'s pipe, and how the parent starts and ends it.

It writes frames to standard output. It ends when its standard input does, so it cannot outlive
even a parent that was killed.
"""

import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from io import FileIO
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fastcore import board
from fastcore.cli import signals

_SAMPLES = 100
_BULK_BYTES = 4_000_000


class Child:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self.requests, self.frames = cast(FileIO, process.stdin), cast(FileIO, process.stdout)

    def check(self) -> None:
        """Once the frames have ended, raise if the child failed."""
        complaint = cast(FileIO, self._process.stderr).read().decode(errors="replace").strip()
        if status := self._process.wait():
            reason = complaint.rpartition("\n")[2]
            raise ChildProcessError(reason or f"the child process ended with status {status}")


@signals.guarded
def running(role: str, **options: object) -> Iterator[Child]:
    """Run `play` or `serve` in a child process, which is gone when the block ends."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "fastcore.cli.xo", role, json.dumps(options)],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,  # Ctrl-C and Ctrl-Z are for the parent.
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Likewise on Windows.
    ) as process:
        try:
            yield Child(process)
        finally:
            process.kill()
            process.wait()


def mcts_plays(number: int) -> int:
    """The side of MCTS in a game, counted from 0: O and X by turns."""
    return 2 - number % 2


def positions(
    game: board.Game, number: int, *, iterations: int, seed: int, timeout: float
) -> Iterator[NDArray[np.uint8]]:
    """One game of MCTS against the solver, from the empty board to the last."""
    rng, cells = random.Random(f"{seed} {number}"), np.zeros(game.shape, np.uint8)
    for player in itertools.cycle((2, 1)):
        yield cells.copy()
        if game.winner(board.pack(cells)):
            return
        if player == mcts_plays(number):
            move = game.mcts(cells, iterations=iterations, seed=rng.getrandbits(64))
        else:
            move = rng.choice(game.solve(cells, timeout=timeout).moves)
        cells[move] = player


def play(rules: dict[str, Any], games: int | None, delay: float, **players: Any) -> None:
    """Send every position of these many games, or of games without end."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    game = board.Game(**rules)
    for number in itertools.islice(itertools.count(), games):
        try:
            for cells in positions(game, number, **players):
                _send(board.pack(cells).tobytes())
                time.sleep(delay)
        except TimeoutError:
            sys.exit("the solver ran out of time; choose a smaller board, or a longer --timeout")
        time.sleep(3 * delay)  # The result stays longer.


def in_bulk(frames: list[bytes]) -> bytes:
    """The frames, repeated. Every form fills as many bytes, so that the cache favours none."""
    samples = b"".join(frames)
    return samples * (_BULK_BYTES // len(samples))


def sample_frames(shape: tuple[int, int]) -> dict[str, list[bytes]]:
    boards = np.random.default_rng(0).integers(0, 3, (_SAMPLES, *shape))
    return {
        "text": [board.to_text(cells).encode() for cells in boards],
        "packed": [packed.tobytes() for packed in board.pack(boards)],
    }


def serve(shape: tuple[int, int]) -> None:
    """Answer each line `FORM N` with sample frame N, and `FORM all` with the bulk frames."""
    answers: dict[str, bytes] = {}
    for form, frames in sample_frames(shape).items():
        answers |= {f"{form} {number}\n": frame for number, frame in enumerate(frames)}
        answers[f"{form} all\n"] = in_bulk(frames)
    for request in sys.stdin:
        _send(answers[request])


def _send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
