"""The first three bytes of an input choose the game, and the rest are a stream of packed boards."""

from contextlib import suppress

from fastcore import board
from tests.board.positions import unfinished
from tests.fuzzing import Target


def seeds(folder):
    games = [board.Game(3, 3), board.Game(4, 4, 4), board.Game(5, 7, 4), board.Game(19, 19, 5)]
    return [
        bytes([game.rows, game.cols, game.k])
        + board.pack([unfinished(0, game, stones) for stones in (7, 2, 5)]).tobytes()
        for game in games
    ]


def read(data, folder):
    game = board.Game(*data[:3])
    for frames in board.split_frames([data[3:8], data[8:]], game.shape):
        game.winner(frames)
        game.canonical(frames)
        boards = board.unpack(frames, game.shape)
        assert board.pack(boards).tobytes() == frames.tobytes()
        for cells in boards[:2]:
            with suppress(TimeoutError):
                game.solve(cells, timeout=0.002)
            assert cells[game.mcts(cells, iterations=50)] == 0
            assert cells[game.best_move(cells, nodes=50)] == 0


TARGETS = [Target("packed boards", seeds, read)]
