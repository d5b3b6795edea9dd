"""Trains a small NumPy network by self-play, as AlphaZero does, on Connect Four with a 4x5 board.

python examples/board_self_play.py [picture.png] [--rounds N]

It takes under a minute. After each round the exact solver marks the network's moves, though the
network never learns from it. The picture needs matplotlib.
"""

import argparse
from collections import deque
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from fastcore.board import Environments, Game, Search, Solver, unpack

GAME = Game(4, 5, 4, gravity=True)
ROUNDS, GAMES, MOVES, SIMULATIONS, LESSONS = 33, 512, 14, 48, 400


class Network:
    """Two hidden layers. The outputs are a logit for each action, and then the value."""

    def __init__(self, rng: np.random.Generator) -> None:
        sizes = list(pairwise([2 * GAME.rows * GAME.cols, 128, 128, GAME.actions + 1]))
        # Each layer's last row is its bias.
        self.layers = [rng.standard_normal((m + 1, n), np.float32) / m**0.5 for m, n in sizes]
        self.moments = [np.zeros((2, *layer.shape), np.float32) for layer in self.layers]

    def __call__(self, planes: np.ndarray, legal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.inputs, signal = [], planes.reshape(len(planes), -1)
        for layer in self.layers:
            self.inputs.append(np.maximum(signal, 0))
            signal = self.inputs[-1] @ layer[:-1]
            signal += layer[-1]
        logits = np.where(legal, signal[:, :-1], -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True), np.tanh(signal[:, -1])

    def learn(self, examples: list[np.ndarray], rate: float) -> None:
        """One step of Adam, on the priors' cross-entropy and the values' squared error."""
        planes, legal, policy, result = examples
        priors, values = self(planes, legal)
        error = np.column_stack([priors - policy, (values - result) * (1 - values**2)])
        error = error.astype(np.float32) / len(planes)
        steps = zip(self.layers, self.inputs, self.moments, strict=True)
        for layer, inputs, (mean, square) in reversed(list(steps)):
            gradient = np.vstack([inputs.T @ error, error.sum(axis=0)])
            if layer is not self.layers[0]:
                error = error @ layer[:-1].T * (inputs > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-6)


def sample(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """An action for each row, in proportion to its weight."""
    return (weights / rng.exponential(size=weights.shape)).argmax(axis=1)


def self_play(search: Search, rng: np.random.Generator) -> list[np.ndarray]:
    """Some moves in every game: each position's planes, legal actions, visit shares and value."""
    records = []
    for _ in range(MOVES):
        search.run(SIMULATIONS)
        boards, visits = search.packed, search.visits
        legal, policy = GAME.legal(boards), visits / visits.sum(axis=1, keepdims=True)
        records.append((GAME.planes(boards), legal, policy, search.values))
        # Two moves in five are random, so that the network also learns to punish mistakes.
        search.advance(sample(np.where(rng.random((len(legal), 1)) < 0.4, legal, visits), rng))
        search.restart(~GAME.legal(search.packed).any(axis=1))  # No tree is ever idle.
    planes, legal, policy, values = map(np.concatenate, zip(*records, strict=True))
    mirrored = planes[..., ::-1], legal[:, ::-1], policy[:, ::-1], values
    return list(map(np.concatenate, zip((planes, legal, policy, values), mirrored, strict=True)))


def exam(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Boards from random games in which a move can be wrong, and which actions keep the value."""
    games, seen, solver = Environments(GAME, count), [], Solver(GAME)
    for _ in range(GAME.rows * GAME.cols):
        seen.append(games.packed)
        games.step(sample(games.legal, rng))
    boards = np.unique(np.concatenate(seen), axis=0)
    legal = GAME.legal(boards)
    which, actions = np.nonzero(legal)
    children = unpack(GAME.play(boards[which], actions), GAME.shape)
    values = np.full(legal.shape, -2)
    values[legal] = [-solver.solve(child, moves=False).value for child in children]
    perfect = values == values.max(axis=1, keepdims=True)
    matters = (perfect != legal).any(axis=1)
    return boards[matters], perfect[matters]


def train(rounds: int = ROUNDS, games: int = GAMES) -> Iterator[list[float]]:
    """Before each round and after the last, the share of perfect moves: alone, and with search."""
    rng = np.random.default_rng(0)
    network, memory = Network(rng), deque(maxlen=3)
    boards, perfect = exam(games // 2, rng)
    # With so few simulations, it takes much noise to try the moves that the network overlooks.
    playing = Search(GAME, Environments(GAME, games).packed, network, noise=0.6)

    def marks() -> list[float]:
        search = Search(GAME, boards, network)
        search.run(SIMULATIONS)
        choices = network(GAME.planes(boards), GAME.legal(boards))[0], search.visits
        return [perfect[np.arange(len(boards)), each.argmax(axis=1)].mean() for each in choices]

    yield marks()
    for rate in np.linspace(0.004, 0, rounds, endpoint=False).tolist():  # Smaller steps settle it.
        memory.append(self_play(playing, rng))
        columns = list(map(np.concatenate, zip(*memory, strict=True)))
        for rows in rng.integers(len(columns[0]), size=(LESSONS, 256)):
            network.learn([column[rows] for column in columns], rate)
        yield marks()


def plot(history: list[list[float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(100 * np.array(history), label=["Network alone", f"With {SIMULATIONS} simulations"])
    axes.set(xlabel=f"Rounds of {MOVES} moves in {GAMES} games", ylabel="Perfect moves (%)")
    axes.set(xlim=(0, len(history) - 1), ylim=(None, 100))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a small network by self-play.")
    parser.add_argument("picture", nargs="?", type=Path, help="where to save a plot of the marks")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    if options.picture and not find_spec("matplotlib"):
        parser.error("the picture needs matplotlib; install it, or leave the picture out")
    if options.picture and not options.picture.parent.is_dir():
        parser.error(f"there is no folder {options.picture.parent}")
    history = []
    for number, (alone, searching) in enumerate(train(options.rounds)):
        print(f"Round {number:2}: {alone:.1%} of moves are perfect, {searching:.1%} with search")
        history.append([alone, searching])
    if options.picture:
        plot(history, options.picture)


if __name__ == "__main__":
    main()
