"""Boards for tests."""

import numpy as np

from pyref import board as ref


def parse(text):
    """Rows of `.`, `X` and `O`, separated by slashes."""
    return [[".XO".index(mark) for mark in row] for row in text.split("/")]


def scattered(seed, count, shape):
    """Any valid cells, from nearly empty to full, and from even to one-sided."""
    rng = np.random.default_rng(seed)
    filled, noughts = rng.integers(0, 120, (2, count, 1, 1))
    dice = rng.integers(0, 100, (2, count, *shape))
    return ((dice[0] < filled) * (1 + (dice[1] < noughts))).astype(np.uint8)


def unfinished(seed, game, stones):
    """A position after up to that many random moves, none of which ends the game."""
    rng = np.random.default_rng(seed)
    position = ((0,) * game.cols,) * game.rows
    for _ in range(stones):
        moves = list(ref.landings(position, game.gravity).values())
        results = (ref.play(position, moves[index]) for index in rng.permutation(len(moves)))
        position = next((after for after in results if not ref.winner(after, game.k)), position)
    return position


def random_actions(rng, legal):
    """One legal action for each row, or 0 where there is none."""
    return ((1 + rng.random(legal.shape)) * legal).argmax(axis=-1)


def without_threats(seed, game, stones):
    """Like `unfinished`, but neither player could win at once."""
    rng = np.random.default_rng(seed)
    position = ((0,) * game.cols,) * game.rows
    for _ in range(stones):
        moves = list(ref.landings(position, game.gravity).values())
        for index in rng.permutation(len(moves)):
            after = ref.play(position, moves[index])
            if not any(ref.winning_moves(after, game.k, side, game.gravity) for side in (1, 2)):
                position = after
                break
    return position


def with_stones(game, own, other):
    """The mover, O, has the cells `own`, and X has `other`. Stones in the corners even them up."""
    cells = np.zeros(game.shape, np.uint8)
    spare = [(0, 0), (0, -1), (-1, 0), (-1, -1)]
    for stone, moves in ((2, own), (1, other)):
        for move in [*moves, *spare[: max(len(own), len(other)) - len(moves)]]:
            cells[move] = stone
    return cells
