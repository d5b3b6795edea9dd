"""Games of gomoku between a player and one of two rivals.

A player is a function from a board to its (row, col). A game gives 1 if the player wins, 0 for a
draw and -1 for a loss. The player is O, who moves first, in games with an even number.
"""

import os
import select
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from bench.board import gomoku_greedy
from fastcore.board import Game, pack

BSD_GOMOKU = "/usr/games/gomoku"
_COLUMNS = "ABCDEFGHJKLMNOPQRST"


def against_greedy(player, number):
    """On 15×15, from two random stones in the central 5×5 cells."""
    game, rng = Game(15, 15, 5), np.random.default_rng(number)
    rows, cols = np.divmod(rng.choice(25, 2, replace=False), 5)
    board = game.from_actions((rows + 5) * 15 + cols + 5)
    return _finish(game, board, player, lambda board: gomoku_greedy.move(board, rng), number)


def against_bsd(player, number, patience=3):
    """On 19×19, against `gomoku` from bsdgames. None if that thinks for over `patience` seconds.

    It cannot be given an opening, so for variety the player's first stone is a random one of the
    central 5×5 cells.
    """
    game, rng = Game(19, 19, 5), np.random.default_rng(number)
    with _bsd_gomoku() as (program, log):

        def ours(board):
            if np.count_nonzero(board) < 2:
                row, col = rng.choice(np.argwhere(board[7:12, 7:12] == 0)) + 7
            else:
                row, col = player(board)
            print(f"{_COLUMNS[col]}{row + 1}", file=program.stdin, flush=True)
            return row, col

        def theirs(board):
            limit = _processor_seconds(program) + patience
            while _processor_seconds(program) < limit:
                assert program.poll() is None
                if select.select([log], [], [], 0.05)[0]:
                    ply, move = log.readline().decode().split()
                    if int(ply) > np.count_nonzero(board):  # It logs the player's moves too.
                        return int(move[1:]) - 1, _COLUMNS.index(move[0])
            raise TimeoutError

        print("white" if number % 2 else "black", file=program.stdin, flush=True)
        try:
            return _finish(game, game.from_actions([]), ours, theirs, number)
        except TimeoutError:
            return None


@contextmanager
def _bsd_gomoku():
    """The program, and its log of moves.

    Its tournament mode prints no moves, and it flushes its log only to a terminal.
    """
    master, slave = os.openpty()
    with (
        os.fdopen(master, "rb", buffering=0) as log,
        os.fdopen(slave, "wb"),
        subprocess.Popen(
            [BSD_GOMOKU, "-D", os.ttyname(slave)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            text=True,
            env={"TERM": "vt100"},
        ) as program,
    ):
        try:
            yield program, log
        finally:
            program.kill()


def _processor_seconds(program):
    """Unlike the clock, these do not cut its thinking short on a busy machine."""
    user, system = Path(f"/proc/{program.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _finish(game, board, ours, theirs, number):
    own = 2 - number % 2
    while not (outcome := game.winner(pack(board))):
        stone = 2 - np.count_nonzero(board) % 2
        move = (ours if stone == own else theirs)(board)
        assert board[move] == 0
        board[move] = stone
    return 0 if outcome == 3 else 1 if outcome == own else -1
